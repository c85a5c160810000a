//! HyperShift's VM template. It shares no code with Berth's reading of the annotations, so that
//! each can check the other.

use anyhow::{Context, Result};
use serde_json::{Value, json};
use shared::{
    nodepool::JSON_PATCH,
    objects::{INFRA_LABEL, POOL_LABEL},
};

use crate::{objects::name, text};

/// The `metadata` and `spec` of the pool's VMs.
pub fn render_vm(cluster: &Value, pool: &Value) -> Result<Value> {
    let machine = &pool["spec"]["platform"]["kubevirt"];
    let labels = json!({POOL_LABEL: name(pool), INFRA_LABEL: cluster["spec"]["infraID"]});
    let mut spec = json!({
        "domain": {"cpu": {"cores": machine["compute"]["cores"]}, "memory": {"guest": machine["compute"]["memory"]}, "devices": {}},
        "evictionStrategy": "External",
    });
    for field in
        ["nodeSelector", "tolerations"].into_iter().filter(|field| !shared::json::is_empty(&machine[field]))
    {
        spec[field] = machine[field].clone();
    }
    if pool["metadata"]["annotations"][crate::hosted::SPREADS_BY_TOPOLOGY].is_null() {
        let selector =
            json!({"matchExpressions": [{"key": POOL_LABEL, "operator": "In", "values": [name(pool)]}]});
        let term = json!({"weight": 100, "podAffinityTerm": {"labelSelector": selector, "topologyKey": "kubernetes.io/hostname"}});
        spec["affinity"] =
            json!({"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [term]}});
    }
    let mut vm = json!({"metadata": {"labels": labels}, "spec": {"runStrategy": "Always", "template": {"metadata": {"labels": labels}, "spec": spec}}});
    for annotation in
        [cluster, pool].into_iter().filter_map(|owner| owner["metadata"]["annotations"][JSON_PATCH].as_str())
    {
        for operation in serde_json::from_str::<Vec<Value>>(annotation).context("wrong jsonpatch format")? {
            if operation["op"] == "add" {
                make_parents(&mut vm, text(&operation["path"]));
            }
            json_patch::patch(&mut vm, &[serde_json::from_value(operation)?])
                .context("failed to apply json patch annotation")?;
        }
    }
    Ok(vm)
}

fn make_parents(document: &mut Value, path: &str) {
    let ends: Vec<usize> = path.match_indices('/').map(|(at, _)| at).skip(1).collect();
    for end in ends {
        let (parent, next) = (&path[..end], path[end + 1..].split('/').next().unwrap_or_default());
        if document.pointer(parent).is_none() {
            let value = if next == "-" || next == "0" { json!([]) } else { json!({}) };
            // Where this fails, so does the operation itself.
            let _ = serde_json::from_value(json!({"op": "add", "path": parent, "value": value}))
                .map(|add| json_patch::patch(document, &[add]));
        }
    }
}
