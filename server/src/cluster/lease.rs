//! The Lease by which controllers choose a leader.

use std::time::Duration;

use k8s_openapi::{api::coordination::v1::Lease, jiff::Timestamp};
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder};

use super::{Cluster, LEASE, kinds::Listed};

impl Listed for Lease {
    fn fields() -> Option<String> {
        Some(format!("metadata.name={LEASE}"))
    }
}

impl Cluster {
    /// In the context's namespace, which in a pod is its own.
    pub async fn lease(
        &self,
        identity: &str,
        duration: Duration,
    ) -> kube_lease_manager::Result<LeaseManager> {
        let seconds = duration.as_secs().max(2);
        LeaseManagerBuilder::new(self.client.clone(), LEASE)
            .with_namespace(self.default_namespace())
            .with_identity(identity)
            .with_duration(seconds)
            .with_grace(seconds / 2)
            .build()
            .await
    }

    /// Whether a controller holds its Lease. `None` means in any namespace.
    pub async fn has_leader(&self, namespace: Option<&str>) -> bool {
        let is_held = |lease: &Lease| {
            let spec = lease.spec.as_ref()?;
            let age = Timestamp::now().duration_since(spec.renew_time.as_ref()?.0).as_secs();
            Some(spec.holder_identity.is_some() && age <= spec.lease_duration_seconds?.into())
        };
        self.list(namespace).await.unwrap_or_default().iter().any(|lease| is_held(lease) == Some(true))
    }
}
