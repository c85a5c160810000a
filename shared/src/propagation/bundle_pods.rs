use serde::{Deserialize, Serialize};

use crate::{
    graph::Operator,
    objects::{Demand, Object, Snapshot},
};

/// An operator's Deployments by name, as its bundle has them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum BundlePods {
    Known(Vec<(String, Demand)>),
    /// It has no CSV yet.
    Awaited,
    Unreadable,
}

impl BundlePods {
    /// During an upgrade, those of both versions.
    pub fn of(operator: &Operator, snapshot: &Snapshot) -> Self {
        let Some(csv) = operator.csv else {
            return if snapshot.csvs.is_some() { Self::Awaited } else { Self::Unreadable };
        };
        let deployments = [Some(csv), snapshot.successor_of(csv.name())]
            .into_iter()
            .flatten()
            .flat_map(|csv| &csv.deployments);
        let pods = deployments
            .map(|it| Some((it.name.clone(), Demand::of_pod(it.template.as_ref()?.spec.as_ref()?))));
        pods.collect::<Option<_>>().map_or(Self::Unreadable, Self::Known)
    }
}
