//! HyperShift with Cluster API: keeps a pool's VMs at its count, and replaces them as its strategy says.
//!
//! Its faults: any change of the template starts a rollout, a broken annotation stops the pool,
//! and an InPlace pool reports a rollout that it never made as complete.

use std::{sync::Arc, time::Duration};

use serde_json::{Value, json};
use shared::{json::digest, objects::POOL_LABEL};

use super::{Context, Outcome, SOON, kubevirt, render_vm};
use crate::{
    kinds::{HOSTED_CLUSTER, VM},
    objects::{name, namespace},
    text,
};

const TEMPLATE: &str = "sandbox/template";
/// VMs are in another namespace than their pool, so they are looked at rather than watched.
const AT_REST: Option<Duration> = Some(Duration::from_secs(1));

pub(super) async fn reconcile(context: Arc<Context>, pool: Value) -> Outcome {
    let (objects, spec) = (&context.objects, &pool["spec"]);
    if spec["platform"]["type"] != "KubeVirt" {
        return Ok(None);
    }
    let cluster = objects.get(HOSTED_CLUSTER, namespace(&pool), text(&spec["clusterName"])).await?;
    if cluster["spec"]["platform"]["kubevirt"]["credentials"].is_object() {
        return Ok(None);
    }
    let home = format!("{}-{}", namespace(&pool), name(&cluster).replace('.', "-"));
    let mut vms = objects.list(VM, &home).await?;
    vms.retain(|vm| vm["metadata"]["labels"][POOL_LABEL] == name(&pool));
    let running = kubevirt::launch(objects, &home, name(&pool), &vms).await?;

    let (wanted, ready) =
        (spec["replicas"].as_u64().unwrap_or(0) as usize, running.iter().filter(|runs| **runs).count());
    let since = &pool["metadata"]["creationTimestamp"];
    let condition = |kind: &str, holds, message: &str| json!({"type": kind, "status": if holds { "True" } else { "False" }, "reason": "AsObserved", "message": message, "lastTransitionTime": since});
    // Up to 4.17, pausing the HostedCluster doesn't stop its machines.
    let paused = spec["pausedUntil"] == "true";
    let mut conditions = vec![
        condition("Ready", ready >= wanted, &format!("{ready} of {wanted} machines are ready")),
        condition("AllMachinesReady", ready == vms.len(), ""),
        condition("ReconciliationActive", !paused, ""),
    ];
    let mut acted = false;
    match render_vm(&cluster, &pool) {
        _ if paused => {}
        Err(error) => conditions.push(condition("ValidMachineTemplate", false, &format!("{error:#}"))),
        Ok(mut template) => {
            let version = digest(&template);
            let machines = vms.iter().zip(running).map(|(vm, runs)| Machine {
                name: name(vm),
                runs,
                outdated: vm["metadata"]["annotations"][TEMPLATE] != version,
            });
            let machines: Vec<_> = machines.collect();
            let in_place = spec["management"]["upgradeType"] == "InPlace";
            let updating = !in_place && machines.iter().any(|machine| machine.outdated);
            conditions.push(condition("UpdatingPlatformMachineTemplate", updating, ""));
            let rolling = updating && spec["management"]["replace"]["strategy"] != "OnDelete";

            if let Some(spare) = spare(&machines, wanted, rolling) {
                objects.delete(VM, &home, spare).await?;
                acted = true;
            } else if machines.len() < wanted + usize::from(rolling)
                && machines.iter().filter(|it| !it.outdated).count() < wanted
            {
                objects
                    .ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home}}))
                    .await?;
                (template["apiVersion"], template["kind"]) = (VM.api_version.into(), VM.name.into());
                let metadata = &mut template["metadata"];
                metadata["name"] =
                    format!("{}-{}", name(&pool), hex::encode(rand::random::<[u8; 3]>())).into();
                (metadata["namespace"], metadata["annotations"][TEMPLATE]) = (home.into(), version.into());
                objects.ensure(&template).await?;
                acted = true;
            }
        }
    }
    objects.update_status(&pool, json!({"replicas": ready, "conditions": conditions})).await?;
    let starting = vms
        .iter()
        .any(|vm| !["Running", "ErrorUnschedulable"].contains(&text(&vm["status"]["printableStatus"])));
    Ok(if acted || starting { SOON } else { AT_REST })
}

struct Machine<'a> {
    name: &'a str,
    runs: bool,
    outdated: bool,
}

/// With maxSurge 1 and maxUnavailable 0, an old machine goes only once a new one runs.
fn spare<'a>(machines: &[Machine<'a>], wanted: usize, rolling: bool) -> Option<&'a str> {
    let unproven = machines.iter().filter(|machine| rolling && !machine.outdated && !machine.runs).count();
    let least_missed = machines.iter().min_by_key(|machine| (!machine.outdated, machine.runs))?;
    (machines.len() > wanted + unproven).then_some(least_missed.name)
}
