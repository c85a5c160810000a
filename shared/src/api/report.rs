use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    scheduling::Fit,
    write::{Change, Rollout},
};

/// What a save did or, for a dry run, would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub fit: Vec<Fit>,
    /// What a change to a NodePool does to its nodes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollout: Option<Rollout>,
    /// Where a dry run asks for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub export: Option<Export>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Export {
    /// Whole objects.
    pub manifests: String,
    /// A `patches` block for a kustomization.
    pub kustomize: String,
    /// For a POSIX shell.
    pub commands: String,
}
