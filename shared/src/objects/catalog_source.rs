use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;

use super::{identity, resource};
use crate::json::text_at;

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "Stored")]
pub struct CatalogSource {
    pub metadata: ObjectMeta,
    /// The state of OLM's gRPC connection to it, such as `READY`.
    pub connection: String,
    /// Why OLM can't use its spec, or start its pod.
    pub error: String,
}

resource!(CatalogSource, olm "CatalogSource", "catalogsources");

#[derive(Default, Deserialize)]
#[serde(default)]
struct Stored {
    metadata: ObjectMeta,
    status: Value,
}

impl From<Stored> for CatalogSource {
    fn from(Stored { metadata, status }: Stored) -> Self {
        Self {
            metadata: identity(metadata),
            connection: text_at(&status["connectionState"], "lastObservedState").to_owned(),
            error: text_at(&status, "message").to_owned(),
        }
    }
}
