//! SubscriptionPolicies.

mod pages;
mod save;

use std::sync::Arc;

use futures::Stream;
use k8s_openapi::jiff::Timestamp;
use shared::{
    objects::{Scheduler, SubscriptionPolicy},
    policy::{Counts, Policies},
    policy_save,
    scheduling::{Admission, Fleet},
};

use super::{Berth, Result};
use crate::cluster::{ClusterError, Selection, optional};

#[derive(Default)]
pub struct StoredPolicies {
    pub objects: Vec<Arc<SubscriptionPolicy>>,
    pub policies: Policies,
    pub lacks_crd: bool,
}

impl Berth {
    /// With what it takes to apply them in `namespace`, or in all. Without a policy, nothing else is read.
    pub(super) async fn policies(&self, namespace: Option<&str>) -> Result<Policies> {
        Ok(self.policies_to_apply(namespace).await?.policies)
    }

    /// For a save that plans again. A policy may have been saved meanwhile, and its writes must not be undone.
    pub(super) async fn policies_since(&self, earlier: &Policies, namespace: &str) -> Result<Policies> {
        if earlier.list().is_empty() { Ok(earlier.clone()) } else { self.policies(Some(namespace)).await }
    }

    async fn policies_to_apply(&self, namespace: Option<&str>) -> Result<StoredPolicies> {
        let stored = self.stored_policies().await?;
        match stored.objects.is_empty() {
            true => Ok(stored),
            false => {
                Ok(StoredPolicies { policies: self.with_nodes(stored.policies, namespace).await?, ..stored })
            }
        }
    }

    pub(super) async fn stored_policies(&self) -> Result<StoredPolicies> {
        let cluster = self.cluster.keeping_notes();
        let (objects, lacks_crd) = match cluster.list::<SubscriptionPolicy>(None).await {
            Err(ClusterError::Forbidden(_)) => return Ok(StoredPolicies::default()),
            Err(ClusterError::NotFound(_)) => (Vec::new(), true),
            listing => (listing?, false),
        };
        let unreadable = cluster
            .unreadable()
            .into_iter()
            .filter(|it| it.is::<SubscriptionPolicy>())
            .map(|it| it.name)
            .collect();
        Ok(StoredPolicies {
            policies: Policies { unreadable, ..Policies::new(&objects) },
            objects,
            lacks_crd,
        })
    }

    async fn with_nodes(&self, policies: Policies, namespace: Option<&str>) -> Result<Policies> {
        let (nodes, namespaces, admission) = tokio::join!(
            self.cluster.list(None),
            self.cluster.select(Selection::named(namespace)),
            self.cluster_admission()
        );
        // Here doubt holds a policy back, so it is worth a call to rule OpenShift out.
        let admission = match admission? {
            Admission::OpenShift { default_selector: None, .. }
                if !self.cluster.serves::<Scheduler>().await? =>
            {
                Admission::Kubernetes
            }
            admission => admission,
        };
        let fleet = optional(nodes)?.map(|nodes| Fleet::new(&nodes).into());
        Ok(Policies { fleet, admission, ..policies }
            .in_namespaces(&optional(namespaces)?.unwrap_or_default()))
    }

    /// For the controller: now, and after each change to what they need. While that can't be read, they are unknown.
    pub fn follow_policies(&self) -> impl Stream<Item = StoredPolicies> + use<> {
        let (cluster, watching) = self.cluster.watched();
        futures::stream::unfold(
            (self.through(cluster), watching, true),
            async |(berth, watching, is_first)| {
                if !is_first {
                    watching.changed().await;
                }
                Some((berth.policies_to_apply(None).await.unwrap_or_default(), (berth, watching, false)))
            },
        )
    }

    /// Writes nothing where the policy has that status already.
    pub async fn report_on_policy(
        &self,
        stored: &SubscriptionPolicy,
        counts: Counts,
    ) -> std::result::Result<(), ClusterError> {
        let Some(write) = policy_save::status_write(stored, counts, &format!("{:.0}", Timestamp::now()))
        else {
            return Ok(());
        };
        match self.apply(&write).await {
            // It has changed or gone, and the watch is about to say so.
            Ok(_) | Err(ClusterError::Conflict { .. } | ClusterError::NotFound(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }
}
