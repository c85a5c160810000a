//! Which nodes hosted clusters share, and which they could.

use std::collections::{BTreeMap, BTreeSet};

use super::tenants::{Part, Presence, Tenants};
use crate::{
    api::{Badge, Isolation, Notice, Overlap, Subject, Tone},
    health::Survey,
    nodepool::EXTERNAL,
    objects::{Hosting, NodePool, Object},
    scheduling::Fleet,
    text,
};

const ISOLATE: &str =
    "Isolate the pools, or give each cluster nodes of its own: a taint, its toleration and a node selector.";
const REPLACE: &str = "Their pools keep them apart, but these VMs are older than that. Delete their Machines to have them replaced, once their pools have nodes for new ones.";
const PLACE_CONTROL_PLANE: &str = "Isolation doesn't keep a control plane away. Give it other nodes, with the nodeSelector and tolerations of its HostedCluster on the Components page.";

/// `fleet` is `None` where the user may not list nodes.
pub fn isolation(
    hosting: &Hosting,
    fleet: Option<&Fleet>,
    may_edit: impl Fn(&NodePool) -> bool,
) -> Isolation {
    isolation_in(&Survey { hosting: hosting.clone(), fleet: fleet.cloned(), ..Survey::default() }, may_edit)
}

pub fn isolation_in(survey: &Survey, may_edit: impl Fn(&NodePool) -> bool) -> Isolation {
    let (hosting, tenants) = (&survey.hosting, Tenants::of(survey));
    let unknown = |pool: &NodePool| {
        let fault = hosting
            .template(pool)
            .evaluate()
            .map_err(|error| error.to_string())
            .and_then(|it| it.effective)
            .err()?;
        Some(Notice::new(Tone::Warning, &format!("The placement of {} is unknown", pool.name()), fault))
    };
    let mut notices: Vec<Notice> = hosting.local_pools().filter_map(unknown).collect();
    let unseen = [
        (hosting.clusters.is_none(), "HostedClusters"),
        (hosting.launchers.is_none(), "pods in all namespaces"),
        (survey.fleet.is_none(), "nodes"),
    ];
    let unseen = text::list(
        unseen
            .into_iter()
            .filter(|(unseen, _)| *unseen)
            .map(|(_, kind)| kind)
            .chain(survey.unseen.iter().copied()),
    );
    notices.extend((!unseen.is_empty()).then(|| {
        Notice::new(Tone::Warning, "This is not the whole answer", format!("You may not list {unseen}."))
    }));

    notices.extend(super::health::unreadable_notices(&survey.unreadable, |_| true));
    let overlaps = overlaps(&tenants, may_edit);
    let verdict = match overlaps.first() {
        Some(first) if first.now => Badge::new(Tone::Danger, "Hosted clusters share nodes now."),
        Some(_) => Badge::new(Tone::Warning, "No node is shared now, but hosted clusters could share some."),
        None if notices.is_empty() => {
            Badge::new(Tone::Success, "No two hosted clusters share a node, and none can.")
        }
        None => Badge::new(Tone::Neutral, "No shared node was found in what could be checked."),
    };
    let external = hosting.clusters.iter().flatten().filter(|cluster| cluster.is_external());
    notices.extend(external.map(|cluster| {
        Notice::new(Tone::Info, &format!("The VMs of {} are left out", cluster.name()), EXTERNAL)
    }));
    Isolation { verdict, overlaps, notices, groups: tenants.by_group(survey) }
}

#[derive(Default)]
struct Shared {
    nodes: Vec<String>,
    pools: BTreeSet<Subject>,
    by_vms: bool,
    by_control_plane: bool,
}

/// Those that are shared now come first.
fn overlaps(tenants: &Tenants, may_edit: impl Fn(&NodePool) -> bool) -> Vec<Overlap> {
    let mut found: BTreeMap<(bool, Vec<&String>), Shared> = BTreeMap::new();
    for (node, present) in &tenants.nodes {
        let others_have = |cluster: &String, test: &dyn Fn(Part) -> bool| {
            present.iter().any(|(other, it)| other != cluster && it.allowed.iter().copied().any(test))
        };
        let can_share = |cluster: &String, it: &Presence| {
            it.allowed.iter().any(|own| others_have(cluster, &|part| own.can_be_beside(part)))
        };
        let running: Vec<&String> =
            present.iter().filter(|(_, it)| !it.running.is_empty()).map(|(name, _)| name).collect();
        let possible: Vec<&String> =
            present.iter().filter(|(name, it)| can_share(name, it)).map(|(name, _)| name).collect();
        let could = possible.iter().any(|name| !running.contains(name)).then_some((true, possible));
        for (only_could, clusters) in
            [(false, running)].into_iter().chain(could).filter(|(_, clusters)| clusters.len() > 1)
        {
            let involved: Vec<&Presence> = clusters.iter().filter_map(|name| present.get(*name)).collect();
            let with = |test: fn(&Part) -> bool| {
                involved
                    .iter()
                    .filter(|it| {
                        if only_could { it.allowed.iter().any(test) } else { it.running.iter().any(test) }
                    })
                    .count()
            };
            let by_vms = if only_could {
                with(|part| *part == Part::Vm)
            } else {
                with(|part| *part != Part::ControlPlane)
            } > 1;
            let shared = found.entry((only_could, clusters)).or_default();
            shared.nodes.push((*node).to_owned());
            shared.by_vms |= by_vms;
            shared.by_control_plane |= with(|part| *part == Part::ControlPlane) > 0;
            let pools = involved.iter().filter(|_| by_vms).flat_map(|it| it.open_pools.values());
            shared.pools.extend(pools.map(|pool| Subject {
                namespace: pool.namespace().to_owned(),
                name: pool.name().to_owned(),
                may_edit: may_edit(pool),
            }));
        }
    }
    let overlap = |((only_could, clusters), shared): ((bool, Vec<&String>), Shared)| {
        let for_vms = shared.by_vms.then_some(if shared.pools.is_empty() { REPLACE } else { ISOLATE });
        Overlap {
            now: !only_could,
            fix: for_vms
                .into_iter()
                .chain(shared.by_control_plane.then_some(PLACE_CONTROL_PLANE))
                .collect::<Vec<_>>()
                .join(" "),
            clusters: clusters.into_iter().cloned().collect(),
            nodes: shared.nodes,
            pools: shared.pools.into_iter().collect(),
        }
    };
    found.into_iter().map(overlap).collect()
}
