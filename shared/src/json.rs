//! Comparing and patching Kubernetes JSON.

use serde::Serialize;
use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

/// Maps of user-chosen keys, where an empty value is a value.
pub(crate) const STRING_MAPS: [&str; 6] =
    ["annotations", "labels", "matchLabels", "nodeSelector", "options", "volumeAttributes"];

/// One spelling for values that mean the same.
///
/// Go clients drop empty members when they write an object back, and the API server adds
/// defaults. Neither is a change that somebody made.
pub fn canonical(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(canonical).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(key, value)| !is_unset(key, value))
            .map(|(key, value)| {
                let verbatim = STRING_MAPS.contains(&key.as_str());
                (key.clone(), if verbatim { value.clone() } else { canonical(value) })
            })
            .collect(),
        scalar => scalar.clone(),
    }
}

pub fn canonical_of(value: &impl Serialize) -> Value {
    canonical(&serde_json::to_value(value).unwrap_or_default())
}

fn is_unset(key: &str, value: &Value) -> bool {
    match (key, value) {
        (_, Value::Null) => true,
        (_, Value::Array(items)) => items.is_empty(),
        ("divisor", Value::String(text)) if text == "0" => true,
        ("apiVersion", Value::String(text)) if text == "v1" => true,
        (_, Value::String(text)) => text.is_empty(),
        ("optional" | "readOnly", Value::Bool(set)) => !set,
        ("defaultMode", mode) => *mode == 0o644,
        ("expirationSeconds", seconds) => *seconds == 3600,
        _ => false,
    }
}

pub fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::Array(items) => items.is_empty(),
        Value::Object(members) => members.is_empty(),
        _ => false,
    }
}

/// Empty, or a map of nothing but such values.
pub fn is_hollow(value: &Value) -> bool {
    is_empty(value) || value.as_object().is_some_and(|members| members.values().all(is_hollow))
}

/// A null member is an absent one. In a merge patch it would delete, and could leave a `{}` behind.
pub fn without_nulls(value: &Value) -> Value {
    match value {
        Value::Array(items) => items.iter().map(without_nulls).collect(),
        Value::Object(members) => members
            .iter()
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key.clone(), without_nulls(value)))
            .collect(),
        scalar => scalar.clone(),
    }
}

/// The string at `key`, or "" where there is none.
pub fn text_at<'a>(value: &'a Value, key: &str) -> &'a str {
    value.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// The items of a list, or none for anything else.
pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The RFC 7386 merge patch that turns `before` into `after`.
pub fn merge_patch(before: &Value, after: &Value) -> Value {
    let (Value::Object(before), Value::Object(after)) = (before, after) else {
        return after.clone();
    };
    let removed = before.keys().filter(|key| !after.contains_key(*key));
    let mut patch: Map<String, Value> = removed.map(|key| (key.clone(), Value::Null)).collect();
    for (key, new) in after {
        let old = before.get(key).unwrap_or(&Value::Null);
        if old != new {
            patch.insert(key.clone(), merge_patch(old, new));
        }
    }
    Value::Object(patch)
}

/// The fields that a patch or a new object sets, such as `spec.config.env`, and nothing of their values.
pub fn field_paths(written: &Value) -> Vec<String> {
    const HOLDERS: [&str; 6] = [
        "metadata",
        "metadata.annotations",
        "spec",
        "spec.config",
        "spec.platform",
        "spec.platform.kubevirt",
    ];
    const IDENTITY: [&str; 5] =
        ["apiVersion", "kind", "metadata.name", "metadata.namespace", "metadata.resourceVersion"];
    fn below(path: &str, value: &Value) -> Vec<String> {
        match value.as_object().filter(|_| path.is_empty() || HOLDERS.contains(&path)) {
            Some(members) => members
                .iter()
                .flat_map(|(name, value)| below(format!("{path}.{name}").trim_start_matches('.'), value))
                .collect(),
            None => {
                Some(path.to_owned()).filter(|path| !IDENTITY.contains(&path.as_str())).into_iter().collect()
            }
        }
    }
    below("", written)
}

/// Applies an RFC 7386 merge patch.
pub fn patched(mut object: Value, patch: &Value) -> Value {
    json_patch::merge(&mut object, patch);
    object
}

pub fn digest(value: &Value) -> String {
    hex::encode(&Sha256::digest(value.to_string())[..16])
}
