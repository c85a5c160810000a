//! KubeVirt, as far as it gives each VM a launcher pod.

use anyhow::Result;
use serde_json::{Value, json};
use shared::{
    fit::{KVM, SCHEDULABLE},
    objects::POOL_LABEL,
};

use crate::{
    Objects,
    kinds::POD,
    objects::{name, namespace},
    text,
};

/// virt-handler puts it on nodes.
pub const MACHINE_TYPE: &str = "machine-type.node.kubevirt.io/q35";
const DOMAIN: &str = "kubevirt.io/domain";

/// Brings one pool's pods in line with its VMs, and says which of those run.
pub(super) async fn launch(objects: &Objects, home: &str, pool: &str, vms: &[Value]) -> Result<Vec<bool>> {
    let mut pods = objects.list(POD, home).await?;
    pods.retain(|pod| pod["metadata"]["labels"][POOL_LABEL] == pool);
    let runs = |pod: &Value, vm: &Value| pod["metadata"]["annotations"][DOMAIN] == name(vm);
    for orphan in pods.iter().filter(|pod| !vms.iter().any(|vm| runs(pod, vm))) {
        objects.delete(POD, home, name(orphan)).await?;
    }
    let mut running = Vec::new();
    for vm in vms {
        let pod = match pods.iter().find(|pod| runs(pod, vm)) {
            Some(pod) => pod.clone(),
            // A spec that no pod can have leaves the VM without one.
            None => objects.ensure(&launcher(vm)).await.unwrap_or_default(),
        };
        let state = match text(&pod["status"]["phase"]) {
            "Running" => "Running",
            _ if pod["status"]["conditions"][0]["reason"] == "Unschedulable" => "ErrorUnschedulable",
            _ => "Starting",
        };
        objects.update_status(vm, json!({"printableStatus": state})).await?;
        running.push(state == "Running");
    }
    Ok(running)
}

fn launcher(vm: &Value) -> Value {
    let template = &vm["spec"]["template"];
    let (spec, mut labels) = (&template["spec"], template["metadata"]["labels"].clone());
    labels["kubevirt.io"] = "virt-launcher".into();
    let mut selector = spec["nodeSelector"].clone();
    for (key, value) in [(SCHEDULABLE, "true"), (MACHINE_TYPE, "true"), ("kubernetes.io/arch", "amd64")] {
        selector[key] = value.into();
    }
    let cpu = format!("{}m", spec["domain"]["cpu"]["cores"].as_u64().unwrap_or(1) * 100);
    let resources =
        json!({"requests": {"cpu": cpu, "memory": spec["domain"]["memory"]["guest"]}, "limits": {KVM: "1"}});
    json!({
        "apiVersion": POD.api_version,
        "kind": POD.name,
        "metadata": {"name": format!("virt-launcher-{}", name(vm)), "namespace": namespace(vm), "labels": labels, "annotations": {DOMAIN: name(vm)}},
        "spec": {
            "restartPolicy": "Never",
            "containers": [{"name": "compute", "image": "example.com/virt-launcher", "resources": resources}],
            "nodeSelector": selector,
            "tolerations": spec["tolerations"],
            "affinity": spec["affinity"],
        },
    })
}
