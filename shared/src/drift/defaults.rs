//! One spelling for all that the API server stores alike.

use k8s_openapi::api::core::v1::Volume;
use serde_json::{Value, json};

use crate::{
    json::{STRING_MAPS, canonical},
    quantity,
};

/// What it fills in: the member that holds the field, the field, and the value.
const DEFAULTS: [(&str, &str, &str); 11] = [
    ("spec", "volumeMode", "Filesystem"),
    ("iscsi", "iscsiInterface", "default"),
    ("rbd", "pool", "rbd"),
    ("rbd", "user", "admin"),
    ("rbd", "keyring", "/etc/ceph/keyring"),
    ("azureDisk", "cachingMode", "ReadWrite"),
    ("azureDisk", "kind", "Shared"),
    ("azureDisk", "fsType", "ext4"),
    ("scaleIO", "storageMode", "ThinProvisioned"),
    ("scaleIO", "fsType", "xfs"),
    ("image", "pullPolicy", "IfNotPresent"),
];
/// Members that Go writes out even when they are empty, or leaves out when they are.
const EMPTY_IS_ABSENT: [&str; 4] = ["metadata", "resources", "requests", "limits"];

pub(super) fn meaning(value: &Value) -> Value {
    below("", canonical(value))
}

/// A volume with no source becomes an `emptyDir`.
pub(super) fn volume_meaning(volume: &Volume) -> String {
    let mut volume = meaning(&json!(volume));
    if volume.as_object().is_some_and(|members| members.len() == 1) {
        volume["emptyDir"] = json!({});
    }
    volume.to_string()
}

fn below(holder: &str, value: Value) -> Value {
    match value {
        Value::Array(items) => items.into_iter().map(|item| below(holder, item)).collect(),
        Value::Object(members) if !STRING_MAPS.contains(&holder) => {
            let is_latest = members.get("reference").and_then(Value::as_str).is_some_and(|image| {
                image.ends_with(":latest") || !image.rsplit('/').next().unwrap_or(image).contains(':')
            });
            let member = |(name, value): (String, Value)| {
                let is_quantity = ["requests", "limits"].contains(&holder)
                    || ["sizeLimit", "divisor"].contains(&name.as_str());
                let value = match value.as_str().filter(|_| is_quantity).and_then(quantity::millis) {
                    Some(millis) => millis.into(),
                    None => below(&name, value),
                };
                let is_default = match name.as_str() {
                    "pullPolicy" if is_latest => value == "Always",
                    // No divisor is stored as 0, and read as 1.
                    "divisor" => value == 0.0 || value == 1000.0,
                    _ => is_unset(holder, &name, &value),
                };
                (!is_default).then_some((name, value))
            };
            members.into_iter().filter_map(member).collect()
        }
        other => other,
    }
}

fn is_unset(holder: &str, name: &str, value: &Value) -> bool {
    match value {
        Value::Bool(set) => !set,
        Value::Number(_) => ["partition", "lun"].contains(&name) && *value == 0,
        Value::String(text) => DEFAULTS.contains(&(holder, name, text)),
        Value::Object(members) => {
            members.is_empty() && (STRING_MAPS.contains(&name) || EMPTY_IS_ABSENT.contains(&name))
        }
        Value::Null | Value::Array(_) => false,
    }
}
