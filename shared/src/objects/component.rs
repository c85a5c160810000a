//! The objects that place an operator's operands or a part of the platform, and their pods.

use std::{
    ops::{Deref, DerefMut},
    sync::Arc,
};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{ManagedFieldsEntry, ObjectMeta};
use serde::Deserialize;
use serde_json::Value;

use super::{Demand, LAST_APPLIED, Pod, pod::StoredPod, resource};
use crate::json::text_at;

/// An object of any kind in the table of components. Whoever lists it says which API to ask.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "Stored")]
pub struct ComponentObject {
    pub metadata: ObjectMeta,
    /// Empty in the lists of Kubernetes' own kinds.
    pub api_version: String,
    pub spec: Value,
    /// Of a ConfigMap.
    pub data: Value,
    /// Of its operator, where the status says so.
    pub version: String,
    /// Where its pods are, where the status says so.
    pub pod_namespace: String,
}

resource!(ComponentObject, NamespaceResourceScope, "", "", "", "component", "");

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Stored {
    api_version: String,
    metadata: ObjectMeta,
    spec: Value,
    data: Value,
    status: Value,
}

impl From<Stored> for ComponentObject {
    fn from(Stored { api_version, mut metadata, spec, data, status }: Stored) -> Self {
        metadata.annotations.iter_mut().for_each(|all| _ = all.remove(LAST_APPLIED));
        // The names show a GitOps tool. The rest is bulky, and changes with every status.
        for entry in metadata.managed_fields.iter_mut().flatten() {
            *entry = ManagedFieldsEntry { manager: entry.manager.take(), ..ManagedFieldsEntry::default() };
        }
        let [version, pod_namespace] = ["version", "namespace"].map(|key| text_at(&status, key).to_owned());
        Self { metadata, api_version, spec, data, version, pod_namespace }
    }
}

/// A pod, with the placement that it was made with.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredPod")]
pub struct ComponentPod {
    pod: Pod,
    /// Without what Kubernetes adds to every pod, or to each of a DaemonSet's. A workload's pods can share one.
    pub demand: Arc<Demand>,
}

resource!(ComponentPod, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

impl From<StoredPod> for ComponentPod {
    fn from(stored: StoredPod) -> Self {
        let mut demand = Demand::of_pod(&stored.spec).without_pod_affinity();
        let pod = Pod::from(stored);
        demand.is_daemon = pod.workload().kind == "DaemonSet";
        demand.affinity.take_if(|_| demand.is_daemon);
        demand
            .tolerations
            .retain(|it| !it.key.as_ref().is_some_and(|key| key.starts_with("node.kubernetes.io/")));
        demand.tolerations.shrink_to_fit();
        Self { pod, demand: demand.into() }
    }
}

impl Deref for ComponentPod {
    type Target = Pod;

    fn deref(&self) -> &Pod {
        &self.pod
    }
}

impl DerefMut for ComponentPod {
    fn deref_mut(&mut self) -> &mut Pod {
        &mut self.pod
    }
}
