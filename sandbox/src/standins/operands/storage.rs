//! ocs-operator with Rook and NooBaa, and ceph-csi-operator. Each does nothing while its pod isn't running.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use shared::json::digest;

use super::{AGAIN, RENDERED, is_running, or_default, pod_spec, render, requiring};
use crate::{
    Objects,
    kinds::{DEPLOYMENT, JOB},
    objects::{name, namespace},
    standins::{Context, Outcome},
};

const VERSION_JOB: &str = "rook-ceph-detect-version";

const BEFORE_CEPH: &[(&str, &str)] = &[
    ("api-server", "Deployment/ocs-provider-server"),
    ("metrics-exporter", "Deployment/ocs-metrics-exporter"),
];

/// `all` goes only to the CephCluster, and no other key inherits it.
const CEPH_AND_NOOBAA: &[(&str, &str)] = &[
    ("all", "Deployment/rook-ceph-mon-a"),
    ("all", "Deployment/rook-ceph-mgr-a"),
    ("all", "Deployment/rook-ceph-osd-0"),
    ("mds", "Deployment/rook-ceph-mds-ocs-storagecluster-cephfilesystem-a"),
    ("noobaa-core", "StatefulSet/noobaa-core"),
];

fn storage_toleration() -> Value {
    json!({"key": "node.ocs.openshift.io/storage", "operator": "Equal", "value": "true", "effect": "NoSchedule"})
}

fn placement_of(cluster: &Value, key: &str) -> Value {
    let own = &cluster["spec"]["placement"][key];
    let affinity = match &own["nodeAffinity"] {
        Value::Null => requiring(&["cluster.ocs.openshift.io/openshift-storage"]),
        node => json!({"nodeAffinity": node}),
    };
    // As in the first builds of 4.20, a list replaces the default one. An empty key means no placement at all.
    match own.is_object() && shared::json::is_hollow(own) {
        true => json!({}),
        false => {
            json!({"affinity": affinity, "tolerations": or_default(&own["tolerations"], json!([storage_toleration()]))})
        }
    }
}

pub(super) async fn cluster(context: Arc<Context>, cluster: Value) -> Outcome {
    let (objects, namespace) = (&context.objects, namespace(&cluster));
    if !is_running(objects, namespace, "ocs-operator").await? {
        return Ok(AGAIN);
    }
    for (key, workload) in BEFORE_CEPH {
        render(objects, namespace, workload, 1, &placement_of(&cluster, key)).await?;
    }
    // Rook makes no daemon until a Job with the monitors' placement has read Ceph's version.
    let has_begun = objects.find(DEPLOYMENT, namespace, "rook-ceph-mon-a").await?.is_some();
    if !has_begun && !has_succeeded(objects, namespace, VERSION_JOB, &placement_of(&cluster, "all")).await? {
        return Ok(AGAIN);
    }
    for (key, workload) in CEPH_AND_NOOBAA {
        render(objects, namespace, workload, 1, &placement_of(&cluster, key)).await?;
    }
    objects.delete(JOB, namespace, VERSION_JOB).await?;
    Ok(None)
}

/// Runs a Job at `placement`. One that has another placement is replaced, since its template can't change.
async fn has_succeeded(objects: &Objects, namespace: &str, name: &str, placement: &Value) -> Result<bool> {
    let mut pod = pod_spec(placement);
    pod["restartPolicy"] = "OnFailure".into();
    let metadata = json!({"name": name, "namespace": namespace, "annotations": {RENDERED: digest(&pod)}});
    let wanted = json!({"apiVersion": JOB.api_version, "kind": JOB.name, "metadata": metadata, "spec": {"template": {"spec": pod}}});
    let mut job = objects.get_or_create(&wanted).await?;
    if job["metadata"]["annotations"][RENDERED] != metadata["annotations"][RENDERED] {
        objects.delete(JOB, namespace, name).await?;
        job = objects.create(&wanted).await?;
    }
    Ok(job["status"]["succeeded"] == 1)
}

pub(super) async fn driver(context: Arc<Context>, driver: Value) -> Outcome {
    if !is_running(&context.objects, namespace(&driver), "ceph-csi-controller-manager").await? {
        return Ok(AGAIN);
    }
    for (member, kind, suffix) in
        [("nodePlugin", "DaemonSet", "nodeplugin"), ("controllerPlugin", "Deployment", "ctrlplugin")]
    {
        let own = &driver["spec"][member];
        // A list on the Driver hides the OperatorConfig's.
        let placement = json!({"tolerations": or_default(&own["tolerations"], json!([storage_toleration()])), "affinity": own["affinity"]});
        render(
            &context.objects,
            namespace(&driver),
            &format!("{kind}/{}-{suffix}", name(&driver)),
            1,
            &placement,
        )
        .await?;
    }
    Ok(None)
}
