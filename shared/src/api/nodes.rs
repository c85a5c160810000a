use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fix, Notice};

/// The groups of nodes, and what runs on each.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Nodes {
    pub groups: Vec<NodeGroupView>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeGroupView {
    pub title: String,
    pub nodes: Vec<String>,
    /// Those that keep pods away, as `key=value:Effect`.
    pub taints: Vec<String>,
    /// Those that tell it from other groups, as `key=value`.
    pub labels: Vec<String>,
    /// The one with the most pods first.
    pub namespaces: Vec<NamespaceUsage>,
}

/// What one namespace runs on a group of nodes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NamespaceUsage {
    pub namespace: String,
    pub pods: usize,
    /// The first few names, in a phrase.
    pub workloads: String,
}

/// What a change to some nodes would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct WhatIf {
    /// The workloads that have a node today, and would have none.
    pub stranded: Vec<AffectedWorkload>,
    /// The DaemonSets that would lose nodes.
    pub uncovered: Vec<AffectedWorkload>,
    /// The workloads whose pods would be evicted, and whose new pods would find a node.
    pub rescheduled: Vec<AffectedWorkload>,
    /// The workloads on these nodes whose new pods find no node even today.
    pub already_unschedulable: Vec<AffectedWorkload>,
    /// The nodes that were chosen.
    pub nodes: Vec<String>,
    /// The `oc` commands that make the change.
    pub commands: Vec<String>,
    /// How many workloads were checked.
    pub checked: usize,
    pub notices: Vec<Notice>,
    /// Whether an object can't be read, so that more could be stranded than is listed.
    pub inconclusive: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct AffectedWorkload {
    /// `Deployment`, `StatefulSet`, `DaemonSet`, `NodePool`, `Pod` for a bare pod, or the kind of another controller.
    pub kind: String,
    pub namespace: String,
    pub name: String,
    /// Whether running pods would be evicted at once.
    pub evicted: bool,
    /// Where they would be evicted later, because of `tolerationSeconds`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub evicted_after_seconds: Option<i64>,
    pub pods: Vec<String>,
    /// The nodes of those pods, or the ones that a DaemonSet would lose.
    pub nodes: Vec<String>,
    pub reason: String,
    /// The edit to make first, where Berth can place the workload.
    pub fix: Option<Fix>,
    /// The command that makes `fix`, where that is all filled in.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
}
