//! What a change of the VM template does to a pool's nodes.

use k8s_openapi::jiff::Timestamp;

use crate::{
    objects::{HostedCluster, NodePool},
    text,
    write::Rollout,
};

pub fn rollout(pool: &NodePool, cluster: Option<&HostedCluster>, now: Timestamp) -> Rollout {
    let spec = &pool.spec;
    let nodes = pool
        .status
        .replicas
        .max(spec.replicas.unwrap_or(0))
        .max(spec.auto_scaling.as_ref().map_or(0, |range| range.min));
    let (replaced, effect) = match (spec.management.upgrade_type.as_str(), spec.management.replace.strategy.as_str()) {
        _ if nodes == 0 => (0, "The pool has no nodes, so only new VMs get this.".to_owned()),
        ("InPlace", _) => (0, "Only new VMs get this: an InPlace pool keeps its VMs, though it will report the rollout as complete.".to_owned()),
        (_, "OnDelete") => (0, "Only new VMs get this: an OnDelete pool replaces a node when you delete its Machine.".to_owned()),
        _ => (nodes, format!("HyperShift replaces {}: each is drained and its VM deleted.", text::count(nodes as usize, "node"))),
    };
    let pauses = || [&spec.paused_until].into_iter().chain(cluster.map(|it| &it.spec.paused_until)).flatten();
    let until =
        pauses().filter_map(|pause| pause.parse::<Timestamp>().ok()).filter(|until| *until > now).max();
    let is_open_ended = pauses().any(|pause| ["true", "t", "1"].contains(&pause.to_lowercase().as_str()));
    let message = match until {
        _ if is_open_ended => {
            format!("The pool is paused, so nothing happens now. Once it is resumed: {effect}")
        }
        Some(until) => format!("The pool is paused until {until}. Then: {effect}"),
        None => effect,
    };
    // A pause with a date ends by itself, with nobody there to confirm.
    Rollout { replaced: if is_open_ended { 0 } else { replaced }, message }
}
