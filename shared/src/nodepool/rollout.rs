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
    let pause = spec.paused_until.as_deref();
    let message =
        match (pause_end(pause, now), cluster.and_then(|it| pause_end(it.spec.paused_until.as_deref(), now)))
        {
            (Some(PauseEnd::Never), _) => {
                let message =
                    format!("The pool is paused, so nothing happens now. Once it is resumed: {effect}");
                return Rollout { replaced: 0, message };
            }
            // A pause with a date ends by itself, with nobody there to confirm.
            (Some(PauseEnd::At(until)), _) => format!("The pool is paused until {until}. Then: {effect}"),
            (None, Some(_)) => format!(
                "Only the HostedCluster is paused, which doesn't stop a pool up to HyperShift 4.17. {effect}"
            ),
            (None, None) => effect,
        };
    Rollout { replaced, message }
}

enum PauseEnd {
    Never,
    At(Timestamp),
}

/// `None` where `pausedUntil` pauses nothing now.
fn pause_end(paused_until: Option<&str>, now: Timestamp) -> Option<PauseEnd> {
    match paused_until? {
        word if ["true", "t", "1"].contains(&word.to_lowercase().as_str()) => Some(PauseEnd::Never),
        date => date.parse().ok().filter(|until| *until > now).map(PauseEnd::At),
    }
}
