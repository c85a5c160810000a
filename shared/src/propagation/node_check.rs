//! A policy never strands an operator: what it adds or changes is first checked against the nodes.

use super::{
    BundlePods, Family, Source, SourcedEntries, SourcedEntry,
    planner::{Frozen, Planned},
};
use crate::{
    config::{Config, Part},
    graph::Id,
    objects::{Demand, Object},
    odf,
    scheduling::Fleet,
    text,
};

/// A change to an operator's placement that is not made.
pub(super) struct Withheld {
    pub change: SourcedEntry,
    pub is_removal: bool,
    /// Whether its cause passes by itself.
    pub only_waits: bool,
    cause: String,
}

impl Withheld {
    pub fn message(&self) -> String {
        let (what, from) =
            (self.change.entry.mention(), text::list(self.change.from.iter().map(Source::mention)));
        let verb = match (self.is_removal, self.only_waits) {
            (true, _) => "stays",
            (_, true) => "waits",
            _ => "is held back",
        };
        format!("The {what} of {from} {verb}, because {}", self.cause)
    }
}

impl Family<'_> {
    pub(super) fn planned_to_fit(&self, id: Id, stored: &SourcedEntries) -> (Planned, Vec<Withheld>) {
        let wanted = self.planned(id, stored, Frozen::Nothing);
        if !self.has_policies {
            return (wanted, Vec::new());
        }
        let added = self.placement_by_policy(&wanted.entries, stored);
        if added.is_empty() && self.placement_by_policy(stored, &wanted.entries).is_empty() {
            return (wanted, Vec::new());
        }
        let check = NodeCheck::new(self, id);
        let withhold = |changes: Vec<SourcedEntry>, is_removal, only_waits, cause: &str| {
            changes
                .into_iter()
                .map(|change| Withheld { change, is_removal, only_waits, cause: cause.to_owned() })
                .collect::<Vec<_>>()
        };

        let (mut planned, mut withheld) = (wanted, Vec::new());
        let is_from_policies = |it: &&SourcedEntry| {
            it.entry.part.is_constraint() && it.from.iter().all(|source| source.policy().is_some())
        };
        let constraints: Vec<SourcedEntry> = added.iter().filter(is_from_policies).cloned().collect();
        if let Some((only_waits, cause)) = constraints.first().and_then(|_| check.obstacle(&planned.entries))
        {
            (planned, withheld) = (
                self.planned(id, stored, Frozen::Constraints),
                withhold(constraints, false, only_waits, &cause),
            );
        }

        // With no selector or affinity left and nothing new, it is a plain retraction, which is exact.
        let keeps_a_constraint = self
            .placement_by_policy(&planned.entries, &SourcedEntries::default())
            .iter()
            .any(|it| it.entry.part.is_constraint());
        if keeps_a_constraint || !added.is_empty() {
            let unchanged = self.planned(id, stored, Frozen::Placement);
            if let Some(cause) = check.loss(&unchanged.entries, &planned.entries) {
                let added = self.placement_by_policy(&planned.entries, &unchanged.entries);
                let mut removed = self.placement_by_policy(&unchanged.entries, &planned.entries);
                removed.retain(|it| added.iter().all(|other| other.entry.key() != it.entry.key()));
                withheld.extend(
                    withhold(added, false, false, &cause)
                        .into_iter()
                        .chain(withhold(removed, true, false, &cause)),
                );
                planned = unchanged;
            }
        }
        (planned, withheld)
    }

    /// The placement that `entries` have through a policy, and `other` lacks.
    fn placement_by_policy(&self, entries: &SourcedEntries, other: &SourcedEntries) -> Vec<SourcedEntry> {
        let is_wanted = |it: &&SourcedEntry| {
            it.entry.part.is_placement()
                && it.from.iter().any(|source| self.is_by_policy(source, it.entry.part.field()))
                && other.0.iter().all(|known| !known.entry.means_the_same(&it.entry))
        };
        entries.inherited().filter(is_wanted).cloned().collect()
    }

    /// Whether a Deployment of `id` has a node today, and would have none with `config`. `None` where that can't be told.
    pub(crate) fn is_stranded_by(&self, id: Id, config: &Config) -> Option<bool> {
        let check = NodeCheck::new(self, id);
        let (fleet, BundlePods::Known(pods)) = (check.fleet?, check.pods) else { return None };
        let (today, then) =
            (self.graph[id].subscription.config(), check.with_copied_tolerations(config.clone()));
        Some(
            pods.iter()
                .any(|(_, pod)| is_stranded(&check.demand(pod, today), &check.demand(pod, &then), fleet)),
        )
    }

    /// The config of the odf-operator that controls `id`, as planned.
    pub(super) fn planned_for_odf(&self, id: Id) -> Option<Config> {
        let parent = odf::controller_of(&self.graph, id)?;
        // Owner references can form a cycle.
        Some(match odf::controller_of(&self.graph, parent) {
            Some(_) => self.graph[parent].subscription.config().clone(),
            None => self.plan(parent).after.spec.config,
        })
    }
}

