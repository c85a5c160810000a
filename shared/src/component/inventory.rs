//! A cluster's components at one moment, with their pods.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{Component, ComponentId, ComponentKind, Part, row::Service};
use crate::objects::{ComponentPod, Object, Pod, WorkloadName};

/// A namespace is missing where the user may not list its pods.
pub type PodsByNamespace = BTreeMap<String, Vec<Arc<ComponentPod>>>;

#[derive(Clone, Debug, Default)]
pub struct Inventory {
    pub all: Vec<Component>,
    pub pods: PodsByNamespace,
    /// The kinds that the cluster has, and the user may not list.
    pub forbidden: BTreeSet<ComponentKind>,
    /// The kinds whose list failed, with the cause.
    pub failed: Vec<(ComponentKind, String)>,
}

impl Component {
    /// An owned one's pods count as its owner's.
    pub fn has_pods(&self) -> bool {
        self.owner().is_none() && self.placement.parts().any(|part| !part.row.workloads.is_empty())
    }

    pub fn pod_namespaces(&self) -> BTreeSet<&str> {
        self.placement.parts().filter(|_| self.has_pods()).flat_map(Part::pod_namespaces).collect()
    }
}

impl Inventory {
    pub fn find(&self, id: &ComponentId) -> Option<&Component> {
        self.all.iter().find(|it| it.id() == id)
    }

    pub fn of_kind<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Component> {
        self.all.iter().filter(move |it| it.kind().name() == name)
    }

    /// The component to edit in the place of an owned one.
    pub fn owner_of(&self, component: &Component) -> Option<&Component> {
        self.of_kind(component.owner()?.name()).next()
    }

    /// Those of its pods' namespaces in which the user may not list pods.
    pub fn unlisted_namespaces<'a>(&self, component: &'a Component) -> Vec<&'a str> {
        component.pod_namespaces().into_iter().filter(|it| !self.pods.contains_key(*it)).collect()
    }

    /// Those that have not ended; `None` where those in its main namespace can't be listed.
    pub fn pods_of(&self, component: &Component, part: Part) -> Option<Vec<&ComponentPod>> {
        if !component.has_pods() || part.row.workloads.is_empty() {
            return Some(Vec::new());
        }
        self.pods.get(&component.placement.pod_namespace)?;
        let mut own = Vec::new();
        for (namespace, all) in part.pod_namespaces().into_iter().filter_map(|it| self.pods.get_key_value(it))
        {
            // A DaemonSet's hundreds of pods are listed side by side, and so are matched once.
            let workloads = all.chunk_by(|a, b| a.workload() == b.workload());
            let placed =
                workloads.filter(|pods| pods.first().is_some_and(|it| part.places(namespace, it.workload())));
            own.extend(placed.flatten().map(Arc::as_ref).filter(|pod| pod.is_live()));
        }
        Some(own)
    }

    /// The same, by their controller.
    pub fn workloads_of(
        &self,
        component: &Component,
        part: Part,
    ) -> BTreeMap<WorkloadName<'_>, Vec<&ComponentPod>> {
        let mut workloads: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for pod in self.pods_of(component, part).into_iter().flatten() {
            workloads.entry(pod.workload()).or_default().push(pod);
        }
        workloads
    }

    /// The component that places `pod`.
    pub fn placing(&self, pod: &Pod) -> Option<&Component> {
        Some(self.part_placing(pod.namespace(), pod.workload())?.0)
    }

    /// The same for a workload, with the part.
    pub fn part_placing(&self, namespace: &str, workload: WorkloadName) -> Option<(&Component, Part<'_>)> {
        self.all.iter().find_map(|it| {
            let part = it.placement.parts().find(|part| part.places(namespace, workload))?;
            it.has_pods().then_some((it, part))
        })
    }

    /// The parts that provide `service`, less those of owned components.
    pub fn serving(&self, service: Service) -> impl Iterator<Item = (&Component, Part<'_>)> {
        let unowned = self.all.iter().filter(|it| it.owner().is_none());
        unowned
            .flat_map(|it| it.placement.parts().map(move |part| (it, part)))
            .filter(move |(_, part)| part.row.serves.contains(&service))
    }
}
