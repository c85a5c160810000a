//! A change to some nodes: which they are, what they become, and the commands that make it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use k8s_openapi::api::core::v1::Taint;

use crate::{
    objects::{Node, Object},
    policy::LabelSelector,
    scheduling::{Fleet, taint_text_of},
    text::{self, shell_command},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeChange {
    pub names: Vec<String>,
    /// Each stands for all nodes of its group.
    pub groups_of: Vec<String>,
    pub selector: Option<LabelSelector>,
    /// Each replaces any taint with its key and effect.
    pub taints: Vec<Taint>,
    /// One without an effect stands for every taint with its key.
    pub removed_taints: Vec<Taint>,
    /// `None` removes the label.
    pub labels: BTreeMap<String, Option<String>>,
    pub cordon: bool,
    pub remove: bool,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NodeChoiceError {
    #[error("There is no node {}.", text::few(.0))]
    Unknown(Vec<String>),
    #[error("The selector {} matches no node.", text::quote(.0))]
    NoMatch(String),
}

/// The chosen nodes by name, as they are and as they would be. A removed one is missing from `after`.
pub struct ChangedNodes {
    pub before: BTreeMap<String, Arc<Node>>,
    pub after: BTreeMap<String, Arc<Node>>,
    /// All nodes, after the change.
    pub fleet: Fleet,
}

/// A node has one taint for each key and effect.
pub(super) fn overlap(a: &Taint, b: &Taint) -> bool {
    a.key == b.key && (a.effect == b.effect || a.effect.is_empty() || b.effect.is_empty())
}

impl NodeChange {
    /// `fleet` has the groups of `nodes`.
    pub fn applied_to(&self, nodes: &[Arc<Node>], fleet: &Fleet) -> Result<ChangedNodes, NodeChoiceError> {
        let groups = fleet.group_of_each_node();
        let unknown = self.names.iter().chain(&self.groups_of).filter(|it| !groups.contains_key(it.as_str()));
        if let unknown @ [_, ..] = unknown.cloned().collect::<Vec<_>>().as_slice() {
            return Err(NodeChoiceError::Unknown(unknown.to_vec()));
        }
        let matches = |node: &Node| self.selector.as_ref().is_some_and(|it| it.matches(&node.labels));
        if let Some(selector) = self.selector.as_ref().filter(|_| !nodes.iter().any(|node| matches(node))) {
            return Err(NodeChoiceError::NoMatch(selector.to_string()));
        }
        let names: BTreeSet<&str> = self.names.iter().map(String::as_str).collect();
        let whole: BTreeSet<_> = self.groups_of.iter().map(|name| groups.get(name.as_str())).collect();
        let (chosen, others): (Vec<_>, Vec<_>) = nodes.iter().cloned().partition(|node| {
            names.contains(node.name()) || whole.contains(&groups.get(node.name())) || matches(node)
        });
        let after: Vec<_> =
            chosen.iter().filter(|_| !self.remove).map(|it| Arc::new(self.changed(it))).collect();
        let by_name =
            |nodes: Vec<Arc<Node>>| nodes.into_iter().map(|it| (it.name().to_owned(), it)).collect();
        Ok(ChangedNodes {
            fleet: Fleet::new(&[others.as_slice(), &after].concat()),
            before: by_name(chosen),
            after: by_name(after),
        })
    }

    fn changed(&self, node: &Node) -> Node {
        let mut node = node.clone();
        node.taints.retain(|old| !self.taints.iter().chain(&self.removed_taints).any(|it| overlap(it, old)));
        node.taints.extend(self.taints.iter().cloned());
        for (key, value) in &self.labels {
            match value {
                Some(value) => node.labels.insert(key.clone(), value.clone()),
                None => node.labels.remove(key),
            };
        }
        node.cordoned |= self.cordon;
        node
    }

    /// The `oc` commands that make it. Each names only the nodes that it would change, since `oc` fails on a
    /// taint that isn't there. Additions come before removals, so that a node is never without both.
    pub fn commands(&self, changed: &ChangedNodes) -> Vec<String> {
        let command = |verb: &str, is_needed: &dyn Fn(&Node) -> bool, rest: &[&str]| {
            let nodes = changed.before.values().filter(|node| is_needed(node)).map(|node| node.name());
            let nodes: Vec<&str> = nodes.collect();
            (!nodes.is_empty()).then(|| format!("oc {verb} {}", shell_command(&[&nodes, rest].concat())))
        };
        if self.remove {
            let steps = [("adm drain", &["--ignore-daemonsets"][..]), ("delete node", &[])];
            return steps.into_iter().filter_map(|(verb, rest)| command(verb, &|_| true, rest)).collect();
        }
        let (set, unset): (Vec<_>, Vec<_>) = self.labels.iter().partition(|(_, value)| value.is_some());
        let labels = set.into_iter().chain(unset).map(|(key, value)| {
            let differs = |node: &Node| node.labels.get(key) != value.as_ref();
            match value {
                Some(value) => command("label nodes", &differs, &[&format!("{key}={value}"), "--overwrite"]),
                None => command("label nodes", &differs, &[&format!("{key}-")]),
            }
        });
        let added = self.taints.iter().map(|taint| {
            let lacks = |node: &Node| !node.taints.contains(taint);
            command("adm taint nodes", &lacks, &[&taint_text_of(taint), "--overwrite"])
        });
        // Removing every taint with a key leaves none for a removal that also names an effect.
        let is_covered = |taint: &Taint| {
            self.removed_taints.iter().any(|it| it != taint && it.key == taint.key && it.effect.is_empty())
        };
        let removed = self.removed_taints.iter().filter(|it| !is_covered(it)).map(|taint| {
            let has = |node: &Node| node.taints.iter().any(|it| overlap(it, taint));
            command("adm taint nodes", &has, &[&format!("{}-", taint_text_of(taint))])
        });
        let cordon = command("adm cordon", &|node| self.cordon && !node.cordoned, &[]);
        [cordon].into_iter().chain(added).chain(labels).chain(removed).flatten().collect()
    }

    /// The taints and labels to remove that none of the nodes has, which is most likely a typing error.
    pub fn unmatched_removals(&self, changed: &ChangedNodes) -> Vec<String> {
        let nodes = || changed.before.values();
        let taints = self
            .removed_taints
            .iter()
            .filter(|taint| !nodes().flat_map(|node| &node.taints).any(|it| overlap(it, taint)))
            .map(|taint| format!("the taint {}", taint_text_of(taint)));
        let labels = self
            .labels
            .iter()
            .filter(|(key, value)| value.is_none() && !nodes().any(|node| node.labels.contains_key(*key)))
            .map(|(key, _)| format!("the label {key}"));
        taints.chain(labels).collect()
    }
}
