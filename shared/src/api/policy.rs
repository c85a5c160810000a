use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Badge, Notice, RecentEvent};
use crate::{
    policy::{Counts, Mode, Spec},
    propagation::Compliance,
    validate::FieldError,
    write::Change,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PolicyList {
    /// Whether the cluster has the CRD.
    pub installed: bool,
    /// Whether the user may create the CRD, where it is missing.
    pub may_install: bool,
    pub may_create: bool,
    /// The highest priority first.
    pub policies: Vec<PolicySummary>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PolicySummary {
    pub name: String,
    pub mode: Mode,
    pub priority: i32,
    pub counts: Counts,
    pub status: Badge,
    /// The status, in a sentence.
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PolicyView {
    #[serde(flatten)]
    pub summary: PolicySummary,
    /// As in the `ETag` header.
    pub etag: String,
    pub spec: Spec,
    /// While there are any, the policy changes nothing.
    pub errors: Vec<FieldError>,
    /// The most pressing first.
    pub operators: Vec<Compliance>,
    /// The policy as YAML, for Git.
    pub manifest: String,
    pub may_edit: bool,
    pub may_delete: bool,
    pub notices: Vec<Notice>,
    /// The newest first; `None` where they can't be listed.
    pub events: Option<Vec<RecentEvent>>,
}

/// A policy to create, where one would mend several findings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PolicyFix {
    pub label: String,
    pub name: String,
    pub spec: Spec,
    /// How many operators with a finding it would place.
    pub operators: usize,
    pub may_edit: bool,
    pub lacks_crd: bool,
}

/// What `berth preview` finds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PolicyPreview {
    pub policies: Vec<PreviewedPolicy>,
    /// The writes to Subscriptions that would follow at once.
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PreviewedPolicy {
    #[serde(flatten)]
    pub summary: PolicySummary,
    pub operators: Vec<Compliance>,
}
