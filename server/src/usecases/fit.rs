//! Where pods will land.

use shared::{
    api::Report,
    config::{Config, Labels},
    fit::{Admission, Fleet, Forecast, Prospect},
    objects::{NodePool, Object, Scheduler},
    views::Hosting,
};

use super::{Berth, Error, Result};
use crate::cluster::{ClusterError, optional};

/// The nodes, and what admission adds to pods in one namespace.
pub(super) struct Ground(Fleet, Admission);

impl Ground {
    /// For a namespace that is yet to be created with these annotations, if any.
    pub fn annotated(self, annotations: Option<Labels>) -> Self {
        let admission = annotations.map(|annotations| self.1.in_namespace(Some(&annotations)));
        Self(self.0, admission.unwrap_or(self.1))
    }

    pub fn foresee(self, prospect: Prospect, changes: &Config, report: &mut Report) {
        report.foresee(&self.0, &Forecast { admission: self.1, prospect }.workloads(changes, None));
    }
}

pub(super) fn pool_prospect(pool: &NodePool, hosting: &Hosting) -> Prospect {
    Prospect::Pool { name: pool.name().to_owned(), template: Box::new(hosting.template(pool)) }
}

impl Berth {
    pub async fn fleet(&self) -> Result<Fleet> {
        Ok(Fleet::new(&self.cluster.list(None).await?))
    }

    pub async fn subscription_forecast(&self, namespace: &str, name: &str) -> Result<Forecast> {
        let (snapshot, admission) = tokio::join!(self.cluster.snapshot(namespace), self.admission(namespace));
        let prospect =
            Prospect::of_tree(&snapshot?, name).ok_or_else(|| Error::no_subscription(namespace, name))?;
        Ok(Forecast { admission: admission?, prospect })
    }

    pub async fn pool_forecast(&self, namespace: &str, name: &str) -> Result<Forecast> {
        let (pool, hosting) = self.pool_in_hosting(namespace, name).await?;
        Ok(Forecast {
            admission: self.admission(&pool.vm_namespace()).await?,
            prospect: pool_prospect(&pool, &hosting),
        })
    }

    /// `None` where it is not `wanted` or can't be read: no save depends on it.
    pub(super) async fn ground(&self, namespace: &str, wanted: bool) -> Option<Ground> {
        wanted.then_some(())?;
        let (fleet, admission) = tokio::try_join!(self.fleet(), self.admission(namespace)).ok()?;
        Some(Ground(fleet, admission))
    }

    pub(super) async fn admission(&self, namespace: &str) -> Result<Admission> {
        let admission = self.cluster_admission().await?;
        if admission == Admission::Kubernetes {
            return Ok(admission);
        }
        let annotations = match self.cluster.namespace(namespace).await {
            Err(ClusterError::NotFound(_)) => Some(Default::default()),
            found => optional(found)?.map(|metadata| metadata.annotations.unwrap_or_default()),
        };
        Ok(admission.in_namespace(annotations.as_ref()))
    }

    /// OpenShift is known by its Scheduler API. Whoever may not list that can't rule it out.
    pub(super) async fn cluster_admission(&self) -> Result<Admission> {
        let default_selector = match self.cluster.list::<Scheduler>(None).await {
            Err(ClusterError::NotFound(_)) => return Ok(Admission::Kubernetes),
            listing => optional(listing)?.map(|all| {
                all.iter()
                    .find(|it| it.name() == "cluster")
                    .map(|it| it.spec.default_node_selector.clone())
                    .unwrap_or_default()
            }),
        };
        Ok(Admission::OpenShift { annotations: None, default_selector })
    }
}
