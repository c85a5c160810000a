//! What a change to a component restarts and disturbs, for a user to confirm.

use std::collections::{BTreeMap, BTreeSet};

use super::forecast::newest;
use crate::{
    component::{Component, Inventory, Part},
    objects::ComponentPod,
    scheduling::{Admission, Fleet},
    text,
    write::Confirmation,
};

/// What the confirmations are worked out from. No save depends on any of it.
#[derive(Clone, Default)]
pub struct Surroundings {
    /// For its pods.
    pub inventory: Inventory,
    pub fleet: Option<Fleet>,
    /// In its pods' namespace.
    pub admission: Admission,
}

/// `changed` are the parts as they will be. Each effect names workloads rather than pods, so that a pod's restart
/// doesn't void an answer.
pub(super) fn confirmations(
    component: &Component,
    changed: &[Part],
    around: &Surroundings,
) -> Vec<Confirmation> {
    let row = component.kind().row;
    let mut all = Vec::from_iter(row.restarts.then(|| restart(component, changed, around)));
    if let Some(((major, minor), reason)) = row.since.filter(|_| component.version().is_none()) {
        all.push(Confirmation {
            effect: format!("Its operator has not reported a version yet. {reason}"),
            consent: format!("Yes, the version is {major}.{minor} or later"),
        });
    }
    for part in changed {
        let was_empty =
            component.placement.part_of(part.row).member().as_object().is_some_and(|it| it.is_empty());
        all.extend(part.row.if_empty.filter(|_| was_empty).map(|effect| Confirmation {
            effect: format!("{} is empty. {effect}", part.field()),
            consent: format!("Yes, change {}", part.row.name),
        }));
    }
    all.extend(narrowing(component, changed, around));
    all
}

fn restart(component: &Component, changed: &[Part], around: &Surroundings) -> Confirmation {
    let inventory = &around.inventory;
    let names: Vec<&str> = changed
        .iter()
        .flat_map(|part| inventory.workloads_of(component, *part).into_keys())
        .filter(|it| !it.is_job())
        .map(|it| it.name)
        .collect();
    let parts = text::few(changed.iter().map(|part| part.row.name));
    let restarted = match names.as_slice() {
        [] if changed.iter().any(|part| inventory.pods_of(component, *part).is_none()) => {
            format!("This restarts the pods of {parts}, which Berth could not list.")
        }
        [] => format!("This restarts any pods of {parts}. Berth has found none."),
        _ => format!("This restarts {}.", text::few(names)),
    };
    Confirmation {
        effect: format!("{restarted} {}", component.kind().row.disturbs),
        consent: "Yes, restart them".to_owned(),
    }
}

/// An agent that leaves nodes, and replicas that outnumber their nodes. Node fit reports those that have none.
fn narrowing(component: &Component, changed: &[Part], around: &Surroundings) -> Vec<Confirmation> {
    let Some(fleet) = &around.fleet else { return Vec::new() };
    let mut confirmations = Vec::new();
    let mut crowded: BTreeMap<(usize, usize), Vec<&str>> = BTreeMap::new();
    let mut leaving: BTreeMap<BTreeSet<&str>, Vec<&str>> = BTreeMap::new();
    let stated = component.object.spec["replicas"]
        .as_u64()
        .and_then(|it| usize::try_from(it).ok())
        .unwrap_or_default();
    for part in changed {
        let mut workloads = around.inventory.workloads_of(component, *part);
        let is_unknown = workloads.is_empty();
        if is_unknown {
            workloads.insert(part.usual_workload(), Vec::new());
        }
        for (workload, pods) in workloads {
            let demand =
                around.admission.applied_to(part.demand(workload, newest(&pods).map(|pod| &*pod.demand)));
            let name = if is_unknown { part.row.name } else { workload.name };
            if demand.is_daemon {
                let allowed: BTreeSet<&str> = demand.allowed_nodes(fleet).into_iter().collect();
                let left: BTreeSet<&str> = pods
                    .iter()
                    .filter_map(|pod| pod.node.as_deref())
                    .filter(|node| !allowed.contains(node))
                    .collect();
                if !left.is_empty() {
                    leaving.entry(left).or_default().push(name);
                }
            } else if let (nodes @ 1.., replicas) =
                (demand.nodes_in(fleet).len(), replicas(&pods).max(stated))
                && nodes < replicas
            {
                crowded.entry((nodes, replicas)).or_default().push(name);
            }
        }
    }
    confirmations.extend(leaving.into_iter().map(|(nodes, names)| Confirmation {
        effect: format!("{} will stop on {}.", text::few(&names), text::few(&nodes)),
        consent: format!("Yes, take {} off {}", text::few(&names), text::count(nodes.len(), "node")),
    }));
    confirmations.extend(crowded.into_iter().map(|((nodes, replicas), names)| Confirmation {
        effect: format!(
            "That leaves {} for the {replicas} replicas of {}. Replicas with pod anti-affinity will stay Pending.",
            text::count(nodes, "node"),
            text::few(&names)
        ),
        consent: format!("Yes, leave {} for {}", text::count(nodes, "node"), text::few(&names)),
    }));
    confirmations
}

/// During a rollout, a Deployment has the pods of two ReplicaSets.
fn replicas(pods: &[&ComponentPod]) -> usize {
    pods.iter()
        .map(|pod| pods.iter().filter(|other| other.owner == pod.owner).count())
        .max()
        .unwrap_or_default()
}
