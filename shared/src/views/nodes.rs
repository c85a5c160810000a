use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::health::unreadable_notices;
use crate::{
    api::{NamespaceUsage, NodeGroupView, NodeTrait, NodeTraits, Nodes, Notice, Tone},
    config::taint_text,
    objects::Node,
    scheduling::{NodeGroup, is_incidental, is_passing},
    text,
    what_if::WorkloadSurvey,
};

/// The Nodes page.
pub fn nodes(cluster: &WorkloadSurvey) -> Nodes {
    let (places, workloads) = (cluster.fleet.group_of_each_node(), cluster.workloads());
    // By group and namespace: the number of pods, and the names of their workloads.
    let mut usage: BTreeMap<usize, BTreeMap<&str, (usize, BTreeSet<&str>)>> = BTreeMap::new();
    for workload in &workloads {
        for place in workload.pods.iter().filter_map(|pod| places.get(pod.node.as_deref()?)) {
            let (pods, names) = usage.entry(*place).or_default().entry(workload.pod_namespace()).or_default();
            *pods += 1;
            names.insert(workload.name.name);
        }
    }
    let view = |(place, group): (usize, &NodeGroup)| {
        let used = usage.remove(&place).into_iter().flatten().map(|(namespace, (pods, names))| {
            NamespaceUsage { namespace: namespace.to_owned(), pods, workloads: text::few(names) }
        });
        let mut namespaces: Vec<NamespaceUsage> = used.collect();
        namespaces.sort_by_key(|it| Reverse(it.pods));
        NodeGroupView {
            title: group.title(),
            nodes: group.nodes.iter().map(|node| node.name.clone()).collect(),
            taints: group.taint_texts(),
            labels: group.traits.iter().map(|(key, value)| taint_text(key, value, "")).collect(),
            namespaces,
        }
    };
    Nodes {
        groups: cluster.fleet.groups.iter().enumerate().map(view).collect(),
        notices: workload_notices(cluster),
    }
}

/// What the Nodes page and a what-if have to do without.
pub(crate) fn workload_notices(cluster: &WorkloadSurvey) -> Vec<Notice> {
    let survey = &cluster.survey;
    let mut notices = unreadable_notices(&survey.unreadable, WorkloadSurvey::depends_on);
    notices.extend((!survey.unseen.is_empty()).then(|| {
        let detail = format!(
            "You may not list {}, so workloads are judged by their running pods.",
            text::list(&survey.unseen)
        );
        Notice::new(Tone::Info, "Not everything could be checked", detail)
    }));
    notices
}

/// The taints and labels worth suggesting. Taints that report a node's passing state are left
/// out, and so are labels that every node has or that nobody places by.
pub fn node_traits(nodes: &[Arc<Node>]) -> NodeTraits {
    let taints = nodes.iter().flat_map(|node| &node.taints);
    let taints = taints.filter(|taint| !is_passing(taint));
    let labels = nodes.iter().flat_map(|node| &node.labels);
    let labels = labels.filter(|(key, _)| !is_incidental(key));
    let mut labels = tally(labels.map(|(key, value)| [key, value, ""]));
    labels.retain(|label| label.nodes < nodes.len());
    // Roles are what admins place by, and real nodes have dozens of other labels.
    labels.sort_by_key(|label| !label.key.starts_with("node-role.") && !label.value.is_empty());
    NodeTraits {
        taints: tally(
            taints.map(|taint| [&taint.key, taint.value.as_deref().unwrap_or_default(), &taint.effect]),
        ),
        labels,
    }
}

fn tally<'a>(all: impl Iterator<Item = [&'a str; 3]>) -> Vec<NodeTrait> {
    let mut counts = BTreeMap::new();
    for parts in all {
        *counts.entry(parts).or_insert(0) += 1;
    }
    let counted = counts.into_iter().map(|(parts, nodes)| (parts.map(str::to_owned), nodes));
    counted.map(|([key, value, effect], nodes)| NodeTrait { key, value, effect, nodes }).collect()
}
