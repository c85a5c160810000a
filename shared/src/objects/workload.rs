//! Any pod, and any Deployment, StatefulSet or DaemonSet, cut down to what decides their nodes.

use std::sync::Arc;

use k8s_openapi::{api::core::v1::PodSpec, apimachinery::pkg::apis::meta::v1::ObjectMeta};
use serde::Deserialize;

use super::{Demand, POOL_LABEL, Pod, PodOwner, identity, pod::StoredPod, resource};

pub const DAEMON_SET: &str = "DaemonSet";
/// The kind of a pod that nothing creates again.
pub const BARE_POD: &str = "Pod";

/// It has no state, so that a pod's readiness wakes nobody.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredPod")]
pub struct WorkloadPod {
    pub metadata: ObjectMeta,
    /// Its Deployment, or else its controller, or else itself.
    pub workload: PodOwner,
    /// The NodePool whose VM it runs.
    pub pool: Option<String>,
    pub node: Option<String>,
    pub is_live: bool,
    pub is_unschedulable: bool,
    /// The pods of one workload can share it.
    pub demand: Arc<Demand>,
}

resource!(WorkloadPod, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

impl From<StoredPod> for WorkloadPod {
    fn from(stored: StoredPod) -> Self {
        let mut demand = node_demand(&stored.spec);
        let pool = stored.metadata.labels.as_ref().and_then(|all| all.get(POOL_LABEL)).cloned();
        let has_controller =
            stored.metadata.owner_references.iter().flatten().any(|it| it.controller == Some(true));
        let mut pod = Pod::from(stored);
        // OLM creates a catalog's pod again, though it doesn't call itself the controller.
        pod.owner.take_if(|_| !has_controller && pod.catalog.is_none());
        let workload =
            PodOwner { kind: pod.workload().kind.to_owned(), name: pod.workload().name.to_owned() };
        // The DaemonSet controller has replaced it with the name of one node.
        demand.affinity.take_if(|_| workload.kind == DAEMON_SET);
        Self {
            workload,
            pool,
            is_live: pod.is_live(),
            is_unschedulable: pod.unmet.is_some(),
            demand: demand.into(),
            node: pod.node,
            metadata: pod.metadata,
        }
    }
}

/// A Deployment, a StatefulSet or a DaemonSet. Whoever lists it says which.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredController")]
pub struct WorkloadController {
    pub metadata: ObjectMeta,
    pub wants_pods: bool,
    /// Of its template.
    pub demand: Arc<Demand>,
}

resource!(WorkloadController, NamespaceResourceScope, "apps/v1", "apps", "v1", "workload", "");

impl WorkloadController {
    /// Each kind with its plural.
    pub const KINDS: [[&str; 2]; 3] =
        [["Deployment", "deployments"], ["StatefulSet", "statefulsets"], [DAEMON_SET, "daemonsets"]];
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredController {
    #[serde(deserialize_with = "super::metadata::brief")]
    metadata: ObjectMeta,
    spec: ControllerSpec,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ControllerSpec {
    replicas: Option<i32>,
    template: Template,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Template {
    spec: PodSpec,
}

impl From<StoredController> for WorkloadController {
    fn from(StoredController { metadata, spec }: StoredController) -> Self {
        Self {
            wants_pods: spec.replicas != Some(0) && metadata.deletion_timestamp.is_none(),
            metadata: ObjectMeta { owner_references: None, ..identity(metadata) },
            demand: node_demand(&spec.template.spec).into(),
        }
    }
}

fn node_demand(spec: &PodSpec) -> Demand {
    Demand::of_pod(spec).without_pod_affinity()
}
