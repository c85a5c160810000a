use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Badge, Health, Notice, PoolDependency, RecentEvent};
use crate::{config::Config, objects::Condition};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pools {
    pub clusters: Vec<ClusterPools>,
    #[serde(default)]
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ClusterPools {
    pub namespace: String,
    pub name: String,
    pub remark: Option<String>,
    pub pools: Vec<PoolSummary>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PoolSummary {
    pub namespace: String,
    pub name: String,
    pub cluster: String,
    pub platform: String,
    pub replicas: String,
    /// `verdict`, in a word.
    pub health: Badge,
    #[serde(default)]
    pub verdict: Health,
    /// What its VMs get, after both annotations.
    pub effective: Config,
    pub isolate: bool,
    /// Why its placement can't be edited.
    pub locked: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PoolView {
    #[serde(flatten)]
    pub summary: PoolSummary,
    /// As in the `ETag` header.
    pub etag: String,
    pub own: Config,
    /// From the HostedCluster's annotation.
    pub inherited: Config,
    /// Those of the inherited tolerations that the pool's annotation takes away.
    pub hidden: Vec<Value>,
    /// Whether its tolerations are in the NodePool's own field.
    pub native: bool,
    /// Whether its VMs run on another cluster.
    pub external: bool,
    pub may_edit: bool,
    pub upgrade_type: String,
    /// The NodePool's `spec.taints`, which Berth never writes.
    pub guest_taints: Vec<String>,
    pub notices: Vec<Notice>,
    pub conditions: Vec<Condition>,
    /// The newest first; `None` where they can't be listed.
    #[serde(default)]
    pub events: Option<Vec<RecentEvent>>,
    /// `None` where they can't be seen from here.
    pub vms: Option<Vec<VmView>>,
    /// Its control plane and the agents that its nodes need, as far as the user may read them.
    #[serde(default)]
    pub dependencies: Vec<PoolDependency>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct VmView {
    pub name: String,
    pub node: Option<String>,
    pub state: Badge,
    pub message: Option<String>,
    /// Whether it has the pool's present placement; `None` where that is unknown.
    pub current: Option<bool>,
}

/// Whether hosted clusters can share hardware.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Isolation {
    pub verdict: Badge,
    pub overlaps: Vec<Overlap>,
    pub notices: Vec<Notice>,
    #[serde(default)]
    pub groups: Vec<GroupTenants>,
}

/// The hosted clusters that run on a group of nodes, or may.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GroupTenants {
    pub title: String,
    pub nodes: Vec<String>,
    pub tenants: Vec<Tenant>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tenant {
    /// As `namespace/name`.
    pub cluster: String,
    pub vms: usize,
    pub control_plane_pods: usize,
    pub allows_vms: bool,
    pub allows_control_plane: bool,
}

/// Nodes that the same hosted clusters share, or could.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overlap {
    pub now: bool,
    /// As `namespace/name`.
    pub clusters: Vec<String>,
    pub nodes: Vec<String>,
    pub fix: String,
    /// The pools to isolate or move.
    pub pools: Vec<Subject>,
}

/// An object that a fix is made on.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Subject {
    pub namespace: String,
    pub name: String,
    pub may_edit: bool,
}
