//! The cluster's groups of nodes, and who lives on them.

use std::collections::BTreeMap;

use crate::{
    api::{About, Residence, Resident},
    fit::{Fleet, NodeGroup, Share},
    objects::Pod,
    text,
};

pub(super) struct Atlas<'a> {
    pub fleet: Option<&'a Fleet>,
    places: BTreeMap<&'a str, usize>,
    residents: BTreeMap<usize, BTreeMap<About, usize>>,
}

impl<'a> Atlas<'a> {
    pub fn new(fleet: Option<&'a Fleet>) -> Self {
        Self {
            fleet,
            places: fleet.map(Fleet::group_of_each_node).unwrap_or_default(),
            residents: BTreeMap::new(),
        }
    }

    fn place_of(&self, pod: &Pod) -> Option<usize> {
        self.places.get(pod.node.as_deref()?).copied()
    }

    pub fn group_of(&self, pod: &Pod) -> Option<&'a NodeGroup> {
        self.fleet?.groups.get(self.place_of(pod)?)
    }

    pub fn settle(&mut self, about: About, pod: &Pod) {
        if let Some(place) = self.place_of(pod) {
            *self.residents.entry(place).or_default().entry(about).or_default() += 1;
        }
    }

    /// Why no node takes a pod: at the nearest misses, or else in the scheduler's words.
    pub fn why_pending(&self, pod: &Pod) -> Vec<String> {
        const MOST_LINES: usize = 4;
        let schedulers = || pod.message.iter().cloned().collect();
        let Some((fleet, demand)) = self.fleet.zip(pod.unmet.as_ref()) else { return schedulers() };
        let shares = fleet
            .groups
            .iter()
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

    pub fn into_residences(mut self) -> Vec<Residence> {
        let residence = |(place, group): (usize, &NodeGroup)| Residence {
            title: group.title(),
            nodes: group.nodes.iter().map(|node| node.name.clone()).collect(),
            taints: group.taint_texts(),
            residents: self
                .residents
                .remove(&place)
                .into_iter()
                .flatten()
                .map(|(about, count)| Resident { about, count })
                .collect(),
        };
        self.fleet.into_iter().flat_map(|fleet| &fleet.groups).enumerate().map(residence).collect()
    }
}
