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

    /// Those that have not ended; `None` where they can't be listed.
    pub fn pods_of(&self, component: &Component, part: Part) -> Option<Vec<&ComponentPod>> {
        if !component.has_pods() || part.row.workloads.is_empty() {
            return Some(Vec::new());
        }
        let all = self.pods.get(&component.placement.pod_namespace)?.iter().map(Arc::as_ref);
        Some(
            all.filter(|pod| pod.is_live() && part.row.places(&component.id().name, pod.workload()))
                .collect(),
        )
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
        let mut here = self.all.iter().filter(|it| it.placement.pod_namespace == namespace && it.has_pods());
        here.find_map(|it| {
            Some((it, it.placement.parts().find(|part| part.row.places(&it.id().name, workload))?))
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
