//! Which hosted clusters are on each node, and which may come.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    api::{GroupTenants, Tenant},
    config::Field,
    health::Survey,
    nodepool::{isolates, pool_demand},
    objects::{Demand, INFRA_LABEL, NodePool, Object},
    scheduling::SCHEDULABLE,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    ControlPlane,
    /// A VM without the isolation term.
    Vm,
    IsolatedVm,
}

impl Part {
    fn of_vm(has_term: bool) -> Self {
        if has_term { Self::IsolatedVm } else { Self::Vm }
    }

    /// The term keeps away only other clusters' VMs.
    pub fn can_be_beside(self, other: Self) -> bool {
        [self, other].contains(&Self::ControlPlane) || (self, other) == (Self::Vm, Self::Vm)
    }
}

/// What one hosted cluster has on one node.
#[derive(Default)]
pub(super) struct Presence<'a> {
    /// A part for each pod.
    pub running: Vec<Part>,
    /// What runs there, or could after a restart, a rollout or an uncordon.
    pub allowed: BTreeSet<Part>,
    /// The pools that don't isolate, and that have a VM there or allow one.
    pub open_pools: BTreeMap<&'a str, &'a NodePool>,
}

/// By node, then by cluster.
#[derive(Default)]
pub(super) struct Tenants<'a> {
    pub nodes: BTreeMap<&'a str, BTreeMap<String, Presence<'a>>>,
}

impl<'a> Tenants<'a> {
    pub fn of(survey: &'a Survey) -> Self {
        let mut tenants = Self::default();
        tenants.add_vms(survey);
        tenants.add_control_planes(survey);
        tenants
    }

    /// An old VM keeps the spec that it was made with, whatever its pool says now.
    fn add_vms(&mut self, survey: &'a Survey) {
        let hosting = &survey.hosting;
        let is_open = |pool: &NodePool| !hosting.template(pool).evaluate().is_ok_and(|it| it.isolate);
        let open: Vec<&NodePool> = hosting.local_pools().filter(|pool| is_open(pool)).collect();
        for pool in hosting.local_pools() {
            let open_pool = open.iter().copied().find(|it| std::ptr::eq(*it, pool));
            let nodes = pool_demand(pool, survey).map(|demand| reach(survey, &pool.vm_namespace(), demand));
            self.allow(
                nodes.unwrap_or_default(),
                &pool.cluster_address(),
                Part::of_vm(open_pool.is_none()),
                open_pool,
            );
        }
        for launcher in hosting.launchers() {
            let (cluster, part) = (hosting.cluster_of_vm(launcher), Part::of_vm(launcher.isolates()));
            let (node, pool) =
                (launcher.pod.node.as_deref(), open.iter().copied().find(|pool| pool.has(launcher)));
            let nodes = reach(survey, launcher.namespace(), launcher.demand.clone());
            self.allow(nodes.into_iter().chain(node), &cluster, part, pool);
            node.into_iter().for_each(|node| self.at(node, &cluster).running.push(part));
        }
        let launched: BTreeSet<(&str, &str)> =
            hosting.launchers().map(|it| (it.namespace(), it.vm.as_str())).collect();
        for vm in survey.vms.iter().filter(|vm| !launched.contains(&(vm.namespace(), vm.name()))) {
            let has_term = vm
                .placement
                .get(Field::Affinity.name())
                .zip(vm.label(INFRA_LABEL))
                .is_some_and(|(it, id)| isolates(it, id));
            let mut demand = Demand::default().configured(&vm.placement);
            demand.selector.insert(SCHEDULABLE.to_owned(), true.to_string());
            let pool = open.iter().copied().find(|pool| pool.has(vm.as_ref()));
            self.allow(
                reach(survey, vm.namespace(), demand),
                &hosting.cluster_of_vm(vm.as_ref()),
                Part::of_vm(has_term),
                pool,
            );
        }
    }

