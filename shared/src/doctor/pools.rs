//! NodePools whose VMs can't run.

use super::{
    NodeIndex, Survey,
    causes::of_cause,
    component_fixes::{choosing_nodes, tolerating},
    operators::to_edit,
    wording::{self, CHOOSE_NODES, NODES_MAY_BE_FULL},
};
use crate::{
    api::{About, ChangedKind, Finding, FindingKind, Fix},
    component::Service,
    config::{Config, PLACEMENT, Part},
    nodepool::{pool_demand, pool_health},
    objects::{Demand, Launcher, NodePool, Object},
    scheduling::{Fleet, NodeGroup, Obstacle},
    text,
};

pub(super) fn findings(survey: &Survey, node_index: &mut NodeIndex) -> Vec<Finding> {
    let mut findings = Vec::new();
    for pool in &survey.hosting.pools {
        let about = About::new(ChangedKind::NodePool, pool.namespace(), pool.name(), pool.name());
        let launchers: Vec<&Launcher> = survey.hosting.launchers().filter(|it| pool.has(*it)).collect();
        launchers.iter().for_each(|it| node_index.count(about.clone(), &it.pod));
        let verdict = pool_health(pool, survey);
        for cause in &verdict.causes {
            let mut found = of_cause(about.clone(), cause, &verdict);
            let check = PoolCheck { survey, node_index, pool };
            match (cause.kind, launchers.iter().find(|it| it.pod.unmet.is_some())) {
                (FindingKind::Pending, Some(launcher)) => check.explain(launcher, &mut found),
                (FindingKind::NoVirtHandler, _) => {
                    let demand = pool_demand(pool, survey).zip(survey.fleet.as_ref());
                    found.fix = demand.and_then(|(demand, fleet)| {
                        check.virt_handler_fix("its nodes", &demand.nodes_without_kubevirt(fleet))
                    });
                }
                (FindingKind::NotReschedulable | FindingKind::PodRefused, _) => found.fix = check.fix(None),
                _ => {}
            }
            findings.push(found);
        }
    }
    findings
}

struct PoolCheck<'a> {
    survey: &'a Survey,
    node_index: &'a NodeIndex<'a>,
    pool: &'a NodePool,
}

