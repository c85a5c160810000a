//! Every write that Berth makes, apart from Events and the Lease.

use axum::http;
use kube::{
    api::{DeleteParams, Patch, PatchParams, PostParams, Preconditions},
    core,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use shared::{
    api::{Change, Removed},
    objects::{Deployment, InstallPlan, Pod},
    write::{Request, Write},
};

use super::{Cluster, ClusterError, MANAGER, journal::Entry};

/// An object as the cluster returned it from a write. It stays text, since few callers need it.
#[derive(Default)]
pub struct Stored {
    json: String,
}

impl Stored {
    pub fn parse<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(&self.json).ok()
    }

    pub fn uid(&self) -> Option<String> {
        self.metadata()?.uid
    }

    fn has_version(&self, version: &Value) -> bool {
        self.metadata().is_some_and(|it| it.resource_version == *version)
    }

    fn metadata(&self) -> Option<Metadata> {
        #[derive(Deserialize)]
        struct Object {
            metadata: Metadata,
        }
        self.parse::<Object>().map(|it| it.metadata)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Metadata {
    uid: Option<String>,
    resource_version: Value,
}

impl Cluster {
    /// Has the cluster check a write, by its schema, RBAC and admission, and store nothing.
    pub async fn dry_run(&self, write: &Write) -> Result<(), ClusterError> {
        self.send(write, true).await.map(drop)
    }

    /// Creating an object that exists gives [`ClusterError::Conflict`].
    pub async fn write(&self, write: &Write) -> Result<Stored, ClusterError> {
        let (Change { kind, namespace, name, .. }, body) = (&write.change, write.body());
        let verb = match write.request {
            Request::Create(_) | Request::CreateIfAbsent(_) => "create",
            Request::Delete(_) => "delete",
            _ => "patch",
        };
        let entry = Entry { verb, kind: &kind.object_kind(), namespace, name, body };
        let stored = self.journal(entry, self.send(write, false)).await?;
        if matches!(write.request, Request::Patch(_))
            && stored.has_version(&body["metadata"]["resourceVersion"])
        {
            return Err(ClusterError::refused(
                "The cluster accepted the change but stored none of it. An admission policy may undo it.",
            ));
        }
        Ok(stored)
    }

    /// Has the cluster judge a Deployment, and store nothing. It validates before it looks for one of that name.
    pub async fn dry_run_deployment(&self, namespace: &str, deployment: &Value) -> Result<(), ClusterError> {
        let collection = core::Request::new(self.api::<Deployment>(Some(namespace)).resource_url());
        match self
            .call(|| async { self.client.request_text(create(&collection, deployment, true)?).await })
            .await
        {
            Ok(_) | Err(ClusterError::Conflict { .. }) => Ok(()),
            Err(error) => Err(error),
        }
    }

    /// The pod as admission would leave it. Nothing is stored.
    pub async fn dry_run_pod(&self, namespace: &str, pod: &Value) -> Result<Value, ClusterError> {
        let collection = core::Request::new(self.api::<Pod>(Some(namespace)).resource_url());
        self.call(|| async { self.client.request(create(&collection, pod, true)?).await }).await
    }

    async fn send(&self, write: &Write, dry_run: bool) -> Result<Stored, ClusterError> {
        let Change { kind, namespace, name, .. } = &write.change;
        let collection = core::Request::new(self.dynamic(*kind, namespace).resource_url());
        // Without strict validation, a field that this cluster's CRD lacks is dropped in silence.
        let options = PatchParams { dry_run, ..PatchParams::apply(MANAGER).validation_strict() };
        let patch = Patch::Merge(write.body());
        let request = || match &write.request {
            Request::Create(object) | Request::CreateIfAbsent(object) => create(&collection, object, dry_run),
            Request::Patch(_) => collection.patch(name, &options, &patch).map_err(kube::Error::BuildRequest),
            Request::Delete(required) => {
                let [uid, resource_version] =
                    ["uid", "resourceVersion"].map(|it| required[it].as_str().map(str::to_owned));
                let options = DeleteParams {
                    dry_run,
                    preconditions: Some(Preconditions { uid, resource_version }),
                    ..DeleteParams::background()
                };
                collection.delete(name, &options).map_err(kube::Error::BuildRequest)
            }
            Request::Reinstall(_) | Request::Status(_) => collection
                .patch_subresource("status", name, &options, &patch)
                .map_err(kube::Error::BuildRequest),
        };
        match self.call(|| async { self.client.request_text(request()?).await }).await {
            Err(ClusterError::NotFound(_)) if matches!(write.request, Request::Delete(_)) => {
                Ok(Stored::default())
            }
            reply => Ok(Stored { json: reply? }),
        }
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
}

fn create(collection: &core::Request, object: &Value, dry_run: bool) -> kube::Result<http::Request<Vec<u8>>> {
    let options = PostParams { dry_run, field_manager: Some(MANAGER.to_owned()) };
    let mut request =
        collection.create(&options, object.to_string().into_bytes()).map_err(kube::Error::BuildRequest)?;
    // kube has this option only for patches.
    let strict = format!("{}&fieldValidation=Strict", request.uri());
    *request.uri_mut() = strict.parse().map_err(|error| kube::Error::HttpError(http::Error::from(error)))?;
    Ok(request)
}
