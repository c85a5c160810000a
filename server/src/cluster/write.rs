use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use serde_json::Value;
use shared::{
    objects::{Csv, Object},
    unstick::Stuck,
};

use super::{Cluster, ClusterError, MANAGER, call, kinds::Listed};

impl Cluster {
    /// Has the cluster check a merge patch, by its schema, RBAC and admission, and store nothing.
    pub async fn rehearse<T: Listed + Object>(&self, before: &T, patch: &Value) -> Result<(), ClusterError> {
        self.patch(before, patch, options().dry_run()).await.map(drop)
    }

    pub async fn apply<T: Listed + Object>(&self, before: &T, patch: &Value) -> Result<T, ClusterError> {
        let stored = self.patch(before, patch, options()).await?;
        if stored.resource_version() == before.resource_version() {
            return Err(ClusterError::Refused(
                "The cluster accepted the change but stored none of it. An admission policy may undo it."
                    .into(),
            ));
        }
        Ok(stored)
    }

    async fn patch<T: Listed + Object>(
        &self,
        before: &T,
        patch: &Value,
        options: PatchParams,
    ) -> Result<T, ClusterError> {
        let (api, patch) = (self.api(Some(before.namespace())), Patch::Merge(patch));
        call(|| api.patch(before.name(), &options, &patch)).await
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
