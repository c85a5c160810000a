use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Deserializer};

use super::{identity, resource};

/// A Namespace, with its labels and only the annotations that admission reads.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Namespace {
    #[serde(deserialize_with = "with_scheduling_annotations")]
    pub metadata: ObjectMeta,
}

resource!(Namespace, ClusterResourceScope, "v1", "", "v1", "Namespace", "namespaces");

fn with_scheduling_annotations<'de, D: Deserializer<'de>>(from: D) -> Result<ObjectMeta, D::Error> {
    let mut metadata = ObjectMeta::deserialize(from)?;
    let mut annotations = metadata.annotations.take().unwrap_or_default();
    annotations.retain(|key, _| key.starts_with("scheduler.alpha.") || key.ends_with("/node-selector"));
    Ok(ObjectMeta { annotations: Some(annotations), labels: metadata.labels.take(), ..identity(metadata) })
}
