//! How a save's requests for a reinstall have gone.

use std::collections::BTreeSet;

use shared::{
    api::{Change, Report},
    objects::Object,
    save::olm_will_be_slow,
    write::{ObjectId, Request, Write},
};

use super::apply::NotApplied;
use crate::{
    cluster::{ClusterError, Event},
    usecases::{Berth, side_by_side},
};

const MOST_ROUNDS: usize = 3;

#[derive(Default)]
pub(super) struct Reinstalls {
    rounds: usize,
    finished: BTreeSet<ObjectId>,
    changes: Vec<Change>,
    warnings: Vec<String>,
    forbidden: usize,
}

impl Reinstalls {
    /// Returns whether any met a conflict, and is worth planning again.
    pub async fn apply(&mut self, berth: &Berth, planned: &[Write], events: &mut Vec<Event>) -> bool {
        self.rounds += 1;
        let open: Vec<&Write> =
            planned.iter().filter(|it| !self.finished.contains(&it.change.object())).collect();
        let results = side_by_side(open.iter().map(|write| berth.apply_if_due(write)).collect()).await;
        let mut met_conflict = false;
        for (write, result) in open.into_iter().zip(results) {
            let mut change = write.change.clone();
            match result {
                Err(NotApplied::Failed(ClusterError::Conflict { .. })) if self.rounds < MOST_ROUNDS => {
                    met_conflict = true;
                    continue;
                }
                Ok(()) => {
                    self.changes.push(change);
                    events.extend(write.event.as_ref().map(Event::action));
                }
                Err(NotApplied::Outdated | NotApplied::TooSoon(_)) => {}
                Err(NotApplied::NoTryLeft(message)) => self.warnings.push(message),
                Err(NotApplied::Failed(ClusterError::Forbidden(_))) => self.forbidden += 1,
                Err(NotApplied::Failed(error)) => {
                    change.fail(error);
                    self.changes.push(change);
                }
            }
            self.finished.insert(write.change.object());
        }
        met_conflict
    }

    /// Where no further plan can be made. Leaves out the operators whose Subscription is `unwritten`.
    pub async fn apply_last(
        &mut self,
        berth: &Berth,
        planned: &[Write],
        unwritten: &[ObjectId],
        events: &mut Vec<Event>,
    ) {
        let has_its_config = |write: &&Write| match &write.request {
            Request::Reinstall(it) => unwritten.iter().all(|id| {
                (id.namespace.as_str(), id.name.as_str())
                    != (it.subscription.namespace(), it.subscription.name())
            }),
            _ => true,
        };
        self.rounds = MOST_ROUNDS;
        self.apply(berth, &planned.iter().filter(has_its_config).cloned().collect::<Vec<_>>(), events).await;
    }

    pub fn add_to(self, report: &mut Report) {
        report.changes.extend(self.changes);
        report.warnings.extend(self.warnings);
        report.warnings.extend((self.forbidden > 0).then(|| olm_will_be_slow(self.forbidden)));
    }
}
