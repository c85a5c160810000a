//! The nodes that can take each of a set of workloads.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Admission, Fleet};
use crate::{config::Labels, objects::Demand, text};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workload {
    /// A Deployment's, or a NodePool's.
    pub name: String,
    /// The Subscription or NodePool that it belongs to.
    pub owner: String,
    pub demand: Demand,
    /// Those of the bundle's selector labels that config does away with.
    pub replaced: Labels,
}

impl Workload {
    /// One that is its own owner, as a NodePool is.
    pub fn alone(name: &str, demand: Demand) -> Self {
        Self { name: name.to_owned(), owner: name.to_owned(), demand, replaced: Labels::new() }
    }
}

/// The nodes that can take a workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fit {
    pub workload: String,
    pub nodes: Vec<String>,
    pub rejected: Vec<Rejection>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rejection {
    pub node: String,
    pub reason: String,
}

impl Fit {
    /// Whether there are nodes, and none can take it.
    pub fn is_unschedulable(&self) -> bool {
        self.nodes.is_empty() && !self.rejected.is_empty()
    }
}

/// Every node's answer to every workload, in order of name.
pub fn fits(fleet: &Fleet, workloads: &[Workload]) -> Vec<Fit> {
    let fit = |workload: &Workload| {
        let mut fit = Fit { workload: workload.name.clone(), nodes: Vec::new(), rejected: Vec::new() };
        for group in &fleet.groups {
            for share in workload.demand.shares(group) {
                let (names, reason) =
                    (share.nodes.iter().map(|at| group.nodes[*at].name.clone()), share.reason());
                match share.fits() {
                    true => fit.nodes.extend(names),
                    false => {
                        fit.rejected.extend(names.map(|node| Rejection { node, reason: reason.clone() }))
                    }
                }
            }
        }
        fit.nodes.sort();
        fit.rejected.sort_by(|a, b| a.node.cmp(&b.node));
        fit
    };
    workloads.iter().map(fit).collect()
}

pub(crate) fn unschedulable_warning<T: AsRef<str>>(workloads: &[T]) -> Option<String> {
    (!workloads.is_empty())
        .then(|| format!("No node could run {}, so new pods would be unschedulable.", text::few(workloads)))
}

impl Admission {
    /// The workloads as their pods are once admitted.
    pub fn admit(&self, workloads: Vec<Workload>) -> Vec<Workload> {
        workloads.into_iter().map(|it| Workload { demand: self.applied_to(it.demand), ..it }).collect()
    }
}
