use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Badge, Notice, State, Tone};
use crate::{
    config::{Config, Field},
    objects::{Condition, KUBEVIRT},
    validate::{FieldError, parse_strictly},
};

/// The body of a PATCH on a NodePool's placement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlacementEdit {
    /// `tolerations` and `nodeSelector`. Each one given replaces the pool's own.
    #[serde(flatten)]
    pub fields: Config,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isolate: Option<bool>,
    #[serde(default)]
    pub confirm_rollout: bool,
}

impl PlacementEdit {
    pub fn parse(body: &Value) -> Result<Self, Vec<FieldError>> {
        let edit: Self = parse_strictly(body)?;
        let unknown = edit
            .fields
            .0
            .keys()
            .filter(|name| !matches!(Field::named(name), Some(Field::Tolerations | Field::NodeSelector)));
        let message =
            "Unknown field. A NodePool takes tolerations, nodeSelector, isolate and confirmRollout.";
        let errors: Vec<_> = unknown.map(|name| FieldError::new(name, message)).collect();
        if errors.is_empty() { Ok(edit) } else { Err(errors) }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rollout {
    /// How many nodes are replaced with no further step. Any takes a confirmation.
    pub replaced: u32,
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Pools {
    pub clusters: Vec<ClusterPools>,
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
    pub health: Badge,
    /// What its VMs get, after both annotations.
    pub effective: Config,
    pub isolate: bool,
    /// Why its placement can't be edited.
    pub locked: Option<String>,
}

impl PoolSummary {
    pub fn is_kubevirt(&self) -> bool {
        self.platform == KUBEVIRT
    }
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
    /// `None` where they can't be seen from here.
    pub vms: Option<Vec<VmView>>,
}

impl PoolView {
    /// The VMs that don't run yet. Outdated ones count only where they are being `replaced`.
    pub fn awaited(&self, replaced: u32) -> Vec<String> {
        let Some(vms) = &self.vms else { return vec!["Its VMs can't be seen from here".to_owned()] };
        let cause = |vm: &VmView| match vm.current {
            Some(false) => (replaced > 0).then(|| format!("{}: Outdated", vm.name)),
            _ => (vm.state.tone != Tone::Success).then(|| format!("{}: {}", vm.name, vm.state.text)),
        };
        let missing =
            (vms.len() < replaced as usize).then(|| format!("{} of {replaced} VMs exist", vms.len()));
        vms.iter().filter_map(cause).chain(missing).collect()
    }

    /// All that the ETag covers.
    pub fn settings(&self) -> State {
        State { config: self.own.clone(), isolate: Some(self.summary.isolate), ..State::default() }
    }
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

impl VmView {
    pub fn placement(&self) -> Badge {
        match self.current {
            Some(true) => Badge::new(Tone::Success, "Current"),
            Some(false) => Badge::new(Tone::Warning, "Outdated"),
            None => Badge::new(Tone::Neutral, "Unknown"),
        }
    }
}

/// Whether hosted clusters can share hardware.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Isolation {
    pub verdict: Badge,
    pub overlaps: Vec<Overlap>,
    pub notices: Vec<Notice>,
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
