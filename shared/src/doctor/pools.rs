//! NodePools whose VMs can't run.

use super::{NodeIndex, Survey, finding, operators::to_edit};
use crate::{
    api::{About, ChangedKind, Finding, FindingKind, Fix},
    config::{Config, PLACEMENT, Part},
    nodepool::JSON_PATCH,
    objects::{Demand, NodePool, Object, Pod},
    scheduling::{Fleet, Obstacle},
    text,
};

pub(super) fn findings(survey: &Survey, node_index: &mut NodeIndex) -> Vec<Finding> {
    let hosting = &survey.hosting;
    let mut findings = Vec::new();
    for pool in hosting.pools.iter().filter(|pool| pool.is_kubevirt()) {
        let about = About {
            namespace: pool.namespace().to_owned(),
            kind: Some(ChangedKind::NodePool),
            name: pool.name().to_owned(),
            title: pool.name().to_owned(),
        };
        let pods: Vec<&Pod> = hosting.launchers().filter(|it| pool.has(*it)).map(|it| &it.pod).collect();
        pods.iter().for_each(|pod| node_index.count(about.clone(), pod));
        let template = hosting.template(pool);
        let (own, effective) = match template
            .evaluate()
            .map_err(|error| error.to_string())
            .and_then(|it| Ok((it.own, it.effective?)))
        {
            Ok(placement) => placement,
            Err(fault) => {
                let advice = format!(
                    "HyperShift stops the pool until {JSON_PATCH} is corrected or deleted. Berth leaves it as it is."
                );
                findings.push(finding(FindingKind::BrokenPatch, about, fault, advice));
                continue;
            }
        };
        if hosting.is_external(pool) {
            continue;
        }
        let demand = Demand {
            imposed: survey.admission_in(&pool.vm_namespace()).imposed(),
            ..template.demand(&effective)
        };
        let bare = node_index.fleet.map(|fleet| without_handler(fleet, &demand)).unwrap_or_default();
        let has_room =
            node_index.fleet.is_some_and(|fleet| fleet.groups.iter().any(|group| demand.fits_in(group)));
        let pending: Vec<&&Pod> = pods.iter().filter(|pod| pod.unmet.is_some()).collect();
        if !bare.is_empty() && (!has_room || !effective.node_selector().is_empty()) {
            let cause = format!(
                "Its placement allows {}, where KubeVirt doesn't offer to run VMs.",
                text::few(&bare)
            );
            let advice = "Have virt-handler and CDI's importer tolerate those nodes' taints, in the KubeVirt and CDI resources.";
            findings.push(finding(FindingKind::NoVirtHandler, about.clone(), cause, advice));
        }
        if let Some(pod) = pending.first().filter(|_| has_room || bare.is_empty()) {
            let is_outdated = has_room
                && pod.unmet.as_ref().is_some_and(|it| {
                    it.selector != demand.selector
                        || !demand.tolerations.iter().all(|own| it.tolerations.contains(own))
                });
            let (advice, fix) = match (is_outdated, has_room) {
                (true, _) => (
                    "These VMs are older than its placement. Delete their Machines if HyperShift doesn't replace them.",
                    None,
                ),
                (_, true) => (
                    "Its placement allows some nodes, so make room on them or allow others.",
                    Some(fix(pool, &own, None)),
                ),
                _ => {
                    let group = node_index.fleet.and_then(|fleet| {
                        Some((
                            fleet,
                            fleet.suggested_group(&demand, &[&pool.spec.cluster_name, pool.name()])?,
                        ))
                    });
                    let filled = group.map(|(fleet, group)| {
                        (group.title(), fleet.pick(group, own.values(Part::Tolerations)))
                    });
                    (
                        "Give it a node selector and tolerations for the nodes where its VMs should run.",
                        Some(fix(pool, &own, filled)),
                    )
                }
            };
            let mut found = finding(
                FindingKind::Pending,
                about,
                format!("No node takes {}.", text::count(pending.len(), "VM")),
                advice,
            );
            found.cause.extend(node_index.why_pending(pod));
            findings.push(Finding { fix, ..found });
        }
    }
    findings
}

/// The nodes that would take a VM if virt-handler ran there.
fn without_handler<'a>(fleet: &'a Fleet, demand: &Demand) -> Vec<&'a str> {
    let mut nodes = Vec::new();
    for group in &fleet.groups {
        let shares = demand.shares(group);
        let bare =
            shares.iter().filter(|it| !it.fits() && it.obstacles.iter().all(Obstacle::is_lack_of_kubevirt));
        nodes.extend(bare.flat_map(|share| &share.nodes).map(|at| group.nodes[*at].name.as_str()));
    }
    nodes
}

fn fix(pool: &NodePool, own: &Config, filled: Option<(String, Config)>) -> Fix {
    let blank = || ("Choose nodes".to_owned(), to_edit(PLACEMENT.iter().map(|it| it.name())));
    let (label, fields) =
        filled.map_or_else(blank, |(title, fields)| (format!("Run on {title} nodes"), fields));
    Fix::new(&label, ChangedKind::NodePool, pool, own, fields)
}
