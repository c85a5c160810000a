//! What a pod asks of a node.

use k8s_openapi::api::core::v1::{Affinity, Container, PodSpec, ResourceRequirements, Toleration};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    config::Labels,
    quantity::{self, Amounts},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Demand {
    pub selector: Labels,
    /// What OpenShift's admission adds to the selector of every pod in the namespace.
    pub imposed: Labels,
    #[schemars(with = "Vec<serde_json::Value>")]
    pub tolerations: Vec<Toleration>,
    #[schemars(with = "serde_json::Value")]
    pub affinity: Option<Affinity>,
    /// The requests of each container.
    pub containers: Vec<Amounts>,
    /// Of the init containers that go on running.
    pub sidecars: Amounts,
    /// The most that is needed while init containers run.
    pub startup: Amounts,
    /// Why admission refuses the pod, whatever the node.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub refusal: Option<String>,
    /// The nodes that an isolation term closes to a VM, each with the hosted cluster that runs there.
    #[serde(default, skip_serializing_if = "Labels::is_empty")]
    pub occupied: Labels,
    /// Whether it is a DaemonSet's, and so belongs on every node that it allows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_daemon: bool,
}

impl Demand {
    pub fn of_pod(pod: &PodSpec) -> Self {
        let of =
            |container: &Container| container.resources.as_ref().map(Self::requests_in).unwrap_or_default();
        let (mut sidecars, mut startup) = (Amounts::new(), Amounts::new());
        for container in pod.init_containers.iter().flatten() {
            let running = combined(sidecars.clone(), &of(container), sum);
            startup = combined(startup, &running, f64::max);
            if container.restart_policy.as_deref() == Some("Always") {
                sidecars = running;
            }
        }
        Self {
            selector: pod.node_selector.clone().unwrap_or_default(),
            tolerations: pod.tolerations.clone().unwrap_or_default(),
            affinity: pod.affinity.clone(),
            containers: pod.containers.iter().map(of).collect(),
            sidecars,
            startup,
            ..Self::default()
        }
    }

    /// Node fit doesn't read it, and it differs between pods that are otherwise alike.
    pub(super) fn without_pod_affinity(mut self) -> Self {
        self.affinity.iter_mut().for_each(|it| (it.pod_affinity, it.pod_anti_affinity) = (None, None));
        self
    }

    /// A limit stands in for a missing request.
    pub fn requests_in(resources: &ResourceRequirements) -> Amounts {
        quantity::amounts(resources.limits.iter().chain(&resources.requests).flatten())
    }

    /// The whole pod's.
    pub fn requests(&self) -> Amounts {
        let running =
            self.containers.iter().fold(self.sidecars.clone(), |total, each| combined(total, each, sum));
        combined(running, &self.startup, f64::max)
    }
}

fn sum(a: f64, b: f64) -> f64 {
    a + b
}

fn combined(mut total: Amounts, more: &Amounts, combine: fn(f64, f64) -> f64) -> Amounts {
    for (name, amount) in more {
        let known = total.entry(name.clone()).or_default();
        *known = combine(*known, *amount);
    }
    total
}
