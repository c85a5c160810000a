//! Reports scheduled pods as running, a Job's as done, and finishes their deletion. It runs nothing.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};

use super::{Context, Outcome, SOON};
use crate::{
    Kind, Objects, items,
    kinds::POD,
    objects::{name, namespace},
    text,
};

pub(super) async fn reconcile(context: Arc<Context>, pod: Value) -> Outcome {
    let objects = &context.objects;
    if pod["metadata"]["deletionTimestamp"].is_string() {
        objects.delete(POD, namespace(&pod), name(&pod)).await?;
        return Ok(None);
    }
    if pod["spec"]["nodeName"].is_null() || pod["status"]["phase"] == "Running" {
        return Ok(None);
    }
    if pod["metadata"]["labels"]["job-name"].is_string() {
        return objects.update_status(&pod, json!({"phase": "Succeeded"})).await.map(|()| None);
    }
    let missing = missing_reference(objects, &pod).await?;
    let ready = missing.is_none();
    let state = match missing {
        Some(message) => json!({"waiting": {"reason": "CreateContainerConfigError", "message": message}}),
        None => json!({"running": {}}),
    };
    let containers = items(&pod["spec"]["containers"]).iter().map(|container| {
        json!({"name": container["name"], "image": container["image"], "imageID": "", "restartCount": 0, "ready": ready, "state": state})
    });
    let condition = |kind, holds| json!({"type": kind, "status": if holds { "True" } else { "False" }});
    let status = json!({
        "phase": if ready { "Running" } else { "Pending" },
        "conditions": [condition("PodScheduled", true), condition("Ready", ready)],
        "containerStatuses": containers.collect::<Vec<_>>(),
    });
    objects.update_status(&pod, status).await?;
    Ok(SOON.filter(|_| !ready))
}

/// The first ConfigMap, Secret or key that a container's environment needs and can't have.
async fn missing_reference(objects: &Objects, pod: &Value) -> Result<Option<String>> {
    let mut references = Vec::new();
    for container in items(&pod["spec"]["containers"]) {
        for source in items(&container["env"]).iter().map(|variable| &variable["valueFrom"]) {
            references
                .extend([("ConfigMap", &source["configMapKeyRef"]), ("Secret", &source["secretKeyRef"])]);
        }
        for source in items(&container["envFrom"]) {
            references.extend([("ConfigMap", &source["configMapRef"]), ("Secret", &source["secretRef"])]);
        }
    }
    for (kind, reference) in references.into_iter().filter(|(_, to)| to.is_object() && to["optional"] != true)
    {
        let (name, key) = (text(&reference["name"]), text(&reference["key"]));
        match objects.find(Kind::new("v1", kind), namespace(pod), name).await? {
            None => return Ok(Some(format!("{} \"{name}\" not found", kind.to_lowercase()))),
            Some(found) if !key.is_empty() && found["data"][key].is_null() => {
                return Ok(Some(format!("couldn't find key {key} in {kind} {}/{name}", namespace(pod))));
            }
            Some(_) => {}
        }
    }
    Ok(None)
}
