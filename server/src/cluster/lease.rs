//! The Lease by which controllers choose a leader.

use std::time::Duration;

use k8s_openapi::{api::coordination::v1::Lease, jiff::Timestamp};
use kube_lease_manager::{LeaseManager, LeaseManagerBuilder};

use kube::api::{Patch, PatchParams};
use serde_json::json;
use shared::objects::Object;

use super::{Cluster, ClusterError, LEASE, Listed, Selection};

/// A label on the Lease of a controller that lacks rights, and an annotation that names them.
const LACKS_RIGHTS: &str = "berth.console/lacks-rights";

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
        self.list(namespace).await.unwrap_or_default().iter().any(|lease| is_held(lease))
    }

    /// The namespace of each leading controller that lacks rights, and what it says of them.
    pub async fn controller_faults(&self) -> Vec<(String, String)> {
        let leases = self
            .select::<Lease>(Selection::of::<Lease>(None).labelled(LACKS_RIGHTS))
            .await
            .unwrap_or_default();
        let fault =
            |lease: &Lease| Some((lease.namespace().to_owned(), lease.annotation(LACKS_RIGHTS)?.to_owned()));
        leases.iter().filter(|lease| is_held(lease)).filter_map(|lease| fault(lease)).collect()
    }

    /// For consoles and commands in other processes to find.
    pub async fn note_on_lease(&self, fault: Option<&str>) -> Result<(), ClusterError> {
        let namespace = self.default_namespace();
        if self.get::<Lease>(namespace, LEASE).await?.annotation(LACKS_RIGHTS) == fault {
            return Ok(());
        }
        let metadata =
            json!({"labels": {LACKS_RIGHTS: fault.map(|_| "true")}, "annotations": {LACKS_RIGHTS: fault}});
        let (api, patch, options) = (
            self.api::<Lease>(Some(namespace)),
            Patch::Merge(json!({"metadata": metadata})),
            PatchParams::default(),
        );
        self.call(|| api.patch(LEASE, &options, &patch)).await.map(drop)
    }
}

fn is_held(lease: &Lease) -> bool {
    lease.spec.as_ref().is_some_and(|spec| {
        let age = spec.renew_time.as_ref().map(|time| Timestamp::now().duration_since(time.0).as_secs());
        spec.holder_identity.is_some()
            && age.zip(spec.lease_duration_seconds).is_some_and(|(age, most)| age <= most.into())
    })
}
