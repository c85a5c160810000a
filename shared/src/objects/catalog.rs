use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Definitions, csv::Contact, lenient, resource};
use crate::config::Labels;

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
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

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PackageStatus {
    pub catalog_source: String,
    /// The object's own namespace is just the one that it was listed from.
    pub catalog_source_namespace: String,
    pub catalog_source_display_name: String,
    pub provider: Contact,
    pub default_channel: String,
    pub deprecation: Option<Deprecation>,
    pub channels: Vec<PackageChannel>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Deprecation {
    pub message: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PackageChannel {
    pub name: String,
    #[serde(rename = "currentCSV")]
    pub current_csv: String,
    #[serde(rename = "currentCSVDesc", deserialize_with = "lenient")]
    pub head: BundleDescription,
    #[serde(deserialize_with = "lenient")]
    pub entries: Vec<Version>,
    pub deprecation: Option<Deprecation>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct BundleDescription {
    pub display_name: String,
    pub version: String,
    pub description: String,
    pub keywords: Vec<String>,
    pub annotations: Labels,
    pub install_modes: Vec<ModeSupport>,
    pub customresourcedefinitions: Definitions,
    pub apiservicedefinitions: Definitions,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ModeSupport {
    #[serde(rename = "type")]
    pub mode: String,
    pub supported: bool,
}

/// A channel's name and head.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Channel {
    pub name: String,
    #[serde(rename = "currentCSV")]
    pub current_csv: String,
}

/// One name stands once in each catalog, so a package is known by all three.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackageId {
    pub name: String,
    pub catalog: String,
    pub catalog_namespace: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Version {
    #[serde(alias = "name")]
    pub csv: String,
    pub version: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub deprecation: Option<Deprecation>,
}
