//! NodePools, and whether their clusters share nodes.

use std::{collections::BTreeSet, sync::Arc};

use futures::future::try_join_all;
use shared::{
    api::{ChangedKind, Isolation, PoolView, Pools},
    fit::Fleet,
    objects::{NodePool, Object},
    views::{self, Hosting},
};

use super::{Berth, Error, Result};
use crate::cluster::{ClusterError, optional, visible};

impl Berth {
    /// `None` means all namespaces.
    pub async fn pools(&self, namespace: Option<&str>) -> Result<Pools> {
        Ok(views::pools(&self.hosting(namespace).await?))
    }

    pub async fn pool(&self, namespace: &str, name: &str) -> Result<PoolView> {
        let (pool, mut hosting) = self.pool_in_hosting(namespace, name).await?;
        let (cluster, home) = (&self.cluster, pool.vm_namespace());
        let (vms, launchers, may_edit) = tokio::join!(
            cluster.list(Some(&home)),
            cluster.list(Some(&home)),
            cluster.may_patch(ChangedKind::NodePool, Some(namespace), Some(name))
        );
        hosting.launchers = optional(launchers)?;
        Ok(views::pool(&pool, &hosting, visible(vms)?.as_deref(), may_edit?))
    }

    pub async fn isolation(&self) -> Result<Isolation> {
        let (hosting, launchers, nodes) =
            tokio::join!(self.hosting(None), self.cluster.list(None), self.cluster.list(None));
        let hosting = Hosting { launchers: optional(launchers)?, ..hosting? };
        let editable = self
            .namespaces_to_patch(
                ChangedKind::NodePool,
                hosting.pools.iter().map(|pool| pool.namespace()).collect(),
            )
            .await?;
        let fleet = optional(nodes)?.map(|nodes| Fleet::new(&nodes));
        Ok(views::isolation(&hosting, fleet.as_ref(), |pool| editable.contains(pool.namespace())))
    }

    /// Those of `namespaces` in which the user may patch this kind.
    pub(super) async fn namespaces_to_patch<'a>(
        &self,
        kind: ChangedKind,
        namespaces: BTreeSet<&'a str>,
    ) -> Result<BTreeSet<&'a str>> {
        if namespaces.is_empty() || self.cluster.may_patch(kind, None, None).await? {
            return Ok(namespaces);
        }
        let questions: Vec<_> =
            namespaces.iter().map(|namespace| self.cluster.may_patch(kind, Some(namespace), None)).collect();
        let allowed = try_join_all(questions).await?;
        Ok(namespaces
            .into_iter()
            .zip(allowed)
            .filter(|(_, allowed)| *allowed)
            .map(|(namespace, _)| namespace)
            .collect())
    }

    pub(super) async fn hosting(
        &self,
        namespace: Option<&str>,
    ) -> std::result::Result<Hosting, ClusterError> {
        let (pools, clusters) = tokio::join!(self.cluster.list(namespace), self.cluster.list(namespace));
        Ok(Hosting { pools: pools?, clusters: optional(clusters)?, launchers: None })
    }

    pub(super) async fn pool_in_hosting(
        &self,
        namespace: &str,
        name: &str,
    ) -> Result<(Arc<NodePool>, Hosting)> {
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
