//! The operators that render pods from components, each with the traps of the real one.

mod control_plane;
mod platform;
mod storage;
mod virtualization;

use std::{sync::Arc, time::Duration};

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use shared::json::{digest, without_nulls};
use tokio::task::JoinSet;

use super::{Context, control};
use crate::{
    Kind, Objects, eventually, items,
    kinds::{DEPLOYMENT, HOSTED_CLUSTER, POD},
    objects::name,
};

const RENDERED: &str = "sandbox/rendered";
/// For an operator that waits for its own pod, or watches nodes.
const AGAIN: Option<Duration> = Some(Duration::from_secs(1));

pub(super) fn start(tasks: &mut JoinSet<()>, context: &Arc<Context>) {
    let of = Kind::new;
    tasks.spawn(control(
        context.clone(),
        of("ocs.openshift.io/v1", "StorageCluster"),
        Vec::new(),
        storage::cluster,
    ));
    tasks.spawn(control(context.clone(), of("csi.ceph.io/v1", "Driver"), Vec::new(), storage::driver));
    tasks.spawn(control(
        context.clone(),
        of("hco.kubevirt.io/v1beta1", "HyperConverged"),
        Vec::new(),
        virtualization::hyperconverged,
    ));
    tasks.spawn(control(context.clone(), virtualization::KUBEVIRT, Vec::new(), virtualization::kubevirt));
    tasks.spawn(control(context.clone(), HOSTED_CLUSTER, Vec::new(), control_plane::reconcile));
    tasks.spawn(control(
        context.clone(),
        of("operator.openshift.io/v1", "IngressController"),
        Vec::new(),
        platform::router,
    ));
    tasks.spawn(control(context.clone(), of("v1", "ConfigMap"), Vec::new(), platform::monitoring));
}

/// Keeps a workload, given as `Kind/name`, at `placement`: the fields of its pods' spec that choose nodes.
async fn render(
    objects: &Objects,
    namespace: &str,
    workload: &str,
    replicas: u64,
    placement: &Value,
) -> Result<()> {
    let (kind, title) = workload.split_once('/').unwrap_or_default();
    let (pod, labels) = (pod_spec(placement), json!({"operand": digest(&title.into())}));
    let mut spec = json!({"selector": {"matchLabels": labels}, "template": {"metadata": {"labels": labels}, "spec": pod}});
    match kind {
        "DaemonSet" => spec["updateStrategy"] = json!({"rollingUpdate": {"maxUnavailable": "100%"}}),
        _ => spec["replicas"] = replicas.into(),
    }
    if kind == "StatefulSet" {
        spec["podManagementPolicy"] = "Parallel".into();
    }
    let metadata = json!({"name": title, "namespace": namespace, "annotations": {RENDERED: digest(&spec)}});
    let wanted = json!({"apiVersion": "apps/v1", "kind": kind, "metadata": metadata, "spec": spec});
    if objects.get_or_create(&wanted).await?["metadata"]["annotations"][RENDERED]
        == metadata["annotations"][RENDERED]
    {
        return Ok(());
    }
    let generation = objects.replace(&wanted).await?["metadata"]["generation"].clone();
    // Kubernetes doesn't replace a StatefulSet's Pending pods, so their operators do.
    if kind == "StatefulSet" {
        eventually("the new revision", || async {
            ensure!(
                objects.get(Kind::of(&wanted), namespace, title).await?["status"]["observedGeneration"]
                    == generation
            );
            Ok(())
        })
        .await?;
        let pods = objects.list(POD, namespace).await?;
        for pod in pods.iter().filter(|pod| {
            pod["metadata"]["labels"]["operand"] == labels["operand"] && pod["spec"]["nodeName"].is_null()
        }) {
            objects.delete(POD, namespace, name(pod)).await?;
        }
    }
    Ok(())
}

fn pod_spec(placement: &Value) -> Value {
    let mut pod = without_nulls(placement);
    pod["containers"] =
        json!([{"name": "main", "image": "example.com/operand", "resources": {"requests": {"cpu": "10m"}}}]);
    pod
}

async fn is_running(objects: &Objects, namespace: &str, deployment: &str) -> Result<bool> {
    Ok(objects
        .find(DEPLOYMENT, namespace, deployment)
        .await?
        .is_some_and(|it| it["status"]["availableReplicas"].as_u64() > Some(0)))
}

/// `own` where it has anything, and otherwise `default`.
fn or_default(own: &Value, default: Value) -> Value {
    if shared::json::is_empty(own) { default } else { own.clone() }
}

fn appended(default: &[Value], own: &Value) -> Value {
    default.iter().chain(items(own).iter().filter(|it| !default.contains(it))).cloned().collect()
}

fn any_value(key: &str) -> Value {
    json!({"key": key, "operator": "Exists", "effect": "NoSchedule"})
}

/// A node must have one of `keys`.
fn requiring(keys: &[&str]) -> Value {
    let terms: Value =
        keys.iter().map(|key| json!({"matchExpressions": [{"key": key, "operator": "Exists"}]})).collect();
    json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}})
}
