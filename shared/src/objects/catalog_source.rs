use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;

use super::{identity, resource};
use crate::json::text_at;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Value")]
pub struct CatalogSource {
    pub metadata: ObjectMeta,
    /// The state of OLM's gRPC connection to it, such as `READY`.
    pub connection: String,
    /// Why OLM can't use its spec, or start its pod.
    pub error: String,
}

resource!(CatalogSource, olm "CatalogSource", "catalogsources");

impl From<Value> for CatalogSource {
    fn from(stored: Value) -> Self {
        Self {
            metadata: identity(ObjectMeta::deserialize(&stored["metadata"]).unwrap_or_default()),
            connection: text_at(&stored["status"]["connectionState"], "lastObservedState").to_owned(),
            error: text_at(&stored["status"], "message").to_owned(),
        }
    }
}
