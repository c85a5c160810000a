//! Every workload of a cluster, with its pods.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    health::Survey,
    nodepool::pool_demand,
    objects::{Demand, Namespace, Node, Object, Unreadable, WorkloadController, WorkloadName, WorkloadPod},
    scheduling::Fleet,
};

pub const NODE_POOL: &str = "NodePool";

/// All that is read to tell what runs on each node.
#[derive(Default)]
pub struct WorkloadSurvey {
    /// With the operators, pools, components and policies, and none of their pods.
    pub survey: Survey,
    pub nodes: Vec<Arc<Node>>,
    /// The groups of `nodes`.
    pub fleet: Fleet,
    pub pods: Vec<Arc<WorkloadPod>>,
    /// By kind.
    pub controllers: BTreeMap<&'static str, Vec<Arc<WorkloadController>>>,
}

#[derive(Clone, Debug)]
pub struct ClusterWorkload<'a> {
    pub namespace: &'a str,
    pub name: WorkloadName<'a>,
    /// What a new pod asks before admission, where the workload is known and wants pods.
    pub template: Option<Arc<Demand>>,
    /// Those that have a node.
    pub pods: Vec<&'a WorkloadPod>,
    pub has_unschedulable_pod: bool,
    /// Where its pods are, if not beside it.
    vm_namespace: Option<String>,
}

impl ClusterWorkload<'_> {
    pub fn pod_namespace(&self) -> &str {
        self.vm_namespace.as_deref().unwrap_or(self.namespace)
    }

    /// Its template's, and each different one of its pods'. Admission webhooks can add to a pod what no template shows.
    pub(super) fn demands(&self) -> Vec<&Arc<Demand>> {
        let mut demands: Vec<&Arc<Demand>> = self.template.iter().collect();
        for pod in &self.pods {
            let is_known = demands.iter().any(|it| Arc::ptr_eq(it, &pod.demand) || **it == pod.demand);
            demands.extend((!is_known).then_some(&pod.demand));
        }
        demands
    }
}

#[derive(Default)]
struct ByName<'a>(BTreeMap<(&'a str, WorkloadName<'a>), ClusterWorkload<'a>>);

impl<'a> ByName<'a> {
    fn entry(&mut self, namespace: &'a str, kind: &'a str, name: &'a str) -> &mut ClusterWorkload<'a> {
        let name = WorkloadName { kind, name };
        self.0.entry((namespace, name)).or_insert_with(|| ClusterWorkload {
            namespace,
            name,
            template: None,
            pods: Vec::new(),
            has_unschedulable_pod: false,
            vm_namespace: None,
        })
    }
}

impl WorkloadSurvey {
    pub fn new(survey: Survey, nodes: Vec<Arc<Node>>, pods: Vec<Arc<WorkloadPod>>) -> Self {
        Self { survey, fleet: Fleet::new(&nodes), nodes, pods, controllers: BTreeMap::new() }
    }

    /// Whether a what-if could miss a workload or a node for want of this object.
    pub fn depends_on(object: &Unreadable) -> bool {
        object.is::<WorkloadPod>() || object.is::<Node>() || object.is::<Namespace>()
    }

    /// In order of namespace, kind and name. Static pods are left out, since no scheduler places them.
    pub fn workloads(&self) -> Vec<ClusterWorkload<'_>> {
        let (mut all, mut pools) = (ByName::default(), BTreeMap::new());
        for (kind, controllers) in &self.controllers {
            for it in controllers.iter().filter(|it| it.wants_pods) {
                all.entry(it.namespace(), kind, it.name()).template = Some(it.demand.clone());
            }
        }
        for pool in self.survey.hosting.local_pools() {
            let workload = all.entry(pool.namespace(), NODE_POOL, pool.name());
            let wants_vms = pool.wanted_replicas() > 0 && !pool.is_being_deleted();
            workload.template = pool_demand(pool, &self.survey).filter(|_| wants_vms).map(Arc::new);
            workload.vm_namespace = Some(pool.vm_namespace());
            pools.insert((pool.vm_namespace(), pool.name()), pool);
        }
        for pod in self.pods.iter().filter(|pod| pod.is_live && pod.workload.kind != "Node") {
            let workload =
                match pod.pool.as_deref().and_then(|it| pools.get(&(pod.namespace().to_owned(), it))) {
                    Some(pool) => all.entry(pool.namespace(), NODE_POOL, pool.name()),
                    None => all.entry(pod.namespace(), &pod.workload.kind, &pod.workload.name),
                };
            workload.has_unschedulable_pod |= pod.is_unschedulable;
            workload.pods.extend(pod.node.is_some().then_some(&**pod));
        }
        // One that is only between two pods still counts.
        let has_a_node = |it: &ClusterWorkload| {
            !it.pods.is_empty() || (it.template.is_some() && !it.has_unschedulable_pod)
        };
        all.0.into_values().filter(has_a_node).collect()
    }
}
