use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Notice, SubscriptionView};
use crate::{policy::Policies, scheduling::Admission};

/// What the install form needs to know about the chosen namespace.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct InstallSite {
    pub exists: bool,
    pub manual_subscriptions: Vec<String>,
    pub admission: Admission,
    /// For the console to work out what they add. Its shape may change.
    #[serde(default)]
    #[schemars(with = "serde_json::Value")]
    pub policies: Policies,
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
    /// Whether `plan` is for a first install, which uninstalling denies. An upgrade can only wait.
    #[serde(default)]
    pub is_first_install: bool,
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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Approved {
    pub approved: bool,
}
