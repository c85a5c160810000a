//! The HyperConverged operator, virt-operator, and virt-handler's work on its node.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value, json};
use shared::json::without_nulls;

use super::{AGAIN, any_value, render, requiring};
use crate::{
    Kind, Objects,
    kinds::{NODE, POD},
    objects::{name, namespace},
    standins::{Context, MACHINE_TYPE, Outcome, owner_reference},
};

pub(super) const KUBEVIRT: Kind = Kind::new("kubevirt.io/v1", "KubeVirt");
const ROLES: [&str; 2] = ["node-role.kubernetes.io/control-plane", "node-role.kubernetes.io/master"];
const SCHEDULABLE: &str = "kubevirt.io/schedulable";
const KVM: &str = "devices.kubevirt.io/kvm";

/// Overwrites the KubeVirt, whatever anybody has written there.
pub(super) async fn hyperconverged(context: Arc<Context>, owner: Value) -> Outcome {
    let (objects, home, spec) = (&context.objects, namespace(&owner), &owner["spec"]);
    let metadata = json!({"name": format!("kubevirt-{}", name(&owner)), "namespace": home, "ownerReferences": [owner_reference(&owner, true)]});
    let spec = without_nulls(&json!({"infra": spec["infra"], "workloads": spec["workloads"]}));
    let mut stored = objects.get_or_create(&json!({"apiVersion": KUBEVIRT.api_version, "kind": KUBEVIRT.name, "metadata": metadata, "spec": spec})).await?;
    if stored["spec"] != spec {
        stored["spec"] = spec;
        objects.replace(&stored).await?;
    }
    let infra = &owner["spec"]["infra"]["nodePlacement"];
    render(
        objects,
        home,
        "Deployment/cdi-deployment",
        1,
        &json!({"nodeSelector": infra["nodeSelector"], "tolerations": infra["tolerations"]}),
    )
    .await?;
    label_nodes(objects, home).await.map(|()| AGAIN)
}

pub(super) async fn kubevirt(context: Arc<Context>, kubevirt: Value) -> Outcome {
    let (objects, home, spec) = (&context.objects, namespace(&kubevirt), &kubevirt["spec"]);
    // Any value, even {}, drops both defaults.
    let infra = match &spec["infra"]["nodePlacement"] {
        Value::Null => json!({"affinity": requiring(&ROLES), "tolerations": ROLES.map(any_value)}),
        own => own.clone(),
    };
    for (workload, placement) in [
        ("Deployment/virt-api", &infra),
        ("Deployment/virt-controller", &infra),
        ("DaemonSet/virt-handler", &spec["workloads"]["nodePlacement"]),
    ] {
        render(objects, home, workload, 1, placement).await?;
    }
    Ok(None)
}

/// A node offers VMs only while virt-handler runs there.
async fn label_nodes(objects: &Objects, home: &str) -> Result<()> {
    let pods = objects.list(POD, home).await?;
    for node in objects.list(NODE, "").await? {
        let is_its_handler =
            |pod: &Value| name(pod).starts_with("virt-handler-") && pod["spec"]["nodeName"] == name(&node);
        let runs = pods.iter().any(|pod| is_its_handler(pod) && pod["status"]["phase"] == "Running");
        if runs != (node["metadata"]["labels"][SCHEDULABLE] == "true") {
            let (devices, label) = (json!({KVM: runs.then_some("1k")}), runs.then_some("true"));
            objects
                .patch_status(&node, &json!({"status": {"capacity": devices, "allocatable": devices}}))
                .await?;
            objects
                .patch(&node, &json!({"metadata": {"labels": {SCHEDULABLE: label, MACHINE_TYPE: label}}}))
                .await?;
        }
    }
    Ok(())
}
