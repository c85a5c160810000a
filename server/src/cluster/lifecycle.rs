//! The writes of an install and an uninstall.

use kube::{
    Api,
    api::{
        ApiResource, DeleteParams, DynamicObject, GroupVersionKind, Patch, PatchParams, PostParams,
        Preconditions,
    },
    core::Request,
};
use serde::de::IgnoredAny;
use serde_json::{Value, json};
use shared::{
    api::{Change, ChangedKind, Removed},
    install::Step,
    objects::{Deployment, InstallPlan},
};

use super::{Cluster, ClusterError, MANAGER, journal::Entry};

pub(super) fn resource(kind: ChangedKind) -> ApiResource {
    let (group, version) = kind.api_version().split_once('/').unwrap_or(("", kind.api_version()));
    ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, &kind.to_string()))
}

impl Cluster {
    /// An object that exists already gives [`ClusterError::Conflict`].
    pub async fn create(&self, step: &Step, dry_run: bool) -> Result<(), ClusterError> {
        let Change { kind, namespace, name, .. } = &step.change;
        let (api, kind) = (self.dynamic(*kind, namespace), kind.to_string());
        let create = self.post(api.resource_url(), &step.object, dry_run);
        if dry_run {
            create.await
        } else {
            self.journal(Entry { verb: "create", kind: &kind, namespace, name, body: &step.object }, create)
                .await
        }
    }

    /// Has the cluster judge a Deployment, and store nothing. It validates before it looks for one of that name.
    pub async fn rehearse_deployment(&self, namespace: &str, deployment: &Value) -> Result<(), ClusterError> {
        match self.post(self.api::<Deployment>(Some(namespace)).resource_url(), deployment, true).await {
            Err(ClusterError::Conflict) => Ok(()),
            verdict => verdict,
        }
    }

    /// The whole object, as it is stored.
    pub async fn whole(&self, kind: ChangedKind, namespace: &str, name: &str) -> Result<Value, ClusterError> {
        let api = self.dynamic(kind, namespace);
        Ok(json!(self.call(|| api.get(name)).await?))
    }

    async fn post(&self, url: &str, object: &Value, dry_run: bool) -> Result<(), ClusterError> {
        let options = PostParams { dry_run, field_manager: Some(MANAGER.to_owned()) };
        self.call(|| async {
            let mut request = Request::new(url)
                .create(&options, object.to_string().into_bytes())
                .map_err(kube::Error::BuildRequest)?;
            // kube has this option only for patches. Without it, a field that the CRD lacks is dropped.
            let strict = format!("{}&fieldValidation=Strict", request.uri());
            *request.uri_mut() =
                strict.parse().map_err(|error| kube::Error::HttpError(axum::http::Error::from(error)))?;
            self.client.request::<IgnoredAny>(request).await.map(drop)
        })
        .await
    }

    /// Only the very object that was planned for, not a new one of its name. One that is gone counts as deleted.
    pub async fn delete(&self, namespace: &str, object: &Removed, dry_run: bool) -> Result<(), ClusterError> {
        let preconditions = Some(Preconditions { uid: Some(object.uid.clone()), resource_version: None });
        let (api, options) = (
            self.dynamic(object.kind, namespace),
            DeleteParams { dry_run, preconditions, ..DeleteParams::background() },
        );
        let (delete, kind) = (self.call(|| api.delete(&object.name, &options)), object.kind.to_string());
        let entry = Entry { verb: "delete", kind: &kind, namespace, name: &object.name, body: &json!({}) };
        match if dry_run { delete.await } else { self.journal(entry, delete).await } {
            Ok(_) | Err(ClusterError::NotFound(_)) => Ok(()),
            Err(error) => Err(error),
        }
    }

    pub async fn approve(&self, namespace: &str, plan: &str, dry_run: bool) -> Result<(), ClusterError> {
        let body = json!({"spec": {"approved": true}});
        let (api, patch) = (self.api::<InstallPlan>(Some(namespace)), Patch::Merge(&body));
        let options = PatchParams { dry_run, ..PatchParams::apply(MANAGER) };
        let approve = self.call(|| api.patch(plan, &options, &patch));
        let entry = Entry { verb: "patch", kind: "InstallPlan", namespace, name: plan, body: &body };
        if dry_run { approve.await } else { self.journal(entry, approve).await }.map(drop)
    }

    fn dynamic(&self, kind: ChangedKind, namespace: &str) -> Api<DynamicObject> {
        match namespace {
            "" => Api::all_with(self.client.clone(), &resource(kind)),
            _ => Api::namespaced_with(self.client.clone(), namespace, &resource(kind)),
        }
    }
}
