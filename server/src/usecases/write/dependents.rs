//! How a save's writes to dependent Subscriptions have gone.

use std::collections::{BTreeMap, BTreeSet};

use shared::{
    api::{Change, Report},
    write::{ObjectId, State, Write},
};

use crate::{
    cluster::{ClusterError, Event},
    usecases::{Berth, side_by_side},
};

/// Each save to another parent of a shared child can cost one.
const MOST_ROUNDS: usize = 20;

/// A child that loses the same write twice has another manager undoing it.
const MOST_IDENTICAL_WRITES: usize = 2;

#[derive(Default)]
pub(super) struct Dependents {
    rounds: usize,
    by_object: BTreeMap<ObjectId, Progress>,
}

struct Progress {
    change: Change,
    last_written: Option<State>,
    identical_writes: usize,
    error: Option<ClusterError>,
    /// Whether the latest plan has a write for it. That decides its outcome, whatever the replies were.
    is_due: bool,
}

impl Progress {
    fn may_try_again(&self) -> bool {
        self.identical_writes < MOST_IDENTICAL_WRITES
            && matches!(self.error, None | Some(ClusterError::Conflict { .. }))
    }
}

impl Dependents {
    /// Makes those of the `planned` writes that are worth trying, and returns whether there were any.
    pub async fn apply(&mut self, berth: &Berth, planned: &[Write], events: &mut Vec<Event>) -> bool {
        self.by_object.values_mut().for_each(|progress| progress.is_due = false);
        let mut open = Vec::new();
        for write in planned {
            let fresh = || Progress {
                change: write.change.clone(),
                last_written: None,
                identical_writes: 0,
                error: None,
                is_due: true,
            };
            let progress = self.by_object.entry(write.change.object()).or_insert_with(fresh);
            progress.is_due = true;
            open.extend((self.rounds < MOST_ROUNDS && progress.may_try_again()).then_some(write));
        }
        let results = side_by_side(open.iter().map(|write| berth.apply(write)).collect()).await;
        for (write, result) in open.iter().zip(results) {
            let Some(progress) = self.by_object.get_mut(&write.change.object()) else { continue };
            progress.change.after.clone_from(&write.change.after);
            progress.error = result.err();
            if progress.error.is_none() {
                let is_repeat = progress.last_written.as_ref() == Some(&write.change.after);
                progress.identical_writes = if is_repeat { progress.identical_writes + 1 } else { 1 };
                progress.last_written = Some(write.change.after.clone());
                events.extend(write.event.as_ref().map(Event::action));
            }
        }
        self.rounds += usize::from(!open.is_empty());
        !open.is_empty()
    }

    pub fn given_up(&self) -> BTreeSet<ObjectId> {
        let spent = self.by_object.iter().filter(|(_, it)| self.rounds >= MOST_ROUNDS || !it.may_try_again());
        spent.map(|(id, _)| id.clone()).collect()
    }

    /// For when nothing can be read back. Returns those whose last write failed.
    pub fn trust_replies(&mut self) -> Vec<ObjectId> {
        self.by_object.values_mut().for_each(|progress| progress.is_due &= progress.error.is_some());
        self.by_object.iter().filter(|(_, it)| it.is_due).map(|(id, _)| id.clone()).collect()
    }

    pub fn add_to(self, report: &mut Report) {
        for Progress { mut change, last_written, error, is_due, .. } in self.by_object.into_values() {
            let is_unanswered = error.as_ref().is_some_and(ClusterError::leaves_outcome_open);
            report.unanswered.extend((is_due && is_unanswered).then(|| change.name.clone()));
            match error {
                _ if is_due => change.fail(error.unwrap_or(ClusterError::CONFLICT)),
                Some(ClusterError::NotFound(_)) if last_written.is_none() => continue,
                _ => {}
            }
            report.changes.push(change);
        }
    }
}
