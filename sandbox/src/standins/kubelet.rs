//! Reports scheduled pods as starting and then running, a Job's as done, and finishes their deletion. It runs nothing.
//!
//! An image under `missing/` is never pulled. Variables say what a container would do: `SANDBOX_STARTS_IN`
//! seconds, `SANDBOX_USES_MEMORY` and `SANDBOX_EXIT_CODE`.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use serde_json::{Value, json};

use super::{Context, Outcome, SOON, now};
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
    if pod["spec"]["nodeName"].is_null()
        || ["Running", "Succeeded", "Failed"].contains(&text(&pod["status"]["phase"]))
    {
        return Ok(None);
    }
    let waiting =
        |reason: &str, message: &str| json!({"state": {"waiting": {"reason": reason, "message": message}}});
    let images = ["initContainers", "containers"]
        .into_iter()
        .flat_map(|list| items(&pod["spec"][list]))
        .map(|it| text(&it["image"]));
    if let Some(image) = images.into_iter().find(|image| image.contains("/missing/")) {
        let status = waiting("ImagePullBackOff", &format!("Back-off pulling image \"{image}\""));
        return report(objects, &pod, "Pending", status).await.map(|()| None);
    }
    if let Some(message) = missing_reference(objects, &pod).await? {
        return report(objects, &pod, "Pending", waiting("CreateContainerConfigError", &message))
            .await
            .map(|()| SOON);
    }
    if pod["metadata"]["labels"]["job-name"].is_string() {
        return objects.update_status(&pod, json!({"phase": "Succeeded"})).await.map(|()| None);
    }

    let container = &pod["spec"]["containers"][0];
    let variable =
        |name| items(&container["env"]).iter().find(|it| it["name"] == name).map(|it| text(&it["value"]));
    let delay = variable("SANDBOX_STARTS_IN")
        .and_then(|it| it.parse().ok())
        .map_or(context.options.pod_start, Duration::from_secs);
    let mut pod_now = pod.clone();
    if !delay.is_zero() {
        report(objects, &pod, "Pending", waiting("ContainerCreating", "")).await?;
        // In steps, so that a pod which is deleted meanwhile goes at once.
        let started = tokio::time::Instant::now() + delay;
        while tokio::time::Instant::now() < started && pod_now["metadata"]["deletionTimestamp"].is_null() {
            tokio::time::sleep(delay.min(Duration::from_millis(500))).await;
            pod_now = objects.get(POD, namespace(&pod), name(&pod)).await?;
        }
    }
    let mebibytes = |amount: &str| match amount.strip_suffix("Gi") {
        Some(number) => number.parse::<u64>().ok().map(|it| it * 1024),
        None => amount.strip_suffix("Mi")?.parse().ok(),
    };
    let memory = variable("SANDBOX_USES_MEMORY")
        .and_then(mebibytes)
        .zip(mebibytes(text(&container["resources"]["limits"]["memory"])));
    let exit = match variable("SANDBOX_EXIT_CODE").and_then(|code| code.parse::<i32>().ok()) {
        _ if memory.is_some_and(|(used, limit)| used > limit) => Some(("OOMKilled", 137)),
        code => code.filter(|code| *code != 0).map(|code| ("Error", code)),
    };
    let mut status = json!({"state": {"running": {}}, "ready": true});
    if let Some((reason, code)) = exit {
        // The reason shows only in the last state.
        status = waiting("CrashLoopBackOff", "back-off 40s restarting failed container");
        status["lastState"] =
            json!({"terminated": {"reason": reason, "exitCode": code, "finishedAt": now()}});
        status["restartCount"] = 3.into();
    }
    report(objects, &pod_now, "Running", status).await.map(|()| None)
}

/// `each` has what every container's status says.
async fn report(objects: &Objects, pod: &Value, phase: &str, each: Value) -> Result<()> {
    let containers = items(&pod["spec"]["containers"]).iter().map(|container| {
        let base = json!({"name": container["name"], "image": container["image"], "imageID": "", "restartCount": 0, "ready": false});
        shared::json::patched(base, &each)
    });
    let containers: Value = containers.collect();
    if pod["status"]["containerStatuses"][0]["state"]["waiting"]["reason"]
        == each["state"]["waiting"]["reason"]
        && pod["status"]["phase"] == phase
    {
        return Ok(());
    }
    let condition = |kind, holds| json!({"type": kind, "status": if holds { "True" } else { "False" }, "lastTransitionTime": now()});
    let conditions = [condition("PodScheduled", true), condition("Ready", each["ready"] == true)];
    objects
        .update_status(
            pod,
            json!({"phase": phase, "conditions": conditions, "containerStatuses": containers}),
        )
        .await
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
