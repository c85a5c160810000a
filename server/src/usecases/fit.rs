//! Where pods will land.

use shared::{
    api::{NodeGroups, Report},
    config::Labels,
    objects::{Object, Scheduler},
    scheduling::{Admission, Fleet, Workload},
};

use super::{Berth, Result, write::Workloads};
use crate::cluster::{ClusterError, optional};

/// Workloads, with the nodes that they could run on.
pub(super) struct FitInput {
    nodes: NodeGroups,
    admission: Admission,
    workloads: Vec<Workload>,
}

impl FitInput {
    /// `new_namespace` has the annotations of the workloads' namespace, where that is yet to be created.
    pub fn add_to(self, report: &mut Report, new_namespace: Option<&Labels>) {
        let admission =
            new_namespace.map(|it| self.admission.in_namespace(Some(it))).unwrap_or(self.admission);
        report.add_node_fit(&self.nodes.fleet, &admission.admit(self.workloads));
        report.warnings.extend(self.nodes.unreadable_warning());
    }
}

impl Berth {
    /// `None` also where the nodes can't be read: no save depends on them.
    pub(super) async fn node_fit(&self, workloads: Option<Workloads>) -> Option<FitInput> {
        let Workloads { namespace, all } = workloads?;
        let (nodes, admission) = tokio::try_join!(self.node_groups(), self.admission(&namespace)).ok()?;
        Some(FitInput { nodes, admission, workloads: all })
    }

    pub async fn node_groups(&self) -> Result<NodeGroups> {
        let cluster = self.cluster.noting_unreadable();
        let fleet = Fleet::new(&cluster.list(None).await?);
        Ok(NodeGroups { fleet, unreadable: cluster.unreadable().into_iter().map(|it| it.name).collect() })
    }

    pub(super) async fn admission(&self, namespace: &str) -> Result<Admission> {
        let (admission, found) = tokio::join!(self.cluster_admission(), self.cluster.namespace(namespace));
        let annotations = match found {
            Err(ClusterError::NotFound(_)) => Some(Default::default()),
            found => optional(found)?.map(|metadata| metadata.annotations.unwrap_or_default()),
        };
        Ok(admission?.in_namespace(annotations.as_ref()))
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
