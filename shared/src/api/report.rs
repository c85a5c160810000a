use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    propagation::Compliance,
    scheduling::Fit,
    write::{Change, Confirmation, Rollout, Undo},
};

/// What a save did or, for a dry run, would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    /// How the edit is stored, where that is worth knowing.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    pub fit: Vec<Fit>,
    /// For a policy: how each operator stood to it when the save began.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub operators: Vec<Compliance>,
    /// What a change to a NodePool does to its nodes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollout: Option<Rollout>,
    /// What a user should agree to first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub confirmations: Vec<Confirmation>,
    /// With a dry run's as `confirmed`, a save goes ahead only if it takes the same confirmations.
    #[serde(default, rename = "confirmationTag", skip_serializing_if = "Option::is_none")]
    pub confirmation_tag: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub undo: Option<Undo>,
    /// The names of failed changes that got no answer, and may have been made all the same.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unanswered: Vec<String>,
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
