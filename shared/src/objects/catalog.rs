use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};

use super::{lenient, resource};

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct InstallPlan {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub status: PlanStatus,
}

resource!(InstallPlan, olm "InstallPlan", "installplans");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PlanStatus {
    pub phase: String,
    pub message: String,
    pub bundle_lookups: Vec<BundleLookup>,
}

/// A bundle that is being unpacked. Its properties are known before its CSV exists.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct BundleLookup {
    pub identifier: String,
    pub properties: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct PackageManifest {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub status: PackageStatus,
}

resource!(
    PackageManifest,
    NamespaceResourceScope,
    "packages.operators.coreos.com/v1",
    "packages.operators.coreos.com",
    "v1",
    "PackageManifest",
    "packagemanifests"
);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PackageStatus {
    pub default_channel: String,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Channel {
    pub name: String,
    #[serde(rename = "currentCSV")]
    pub current_csv: String,
}
