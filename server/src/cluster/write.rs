use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use shared::{
    objects::{Csv, Object, Subscription},
    save::Write,
    unstick::Stuck,
};

use super::{Cluster, ClusterError, MANAGER, call};

impl Cluster {
    /// Has the cluster check the write, by its schema, RBAC and admission, and store nothing.
    pub async fn rehearse(&self, write: &Write) -> Result<(), ClusterError> {
        self.patch(write, options().dry_run()).await.map(drop)
    }

    pub async fn apply(&self, write: &Write) -> Result<Subscription, ClusterError> {
        let stored = self.patch(write, options()).await?;
        if stored.resource_version() == write.before.resource_version() {
            return Err(ClusterError::Refused(
                "The cluster accepted the change but stored none of it. An admission policy may undo it."
                    .into(),
            ));
        }
        Ok(stored)
    }

    async fn patch(&self, write: &Write, options: PatchParams) -> Result<Subscription, ClusterError> {
        let (api, patch) = (self.api(Some(write.before.namespace())), Patch::Merge(&write.patch));
        call(|| api.patch(write.before.name(), &options, &patch)).await
    }

    pub async fn request_reinstall(&self, stuck: &Stuck<'_>) -> Result<(), ClusterError> {
        let patch = Patch::Merge(stuck.status_patch(&format!("{:.0}", Timestamp::now())));
        let (api, options) = (self.api::<Csv>(Some(stuck.csv.namespace())), options());
        call(|| api.patch_status(stuck.csv.name(), &options, &patch)).await.map(drop)
    }
}

/// Without strict validation, a field that this cluster's CRD lacks is dropped in silence.
fn options() -> PatchParams {
    PatchParams::apply(MANAGER).validation_strict()
}
