//! Operators that are Pending, or run where they shouldn't.

use std::collections::BTreeSet;

use super::{
    NamespaceOperators, NodeIndex, finding,
    wording::{self, KEEP_OFF_GPUS, NODES_MAY_BE_FULL},
};
use crate::{
    api::{Finding, FindingKind, Fix},
    config::{DECIDING, Field, PLACEMENT, Part},
    forecast::OperatorTree,
    graph::Id,
    health::current_pods,
    objects::{Demand, Pod},
    odf,
    propagation::{Inherit, SourcedEntries},
};

pub(super) fn findings(operators: &NamespaceOperators, node_index: &NodeIndex) -> Vec<Finding> {
    let check = PlacementCheck { operators, node_index };
    let mut findings = check.pending();
    // Comparing with the Deployments costs the most, so it comes last.
    findings.extend(operators.family.graph.ids().filter_map(|id| {
        check.on_gpus(id).or_else(|| check.unlike_parent(id)).filter(|_| check.is_applied(id))
    }));
    findings
}

struct PlacementCheck<'a> {
    operators: &'a NamespaceOperators<'a>,
    node_index: &'a NodeIndex<'a>,
}

impl PlacementCheck<'_> {
    /// Where placement is not applied, that is the finding, and its pods say nothing about it.
    fn is_applied(&self, id: Id) -> bool {
        self.operators.unapplied(id).iter().all(|field| !DECIDING.contains(field))
    }

    fn pending_pod(&self, id: Id) -> Option<&Pod> {
        self.pending_pods(id).next()
    }

    /// Those that its verdict blames.
    fn pending_pods(&self, id: Id) -> impl Iterator<Item = &Pod> {
        let operators = self.operators;
        let blamed = operators.verdicts[id].causes.iter().filter(|cause| cause.kind == FindingKind::Pending);
        let deployments = blamed.filter_map(|cause| operators.snapshot.deployment(&cause.object));
        deployments
            .flat_map(move |it| current_pods(it, operators.pods(Some(id))))
            .filter(|pod| pod.unmet.is_some())
    }

    /// One finding for all in a tree that one fix on its root gets running.
    fn pending(&self) -> Vec<Finding> {
        let graph = &self.operators.family.graph;
        let mut open: BTreeSet<Id> = graph.ids().filter(|id| self.pending_pod(*id).is_some()).collect();
        let mut findings = Vec::new();
        for root in graph.roots() {
            let members: Vec<Id> =
                graph.tree(root).iter().map(|it| it.id).filter(|id| open.contains(id)).collect();
            let Some((first, pod)) = members.first().and_then(|&id| Some((id, self.pending_pod(id)?))) else {
                continue;
            };
            let has_placement =
                !SourcedEntries::own_config(graph[root].subscription).values(Part::Tolerations).is_empty();
            let fix = match first != root && has_placement {
                true => self.passing_on(root),
                false => self.moving(root, &self.operators.demand(first, pod)),
            };
            let fixed = self.fixed(root, &fix, members);
            open.retain(|id| !fixed.contains(id));
            findings.extend(self.pending_finding(root, &fixed, fix));
        }
        findings.extend(open.into_iter().filter_map(|id| {
            let fix = self.moving(
                odf::controller_of(graph, id).unwrap_or(id),
                &self.operators.demand(id, self.pending_pod(id)?),
            );
            self.pending_finding(id, &[id], fix)
        }));
        findings
    }

    /// Those of `members` that would find a node. A fix with nothing filled in stands for them all.
    fn fixed(&self, root: Id, fix: &Fix, mut members: Vec<Id>) -> Vec<Id> {
        let (operators, graph) = (self.operators, &self.operators.family.graph);
        let is_blank = fix.filled().is_empty() && members.contains(&root);
        let tree = OperatorTree::under(&operators.survey.policies, operators.snapshot, graph.name(root))
            .filter(|_| !is_blank);
        let Some((fleet, tree)) = self.node_index.fleet.zip(tree) else { return members };

        let passed = fix.propagate.iter().copied().collect();
        let workloads = operators
            .survey
            .admission_in(operators.namespace)
            .admit(tree.workloads(&fix.filled(), Some(&passed)));
        members.retain(|id| {
            let mut own = workloads.iter().filter(|it| it.owner == graph.name(*id));
            *id == root || own.all(|it| it.demand.fits_any(fleet))
        });
        members
    }

    fn pending_finding(&self, id: Id, members: &[Id], fix: Fix) -> Option<Finding> {
        let pod = self.pending_pod(*members.first()?)?;
        let pods: Vec<&Pod> = members.iter().flat_map(|id| self.pending_pods(*id)).collect();
        let names: BTreeSet<&str> = pods.iter().filter_map(|pod| pod.deployment.as_deref()).collect();
        let summary = wording::unschedulable(pods.len(), names);
        // A node that passes every check here is full, or fails one that Berth doesn't make.
        let has_room =
            self.node_index.fleet.zip(pod.unmet.as_ref()).is_some_and(|(fleet, it)| it.fits_any(fleet));
        let advice = match has_room {
            true => NODES_MAY_BE_FULL,
            false => "Give it a node selector and tolerations for the nodes where it should run.",
        };
        let fix = if has_room { self.operators.choosing_nodes(id) } else { fix };
        let mut found = finding(FindingKind::Pending, self.operators.about(id), summary, advice);
        found.cause.extend(self.node_index.why_pending(pod));
        found.advice.extend(self.node_index.also_picked(&fix, false));
        let severity =
            members.iter().map(|id| self.operators.verdicts[*id].severity_of(FindingKind::Pending)).max()?;
        Some(Finding { fix: Some(fix), severity, ..found })
    }

    fn passing_on(&self, id: Id) -> Fix {
        Fix { label: "Apply its placement to dependencies".to_owned(), ..self.operators.choosing_nodes(id) }
    }

    fn moving(&self, id: Id, demand: &Demand) -> Fix {
        let own = SourcedEntries::own_config(self.operators.family.graph[id].subscription);
        let fix = self.node_index.fleet.and_then(|fleet| {
            let group = fleet.suggested_group(demand, &[self.operators.namespace])?;
            let mut fields = fleet.pick(group, own.values(Part::Tolerations));
            if !own.node_selector().is_empty() && demand.selects(group) {
                fields.set(Field::NodeSelector.name(), serde_json::json!(own.node_selector()));
            }
            Some(self.operators.fix(id, &wording::run_on(group), fields, PLACEMENT))
        });
        fix.unwrap_or_else(|| self.operators.choosing_nodes(id))
    }

    fn on_gpus(&self, id: Id) -> Option<Finding> {
        let pod = self
            .operators
            .pods(Some(id))
            .find(|pod| self.node_index.group_of(pod).is_some_and(|group| group.gpus))?;
        let demand = self.operators.demand(id, pod);
        if demand.belongs_on_gpus(self.node_index.fleet?) {
            return None;
        }
        let cause = wording::on_gpu_node(pod.deployment.as_ref()?, pod.node.as_ref()?);
        let advice = KEEP_OFF_GPUS;
        let target = odf::controller_of(&self.operators.family.graph, id).unwrap_or(id);
        Some(Finding {
            fix: Some(self.moving(target, &demand)),
            ..finding(FindingKind::OnGpuNodes, self.operators.about(id), cause, advice)
        })
    }

    /// A child that opts out, or has a selector of its own or from another parent, is where somebody put it.
    fn unlike_parent(&self, id: Id) -> Option<Finding> {
        let graph = &self.operators.family.graph;
        let selector = |id: Id| graph[id].subscription.config().node_selector();
        if !selector(id).is_empty() || Inherit::of(graph[id].subscription) != Inherit::Yes {
            return None;
        }
        let placed =
            |id: &Id| !SourcedEntries::own_config(graph[*id].subscription).node_selector().is_empty();
        let parent = graph.ids().filter(|other| graph.descends(id, *other)).find(placed)?;
        let wanted = Demand { selector: selector(parent), ..Demand::default() };
        let is_astray = |pod: &&Pod| {
            self.node_index.group_of(pod).is_some_and(|group| {
                let shares = wanted.shares(group);
                let own = shares.iter().find(|share| {
                    share.nodes.iter().any(|at| Some(&group.nodes[*at].name) == pod.node.as_ref())
                });
                own.is_some_and(|share| share.obstacles.iter().any(|it| !it.is_taint()))
            })
        };
        let pod = self.operators.pods(Some(id)).find(is_astray)?;
        let cause = format!(
            "It runs on {}, which the node selector of {} rules out.",
            pod.node.as_ref()?,
            graph[parent].title()
        );
        let advice = "Apply the parent's placement to its dependencies. If it belongs there, give it a selector of its own.";
        Some(Finding {
            fix: Some(self.passing_on(parent)),
            ..finding(FindingKind::UnlikeParent, self.operators.about(id), cause, advice)
        })
    }
}
