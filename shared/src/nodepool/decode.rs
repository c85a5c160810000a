//! Reading the patched template as Go does: field names in any case, and unknown ones dropped.

use k8s_openapi::api::core::v1::{Affinity, Toleration};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::PatchError;
use crate::config::{Config, Labels};

const TOLERATION: [&str; 5] = ["key", "operator", "value", "effect", "tolerationSeconds"];
const AFFINITY: [&str; 19] = [
    "nodeAffinity",
    "podAffinity",
    "podAntiAffinity",
    "requiredDuringSchedulingIgnoredDuringExecution",
    "preferredDuringSchedulingIgnoredDuringExecution",
    "nodeSelectorTerms",
    "matchExpressions",
    "matchFields",
    "values",
    "weight",
    "preference",
    "podAffinityTerm",
    "labelSelector",
    "matchLabels",
    "namespaces",
    "namespaceSelector",
    "topologyKey",
    "matchLabelKeys",
    "mismatchLabelKeys",
];

#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Placement {
    #[serde(alias = "Tolerations")]
    tolerations: Option<Vec<Toleration>>,
    #[serde(alias = "NodeSelector")]
    node_selector: Option<Labels>,
    #[serde(alias = "Affinity")]
    affinity: Option<Affinity>,
}

/// The placement in a VM's spec.
pub fn placement(spec: &Value) -> Result<Config, PatchError> {
    let mut spec = Some(spec.clone()).filter(Value::is_object).unwrap_or(json!({}));
    for (name, value) in spec.as_object_mut().into_iter().flatten() {
        match (name.to_lowercase().as_str(), &*value) {
            ("tolerations", Value::Array(items)) => *value = items.iter().map(toleration).collect(),
            ("affinity", _) => *value = respelt(value),
            _ => {}
        }
    }
    let typed: Placement = serde_path_to_error::deserialize(&spec).map_err(|error| {
        PatchError::WrongType { path: error.path().to_string(), cause: error.inner().to_string() }
    })?;
    Ok(Config::placement_in(&json!(typed)))
}

/// One toleration as the VM gets it. A value of the wrong type stays, for the user to mend.
pub fn toleration(written: &Value) -> Value {
    let mut read = if written.is_null() { json!({}) } else { respelt(written) };
    if let Some(members) = read.as_object_mut() {
        members.retain(|name, value| TOLERATION.contains(&name.as_str()) && !value.is_null() && value != "");
    }
    read
}

/// The members of a toleration that are dropped without a word.
pub fn ignored_members(written: &Value) -> impl Iterator<Item = &String> {
    let is_unknown = |name: &&String| !TOLERATION.iter().any(|known| known.eq_ignore_ascii_case(name));
    written.as_object().into_iter().flat_map(|members| members.keys()).filter(is_unknown)
}

fn respelt(value: &Value) -> Value {
    let member = |(name, value): (&String, &Value)| {
        let known = TOLERATION
            .into_iter()
            .chain(AFFINITY)
            .find(|known| known.eq_ignore_ascii_case(name))
            .unwrap_or(name);
        (known.to_owned(), if known == "matchLabels" { value.clone() } else { respelt(value) })
    };
    match value {
        Value::Array(items) => items.iter().map(respelt).collect(),
        Value::Object(members) => members.iter().map(member).collect(),
        scalar => scalar.clone(),
    }
}
