//! Passing a saved edit on to the Subscription's dependents.

use std::collections::BTreeMap;

use shared::{
    api::{Change, Outcome, Report},
    objects::{Object, Snapshot},
    save::{self, Write},
};

use super::{Berth, PROPAGATED, Result, side_by_side};
use crate::cluster::{ClusterError, Event};

const ROUNDS: usize = 10;

/// A third write to one child in one save would be a fight.
const WRITES_EACH: usize = 2;

struct Progress {
    change: Change,
    written: usize,
    error: Option<ClusterError>,
}

impl Progress {
    fn may_try_again(&self) -> bool {
        self.written < WRITES_EACH && matches!(self.error, None | Some(ClusterError::Conflict))
    }
}

impl Berth {
    /// Writes the children side by side, then reads and plans again until nothing is left. The
    /// last read decides each outcome: it sees a write whose reply was lost, one that the
    /// controller made first, and a parent that another save has changed meanwhile.
    pub(super) async fn spread(
        &self,
        namespace: &str,
        parent: &str,
        mut due: Vec<Write>,
        snapshot: &mut Snapshot,
        report: &mut Report,
        events: &mut Vec<Event>,
    ) {
        let mut children: BTreeMap<String, Progress> = BTreeMap::new();
        for _ in 0..ROUNDS {
            let open: Vec<&Write> = due
                .iter()
                .filter(|write| children.get(write.before.name()).is_none_or(Progress::may_try_again))
                .collect();
            if open.is_empty() {
                break;
            }
            let results =
                side_by_side(open.iter().map(|write| self.apply(write, PROPAGATED)).collect()).await;
            for (write, result) in open.into_iter().zip(results) {
                let fresh = Progress { change: write.change.clone(), written: 0, error: None };
                let child = children.entry(write.before.name().to_owned()).or_insert(fresh);
                child.change.after = write.change.after.clone();
                child.error = result.as_ref().err().cloned();
                if let Ok((stored, event)) = result {
                    child.written += 1;
                    snapshot.replace(stored);
                    events.push(event);
                }
            }
            match self.cluster.list(Some(namespace)).await {
                Ok(subscriptions) => snapshot.subscriptions = subscriptions,
                Err(error) => {
                    report.warnings.push(format!("The result could not be read back. {error}"));
                    due.retain(|write| {
                        children.get(write.before.name()).is_some_and(|child| child.error.is_some())
                    });
                    break;
                }
            }
            due = save::spread(snapshot, parent).writes;
        }

        for write in due {
            let child = children.entry(write.change.name.clone()).or_insert(Progress {
                change: write.change,
                written: 0,
                error: None,
            });
            child.change.fail(child.error.as_ref().unwrap_or(&ClusterError::Conflict));
        }
        children.retain(|name, child| {
            child.written > 0
                || child.change.outcome == Outcome::Failed
                || snapshot.subscription(name).is_some()
        });
        report.changes.extend(children.into_values().map(|child| child.change));
    }

    /// Reports the writes without making them, and returns those that the user may make.
    pub(super) async fn foresee_spread(
        &self,
        namespace: &str,
        mut writes: Vec<Write>,
        report: &mut Report,
    ) -> Result<Vec<Write>> {
        if writes.is_empty() {
            return Ok(writes);
        }
        let names: Vec<String> = writes.iter().map(|write| write.change.name.clone()).collect();
        let editable = self.cluster.editable(namespace, &names).await?;
        for write in &mut writes {
            if !editable.includes(&write.change.name) {
                write.change.fail("You may not patch this Subscription.");
            }
            report.changes.push(write.change.clone());
        }
        writes.retain(|write| write.change.outcome == Outcome::Updated);
        Ok(writes)
    }
}
