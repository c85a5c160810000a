//! Questions about one pod and the whole fleet.

use super::{Fleet, NodeGroup, Obstacle, SCHEDULABLE, is_passing};
use crate::objects::Demand;

impl Demand {
    pub fn fits_any(&self, fleet: &Fleet) -> bool {
        fleet.groups.iter().any(|group| self.fits_in(group))
    }

    /// Why the nodes that come closest can't take it. Those that it selects come first.
    pub fn nearest_miss(&self, fleet: &Fleet) -> Option<String> {
        let shares = fleet
            .groups
            .iter()
            .flat_map(|group| self.shares(group).into_iter().map(move |share| (group, share)));
        let (group, share) =
            shares.min_by_key(|(group, share)| (!self.selects(group), share.obstacles.len()))?;
        Some(format!("On {}: {}", crate::text::quote(&group.title()), share.reason()))
    }

    /// A label by which it chooses its nodes, other than their system and architecture.
    pub fn chosen_label(&self) -> Option<&str> {
        const PLATFORM: [&str; 4] =
            ["kubernetes.io/os", "kubernetes.io/arch", "beta.kubernetes.io/os", "beta.kubernetes.io/arch"];
        let terms = self.terms().into_iter().flatten();
        let required = terms
            .flat_map(|term| term.match_expressions.iter().chain(&term.match_fields).flatten())
            .map(|it| &it.key);
        self.selector.keys().chain(required).map(String::as_str).find(|key| !PLATFORM.contains(key))
    }

    /// Why one node can't take it; empty where it can, and `None` where there is no such node.
    pub fn reason_on(&self, fleet: &Fleet, node: &str) -> Option<String> {
        let (group, at) = fleet
            .groups
            .iter()
            .find_map(|group| Some((group, group.nodes.iter().position(|it| it.name == node)?)))?;
        Some(self.shares(group).into_iter().find(|share| share.nodes.contains(&at))?.reason())
    }

    /// Every node that it could ever get with this spec. A cordon, a node that is unwell, a virt-handler
    /// that is down and another tenant's VM all pass, so none of them is a guarantee.
    pub fn allowed_nodes<'a>(&self, fleet: &'a Fleet) -> Vec<&'a str> {
        let mut nodes = Vec::new();
        for group in &fleet.groups {
            for share in self.shares(group) {
                let is_open =
                    |at: &&usize| share.obstacles.iter().all(|obstacle| can_pass(obstacle, group, **at));
                nodes.extend(share.nodes.iter().filter(is_open).map(|at| group.nodes[*at].name.as_str()));
            }
        }
        nodes
    }

    /// The nodes that would take a VM if virt-handler ran there.
    pub fn nodes_without_kubevirt<'a>(&self, fleet: &'a Fleet) -> Vec<&'a str> {
        let mut nodes = Vec::new();
        for group in &fleet.groups {
            let shares = self.shares(group);
            let bare = shares
                .iter()
                .filter(|it| !it.fits() && it.obstacles.iter().all(Obstacle::is_lack_of_kubevirt));
            nodes.extend(bare.flat_map(|share| &share.nodes).map(|at| group.nodes[*at].name.as_str()));
        }
        nodes
    }

    /// Whether it is a VM's pod.
    pub fn needs_kubevirt(&self) -> bool {
        self.selector.contains_key(SCHEDULABLE)
    }
}

impl NodeGroup {
    /// Whether KubeVirt offers to run VMs on any of its nodes.
    pub fn runs_vms(&self) -> bool {
        let mut labels = self.nodes.iter().map(|node| &node.labels).chain([&self.labels]);
        labels.any(|labels| labels.get(SCHEDULABLE).is_some_and(|value| value == "true"))
    }
}

fn can_pass(obstacle: &Obstacle, group: &NodeGroup, at: usize) -> bool {
    match obstacle {
        Obstacle::Cordoned | Obstacle::Occupied(_) | Obstacle::Refused(_) => true,
        Obstacle::Taint(taint) => is_passing(taint),
        _ => {
            obstacle.is_lack_of_kubevirt()
                && [&group.labels, &group.nodes[at].labels].iter().any(|it| it.contains_key(SCHEDULABLE))
        }
    }
}
