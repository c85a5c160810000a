use std::collections::BTreeSet;

use crate::{
    config::{Field, Part},
    graph::Id,
    objects::Subscription,
    propagation::Note,
    write::{Attempt, Write},
};

/// What one Subscription is to become.
pub(super) struct Planned<'a> {
    pub id: Id,
    pub before: &'a Subscription,
    pub after: Subscription,
    /// `None` where nothing differs.
    pub write: Option<Write>,
    pub notes: Vec<Note>,
}

impl Planned<'_> {
    pub fn changed_fields(&self) -> BTreeSet<Field> {
        let changed = |part: &Part| self.before.config().values(*part) != self.after.config().values(*part);
        Part::ALL.into_iter().filter(changed).map(Part::field).collect()
    }

    /// The Subscription as it will be stored once the save is over.
    pub fn result(&self, attempt: &Attempt) -> Subscription {
        stored_result(self.before, &self.after, self.write.as_ref(), attempt)
    }
}

/// `after`, unless the save has given up on the write to it.
pub(crate) fn stored_result(
    before: &Subscription,
    after: &Subscription,
    write: Option<&Write>,
    attempt: &Attempt,
) -> Subscription {
    if write.is_some_and(|write| attempt.given_up.contains(&write.change.object())) {
        return before.clone();
    }
    let mut result = after.clone();
    // As the API server counts. By it, the count of reinstalls tells this copy from an older one.
    if result.spec != before.spec {
        result.metadata.generation = result.metadata.generation.map(|it| it.saturating_add(1));
    }
    result
}
