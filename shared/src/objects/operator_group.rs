use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;

use super::{Object, lenient, resource};

/// On the objects that Berth creates.
pub const CREATED_BY: (&str, &str) = ("app.kubernetes.io/created-by", "berth");

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct OperatorGroup {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    spec: Targets,
    #[serde(deserialize_with = "lenient")]
    status: Targets,
}

resource!(
    OperatorGroup,
    NamespaceResourceScope,
    "operators.coreos.com/v1",
    "operators.coreos.com",
    "v1",
    "OperatorGroup",
    "operatorgroups"
);

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
struct Targets {
    #[serde(alias = "targetNamespaces")]
    namespaces: Vec<String>,
}

impl OperatorGroup {
    /// The namespaces that OLM has resolved; one empty name means all. For a group that Berth has
    /// only just created the spec will do, so that an install can be tried again at once.
    pub fn targets(&self) -> Vec<&str> {
        let is_new = self.status.namespaces.is_empty() && self.label(CREATED_BY.0) == Some(CREATED_BY.1);
        match if is_new { &self.spec } else { &self.status }.namespaces.as_slice() {
            [] if is_new => vec![""],
            names => names.iter().map(String::as_str).collect(),
        }
    }

    pub fn covers(&self, namespace: &str) -> bool {
        self.targets().iter().any(|target| target.is_empty() || *target == namespace)
    }

    /// As `Kind.version.group`.
    pub fn provided_apis(&self) -> impl Iterator<Item = &str> {
        self.annotation("olm.providedAPIs").unwrap_or_default().split(',')
    }
}
