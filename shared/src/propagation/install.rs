//! What policies give to a Subscription that is yet to be created.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{BundlePods, Family, Plan};
use crate::{
    config::Field,
    graph::{Graph, Operator},
    objects::{Demand, Subscription},
    policy::Policies,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NewSubscription {
    pub namespace: String,
    pub package: String,
    pub policies: Policies,
}

impl NewSubscription {
    /// `configured` as it is to be created. A policy's node selector and affinity wait for the CSV.
    pub fn at_first(&self, configured: &Subscription) -> Plan {
        self.with_family(configured, BundlePods::Awaited, |family| family.plan(0))
    }

    /// `configured` once it has a CSV, if that asks nothing of a node.
    pub fn once_installed(&self, configured: &Subscription) -> Plan {
        self.with_family(
            configured,
            BundlePods::Known(vec![(self.package.clone(), Demand::default())]),
            |family| family.plan(0),
        )
    }

    /// What policies have it pass on, where they say so.
    pub fn passed_by_default(&self) -> Option<BTreeSet<Field>> {
        self.with_family(&Subscription::default(), BundlePods::Awaited, |family| {
            family.passed_by_default(0).cloned()
        })
    }

    fn with_family<T>(
        &self,
        configured: &Subscription,
        pods: BundlePods,
        read: impl FnOnce(&Family) -> T,
    ) -> T {
        let mut subscription = configured.clone();
        (subscription.metadata.namespace, subscription.spec.package) =
            (Some(self.namespace.clone()), self.package.clone());
        let graph = Graph::linked(vec![Operator::unlinked(&subscription, None)], |_, _, _| None);
        read(&Family::over(graph, &self.policies, |_, _| pods.clone()))
    }
}
