//! The `propagate` that policies give to a Subscription without the annotation.
//!
//! Berth records it on the Subscription. That tells a policy that was deleted from one that has
//! dropped a field, and it lets a user who may not list policies save as the controller would.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{PROPAGATE_DEFAULT, RecordError, Source};
use crate::{
    config::Field,
    objects::{Object, Subscription},
};

/// Each field, with the policies that name it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct PropagateDefault {
    pub by_field: BTreeMap<Field, Vec<Source>>,
}

#[derive(Serialize, Deserialize)]
struct RecordedPolicy {
    name: String,
    uid: String,
}

impl PropagateDefault {
    pub fn of(subscription: &Subscription) -> Result<Self, RecordError> {
        let text = subscription.annotation(PROPAGATE_DEFAULT).unwrap_or("{}");
        let stored: BTreeMap<Field, Vec<RecordedPolicy>> =
            serde_json::from_str(text).map_err(|_| RecordError::Damaged)?;
        let sources = |policies: Vec<RecordedPolicy>| {
            policies.iter().map(|it| Source::of_policy(&it.name, &it.uid)).collect()
        };
        Ok(Self {
            by_field: stored.into_iter().map(|(field, policies)| (field, sources(policies))).collect(),
        })
    }

    /// A damaged annotation is left for a person to look at.
    pub(super) fn store_in(&self, subscription: &mut Subscription) {
        if Self::of(subscription).is_ok_and(|stored| stored != *self) {
            let recorded =
                |it: &Source| Some(RecordedPolicy { name: it.policy()?.to_owned(), uid: it.uid.clone() });
            let stored: BTreeMap<_, Vec<_>> = self
                .by_field
                .iter()
                .map(|(field, sources)| (field, sources.iter().filter_map(recorded).collect()))
                .collect();
            subscription.set_annotation(
                PROPAGATE_DEFAULT,
                serde_json::to_string(&stored).ok().filter(|_| !stored.is_empty()),
            );
        }
    }

    pub fn policies(&self) -> BTreeSet<&str> {
        self.by_field.values().flatten().filter_map(Source::policy).collect()
    }

    /// The fields that the policy `name` has it pass on.
    pub fn fields_of(&self, name: &str) -> BTreeSet<Field> {
        let named =
            self.by_field.iter().filter(|(_, sources)| sources.iter().any(|it| it.policy() == Some(name)));
        named.map(|(field, _)| *field).collect()
    }
}
