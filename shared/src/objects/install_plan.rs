use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;

use super::{Condition, lenient, resource};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct InstallPlan {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub status: PlanStatus,
}

resource!(InstallPlan, olm "InstallPlan", "installplans");

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PlanStatus {
    pub phase: String,
    pub message: String,
    pub bundle_lookups: Vec<BundleLookup>,
    /// When OLM began to apply it.
    pub start_time: Option<String>,
    pub conditions: Vec<Condition>,
}

/// A bundle that is being unpacked. Its properties are known before its CSV exists.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct BundleLookup {
    pub identifier: String,
    /// The bundle's image.
    pub path: String,
    pub properties: String,
}

/// An InstallPlan with its steps, which only the progress page needs.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PlanDetails {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: PlanSpec,
    #[serde(deserialize_with = "lenient")]
    pub status: PlanProgress,
}

resource!(PlanDetails, olm "InstallPlan", "installplans");

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PlanSpec {
    pub approved: bool,
    pub cluster_service_version_names: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PlanProgress {
    pub phase: String,
    pub message: String,
    pub conditions: Vec<Condition>,
    pub plan: Vec<Step>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Step {
    pub resolving: String,
    pub status: String,
    pub resource: StepResource,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct StepResource {
    pub group: String,
    pub version: String,
    pub kind: String,
    pub name: String,
}
