//! Components whose pods are down or misplaced.

use std::collections::BTreeSet;

use super::{
    NodeIndex, Survey,
    component_fixes::{choosing_nodes, moving, part_names, tolerating},
    finding,
    wording::{self, KEEP_OFF_GPUS, NODES_MAY_BE_FULL},
};
use crate::{
    api::{About, Cause, Finding, FindingKind, Fix, Health, Severity},
    component::{Component, ComponentKind, Merge, Part},
    health::{component_health, nodes_without_plugin, usual_demand},
    objects::{ComponentPod, Demand, Object},
    scheduling::NodeGroup,
    text,
    views::Sharing,
};

pub(super) fn findings(survey: &Survey, node_index: &mut NodeIndex) -> Vec<Finding> {
    let (inventory, sharing) = (&survey.components, Sharing::of(survey));
    let mut findings = Vec::new();
    for component in &inventory.all {
        let pods = component.placement.parts().flat_map(|part| {
            inventory.pods_of(component, part).into_iter().flatten().map(move |pod| (part, pod))
        });
        let pods: Vec<(Part, &ComponentPod)> = pods.collect();
        node_index.count_all(&About::component(component.id()), pods.iter().map(|(_, pod)| &***pod));
        let check =
            Check { survey, node_index, component, pods, verdict: component_health(component, survey) };
        // A catalog has a finding of its own, which also knows whether OLM reaches it.
        if component.kind().name() != ComponentKind::CATALOG {
            findings.extend(check.pending().into_iter().chain(check.other_causes()));
        }
        findings.extend(check.on_gpus().into_iter().chain(check.shared_nodes(&sharing)));
    }
    findings.extend(inventory.failed.iter().map(|(kind, cause)| {
        let advice = "Until its API answers, Berth can't tell whether it runs. A conversion webhook that is down is a usual cause.";
        finding(FindingKind::Unreadable, About::other(kind.row.kind, "", kind.row.plural), format!("The list of {} failed. {cause}", kind.row.plural), advice)
    }));
    findings
}

/// The editor for a catalog whose pod no node takes.
pub(super) fn catalog_fix(survey: &Survey, node_index: &NodeIndex, component: &Component) -> Option<Fix> {
    let part = component.placement.parts().next()?;
    let pods = survey.components.pods_of(component, part)?.into_iter().map(|pod| (part, pod)).collect();
    Check { survey, node_index, component, pods, verdict: Health::default() }.pending()?.fix
}

struct Check<'a> {
    survey: &'a Survey,
    node_index: &'a NodeIndex<'a>,
    component: &'a Component,
    pods: Vec<(Part<'a>, &'a ComponentPod)>,
    verdict: Health,
}

impl<'a> Check<'a> {
    fn finding(&self, kind: FindingKind, cause: impl Into<String>, advice: impl Into<String>) -> Finding {
        Finding {
            severity: self.verdict.severity_of(kind),
            ..finding(kind, About::component(self.component.id()), cause, advice)
        }
    }

    /// What a new pod in the place of `pod` would ask.
    fn demand(&self, part: Part, pod: &ComponentPod) -> Demand {
        self.survey.admission_in(pod.namespace()).applied_to(part.demand(pod.workload(), Some(&pod.demand)))
    }

