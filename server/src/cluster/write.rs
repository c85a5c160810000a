use k8s_openapi::jiff::Timestamp;
use kube::api::{Patch, PatchParams};
use serde_json::Value;
use shared::{
    objects::{Csv, Object},
    unstick::Stuck,
};

use super::{Cluster, ClusterError, MANAGER, journal::Entry, kinds::Listed};

impl Cluster {
    /// Has the cluster check a merge patch, by its schema, RBAC and admission, and store nothing.
    pub async fn rehearse<T: Listed + Object>(&self, before: &T, patch: &Value) -> Result<(), ClusterError> {
        self.patch(before, patch, options().dry_run()).await.map(drop)
    }

    pub async fn apply<T: Listed + Object>(&self, before: &T, patch: &Value) -> Result<T, ClusterError> {
        let entry = Entry {
            verb: "patch",
            kind: &T::kind(&()),
            namespace: before.namespace(),
            name: before.name(),
            body: patch,
        };
        let stored = self.journal(entry, self.patch(before, patch, options())).await?;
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
        self.call(|| api.patch(before.name(), &options, &patch)).await
    }

    pub async fn request_reinstall(&self, stuck: &Stuck<'_>) -> Result<(), ClusterError> {
        let (csv, body) = (stuck.csv, stuck.status_patch(&format!("{:.0}", Timestamp::now())));
        let patch = Patch::Merge(&body);
        let entry = Entry {
            verb: "patch",
            kind: "ClusterServiceVersion",
            namespace: csv.namespace(),
            name: csv.name(),
            body: &body,
        };
        let (api, options) = (self.api::<Csv>(Some(csv.namespace())), options());
        self.journal(entry, self.call(|| api.patch_status(csv.name(), &options, &patch))).await.map(drop)
    }
}

/// Without strict validation, a field that this cluster's CRD lacks is dropped in silence.
fn options() -> PatchParams {
    PatchParams::apply(MANAGER).validation_strict()
}
