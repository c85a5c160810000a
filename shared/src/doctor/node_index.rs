//! The cluster's groups of nodes, and the pods on each.

use std::collections::BTreeMap;

use crate::{
    api::{About, Fix, NodeGroupUsage, PlacedWorkload},
    objects::{Demand, Pod},
    scheduling::{Fleet, NodeGroup, Share},
    text,
};

pub(super) struct NodeIndex<'a> {
    pub fleet: Option<&'a Fleet>,
    group_by_node: BTreeMap<&'a str, usize>,
    pod_counts: BTreeMap<usize, BTreeMap<About, usize>>,
}

impl<'a> NodeIndex<'a> {
    pub fn new(fleet: Option<&'a Fleet>) -> Self {
        Self {
            fleet,
            group_by_node: fleet.map(Fleet::group_of_each_node).unwrap_or_default(),
            pod_counts: BTreeMap::new(),
        }
    }

    fn group_index_of(&self, pod: &Pod) -> Option<usize> {
        self.group_by_node.get(pod.node.as_deref()?).copied()
    }

    pub fn group_of(&self, pod: &Pod) -> Option<&'a NodeGroup> {
        self.fleet?.groups.get(self.group_index_of(pod)?)
    }

    pub fn count(&mut self, about: About, pod: &Pod) {
        if let Some(place) = self.group_index_of(pod) {
            *self.pod_counts.entry(place).or_default().entry(about).or_default() += 1;
        }
    }

    pub fn count_all<'p>(&mut self, about: &About, pods: impl Iterator<Item = &'p Pod>) {
        let mut counts: BTreeMap<usize, usize> = BTreeMap::new();
        pods.filter_map(|pod| self.group_index_of(pod))
            .for_each(|place| *counts.entry(place).or_default() += 1);
        for (place, count) in counts {
            self.pod_counts.entry(place).or_default().insert(about.clone(), count);
        }
    }

    /// Why no node takes a pod: at the nearest misses, or else in the scheduler's words.
    pub fn why_pending(&self, pod: &Pod) -> Vec<String> {
        self.why_unmet(pod, pod.unmet.as_deref())
    }

    /// The same, for a pod whose demands other pods add to.
    pub fn why_unmet(&self, pod: &Pod, demand: Option<&Demand>) -> Vec<String> {
        const MOST_LINES: usize = 4;
        let schedulers = || pod.message.iter().cloned().collect();
        let Some((fleet, demand)) = self.fleet.zip(demand) else { return schedulers() };
        // Tolerating its taints doesn't make a node run VMs.
        let runs_no_vms = |group: &NodeGroup| {
            demand.needs_kubevirt() && !group.runs_vms() && fleet.groups.iter().any(NodeGroup::runs_vms)
        };
        let shares = fleet
            .groups
            .iter()
            .filter(|group| !runs_no_vms(group))
            .flat_map(|group| demand.shares(group).into_iter().map(move |share| (group, share)));
        let shares: Vec<(&NodeGroup, Share)> = shares.collect();
        let Some(fewest) =
            shares.iter().map(|(_, share)| share.obstacles.len()).min().filter(|fewest| *fewest > 0)
        else {
            return schedulers();
        };
        let mut reasons: BTreeMap<String, Vec<&NodeGroup>> = BTreeMap::new();
        for (group, share) in
            shares.iter().filter(|(group, share)| share.obstacles.len() == fewest || demand.selects(group))
        {
            reasons.entry(share.reason()).or_default().push(group);
        }
        let mut reasons: Vec<_> = reasons.into_iter().collect();
        reasons.sort_by_key(|(_, groups)| {
            std::cmp::Reverse(groups.iter().map(|it| it.nodes.len()).sum::<usize>())
        });
        let line = |(reason, groups): (String, Vec<&NodeGroup>)| {
            format!("On {}: {reason}", text::few(groups.iter().map(|group| text::quote(&group.title()))))
        };
        reasons.into_iter().take(MOST_LINES).map(line).collect()
    }

    /// A sentence to add to the advice, where a fix's placement allows more than the one group that it names.
    pub fn also_picked(&self, fix: &Fix, for_vms: bool) -> Option<String> {
        let filled = Some(fix.filled()).filter(|it| !it.is_empty())?;
        let demand = Demand::default().configured(&filled);
        let groups =
            self.fleet?.groups.iter().filter(|group| demand.fits_in(group) && (!for_vms || group.runs_vms()));
        let titles: Vec<String> = groups.map(|group| text::quote(&group.title())).collect();
        (titles.len() > 1).then(|| format!(" The fix allows the nodes of {}.", text::few(titles)))
    }

    pub fn into_usage(mut self) -> Vec<NodeGroupUsage> {
        let usage = |(place, group): (usize, &NodeGroup)| NodeGroupUsage {
            title: group.title(),
            nodes: group.nodes.iter().map(|node| node.name.clone()).collect(),
            taints: group.taint_texts(),
            residents: self
                .pod_counts
                .remove(&place)
                .into_iter()
                .flatten()
                .map(|(about, count)| PlacedWorkload { about, count })
                .collect(),
        };
        self.fleet.into_iter().flat_map(|fleet| &fleet.groups).enumerate().map(usage).collect()
    }
}
