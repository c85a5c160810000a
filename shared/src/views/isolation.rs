//! Which nodes hosted clusters share, and which they could.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    api::{Badge, Isolation, Notice, Overlap, Subject, Tone},
    nodepool::{EXTERNAL, isolates},
    objects::{Hosting, INFRA_LABEL, NodePool, Object},
    scheduling::Fleet,
    text,
};

/// The clusters on one node, by `namespace/name`.
#[derive(Default)]
struct Tenancy<'a> {
    running: BTreeSet<String>,
    /// Those with a VM there, or a placement that allows one, that keeps no other cluster away.
    open: BTreeSet<String>,
    /// The pools that are there or could be, and don't isolate.
    pools: BTreeMap<(&'a str, &'a str), &'a NodePool>,
}

fn cluster_name(pool: &NodePool) -> String {
    format!("{}/{}", pool.namespace(), pool.spec.cluster_name)
}

/// `fleet` is `None` where the user may not list nodes.
pub fn isolation(
    hosting: &Hosting,
    fleet: Option<&Fleet>,
    may_edit: impl Fn(&NodePool) -> bool,
) -> Isolation {
    let mut notices = Vec::new();
    let mut nodes: BTreeMap<&str, Tenancy> = BTreeMap::new();
    for pool in hosting.local_pools() {
        let template = hosting.template(pool);
        let rendered = template
            .evaluate()
            .map_err(|error| error.to_string())
            .and_then(|rendered| Ok((rendered.effective?, rendered.isolate)));
        let (reach, isolate) = match rendered {
            Ok((effective, isolate)) => {
                (fleet.map(|fleet| template.demand(&effective).nodes_in(fleet)).unwrap_or_default(), isolate)
            }
            Err(fault) => {
                notices.push(Notice::new(
                    Tone::Warning,
                    &format!("The placement of {} is unknown", pool.name()),
                    fault,
                ));
                (Vec::new(), false)
            }
        };
        let running = hosting.launchers().filter(|it| pool.has(*it)).filter_map(|it| it.pod.node.as_deref());
        for node in reach.into_iter().chain(running).filter(|_| !isolate) {
            let tenancy = nodes.entry(node).or_default();
            tenancy.open.insert(cluster_name(pool));
            tenancy.pools.insert((pool.namespace(), pool.name()), pool);
        }
    }
    for launcher in hosting.launchers() {
        let Some((node, infra_id)) = launcher.pod.node.as_deref().zip(launcher.label(INFRA_LABEL)) else {
            continue;
        };
        let name = hosting
            .pools
            .iter()
            .find(|pool| pool.has(launcher))
            .map_or(infra_id.to_owned(), |pool| cluster_name(pool));
        let tenancy = nodes.entry(node).or_default();
        tenancy.open.extend((!isolates(&launcher.affinity, infra_id)).then(|| name.clone()));
        tenancy.running.insert(name);
    }

    let overlaps = overlaps(nodes, may_edit);
    let unseen = [
        (hosting.clusters.is_none(), "HostedClusters"),
        (hosting.launchers.is_none(), "pods in all namespaces"),
        (fleet.is_none(), "nodes"),
    ];
    let unseen = text::list(unseen.into_iter().filter(|(unseen, _)| *unseen).map(|(_, kind)| kind));
    notices.extend((!unseen.is_empty()).then(|| {
        Notice::new(Tone::Warning, "This is not the whole answer", format!("You may not list {unseen}."))
    }));
    let verdict = match overlaps.first() {
        Some(first) if first.now => Badge::new(Tone::Danger, "Hosted clusters share nodes now."),
        Some(_) => Badge::new(Tone::Warning, "No node is shared now, but hosted clusters could share some."),
        None if notices.is_empty() => {
            Badge::new(Tone::Success, "No two hosted clusters share a node, and none can.")
        }
        None => Badge::new(Tone::Neutral, "No shared node was found in what could be checked."),
    };
    let external = hosting.clusters.iter().flatten().filter(|cluster| cluster.is_external());
    notices.extend(
        external.map(|cluster| Notice::new(Tone::Info, &format!("{} is left out", cluster.name()), EXTERNAL)),
    );
    Isolation { verdict, overlaps, notices }
}

/// Those that are shared now come first.
fn overlaps(nodes: BTreeMap<&str, Tenancy>, may_edit: impl Fn(&NodePool) -> bool) -> Vec<Overlap> {
    let mut found: BTreeMap<_, (Vec<String>, BTreeSet<Subject>)> = BTreeMap::new();
    for (node, Tenancy { running, open, pools }) in nodes {
        let could = (!open.is_subset(&running)).then_some((true, open));
        for (only_could, clusters) in
            [(false, running)].into_iter().chain(could).filter(|(_, clusters)| clusters.len() > 1)
        {
            let involved = pools.values().filter(|pool| clusters.contains(&cluster_name(pool)));
            let involved: Vec<_> = involved
                .map(|pool| Subject {
                    namespace: pool.namespace().to_owned(),
                    name: pool.name().to_owned(),
                    may_edit: may_edit(pool),
                })
                .collect();
            let (nodes, subjects) = found.entry((only_could, clusters)).or_default();
            nodes.push(node.to_owned());
            subjects.extend(involved);
        }
    }
    let overlap = |((only_could, clusters), (nodes, pools)): (
        (bool, BTreeSet<String>),
        (_, BTreeSet<Subject>),
    )| {
        Overlap {
        now: !only_could,
        fix: match pools.is_empty() {
            true => "Their pools are isolated, but these VMs are older than that. Delete their Machines to have them replaced.",
            false => "Isolate the pools, or give each cluster nodes of its own: a taint, its toleration and a node selector.",
        }
        .to_owned(),
        clusters: clusters.into_iter().collect(),
        nodes,
        pools: pools.into_iter().collect(),
    }
    };
    found.into_iter().map(overlap).collect()
}
