//! What config makes of a pod's demands.

use k8s_openapi::api::core::v1::{Affinity, NodeSelectorTerm, ResourceRequirements, Toleration};
use serde::Deserialize;

use crate::{
    config::{Config, Field, Part},
    merge::override_affinity,
    objects::Demand,
};

/// virt-handler puts this label and this device on the nodes where it runs.
pub const SCHEDULABLE: &str = "kubevirt.io/schedulable";
pub const KVM: &str = "devices.kubevirt.io/kvm";

/// Whether virt-handler sets it on nodes. KubeVirt adds such labels to a launcher pod's selector.
pub(super) fn is_kubevirt_label(key: &str) -> bool {
    key.split_once('/').is_some_and(|(domain, _)| domain.ends_with("kubevirt.io"))
}

impl Demand {
    /// With `config` merged in as OLM does. What can't be read is left out.
    pub fn configured(mut self, config: &Config) -> Self {
        if config.get(Field::NodeSelector.name()).is_some() {
            self.selector = config.node_selector();
        }
        self.tolerations.extend(
            config.values(Part::Tolerations).iter().filter_map(|it| Toleration::deserialize(it).ok()),
        );
        if let Some(affinity) =
            config.get(Field::Affinity.name()).and_then(|it| Affinity::deserialize(it).ok())
        {
            self.affinity = Some(override_affinity(self.affinity.take(), &affinity));
        }
        if let Some(resources) =
            config.get("resources").and_then(|it| ResourceRequirements::deserialize(it).ok())
        {
            self.containers.fill(Self::requests_in(&resources));
        }
        self
    }

    /// The required node affinity: a node must meet one of these.
    pub(super) fn terms(&self) -> Option<&[NodeSelectorTerm]> {
        let node = self.affinity.as_ref()?.node_affinity.as_ref()?;
        Some(&node.required_during_scheduling_ignored_during_execution.as_ref()?.node_selector_terms)
    }

    /// What a VM's pod would ask if virt-handler ran on every node.
    pub fn without_kubevirt(mut self) -> Self {
        self.selector.retain(|key, _| !is_kubevirt_label(key));
        self.containers.iter_mut().for_each(|requests| _ = requests.remove(KVM));
        self
    }

    pub fn wants_gpus(&self) -> bool {
        super::fleet::counts_gpus(&self.requests())
    }
}
