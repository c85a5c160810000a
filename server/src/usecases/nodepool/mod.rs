//! NodePools, and whether their clusters share nodes.

mod save;

use std::sync::Arc;

use shared::{
    api::{ChangedKind, Isolation, PoolView, Pools},
    forecast::{Forecast, WorkloadSource},
    objects::{Hosting, NodePool, Object, VirtualMachine},
    scheduling::Fleet,
    views,
};

use super::{Berth, Error, Result};
use crate::cluster::{ClusterError, optional, visible};

struct PoolWithVms {
    pool: Arc<NodePool>,
    hosting: Hosting,
    /// `None` where they can't be listed.
    vms: Option<Vec<Arc<VirtualMachine>>>,
}

impl Berth {
    /// `None` means all namespaces.
    pub async fn pools(&self, namespace: Option<&str>) -> Result<Pools> {
        Ok(views::pools(&self.hosting(namespace).await?))
    }

    pub async fn pool(&self, namespace: &str, name: &str) -> Result<PoolView> {
        let may_edit =
            async { Ok(self.cluster.may_patch(ChangedKind::NodePool, Some(namespace), Some(name)).await?) };
        let (PoolWithVms { pool, hosting, vms }, may_edit) =
            tokio::try_join!(self.pool_with_vms(namespace, name), may_edit)?;
        Ok(views::pool(&pool, &hosting, vms.as_deref(), may_edit))
    }

    pub async fn awaited_vms(&self, namespace: &str, name: &str, replaced: u32) -> Result<Vec<String>> {
        let PoolWithVms { pool, hosting, vms } = self.pool_with_vms(namespace, name).await?;
        Ok(views::awaited_vms(&pool, &hosting, vms.as_deref(), replaced))
    }

    async fn pool_with_vms(&self, namespace: &str, name: &str) -> Result<PoolWithVms> {
        let (pool, hosting) = self.pool_in_hosting(namespace, name).await?;
        let vm_namespace = pool.vm_namespace();
        let (vms, launchers) =
            tokio::join!(self.cluster.list(Some(&vm_namespace)), self.cluster.list(Some(&vm_namespace)));
        Ok(PoolWithVms {
            pool,
            hosting: Hosting { launchers: optional(launchers)?, ..hosting },
            vms: visible(vms)?,
        })
    }

    pub async fn pool_forecast(&self, namespace: &str, name: &str) -> Result<Forecast> {
        let (pool, hosting) = self.pool_in_hosting(namespace, name).await?;
        Ok(Forecast {
            admission: self.admission(&pool.vm_namespace()).await?,
            prospect: workload_source(&pool, &hosting),
        })
    }

    pub async fn isolation(&self) -> Result<Isolation> {
        let (hosting, launchers, nodes) =
            tokio::join!(self.hosting(None), self.cluster.list(None), self.cluster.list(None));
        let hosting = Hosting { launchers: optional(launchers)?, ..hosting? };
        let editable = self
            .cluster
            .namespaces_to_patch(
                ChangedKind::NodePool,
                hosting.pools.iter().map(|pool| pool.namespace()).collect(),
            )
            .await?;
        let fleet = optional(nodes)?.map(|nodes| Fleet::new(&nodes));
        Ok(views::isolation(&hosting, fleet.as_ref(), |pool| editable.contains(pool.namespace())))
    }

    pub(super) async fn hosting(
        &self,
        namespace: Option<&str>,
    ) -> std::result::Result<Hosting, ClusterError> {
        let (pools, clusters) = tokio::join!(self.cluster.list(namespace), self.cluster.list(namespace));
        Ok(Hosting { pools: pools?, clusters: optional(clusters)?, launchers: None })
    }

    async fn pool_in_hosting(&self, namespace: &str, name: &str) -> Result<(Arc<NodePool>, Hosting)> {
        let hosting = self.hosting(Some(namespace)).await?;
        let pool = hosting.pools.iter().find(|pool| pool.name() == name).cloned();
        Ok((
            pool.ok_or_else(|| {
                Error::NotFound(format!("The namespace {namespace} has no NodePool {name}."))
            })?,
            hosting,
        ))
    }
}

fn workload_source(pool: &NodePool, hosting: &Hosting) -> WorkloadSource {
    WorkloadSource::Pool { name: pool.name().to_owned(), template: Box::new(hosting.template(pool)) }
}
