//! Asking OLM to render a stuck operator's Deployment again.

use std::{collections::HashMap, time::Duration};

use shared::{
    api::{Change, Report},
    objects::{Object, Snapshot, Subscription},
    save::{self, unstick_change},
    unstick::{self, Tries, Turn},
};

use super::{Berth, Result, side_by_side};
use crate::cluster::{ClusterError, Event, lock};

/// By namespace, then by the Subscription's uid.
pub(super) type Ledger = HashMap<String, HashMap<String, Tries>>;

pub(super) enum Attempt {
    NotStuck,
    Made(Box<(Change, Event)>),
    Waiting(Duration),
    GaveUp(String),
    Failed(Box<Change>, ClusterError),
}

impl Berth {
    pub(super) async fn unstick(&self, subscription: &Subscription, snapshot: &Snapshot) -> Attempt {
        let stuck = unstick::diagnose(subscription, snapshot);
        let turn = self.with_tries(subscription, |tries| {
            (tries.follow(subscription) && stuck.is_some()).then(|| tries.claim(self.started.elapsed()))
        });
        let (Some(stuck), Some(turn)) = (stuck, turn) else { return Attempt::NotStuck };
        let csv = stuck.csv.name();
        match turn {
            Turn::After(pause) => Attempt::Waiting(pause),
            Turn::Spent => Attempt::GaveUp(format!(
                "OLM was asked three times to reinstall {csv}, to no effect. {}.",
                stuck.message()
            )),
            Turn::Now => match self.cluster.request_reinstall(&stuck).await {
                Ok(()) => {
                    let message = format!("Asked OLM to reinstall {csv}. {}.", stuck.message());

                    Attempt::Made(Box::new((
                        unstick_change(&stuck),
                        Event::action(subscription, "ReinstallRequested", &message),
                    )))
                }
                Err(error) => {
                    // A call that got no answer may have landed, and so counts.
                    if !matches!(error, ClusterError::Unreachable(_)) {
                        self.with_tries(subscription, Tries::refund);
                    }
                    Attempt::Failed(Box::new(unstick_change(&stuck)), error)
                }
            },
        }
    }

    pub(super) async fn unstick_after_save(
        &self,
        namespace: &str,
        mut snapshot: Snapshot,
        names: &[String],
        report: &mut Report,
        events: &mut Vec<Event>,
    ) {
        report.warnings.extend(unchecked_warning(&snapshot, names));
        let mut open: Vec<&String> = names.iter().collect();
        let mut forbidden = 0;
        for rounds_left in (0..3).rev() {
            let subscriptions: Vec<_> =
                open.drain(..).filter_map(|name| Some((name, snapshot.subscription(name)?))).collect();
            let attempts = side_by_side(
                subscriptions.iter().map(|(_, subscription)| self.unstick(subscription, &snapshot)).collect(),
            )
            .await;
            for ((name, _), attempt) in subscriptions.into_iter().zip(attempts) {
                match attempt {
                    Attempt::NotStuck | Attempt::Waiting(_) => {}
                    Attempt::Made(made) => {
                        report.changes.push(made.0);
                        events.push(made.1);
                    }
                    Attempt::GaveUp(message) => report.warnings.push(message),
                    Attempt::Failed(_, ClusterError::Forbidden(_)) => forbidden += 1,
                    Attempt::Failed(_, ClusterError::Conflict) if rounds_left > 0 => open.push(name),
                    Attempt::Failed(mut change, error) => {
                        change.fail(error);
                        report.changes.push(*change);
                    }
                }
            }
            if open.is_empty() {
                break;
            }
            // If this read fails, the next round meets the same conflicts, and the last reports them.
            if let Ok(fresh) = self.cluster.snapshot(namespace).await {
                snapshot = fresh;
            }
        }
        report.warnings.extend((forbidden > 0).then(|| save::olm_will_be_slow(forbidden)));
    }

    /// `snapshot` holds the Subscriptions as they would be after the save.
    pub(super) async fn foresee_unsticking(
        &self,
        namespace: &str,
        snapshot: &Snapshot,
        names: &[String],
        report: &mut Report,
    ) -> Result<()> {
        report.warnings.extend(unchecked_warning(snapshot, names));
        let stuck = names.iter().filter_map(|name| unstick::diagnose(snapshot.subscription(name)?, snapshot));
        let changes: Vec<Change> = stuck.map(|stuck| unstick_change(&stuck)).collect();
        if changes.is_empty() || self.cluster.may_unstick(namespace).await? {
            report.changes.extend(changes);
        } else {
            report.warnings.push(save::olm_will_be_slow(changes.len()));
        }
        Ok(())
    }

    /// Drops the count of Subscriptions that are no longer there.
    pub(super) fn forget_tries(&self, namespace: &str, snapshot: &Snapshot) {
        let mut ledger = lock(&self.tries);
        if let Some(tries) = ledger.get_mut(namespace) {
            tries
                .retain(|uid, _| snapshot.subscriptions.iter().any(|subscription| subscription.uid() == uid));
            if tries.is_empty() {
                ledger.remove(namespace);
            }
        }
    }

    fn with_tries<T>(&self, subscription: &Subscription, action: impl FnOnce(&mut Tries) -> T) -> T {
        let mut ledger = lock(&self.tries);
        action(
            ledger
                .entry(subscription.namespace().to_owned())
                .or_default()
                .entry(subscription.uid().to_owned())
                .or_default(),
        )
    }
}

fn unchecked_warning(snapshot: &Snapshot, names: &[String]) -> Option<String> {
    let mut subscriptions = names.iter().filter_map(|name| snapshot.subscription(name));
    let may_be_stuck = subscriptions
        .any(|subscription| snapshot.csvs.is_none() || unstick::deaf_csv(subscription, snapshot).is_some());
    (may_be_stuck && (snapshot.deployments.is_none() || snapshot.csvs.is_none()))
        .then(save::unstick_unchecked)
}
