//! A cluster's nodes, in groups that an admin would recognise.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::api::core::v1::Taint;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    config::{Labels, taint_text},
    objects::{Node, Object},
    quantity::Amounts,
};

/// Labels split groups only up to this many. Taints always do.
const MOST_GROUPS: usize = 24;
pub(super) const ROLE: &str = "node-role.kubernetes.io/";

/// Whether a label describes a node's hardware, place or state, rather than what it is for.
pub fn is_incidental(key: &str) -> bool {
    const DOMAINS: [&str; 7] = [
        "beta.kubernetes.io",
        "node.kubernetes.io",
        "kubevirt.io",
        "nvidia.com",
        "node.openshift.io",
        "machine.openshift.io",
        "k8s.ovn.org",
    ];
    let domain = key.split_once('/').map_or("", |(domain, _)| domain);
    key != GPU_LABEL
        && (["kubernetes.io/hostname", "cpumanager"].contains(&key)
            || domain.starts_with("topology.")
            || DOMAINS.iter().any(|known| domain.ends_with(known)))
}

const GPU_LABEL: &str = "nvidia.com/gpu.present";

pub(super) fn counts_gpus(amounts: &Amounts) -> bool {
    amounts.iter().any(|(name, amount)| name.contains("gpu") && *amount > 0.0)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fleet {
    pub groups: Vec<NodeGroup>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeGroup {
    /// The labels that tell it from other groups.
    pub traits: Labels,
    /// Those that keep pods away.
    #[schemars(with = "Vec<serde_json::Value>")]
    pub taints: Vec<Taint>,
    pub cordoned: bool,
    pub gpus: bool,
    /// The labels that all its nodes have.
    pub labels: Labels,
    /// The keys of the other labels.
    pub varying: BTreeSet<String>,
    /// What all its nodes have at least.
    pub least: Amounts,
    pub nodes: Vec<Member>,
}

/// A node, less what it shares with its group.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Member {
    pub name: String,
    pub labels: Labels,
    pub allocatable: Amounts,
}

impl Fleet {
    pub fn new(nodes: &[Arc<Node>]) -> Self {
        let outlines: Vec<NodeGroup> = nodes.iter().map(|node| NodeGroup::outline(node)).collect();
        let mut places = numbered(outlines.iter().map(|it| (it.taint_texts(), it.cordoned, it.gpus)));
        let mut keys = Vec::new();
        for key in telling_keys(nodes) {
            let finer =
                numbered(nodes.iter().zip(&places).map(|(node, place)| (*place, node.labels.get(key))));
            if finer.iter().max() <= places.iter().max().max(Some(&(MOST_GROUPS - 1))) {
                places = finer;
                keys.push(key);
            }
        }
        let mut groups: BTreeMap<usize, (NodeGroup, Vec<&Node>)> = BTreeMap::new();
        for ((node, outline), place) in nodes.iter().zip(outlines).zip(places) {
            groups.entry(place).or_insert((outline, Vec::new())).1.push(node);
        }
        let mut groups: Vec<_> =
            groups.into_values().map(|(group, nodes)| group.filled(&nodes, &keys)).collect();
        groups.sort_by_cached_key(NodeGroup::title);
        Self { groups }
    }

    pub fn group_of_each_node(&self) -> BTreeMap<&str, usize> {
        let groups = self.groups.iter().enumerate();
        groups.flat_map(|(at, group)| group.nodes.iter().map(move |node| (node.name.as_str(), at))).collect()
    }
}

/// Gives equal items the same number, counting from 0.
fn numbered<T: Ord>(items: impl Iterator<Item = T>) -> Vec<usize> {
    let mut numbers = BTreeMap::new();
    items
        .map(|item| {
            let next = numbers.len();
            *numbers.entry(item).or_insert(next)
        })
        .collect()
}

/// Roles first, then the keys with the fewest values.
fn telling_keys(nodes: &[Arc<Node>]) -> Vec<&str> {
    let mut values: BTreeMap<&str, (usize, BTreeSet<&str>)> = BTreeMap::new();
    for (key, value) in nodes.iter().flat_map(|node| &node.labels) {
        let (count, seen) = values.entry(key).or_default();
        *count += 1;
        seen.insert(value);
    }
    values.retain(|key, (count, seen)| {
        let (is_universal, is_serial) =
            (*count == nodes.len() && seen.len() == 1, *count > 2 && seen.len() == *count);
        key.starts_with(ROLE) || !(is_universal || is_serial || is_incidental(key))
    });
    let mut keys: Vec<&str> = values.keys().copied().collect();
    keys.sort_by_key(|key| (!key.starts_with(ROLE), values[key].1.len()));
    keys
}

impl NodeGroup {
    fn outline(node: &Node) -> Self {
        let mut taints = node.taints.clone();
        taints.retain(|taint| taint.effect != "PreferNoSchedule");
        taints.sort_by_cached_key(text);
        let gpus =
            counts_gpus(&node.allocatable) || node.labels.get(GPU_LABEL).is_some_and(|value| value == "true");
        Self { taints, cordoned: node.cordoned, gpus, ..Self::default() }
    }

    fn filled(mut self, nodes: &[&Node], keys: &[&str]) -> Self {
        let Some(first) = nodes.first() else { return self };
        (self.labels, self.least) = (first.labels.clone(), first.allocatable.clone());
        for node in nodes {
            self.labels.retain(|key, value| node.labels.get(key) == Some(value));
            for (name, least) in &mut self.least {
                *least = least.min(node.allocatable.get(name).copied().unwrap_or_default());
            }
        }
        for node in nodes {
            let (mut labels, mut allocatable) = (node.labels.clone(), node.allocatable.clone());
            labels.retain(|key, _| !self.labels.contains_key(key));
            allocatable.retain(|name, amount| self.least.get(name) != Some(amount));
            self.varying.extend(labels.keys().cloned());
            self.nodes.push(Member { name: node.name().to_owned(), labels, allocatable });
        }
        self.traits = self.labels.clone();
        self.traits.retain(|key, _| keys.contains(&key.as_str()));
        self
    }

    /// Such as "infra, openshift-storage" or "tenant=a".
    pub fn title(&self) -> String {
        let short = |(key, value): (&String, &String)| {
            let name = key.rsplit('/').next().unwrap_or(key);
            if key == GPU_LABEL {
                String::new()
            } else {
                taint_text(name, if value == "true" { "" } else { value }, "")
            }
        };
        let (roles, others): (Vec<_>, Vec<_>) =
            self.traits.iter().partition(|(key, _)| key.starts_with(ROLE));
        let mut words: Vec<String> =
            roles.into_iter().chain(others).map(short).filter(|word| !word.is_empty()).take(4).collect();
        words.extend(self.gpus.then(|| "GPU".to_owned()));
        if words.is_empty() {
            words.push(if self.taints.is_empty() { "untainted" } else { "tainted" }.to_owned());
        }
        words.extend(self.cordoned.then(|| "cordoned".to_owned()));
        words.join(", ")
    }

    /// Whether its nodes are neither cordoned nor tainted for a passing state, such as not being ready.
    pub fn is_in_service(&self) -> bool {
        !self.cordoned && !self.taints.iter().any(is_passing)
    }

    pub fn taint_texts(&self) -> Vec<String> {
        self.taints.iter().map(text).collect()
    }
}

pub(crate) fn text(taint: &Taint) -> String {
    taint_text(&taint.key, taint.value.as_deref().unwrap_or_default(), &taint.effect)
}

/// Whether Kubernetes itself sets it, for as long as the node is unwell or cordoned.
pub(crate) fn is_passing(taint: &Taint) -> bool {
    taint.key.starts_with("node.kubernetes.io/")
}