    fn add_control_planes(&mut self, survey: &'a Survey) {
        let mut names = BTreeMap::new();
        for cluster in survey.hosting.clusters.iter().flatten() {
            let (namespace, name) =
                (cluster.control_plane_namespace(), format!("{}/{}", cluster.namespace(), cluster.name()));
            self.allow(
                reach(survey, &namespace, cluster.control_plane_demand()),
                &name,
                Part::ControlPlane,
                None,
            );
            names.insert(namespace, name);
        }
        let mut seen: Vec<(&str, &Demand)> = Vec::new();
        for pod in survey.control_planes.iter().filter(|pod| !pod.finished) {
            let (namespace, node) = (pod.namespace(), pod.node.as_deref());
            let cluster =
                names.get(namespace).cloned().unwrap_or_else(|| survey.hosting.cluster_of_vm(pod.as_ref()));
            // A control plane has dozens of pods, nearly all placed alike.
            if !seen.contains(&(namespace, &pod.demand)) {
                seen.push((namespace, &pod.demand));
                self.allow(reach(survey, namespace, pod.demand.clone()), &cluster, Part::ControlPlane, None);
            }
            self.allow(node, &cluster, Part::ControlPlane, None);
            node.into_iter().for_each(|node| self.at(node, &cluster).running.push(Part::ControlPlane));
        }
    }

    fn at(&mut self, node: &'a str, cluster: &str) -> &mut Presence<'a> {
        self.nodes.entry(node).or_default().entry(cluster.to_owned()).or_default()
    }

    fn allow(
        &mut self,
        nodes: impl IntoIterator<Item = &'a str>,
        cluster: &str,
        part: Part,
        open_pool: Option<&'a NodePool>,
    ) {
        for node in nodes {
            let presence = self.at(node, cluster);
            presence.allowed.insert(part);
            presence.open_pools.extend(open_pool.map(|pool| (pool.name(), pool)));
        }
    }

    pub fn by_group(&self, survey: &Survey) -> Vec<GroupTenants> {
        let groups = survey.fleet.iter().flat_map(|fleet| &fleet.groups).map(|group| {
            let mut tenants: BTreeMap<&String, Tenant> = BTreeMap::new();
            for (cluster, presence) in
                group.nodes.iter().filter_map(|node| self.nodes.get(node.name.as_str())).flatten()
            {
                let tenant = tenants
                    .entry(cluster)
                    .or_insert_with(|| Tenant { cluster: cluster.clone(), ..Tenant::default() });
                let control_plane =
                    presence.running.iter().filter(|part| **part == Part::ControlPlane).count();
                tenant.control_plane_pods += control_plane;
                tenant.vms += presence.running.len() - control_plane;
                tenant.allows_control_plane |= presence.allowed.contains(&Part::ControlPlane);
                tenant.allows_vms |= presence.allowed.iter().any(|part| *part != Part::ControlPlane);
            }
            GroupTenants {
                title: group.title(),
                nodes: group.nodes.iter().map(|node| node.name.clone()).collect(),
                tenants: tenants.into_values().collect(),
            }
        });
        groups.collect()
    }
}

/// A pod that is made again gets the namespace's default tolerations of that day.
fn reach<'a>(survey: &'a Survey, namespace: &str, demand: Demand) -> Vec<&'a str> {
    survey
        .fleet
        .as_ref()
        .map(|fleet| survey.admission_in(namespace).applied_to(demand).allowed_nodes(fleet))
        .unwrap_or_default()
}

impl Tenant {
    /// Such as "2 VMs; its control plane may run here".
    pub fn summary(&self) -> String {
        let part = |count, noun, is_allowed: bool, may: &str| match count {
            0 => is_allowed.then(|| format!("{may} may run here")),
            _ => Some(crate::text::count(count, noun)),
        };
        let vms = part(self.vms, "VM", self.allows_vms, "VMs");
        let control_plane =
            part(self.control_plane_pods, "control plane pod", self.allows_control_plane, "control plane");
        vms.into_iter().chain(control_plane).collect::<Vec<_>>().join("; ")
    }
}
