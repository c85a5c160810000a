//! OpenShift's cluster-wide settings that bear on an install. Each kind has one object, named "cluster".

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;

use super::resource;

/// Read strictly: a list of plugins that was taken for empty would be overwritten.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Console {
    pub metadata: ObjectMeta,
    pub spec: ConsoleSpec,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct ConsoleSpec {
    pub plugins: Option<Vec<String>>,
}

resource!(
    Console,
    ClusterResourceScope,
    "operator.openshift.io/v1",
    "operator.openshift.io",
    "v1",
    "Console",
    "consoles"
);

impl Console {
    pub const NAME: &str = "cluster";

    pub fn plugins(&self) -> &[String] {
        self.spec.plugins.as_deref().unwrap_or_default()
    }
}

/// A CloudCredential, an Authentication or an Infrastructure.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PlatformConfig {
    pub metadata: ObjectMeta,
    pub spec: Value,
    pub status: Value,
}

resource!(PlatformConfig, ClusterResourceScope, "", "", "", "cluster setting", "");
