//! A cluster's hosted clusters, with their pools and the pods of their VMs.

use std::sync::Arc;

use super::{HostedCluster, Launcher, NodePool, Object, POOL_LABEL, Pod};

const CLUSTERS_FORBIDDEN: &str = "You may not list HostedClusters, whose patch annotation is applied first.";

/// Hosted clusters at one moment. `None` stands for what the user may not list.
#[derive(Clone, Debug, Default)]
pub struct Hosting {
    pub pools: Vec<Arc<NodePool>>,
    pub clusters: Option<Vec<Arc<HostedCluster>>>,
    pub launchers: Option<Vec<Arc<Launcher>>>,
}

impl Hosting {
    pub fn cluster_of(&self, pool: &NodePool) -> Option<&HostedCluster> {
        self.clusters.iter().flatten().map(Arc::as_ref).find(|cluster| pool.belongs_to(cluster))
    }

    pub fn is_external(&self, pool: &NodePool) -> bool {
        self.cluster_of(pool).is_some_and(HostedCluster::is_external)
    }

    /// The KubeVirt pools whose VMs run on this cluster's nodes.
    pub fn local_pools(&self) -> impl Iterator<Item = &NodePool> {
        self.pools.iter().map(Arc::as_ref).filter(|pool| pool.is_kubevirt() && !self.is_external(pool))
    }

    /// Those that have not ended.
    pub fn launchers(&self) -> impl Iterator<Item = &Launcher> {
        self.pods_with_infra_id().filter(|it| !it.vm.is_empty() || it.label(POOL_LABEL).is_some())
    }

    /// The launchers, and the pods that import the hosted clusters' volumes.
    pub(crate) fn pods_with_infra_id(&self) -> impl Iterator<Item = &Launcher> {
        self.launchers.iter().flatten().map(Arc::as_ref).filter(|it| !it.pod.finished)
    }

    /// While a VM migrates it has two, and the ready one counts.
    pub fn pod_of(&self, vm: &str) -> Option<&Pod> {
        self.launchers()
            .filter(|launcher| launcher.vm == vm)
            .map(|launcher| &launcher.pod)
            .max_by_key(|pod| pod.ready)
    }

    /// Why a pool can't be planned for at all.
    pub fn missing_right(&self) -> Option<&'static str> {
        self.clusters.is_none().then_some(CLUSTERS_FORBIDDEN)
    }

    #[deprecated = "use missing_right"]
    pub fn blindness(&self) -> Option<&'static str> {
        self.missing_right()
    }
}
