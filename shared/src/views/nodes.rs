use std::{collections::BTreeMap, sync::Arc};

use crate::{
    api::{NodeTrait, NodeTraits},
    objects::Node,
    scheduling::{is_incidental, is_passing},
};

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
