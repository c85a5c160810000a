use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FindingKind, Notice, PolicyFix, Severity, Subject};
use crate::{
    config::{Config, Field},
    write::ChangedKind,
};

/// What runs where, and what needs attention.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    pub findings: Vec<Finding>,
    pub groups: Vec<NodeGroupUsage>,
    /// What could not be checked.
    pub notices: Vec<Notice>,
    /// What was checked, such as "12 operators".
    #[serde(default)]
    pub checked: Vec<String>,
    /// The kinds that the user may not list.
    #[serde(default)]
    pub unchecked: Vec<String>,
    /// Whether so much is unchecked that an operator could be down without a finding.
    #[serde(default)]
    pub inconclusive: bool,
    /// One policy that would place several of the operators with findings.
    #[serde(default, rename = "policyFix", skip_serializing_if = "Option::is_none")]
    pub policy_fix: Option<PolicyFix>,
}

/// A group of nodes, and what runs on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Residence")]
pub struct NodeGroupUsage {
    pub title: String,
    pub nodes: Vec<String>,
    pub taints: Vec<String>,
    pub residents: Vec<PlacedWorkload>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Resident")]
pub struct PlacedWorkload {
    pub about: About,
    /// Pods, or VMs for a NodePool.
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct About {
    pub namespace: String,
    /// `None` for a kind that Berth never writes.
    pub kind: Option<ChangedKind>,
    pub name: String,
    pub title: String,
    /// Where `kind` is `None`, and it is not a Deployment.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub other_kind: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: FindingKind,
    #[serde(default)]
    pub severity: Severity,
    pub about: About,
    pub cause: Vec<String>,
    pub advice: String,
    pub fix: Option<Fix>,
    /// Others to choose from, in place of `fix`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub alternatives: Vec<Fix>,
}

/// An editor to open, and what to fill in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub label: String,
    /// A Subscription, a NodePool, a policy, a component, or the stuck unpack Jobs of a namespace.
    pub kind: ChangedKind,
    pub target: Subject,
    /// A field that is null is one to edit, with nothing to fill in.
    pub fields: Config,
    /// The keys of its present node selector that go.
    pub dropped_labels: Vec<String>,
    /// All that it is to pass on; empty to leave that as it is.
    pub propagate: Vec<Field>,
    /// Of a component: the parts to edit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<String>,
}

#[deprecated = "use NodeGroupUsage"]
pub type Residence = NodeGroupUsage;

#[deprecated = "use PlacedWorkload"]
pub type Resident = PlacedWorkload;