impl PoolCheck<'_> {
    /// Gives a finding about the unschedulable `launcher` its reasons, its advice and its fix.
    fn explain(&self, launcher: &Launcher, found: &mut Finding) {
        let unmet = self.survey.hosting.unmet_demand(launcher);
        found.cause.extend(self.node_index.why_unmet(&launcher.pod, unmet.as_ref()));
        let Some((fleet, demand)) = self.node_index.fleet.zip(pool_demand(self.pool, self.survey)) else {
            found.advice =
                "Give it a node selector and tolerations for nodes that have room for its VMs.".to_owned();
            found.fix = self.fix(None);
            return;
        };
        let blocks = |test: fn(&Obstacle) -> bool| {
            fleet
                .groups
                .iter()
                .flat_map(|group| demand.shares(group))
                .any(|it| !it.fits() && it.obstacles.iter().all(test))
        };
        (found.advice, found.fix) = match demand.fits_any(fleet) {
            // A new VM would have a node, and this one has none for being placed or sized as it was.
            true if unmet.is_some_and(|it| !as_berth_predicts(it, &demand).fits_any(fleet)) => {
                ("These VMs are older than its placement. Delete their Machines if HyperShift doesn't replace them.".to_owned(), None)
            }
            true => (self.advice_for_full_nodes(fleet, &demand), self.fix(None)),
            false if blocks(|it| matches!(it, Obstacle::Occupied(_))) => {
                ("Isolation keeps it off the nodes that it allows. Give it others, and keep its present VMs until new ones run.".to_owned(), self.fix(None))
            }
            false if blocks(|it| matches!(it, Obstacle::Resource(..)) && !it.is_lack_of_kubevirt()) => {
                ("Its VMs are larger than the nodes that it allows. Make them smaller, in its spec or its patch annotation.".to_owned(), None)
            }
            false if let Some((group, fix)) = self.fix_for_own_nodes(fleet, &demand) => {
                (format!("The nodes of {} suit it, and lack virt-handler. Run that there first, and then place the pool.", text::quote(&group.title())), Some(fix))
            }
            false => {
                let suggested = fleet.suggested_group(&demand, &[&self.pool.spec.cluster_name, self.pool.name()]);
                let able = fleet.groups.iter().filter(|group| group.runs_vms() && group.is_in_service());
                let advice = format!(
                    "Give it a node selector and tolerations for nodes that can run VMs: {}.",
                    text::few(able.map(|group| text::quote(&group.title())))
                );
                let fix = self.fix(suggested.map(|group| (fleet, group)));
                (advice + &fix.as_ref().and_then(|it| self.node_index.also_picked(it, true)).unwrap_or_default(), fix)
            }
        };
    }

    /// The nodes where it would go, if only virt-handler ran there.
    fn fix_for_own_nodes<'f>(&self, fleet: &'f Fleet, demand: &Demand) -> Option<(&'f NodeGroup, Fix)> {
        let names = [self.pool.spec.cluster_name.as_str(), self.pool.name()];
        let group = fleet
            .suggested_group(&demand.clone().without_kubevirt(), &names)
            .filter(|group| !group.runs_vms())?;
        let nodes: Vec<&str> = group.nodes.iter().map(|node| node.name.as_str()).collect();
        Some((group, self.virt_handler_fix(&format!("{} nodes", group.title()), &nodes)?))
    }

    fn virt_handler_fix(&self, place: &str, nodes: &[&str]) -> Option<Fix> {
        let (component, part) = self.survey.components.serving(Service::RunsVms).next()?;
        let label = format!("Run virt-handler on {place}");
        tolerating(&label, component, part, nodes, self.survey).or_else(|| {
            let has_selector = !part.selector().is_empty();
            Some(Fix {
                label: "Choose virt-handler's nodes".to_owned(),
                ..choosing_nodes(component, &[part]).filter(|_| has_selector)?
            })
        })
    }

    fn advice_for_full_nodes(&self, fleet: &Fleet, demand: &Demand) -> String {
        let advice = NODES_MAY_BE_FULL;
        match text::few(demand.nodes_without_kubevirt(fleet)) {
            bare if bare.is_empty() => advice.to_owned(),
            bare => format!("{advice} It allows {bare} too, where KubeVirt doesn't offer to run VMs."),
        }
    }

    /// `None` where Berth can't edit the pool.
    fn fix(&self, group: Option<(&Fleet, &NodeGroup)>) -> Option<Fix> {
        let own: Config = self.survey.hosting.template(self.pool).evaluate().ok()?.own;
        let (label, fields) = match group {
            Some((fleet, group)) => {
                (wording::run_on(group), fleet.pick(group, own.values(Part::Tolerations)))
            }
            None => (CHOOSE_NODES.to_owned(), to_edit(PLACEMENT.iter().map(|it| it.name()))),
        };
        Some(Fix::new(&label, ChangedKind::NodePool, self.pool, &own, fields))
    }
}

/// A launcher's demands, less what KubeVirt adds to every one. A new VM would be refused for that too.
fn as_berth_predicts(mut unmet: Demand, new: &Demand) -> Demand {
    unmet.selector.retain(|key, _| {
        new.selector.contains_key(key) || !(key == "kubernetes.io/arch" || key.contains("kubevirt.io/"))
    });
    let (own, of_new) = (unmet.requests(), new.requests());
    // KubeVirt's own overhead is far below half of a VM.
    let is_larger = of_new.iter().any(|(name, amount)| own.get(name).is_some_and(|own| *own > amount * 1.5));
    if !is_larger {
        (unmet.containers, unmet.sidecars, unmet.startup) =
            (new.containers.clone(), new.sidecars.clone(), new.startup.clone());
    }
    unmet
}
