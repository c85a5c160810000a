//! NodePools, and whether their clusters share nodes.

mod save;

use std::sync::Arc;

use shared::{
    api::{ChangedKind, Isolation, PoolView, Pools},
    component::{ComponentKind, Inventory},
    forecast::{Forecast, WorkloadSource},
    health::Survey,
    objects::{Hosting, NodePool, Object, Unreadable, VirtualMachine},
    views,
};

use super::{
    Berth, Result,
    survey::{absence, noting},
};
use crate::cluster::{ClusterError, optional, visible};

struct PoolWithVms {
    pool: Arc<NodePool>,
    survey: Survey,
    /// `None` where they can't be listed.
    vms: Option<Vec<Arc<VirtualMachine>>>,
}

impl Berth {
    /// `None` means all namespaces.
    pub async fn pools(&self, namespace: Option<&str>) -> Result<Pools> {
        Ok(views::pools_in(&self.survey_pools(namespace).await?))
    }

    pub async fn pool(&self, namespace: &str, name: &str) -> Result<PoolView> {
        let may_edit =
            async { Ok(self.cluster.may_patch(ChangedKind::NodePool, Some(namespace), Some(name)).await?) };
        let events = async { Ok(self.recent_events(ChangedKind::NodePool, namespace, name).await) };
        let (PoolWithVms { pool, mut survey, vms }, may_edit, events) =
            tokio::try_join!(self.pool_with_vms(namespace, name), may_edit, events)?;
        survey.components = Box::pin(self.dependencies_of(&pool)).await?;
        Ok(PoolView { events, ..views::pool_in(&survey, &pool, vms.as_deref(), may_edit) })
    }

    pub async fn awaited_vms(&self, namespace: &str, name: &str, replaced: u32) -> Result<Vec<String>> {
        let PoolWithVms { pool, survey, vms } = self.pool_with_vms(namespace, name).await?;
        Ok(views::awaited_vms_in(&survey, &pool, vms.as_deref(), replaced))
    }

    /// Its HostedCluster, and every component that has an agent for its nodes.
    async fn dependencies_of(&self, pool: &NodePool) -> Result<Inventory> {
        let mut agents = ComponentKind::all();
        agents.retain(|kind| kind.row.parts.iter().any(|part| !part.serves.is_empty()));
        let cluster = Vec::from_iter(ComponentKind::named(ComponentKind::HOSTED_CLUSTER));
        let (mut inventory, clusters) = tokio::try_join!(
            self.components_of(&agents, None),
            self.components_of(&cluster, Some(pool.namespace()))
        )?;
        inventory.all.extend(clusters.all.into_iter().filter(|it| it.id().name == pool.spec.cluster_name));
        self.with_pods(inventory).await
    }

    async fn pool_with_vms(&self, namespace: &str, name: &str) -> Result<PoolWithVms> {
        let mut survey = self.survey_pools(Some(namespace)).await?;
        let pool = find_pool(&survey.hosting, &survey.unreadable, namespace, name)?;
        let (vm_namespace, cluster) = (pool.vm_namespace(), self.cluster.noting_unreadable());
        // A tenant's admin may see its VMs, and not its neighbours'.
        if survey.hosting.launchers.is_none() {
            survey.hosting.launchers = optional(cluster.list(Some(&vm_namespace)).await)?;
        }
        let vms = visible(cluster.list(Some(&vm_namespace)).await)?;
        survey.unreadable.extend(cluster.unreadable());
        Ok(PoolWithVms { pool, survey, vms })
    }

    pub async fn pool_forecast(&self, namespace: &str, name: &str) -> Result<Forecast> {
        let (pool, hosting) = self.pool_among_neighbours(namespace, name).await?;
        Ok(Forecast {
            admission: self.admission(&pool.vm_namespace()).await?,
            prospect: workload_source(&pool, &hosting),
        })
    }

    pub async fn isolation(&self) -> Result<Isolation> {
        let cluster = self.cluster.noting_unreadable();
        let (survey, vms, control_planes) =
            tokio::join!(self.survey_pools(None), cluster.list(None), cluster.list(None));
        let mut survey = survey?;
        survey.unreadable.extend(cluster.unreadable());
        survey.vms = noting(&mut survey, "VirtualMachines", vms)?;
        survey.control_planes = optional(control_planes)?.unwrap_or_default();
        let namespaces = survey.hosting.pools.iter().map(|pool| pool.namespace()).collect();
        let editable = self.cluster.namespaces_to_edit(ChangedKind::NodePool, namespaces).await?;
        Ok(views::isolation_in(&survey, |pool| editable.contains(pool.namespace())))
    }

    pub(super) async fn hosting(
        &self,
        namespace: Option<&str>,
    ) -> std::result::Result<Hosting, ClusterError> {
        let (pools, clusters) = tokio::join!(self.cluster.list(namespace), self.cluster.list(namespace));
        Ok(Hosting { pools: pools?, clusters: optional(clusters)?, launchers: None })
    }

    /// With the pods of all clusters' VMs, where those can be read. No save depends on them.
    async fn pool_among_neighbours(&self, namespace: &str, name: &str) -> Result<(Arc<NodePool>, Hosting)> {
        let (hosting, launchers) = tokio::join!(self.hosting(Some(namespace)), self.cluster.list(None));
        let hosting = Hosting { launchers: launchers.ok(), ..hosting? };
        Ok((find_pool(&hosting, &self.cluster.unreadable(), namespace, name)?, hosting))
    }
}

fn find_pool(
    hosting: &Hosting,
    unreadable: &[Unreadable],
    namespace: &str,
    name: &str,
) -> Result<Arc<NodePool>> {
    let pool = hosting.pools.iter().find(|pool| pool.name() == name).cloned();
    pool.ok_or_else(|| absence::<NodePool>(unreadable, namespace, name))
}

fn workload_source(pool: &NodePool, hosting: &Hosting) -> WorkloadSource {
    WorkloadSource::Pool {
        name: pool.name().to_owned(),
        template: Box::new(hosting.template_among_neighbours(pool)),
    }
}