    fn suggested_group(&self, part: Part, pod: &ComponentPod) -> Option<&'a NodeGroup> {
        let (mut demand, id) = (self.demand(part, pod), self.component.id());
        if part.row.merge == Merge::LostWithAnyField && part.member().is_null() {
            demand.affinity = None;
        }
        if part.row.takes_selector() && part.selector().is_empty() {
            demand.selector.clear();
        }
        self.node_index.fleet?.suggested_group(&demand, &[&id.name, &id.namespace])
    }

    /// Moves the first of `pods` to a group of nodes, with the other parts that belong there too.
    fn moving(&self, pods: &[(Part<'a>, &ComponentPod)]) -> Option<Fix> {
        let (part, pod) = pods.first()?;
        let group = self.suggested_group(*part, pod);
        let alike = pods.iter().filter(|(part, pod)| {
            self.suggested_group(*part, pod).map(std::ptr::from_ref) == group.map(std::ptr::from_ref)
        });
        let names: BTreeSet<&str> = alike.map(|(part, _)| part.row.name).collect();
        let parts = self
            .component
            .placement
            .parts()
            .filter(|part| names.contains(part.row.name) || self.would_be_pending(*part));
        let parts: Vec<Part> = parts.collect();
        match self.node_index.fleet.zip(group) {
            Some((fleet, group)) => moving(self.component, &parts, fleet, group),
            None => choosing_nodes(self.component, &parts),
        }
    }

    /// An operator makes its pods one after another, so a part that has none yet can be the next to wait.
    fn would_be_pending(&self, part: Part) -> bool {
        let demand = usual_demand(self.component, part, self.survey);
        !part.row.workloads.is_empty()
            && !demand.is_daemon
            && part.selector().is_empty()
            && self.pods.iter().all(|(other, _)| other.row.name != part.row.name)
            && self.node_index.fleet.is_some_and(|fleet| !demand.fits_any(fleet))
    }

    fn pending(&self) -> Option<Finding> {
        let pending: Vec<(Part, &ComponentPod)> =
            self.pods.iter().copied().filter(|(_, pod)| pod.unmet.is_some()).collect();
        let fits = |demand: &Demand| self.node_index.fleet.is_some_and(|fleet| demand.fits_any(fleet));
        let unplaced: Vec<_> = pending
            .iter()
            .copied()
            .filter(|(part, pod)| !pod.demand.is_daemon && !fits(&self.demand(*part, pod)))
            .collect();
        let (part, pod) = *unplaced.first().or(pending.first())?;
        let names: BTreeSet<&str> = pending.iter().map(|(_, pod)| pod.workload().name).collect();
        let (advice, fix) = match () {
            () if !unplaced.is_empty() => {
                let parts = distinct(unplaced.iter().map(|(part, _)| *part));
                let fields =
                    if part.row.takes_selector() { "a node selector and tolerations" } else { "tolerations" };
                (
                    format!("Add {fields} for the nodes where they should run, in {}.", part_names(&parts)),
                    self.moving(&unplaced),
                )
            }
            () if !part.is_applied_to(&pod.demand) && pod.workload().is_job() => {
                let advice = "Its placement allows some nodes, and a Job keeps the placement that it began with. If its operator doesn't replace the Job, add the tolerations to its Pending pod, or delete the Job.";
                (advice.to_owned(), None)
            }
            () if !part.is_applied_to(&pod.demand) => {
                let advice = "Its placement allows some nodes, and these pods are older than that. Its operator has to run to replace them. If a StatefulSet keeps a Pending pod, delete the pod.";
                (advice.to_owned(), None)
            }
            () => (NODES_MAY_BE_FULL.to_owned(), choosing_nodes(self.component, &[part])),
        };
        let summary = wording::unschedulable(pending.len(), names);
        let mut found = self.finding(
            FindingKind::Pending,
            summary,
            self.component.lock().map_or(advice, |lock| lock.reason),
        );
        found.cause.extend(self.node_index.why_pending(pod));
        Some(Finding { fix, ..found })
    }

    /// One finding for each kind of cause.
    fn other_causes(&self) -> Vec<Finding> {
        let mut causes: Vec<&Cause> =
            self.verdict.causes.iter().filter(|it| it.kind != FindingKind::Pending).collect();
        causes.dedup_by_key(|it| it.kind);
        let found = |cause: &Cause| match cause.kind {
            FindingKind::NoNodePlugin => self.without_plugin(cause),
            FindingKind::InvalidPlacement if self.component.kind().is_namespace() => {
                let advice = "Correct or remove the annotation. Where the cluster reads it, no pod can be created in this namespace until then.";
                Finding { severity: Severity::Critical, ..self.finding(cause.kind, &cause.message, advice) }
            }
            FindingKind::InvalidPlacement => {
                self.finding(cause.kind, &cause.message, "Correct it by hand. Berth leaves it as it is.")
            }
            kind => self.finding(
                kind,
                &cause.message,
                "Placement is not the cause. The pod's log and Events may say what is.",
            ),
        };
        causes.into_iter().map(found).collect()
    }

    fn without_plugin(&self, cause: &Cause) -> Finding {
        let fix = self.component.placement.part(&cause.object).and_then(|part| {
            let nodes = nodes_without_plugin(self.component, part, self.survey);
            tolerating("Run it on those nodes too", self.component, part, &nodes, self.survey)
        });
        let is_allowed = |part: Part| {
            let allowed = self
                .node_index
                .fleet
                .map(|fleet| usual_demand(self.component, part, self.survey).allowed_nodes(fleet));
            nodes_without_plugin(self.component, part, self.survey)
                .iter()
                .all(|node| allowed.iter().flatten().any(|it| it == node))
        };
        let advice = match fix {
            Some(_) => "Have the node plugin tolerate their taints.",
            None if self.component.placement.part(&cause.object).is_some_and(is_allowed) => {
                "Its placement allows those nodes. Its operator has to run to apply that."
            }
            None => {
                "It tolerates their taints. Look at spec.nodePlugin.affinity, and at the node selector of its namespace."
            }
        };
        Finding { fix, ..self.finding(cause.kind, &cause.message, advice) }
    }

    fn on_gpus(&self) -> Option<Finding> {
        let fleet = self.node_index.fleet?;
        let is_astray = |(part, pod): &(Part, &ComponentPod)| {
            !pod.demand.is_daemon
                && self.node_index.group_of(pod).is_some_and(|group| group.gpus)
                && part.is_applied_to(&pod.demand)
                && !pod.demand.belongs_on_gpus(fleet)
        };
        let astray: Vec<_> = self.pods.iter().copied().filter(is_astray).collect();
        let (part, pod) = astray.first()?;
        let cause = wording::on_gpu_node(pod.workload().name, pod.node.as_ref()?);
        let (advice, fix) = match part.row.takes_selector() {
            true => (KEEP_OFF_GPUS, self.moving(&astray)),
            false => (
                "It takes no node selector, so only a taint that it doesn't tolerate keeps it off them.",
                choosing_nodes(self.component, &[*part]),
            ),
        };
        let advice = self.component.lock().map_or(advice.to_owned(), |lock| lock.reason);
        Some(Finding {
            fix,
            ..finding(FindingKind::OnGpuNodes, About::component(self.component.id()), cause, advice)
        })
    }

    fn shared_nodes(&self, sharing: &Sharing) -> Option<Finding> {
        let (id, fleet) = (self.component.id(), self.node_index.fleet?);
        let cluster = format!("{}/{}", id.namespace, id.name);
        let shared = sharing
            .by_control_plane
            .get(&cluster)
            .filter(|_| id.kind.name() == ComponentKind::HOSTED_CLUSTER)?;
        let parts: Vec<Part> = self.component.placement.parts().collect();
        let own_nodes = fleet.suggested_group(&Demand::default(), &[&id.name]).filter(|group| {
            let picked = Demand::default().configured(&fleet.pick(group, &[]));
            picked.nodes_in(fleet).iter().all(|node| sharing.is_free_for(node, &cluster))
        });
        let fix = match own_nodes {
            Some(group) => moving(self.component, &parts, fleet, group),
            None => choosing_nodes(self.component, &parts),
        };
        let cause = format!(
            "Its control plane can share {} with {}.",
            text::few(&shared.nodes),
            text::few(&shared.tenants)
        );
        let advice = "Give it nodes that no other hosted cluster may use: a taint, its toleration and a node selector.";
        Some(Finding { fix, ..finding(FindingKind::SharedNodes, About::component(id), cause, advice) })
    }
}

/// `parts` has those of one name side by side.
fn distinct<'a>(parts: impl Iterator<Item = Part<'a>>) -> Vec<Part<'a>> {
    let mut parts: Vec<Part> = parts.collect();
    parts.dedup_by_key(|part| part.row.name);
    parts
}
