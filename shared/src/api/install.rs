use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Approval, ChangedKind, Notice, PackageId, SubscriptionView, Tone};
use crate::{config::Config, fit::Admission};

/// The body of a POST that installs an operator. What is absent gets the form's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Install {
    pub package: PackageId,
    pub channel: Option<String>,
    pub version: Option<String>,
    pub mode: Option<InstallMode>,
    pub approval: Option<Approval>,
    /// Without it a namespace that doesn't exist is an error, so that a typo creates none.
    pub create_namespace: bool,
    pub monitoring: bool,
    pub config: Config,
    pub propagate: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum InstallMode {
    AllNamespaces,
    OwnNamespace,
}

/// What the install form needs to know about the chosen namespace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InstallSite {
    pub exists: bool,
    pub manual_subscriptions: Vec<String>,
    pub admission: Admission,
}

/// How an install or an upgrade is going.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Installation {
    pub stage: Stage,
    /// Why it hangs or has failed.
    pub causes: Vec<Notice>,
    /// The InstallPlan that waits for approval.
    pub plan: Option<PlanView>,
    pub may_approve: bool,
    pub subscription: SubscriptionView,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Installing,
    NeedsApproval,
    Installed,
    Failed,
}

impl Stage {
    pub fn heading(self) -> (Tone, &'static str) {
        match self {
            Self::Installing => (Tone::Progress, "Installing Operator"),
            Self::NeedsApproval => (Tone::Warning, "Manual approval required"),
            Self::Installed => (Tone::Success, "Operator installed successfully"),
            Self::Failed => (Tone::Danger, "Operator installation failed"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlanView {
    pub name: String,
    /// All that approving it installs, which can include unrelated operators.
    pub bundles: Vec<PlannedBundle>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlannedBundle {
    pub csv: String,
    pub resources: Vec<PlannedResource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlannedResource {
    pub name: String,
    pub kind: String,
    pub status: String,
    pub api_version: String,
}

/// What an uninstall removes, and what it leaves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Removal {
    pub goes: Vec<Removed>,
    pub stays: Vec<String>,
    pub warnings: Vec<String>,
    /// Covers `goes`, so that `If-Match` deletes no more than was shown.
    pub etag: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Removed {
    pub kind: ChangedKind,
    pub name: String,
    pub uid: String,
    /// Kubernetes deletes it along with its owner, rather than Berth.
    pub owned: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Approved {
    pub approved: bool,
}
