//! The scheduler's filters, on a group of nodes at a time.

use k8s_openapi::api::core::v1::{NodeSelectorRequirement, NodeSelectorTerm, Taint, Toleration};

use super::{Member, NodeGroup, Obstacle, Share, restriction::TOLERATED_BY_DEFAULT};
use crate::{objects::Demand, quantity::Amounts};

const CORDON: &str = "node.kubernetes.io/unschedulable";

pub fn tolerates(toleration: &Toleration, taint: &Taint) -> bool {
    let is_any_or = |member: &Option<String>, wanted: &str| {
        member.as_deref().is_none_or(|it| it.is_empty() || it == wanted)
    };
    is_any_or(&toleration.effect, &taint.effect)
        && is_any_or(&toleration.key, &taint.key)
        && match toleration.operator.as_deref() {
            Some("Exists") => true,
            None | Some("" | "Equal") => {
                toleration.value.as_deref().unwrap_or_default() == taint.value.as_deref().unwrap_or_default()
            }
            Some(_) => false,
        }
}

impl Demand {
    pub fn shares<'a>(&'a self, group: &'a NodeGroup) -> Vec<Share<'a>> {
        Self::shares_of_each([self], group).pop().unwrap_or_default()
    }

    /// Pods that ask the same of a single node, as a parent's children do, go through the nodes once.
    pub fn shares_of_each<'a>(
        demands: impl IntoIterator<Item = &'a Self>,
        group: &'a NodeGroup,
    ) -> Vec<Vec<Share<'a>>> {
        let mut judged: Vec<(_, Vec<Share>)> = Vec::new();
        let shares = |demand: &'a Self| {
            let asked = (
                &demand.selector,
                &demand.imposed,
                demand.terms(),
                demand.scarce_in(group),
                &demand.occupied,
            );
            let at = judged.iter().position(|(known, _)| *known == asked).unwrap_or_else(|| {
                let shares = demand.shares_by_node(group, &asked.3);
                judged.push((asked, shares));
                judged.len() - 1
            });
            let (common, mut shares) = (demand.obstacles_of_group(group), judged[at].1.clone());
            shares.iter_mut().for_each(|share| drop(share.obstacles.splice(..0, common.clone())));
            shares
        };
        demands.into_iter().map(shares).collect()
    }

    /// The requests that not all nodes of `group` can meet.
    fn scarce_in(&self, group: &NodeGroup) -> Amounts {
        let mut scarce = self.requests();
        scarce.insert("pods".to_owned(), 1000.0);
        scarce.retain(|name, amount| *amount > group.least.get(name).copied().unwrap_or_default());
        scarce
    }

    /// Nodes are judged one by one only where they differ in something that it asks for.
    fn shares_by_node<'a>(&'a self, group: &'a NodeGroup, scarce: &Amounts) -> Vec<Share<'a>> {
        let mut obstacles = Vec::new();
        if scarce.is_empty() && !self.tells_nodes_apart(group) {
            group.nodes.iter().take(1).for_each(|node| self.judge_node(group, node, scarce, &mut obstacles));
            return vec![Share { obstacles, nodes: (0..group.nodes.len()).collect() }];
        }
        let mut shares: Vec<Share> = Vec::new();
        for (at, node) in group.nodes.iter().enumerate() {
            self.judge_node(group, node, scarce, &mut obstacles);
            match shares.iter_mut().find(|share| share.obstacles == obstacles) {
                Some(share) => share.nodes.push(at),
                None => shares.push(Share { obstacles: obstacles.clone(), nodes: vec![at] }),
            }
        }
        shares
    }

    /// The names of the nodes that can take it.
    pub fn nodes_in<'a>(&self, fleet: &'a super::Fleet) -> Vec<&'a str> {
        self.nodes_despite(fleet, |_| false)
    }

    /// The same, where the obstacles that `is_harmless` accepts don't count.
    pub(super) fn nodes_despite<'a>(
        &self,
        fleet: &'a super::Fleet,
        is_harmless: fn(&Obstacle) -> bool,
    ) -> Vec<&'a str> {
        let of = |group: &'a NodeGroup| {
            let open = self.shares(group).into_iter().filter(|share| share.obstacles.iter().all(is_harmless));
            open.flat_map(|share| share.nodes).map(|at| group.nodes[at].name.as_str()).collect::<Vec<_>>()
        };
        fleet.groups.iter().flat_map(of).collect()
    }

    pub fn fits_in(&self, group: &NodeGroup) -> bool {
        self.shares(group).iter().any(Share::fits)
    }

    /// Whether it has a selector or affinity that nodes of `group` meet, whatever their taints.
    pub fn selects(&self, group: &NodeGroup) -> bool {
        (!self.selector.is_empty() || self.terms().is_some())
            && self.shares(group).iter().any(|share| {
                share.obstacles.iter().all(|it| it.is_taint() || matches!(it, Obstacle::Refused(_)))
            })
    }

    /// Whether it asks for GPUs, is an agent for every node, or its selector leaves it no other nodes.
    pub fn belongs_on_gpus(&self, fleet: &super::Fleet) -> bool {
        let selected: Vec<_> = fleet.groups.iter().filter(|group| self.selects(group)).collect();
        self.wants_gpus()
            || self.is_daemon
            || (!selected.is_empty() && selected.iter().all(|group| group.gpus))
    }

    fn tells_nodes_apart(&self, group: &NodeGroup) -> bool {
        let terms = || self.terms().into_iter().flatten();
        let in_terms = terms().flat_map(|term| term.match_expressions.iter().flatten()).map(|it| &it.key);
        !self.occupied.is_empty()
            || terms().any(|term| term.match_fields.is_some())
            || self
                .selector
                .keys()
                .chain(self.imposed.keys())
                .chain(in_terms)
                .any(|key| group.varying.contains(key))
    }

    fn obstacles_of_group<'a>(&'a self, group: &'a NodeGroup) -> Vec<Obstacle<'a>> {
        let is_tolerated = |taint: &Taint| {
            (taint.effect == "NoExecute"
                && TOLERATED_BY_DEFAULT.contains(&taint.key.as_str())
                && !self.names(&taint.key))
                || self.tolerations.iter().any(|toleration| tolerates(toleration, taint))
        };
        let cordon = Taint { key: CORDON.to_owned(), effect: "NoSchedule".to_owned(), ..Taint::default() };
        let clashes = self.imposed.iter().filter_map(|(key, imposed)| {
            self.selector.get(key).filter(|own| *own != imposed).map(|own| Obstacle::Clash {
                key,
                own,
                imposed,
            })
        });
        let taints = group
            .taints
            .iter()
            .filter(|taint| !(is_tolerated(taint) || (group.cordoned && **taint == cordon)));
        clashes
            .chain(self.refusal.as_deref().map(Obstacle::Refused))
            .chain((group.cordoned && !is_tolerated(&cordon)).then_some(Obstacle::Cordoned))
            .chain(taints.map(Obstacle::Taint))
            .collect()
    }

    /// Whether it has a NoExecute toleration for the key, in which case admission adds none.
    pub(super) fn names(&self, key: &str) -> bool {
        self.tolerations.iter().any(|it| {
            it.key.as_deref().is_none_or(|own| own.is_empty() || own == key)
                && matches!(it.effect.as_deref(), None | Some("" | "NoExecute"))
        })
    }

    /// Refills `obstacles`: a new list for each of thousands of nodes would take most of the time.
    fn judge_node<'a>(
        &'a self,
        group: &NodeGroup,
        node: &Member,
        scarce: &Amounts,
        obstacles: &mut Vec<Obstacle<'a>>,
    ) {
        let label = |key: &str| node.labels.get(key).or_else(|| group.labels.get(key)).map(String::as_str);
        obstacles.clear();
        for (key, value) in &self.selector {
            obstacles.extend((label(key) != Some(value)).then_some(Obstacle::Label(key, value)));
        }
        for (key, value) in self.imposed.iter().filter(|(key, _)| !self.selector.contains_key(*key)) {
            obstacles.extend((label(key) != Some(value)).then_some(Obstacle::ImposedLabel(key, value)));
        }
        let meets = |term: &NodeSelectorTerm| {
            let (expressions, fields) =
                (term.match_expressions.iter().flatten(), term.match_fields.iter().flatten());
            let mut checks = expressions
                .map(|it| holds(it, label(&it.key)))
                .chain(fields.map(|it| holds(it, Some(&node.name))))
                .peekable();
            // An empty term matches no node.
            checks.peek().is_some() && checks.all(|held| held)
        };
        obstacles.extend(self.terms().filter(|terms| !terms.iter().any(meets)).map(|_| Obstacle::Affinity));
        obstacles.extend(self.occupied.get(&node.name).map(|cluster| Obstacle::Occupied(cluster)));
        for (name, amount) in scarce {
            if node.allocatable.get(name).is_none_or(|has| has < amount) {
                obstacles.push(Obstacle::Resource(name.clone(), *amount));
            }
        }
    }
}

fn holds(requirement: &NodeSelectorRequirement, found: Option<&str>) -> bool {
    let values = requirement.values.as_deref().unwrap_or_default();
    let is_listed = || found.is_some_and(|found| values.iter().any(|value| value == found));
    let compared = || Some(found?.parse::<i64>().ok()?.cmp(&values.first()?.parse().ok()?));
    match requirement.operator.as_str() {
        "In" => is_listed(),
        "NotIn" => !is_listed(),
        "Exists" => found.is_some(),
        "DoesNotExist" => found.is_none(),
        "Gt" => compared().is_some_and(|order| order.is_gt()),
        "Lt" => compared().is_some_and(|order| order.is_lt()),
        _ => false,
    }
}
