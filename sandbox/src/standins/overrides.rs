//! How OLM lays a Subscription's config over a bundle's pod template. It shares no code with Berth's
//! own merge, so that each can check the other.

use anyhow::Result;
use k8s_openapi::api::core::v1::PodTemplateSpec;
use serde_json::{Value, json};

use crate::items;

/// Goes through the typed template, which drops unknown members as OLM does.
pub fn with_overrides(template: &Value, config: &Value) -> Result<Value> {
    let mut template = template.clone();
    for (key, value) in config["annotations"].as_object().into_iter().flatten() {
        let annotation = &mut template["metadata"]["annotations"][key];
        *annotation = first_set(annotation, value);
    }
    let pod = &mut template["spec"];
    for container in pod["containers"].as_array_mut().into_iter().flatten() {
        container["env"] = variables(items(&container["env"]), items(&config["env"]));
        container["envFrom"] = appended(items(&container["envFrom"]), items(&config["envFrom"]));
        container["volumeMounts"] =
            by_name(items(&container["volumeMounts"]), items(&config["volumeMounts"]));
        container["resources"] = first_set(&config["resources"], &container["resources"]);
    }
    pod["tolerations"] = appended(items(&pod["tolerations"]), items(&config["tolerations"]));
    pod["volumes"] = by_name(items(&pod["volumes"]), items(&config["volumes"]));
    pod["nodeSelector"] = omit_empty(first_set(&config["nodeSelector"], &pod["nodeSelector"]));
    pod["affinity"] = omit_empty(affinity(&pod["affinity"], &config["affinity"]));
    Ok(json!(serde_json::from_value::<PodTemplateSpec>(template)?))
}

fn first_set(first: &Value, second: &Value) -> Value {
    if first.is_null() { second } else { first }.clone()
}

fn omit_empty(value: Value) -> Value {
    if value == json!([]) || value == json!({}) { Value::Null } else { value }
}

/// The last entry of a name wins, and a new name that config repeats is added as often.
fn variables(bundled: &[Value], config: &[Value]) -> Value {
    let is_new = |it: &&Value| bundled.iter().all(|old| old["name"] != it["name"]);
    let winner = |it: &Value| config.iter().rfind(|new| new["name"] == it["name"]).unwrap_or(it).clone();
    omit_empty(bundled.iter().chain(config.iter().filter(is_new)).map(winner).collect())
}

fn appended(bundled: &[Value], config: &[Value]) -> Value {
    omit_empty(bundled.iter().chain(config.iter().filter(|it| !bundled.contains(it))).cloned().collect())
}

/// Once an entry has been appended, Go has copied the list, and a replacement lands in the old one.
fn by_name(bundled: &[Value], config: &[Value]) -> Value {
    let (mut kept, mut added) = (bundled.to_vec(), Vec::new());
    for entry in config {
        match kept.iter_mut().find(|old| old["name"] == entry["name"]) {
            Some(old) if added.is_empty() => old.clone_from(entry),
            Some(_) => {}
            None => added.push(entry.clone()),
        }
    }
    omit_empty([kept, added].concat().into())
}

fn affinity(bundled: &Value, config: &Value) -> Value {
    let (Some(old), Some(new)) = (bundled.as_object().filter(|it| !it.is_empty()), config.as_object()) else {
        return first_set(config, bundled);
    };
    if new.is_empty() || config["podAntiAffinity"] == json!({}) {
        return Value::Null;
    }
    let mut parts = old.clone();
    parts.extend(new.clone());
    parts.retain(|_, part| *part != json!({}));
    parts.into()
}