struct NodeCheck<'a> {
    family: &'a Family<'a>,
    id: Id,
    pods: &'a BundlePods,
    fleet: Option<&'a Fleet>,
    odf_operator: Option<Config>,
}

impl<'a> NodeCheck<'a> {
    fn new(family: &'a Family<'a>, id: Id) -> Self {
        let fleet = family.policies.fleet_for(family.graph[id].subscription.namespace());
        Self { family, id, pods: &family.member(id).pods, fleet, odf_operator: family.planned_for_odf(id) }
    }

    fn config(&self, entries: &SourcedEntries) -> Config {
        let mut config = self.family.graph[self.id].subscription.config().clone();
        entries.set_in(&mut config);
        config
    }

    fn with_copied_tolerations(&self, mut config: Config) -> Config {
        if let Some(odf_operator) = &self.odf_operator {
            config.set_values(Part::Tolerations, odf::tolerations_of_child(&config, odf_operator));
        }
        config
    }

    fn demand(&self, pod: &Demand, config: &Config) -> Demand {
        let admission =
            self.family.policies.admission_in(self.family.graph[self.id].subscription.namespace());
        admission.applied_to(pod.clone().configured(config))
    }

    /// Why the node selector and affinity in `entries` can't be given, and whether that passes by itself.
    fn obstacle(&self, entries: &SourcedEntries) -> Option<(bool, String)> {
        let pods = match self.pods {
            BundlePods::Known(pods) => pods,
            BundlePods::Awaited => {
                return Some((true, "the operator has no ClusterServiceVersion yet.".to_owned()));
            }
            BundlePods::Unreadable => {
                return Some((false, "the pods in its ClusterServiceVersion can't be read.".to_owned()));
            }
        };
        if let Some((name, key)) = pods.iter().find_map(|(name, pod)| Some((name, pod.chosen_label()?))) {
            return Some((false, format!("its bundle picks the nodes of {name} itself, by {key}.")));
        }
        let Some(fleet) = self.fleet else {
            return Some((
                false,
                "Berth can't read the nodes, the namespace or OpenShift's default node selector.".to_owned(),
            ));
        };
        let (today, written) = (self.family.graph[self.id].subscription.config(), self.config(entries));
        let lasting = self.with_copied_tolerations(written.clone());
        let fits = |pod: &Demand, config: &Config| self.demand(pod, config).fits_any(fleet);
        if let Some((name, pod)) = pods.iter().find(|(_, pod)| !fits(pod, &lasting)) {
            return Some((false, no_node(name, &self.demand(pod, &lasting), fleet)));
        }
        let is_too_early = self.odf_operator.is_some()
            && pods.iter().any(|(_, pod)| fits(pod, today) && !fits(pod, &written));
        is_too_early.then(|| (true, "odf-operator has not copied its tolerations yet.".to_owned()))
    }

    /// Why going from `before` to `after` could take a pod's last node.
    fn loss(&self, before: &SourcedEntries, after: &SourcedEntries) -> Option<String> {
        let [old, new] = [before, after].map(|it| self.with_copied_tolerations(self.config(it)));
        if let (Some(fleet), BundlePods::Known(pods)) = (self.fleet, self.pods) {
            let (name, pod) = pods
                .iter()
                .find(|(_, pod)| is_stranded(&self.demand(pod, &old), &self.demand(pod, &new), fleet))?;
            return Some(no_node(name, &self.demand(pod, &new), fleet));
        }
        let refusal = |config: &Config| self.demand(&Demand::default(), config).refusal;
        if let (None, Some(refusal)) = (refusal(&old), refusal(&new)) {
            return Some(format!("admission would refuse its pods: {refusal}."));
        }
        let narrows =
            self.family.placement_by_policy(after, before).iter().any(|it| it.entry.part.is_constraint())
                || self
                    .family
                    .placement_by_policy(before, after)
                    .iter()
                    .any(|it| it.entry.part == Part::Tolerations);
        // An operator without a CSV has no pod to lose a node.
        (narrows && *self.pods != BundlePods::Awaited).then(|| {
            "these rights don't show whether a node would be left. A controller that can check makes the change.".to_owned()
        })
    }
}

/// Nodes that are cordoned or unwell come back, so losing those counts too.
fn is_stranded(before: &Demand, after: &Demand, fleet: &Fleet) -> bool {
    let has_any = |demand: &Demand| demand.refusal.is_none() && !demand.allowed_nodes(fleet).is_empty();
    !after.fits_any(fleet) && (before.fits_any(fleet) || (has_any(before) && !has_any(after)))
}

fn no_node(deployment: &str, demand: &Demand, fleet: &Fleet) -> String {
    format!("no node would fit {deployment}. {}", demand.nearest_miss(fleet).unwrap_or_default())
        .trim_end()
        .to_owned()
}
