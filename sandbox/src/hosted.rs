//! Hosted clusters for the demo and the tests. HyperShift's own CRDs accept them.

use anyhow::Result;
use serde_json::{Value, json};
use shared::{nodepool::JSON_PATCH, objects::INFRA_LABEL};

use crate::{
    Objects,
    kinds::{HOSTED_CLUSTER, NODE_POOL, POD},
};

pub const NAMESPACE: &str = "clusters";
pub const SPREADS_BY_TOPOLOGY: &str =
    "hypershift.openshift.io/nodepool-supports-kubevirt-topology-spread-constraints";
const RELEASE: &str = "example.com/release:4.20.0";

/// `changes` is a merge patch on the defaults.
pub fn cluster(name: &str, changes: &Value) -> Value {
    let services = ["APIServer", "OAuthServer", "Konnectivity", "Ignition"].map(|service| {
        json!({"service": service, "servicePublishingStrategy": {"type": if service == "APIServer" { "LoadBalancer" } else { "Route" }}})
    });
    let spec = json!({
        "infraID": format!("{name}-id"),
        "release": {"image": RELEASE},
        "pullSecret": {"name": "pull-secret"},
        "platform": {"type": "KubeVirt", "kubevirt": {}},
        "services": services,
    });
    shared::json::patched(
        json!({"apiVersion": HOSTED_CLUSTER.api_version, "kind": HOSTED_CLUSTER.name, "metadata": {"name": name, "namespace": NAMESPACE}, "spec": spec}),
        changes,
    )
}

/// Two replicas, replaced by a rolling update.
pub fn pool(cluster: &str, name: &str, changes: &Value) -> Value {
    let machine = json!({"compute": {"cores": 2, "memory": "4Gi"}, "rootVolume": {"type": "Persistent", "persistent": {"size": "32Gi"}}});
    let spec = json!({
        "clusterName": cluster,
        "replicas": 2,
        "release": {"image": RELEASE},
        "management": {"upgradeType": "Replace"},
        "platform": {"type": "KubeVirt", "kubevirt": machine},
    });
    let metadata =
        json!({"name": name, "namespace": NAMESPACE, "annotations": {SPREADS_BY_TOPOLOGY: "true"}});
    shared::json::patched(
        json!({"apiVersion": NODE_POOL.api_version, "kind": NODE_POOL.name, "metadata": metadata, "spec": spec}),
        changes,
    )
}

/// Changes that set the patch annotation to these operations.
pub fn patched(operations: Value) -> Value {
    json!({"metadata": {"annotations": {JSON_PATCH: operations.to_string()}}})
}

/// The operation that adds a toleration.
pub fn append(toleration: Value) -> Value {
    json!({"op": "add", "path": "/spec/template/spec/tolerations/-", "value": toleration})
}

/// A cluster with one pool, `<name>-workers`, to which `changes` apply.
pub async fn create(objects: &Objects, name: &str, changes: &Value) -> Result<Value> {
    objects
        .ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": NAMESPACE}}))
        .await?;
    objects.ensure(&cluster(name, &json!({}))).await?;
    objects.ensure(&pool(name, &format!("{name}-workers"), changes)).await
}

/// CDI's pod for a volume of the guest's. It has the cluster's infra ID, and is no VM.
pub fn importer(cluster: &str, node: &str) -> Value {
    let labels = json!({INFRA_LABEL: format!("{cluster}-id"), "cdi.kubevirt.io": "importer"});
    json!({
        "apiVersion": POD.api_version,
        "kind": POD.name,
        "metadata": {"name": "importer-guest-volume", "namespace": format!("{NAMESPACE}-{cluster}"), "labels": labels},
        "spec": {"nodeName": node, "containers": [{"name": "importer", "image": "example.com/cdi-importer"}]},
    })
}

/// tenant-a, whose VMs are Pending, and tenant-b, which somebody placed by hand.
pub async fn sample(objects: &Objects) -> Result<()> {
    create(
        objects,
        "tenant-a",
        &json!({"spec": {"taints": [{"key": "example.com/batch", "value": "true", "effect": "NoSchedule"}]}}),
    )
    .await?;
    let toleration =
        json!({"key": "example.com/tenant", "operator": "Equal", "value": "b", "effect": "NoSchedule"});
    let mut placed = patched(
        json!([{"op": "replace", "path": "/spec/template/spec/domain/cpu/cores", "value": 4}, append(toleration)]),
    );
    placed["spec"]["platform"]["kubevirt"]["nodeSelector"] = json!({"example.com/tenant": "b"});
    create(objects, "tenant-b", &placed).await.map(drop)
}
