//! Counting operators, for the policies' status and for the metrics.

use std::{
    collections::{BTreeMap, HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use k8s_openapi::jiff::Timestamp;
use shared::{
    health::{Clock, HealthState, Judge, Survey},
    objects::{Object, SubscriptionPolicy},
    policy::{ComplianceState, Counts},
    propagation::compliance,
};
use tokio::time::Instant;

use crate::{
    cluster::Mirrors,
    metrics::METRICS,
    usecases::{Berth, StoredPolicies},
};

/// A rollout changes hundreds of objects. They are counted together.
const GATHER: Duration = Duration::from_millis(500);

/// What is starting becomes overdue with no change to any object.
const RECHECK: Duration = Duration::from_secs(15);

/// Only the namespaces that have changed are counted again.
#[derive(Default)]
pub(super) struct Tally {
    by_namespace: HashMap<String, States>,
    outdated: HashSet<String>,
    due: Option<Instant>,
}

struct States {
    health: Vec<HealthState>,
    by_policy: BTreeMap<String, Vec<ComplianceState>>,
}

impl Tally {
    pub fn outdate(&mut self, namespaces: impl IntoIterator<Item = String>) {
        self.outdated.extend(namespaces);
        self.count_within(GATHER);
    }

    pub fn try_again(&mut self) {
        self.count_within(RECHECK);
    }

    fn count_within(&mut self, pause: Duration) {
        self.due = self.due.into_iter().chain([Instant::now() + pause]).min();
    }

    pub fn due(&self) -> impl Future<Output = ()> + use<> {
        let due = self.due;
        async move {
            match due {
                Some(due) => tokio::time::sleep_until(due).await,
                None => std::future::pending().await,
            }
        }
    }

    /// Sets the metrics, and returns each policy with its counts. Nothing is returned while a watch is down.
    pub fn count(
        &mut self,
        mirrors: &Mirrors,
        stored: &StoredPolicies,
    ) -> Vec<(Arc<SubscriptionPolicy>, Counts)> {
        let survey = Survey {
            clock: Clock::at(Timestamp::now()),
            unreadable: mirrors.unreadable(),
            ..Survey::default()
        };
        let (judge, policies) = (Judge::new(&survey), &stored.policies);
        self.due = None;
        for namespace in self.outdated.clone() {
            let Some(Ok(snapshot)) = mirrors.snapshot(&namespace) else {
                self.try_again();
                return Vec::new();
            };
            let states = |name: &str| {
                compliance(policies, name, &snapshot, &survey.unreadable).iter().map(|it| it.state).collect()
            };
            let counted = States {
                health: snapshot.subscriptions.iter().map(|it| judge.operator(it, &snapshot).state).collect(),
                by_policy: policies.list().iter().map(|it| (it.name.clone(), states(&it.name))).collect(),
            };
            if counted.health.iter().all(|state| *state == HealthState::Ready) {
                self.outdated.remove(&namespace);
            } else {
                self.try_again();
            }
            self.by_namespace.insert(namespace, counted);
        }
        self.by_namespace.retain(|_, it| !it.health.is_empty());

        let counts = |name: &str| {
            self.by_namespace
                .values()
                .filter_map(|it| it.by_policy.get(name))
                .flatten()
                .copied()
                .collect::<Counts>()
        };
        METRICS.set_operators(self.by_namespace.values().flat_map(|it| it.health.iter().copied()));
        METRICS.set_policies(
            policies.all.as_ref().map(|all| all.iter().map(|it| (it, counts(&it.name))).collect()),
        );
        stored
            .objects
            .iter()
            .filter(|it| !it.is_being_deleted())
            .map(|it| (it.clone(), counts(it.name())))
            .collect()
    }
}

/// Another replica may lead from now on, and these counts would stand beside its own.
impl Drop for Tally {
    fn drop(&mut self) {
        METRICS.forget_counts();
    }
}

/// Returns whether every status is written.
pub(super) async fn report(berth: &Berth, counted: Vec<(Arc<SubscriptionPolicy>, Counts)>) -> bool {
    let mut is_reported = true;
    for (policy, counts) in counted {
        if let Err(error) = berth.report_on_policy(&policy, counts).await {
            tracing::warn!(policy = policy.name(), %error, "could not write its status");
            berth.refusals.notify_one();
            is_reported = false;
        }
    }
    is_reported
}
