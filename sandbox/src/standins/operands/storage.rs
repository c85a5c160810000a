//! ocs-operator with Rook and NooBaa, and ceph-csi-operator. Each does nothing while its pod isn't running.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{AGAIN, is_running, or_default, render, requiring};
use crate::{
    objects::{name, namespace},
    standins::{Context, Outcome},
};

/// `all` goes only to the CephCluster, and no other key inherits it.
const DAEMONS: [(&str, &str); 7] = [
    ("all", "Deployment/rook-ceph-mon-a"),
    ("all", "Deployment/rook-ceph-mgr-a"),
    ("all", "Deployment/rook-ceph-osd-0"),
    ("mds", "Deployment/rook-ceph-mds-ocs-storagecluster-cephfilesystem-a"),
    ("noobaa-core", "StatefulSet/noobaa-core"),
    ("api-server", "Deployment/ocs-provider-server"),
    ("metrics-exporter", "Deployment/ocs-metrics-exporter"),
];

fn storage_toleration() -> Value {
    json!({"key": "node.ocs.openshift.io/storage", "operator": "Equal", "value": "true", "effect": "NoSchedule"})
}

pub(super) async fn cluster(context: Arc<Context>, cluster: Value) -> Outcome {
    if !is_running(&context.objects, namespace(&cluster), "ocs-operator").await? {
        return Ok(AGAIN);
    }
    for (key, workload) in DAEMONS {
        let own = &cluster["spec"]["placement"][key];
        let affinity = match &own["nodeAffinity"] {
            Value::Null => requiring(&["cluster.ocs.openshift.io/openshift-storage"]),
            node => json!({"nodeAffinity": node}),
        };
        // As in the first builds of 4.20, a list replaces the default one. An empty key means no placement at all.
        let placement = match own.is_object() && shared::json::is_hollow(own) {
            true => json!({}),
            false => {
                json!({"affinity": affinity, "tolerations": or_default(&own["tolerations"], json!([storage_toleration()]))})
            }
        };
        render(&context.objects, namespace(&cluster), workload, 1, &placement).await?;
    }
    Ok(None)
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
