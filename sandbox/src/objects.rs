//! Cluster objects as plain JSON, so that stand-ins and tests see what is really stored.

use std::path::Path;

use anyhow::{Context, Result};
use kube::{
    Api, Client, Config, Resource,
    api::{
        ApiResource, DeleteParams, DynamicObject, GetParams, GroupVersionKind, ListParams, Patch,
        PatchParams, PostParams,
    },
    config::{KubeConfigOptions, Kubeconfig},
    core::Request,
};
use serde_json::Value;
use shared::json::items;

#[derive(Clone, Copy, Debug)]
pub struct Kind<'a> {
    pub api_version: &'a str,
    pub name: &'a str,
}

pub mod kinds {
    use super::Kind;

    pub const SUBSCRIPTION: Kind = Kind::new("operators.coreos.com/v1alpha1", "Subscription");
    pub const CSV: Kind = Kind::new("operators.coreos.com/v1alpha1", "ClusterServiceVersion");
    pub const INSTALL_PLAN: Kind = Kind::new("operators.coreos.com/v1alpha1", "InstallPlan");
    pub const CATALOG_SOURCE: Kind = Kind::new("operators.coreos.com/v1alpha1", "CatalogSource");
    pub const OPERATOR_GROUP: Kind = Kind::new("operators.coreos.com/v1", "OperatorGroup");
    pub const PACKAGE: Kind = Kind::new("packages.operators.coreos.com/v1", "PackageManifest");
    pub const NODE_POOL: Kind = Kind::new("hypershift.openshift.io/v1beta1", "NodePool");
    pub const HOSTED_CLUSTER: Kind = Kind::new("hypershift.openshift.io/v1beta1", "HostedCluster");
    pub const VM: Kind = Kind::new("kubevirt.io/v1", "VirtualMachine");
    pub const POLICY: Kind = Kind::new("berth.console/v1alpha1", "SubscriptionPolicy");
    pub const CONSOLE: Kind = Kind::new("operator.openshift.io/v1", "Console");
    pub const DEPLOYMENT: Kind = Kind::new("apps/v1", "Deployment");
    pub const JOB: Kind = Kind::new("batch/v1", "Job");
    pub const POD: Kind = Kind::new("v1", "Pod");
    pub const NODE: Kind = Kind::new("v1", "Node");
    pub const EVENT: Kind = Kind::new("v1", "Event");
}

impl<'a> Kind<'a> {
    pub const fn new(api_version: &'a str, name: &'a str) -> Self {
        Self { api_version, name }
    }

    pub fn of(object: &'a Value) -> Self {
        Self::new(text(&object["apiVersion"]), text(&object["kind"]))
    }

    pub(crate) fn resource(self) -> ApiResource {
        let (group, version) = self.api_version.split_once('/').unwrap_or(("", self.api_version));
        ApiResource::from_gvk(&GroupVersionKind::gvk(group, version, self.name))
    }

    /// An empty namespace means all of them, or none.
    fn at(self, namespace: &str) -> Request {
        Request::new(DynamicObject::url_path(
            &self.resource(),
            Some(namespace).filter(|name| !name.is_empty()),
        ))
    }
}

/// A JSON string, or "" for anything else.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(crate) fn name(object: &Value) -> &str {
    text(&object["metadata"]["name"])
}

pub(crate) fn namespace(object: &Value) -> &str {
    text(&object["metadata"]["namespace"])
}

#[derive(Clone)]
pub struct Objects {
    client: Client,
    manager: String,
}

impl Objects {
    pub async fn connect(kubeconfig: &Path) -> Result<Self> {
        let mut config =
            Config::from_custom_kubeconfig(Kubeconfig::read_from(kubeconfig)?, &KubeConfigOptions::default())
                .await?;
        config.default_retry = false;
        config.proxy_url = None;
        Ok(Self { client: config.try_into()?, manager: "sandbox".to_owned() })
    }

    /// Writes under this name in `managedFields`.
    pub fn as_manager(&self, manager: &str) -> Self {
        Self { client: self.client.clone(), manager: manager.to_owned() }
    }

    pub async fn find(&self, kind: Kind<'_>, namespace: &str, name: &str) -> Result<Option<Value>> {
        unless(404, self.client.request(kind.at(namespace).get(name, &GetParams::default())?).await)
    }

    pub async fn get(&self, kind: Kind<'_>, namespace: &str, name: &str) -> Result<Value> {
        self.find(kind, namespace, name).await?.with_context(|| format!("no {} {name}", kind.name))
    }

    pub async fn list(&self, kind: Kind<'_>, namespace: &str) -> Result<Vec<Value>> {
        let list: Value = self.client.request(kind.at(namespace).list(&ListParams::default())?).await?;
        let mut objects = items(&list["items"]).to_vec();
        for object in &mut objects {
            (object["apiVersion"], object["kind"]) = (kind.api_version.into(), kind.name.into());
        }
        Ok(objects)
    }

    pub async fn create(&self, object: &Value) -> Result<Value> {
        let request = Kind::of(object)
            .at(namespace(object))
            .create(&self.post_options(), serde_json::to_vec(object)?)?;
        Ok(self.client.request(request).await?)
    }

    /// Creates the object with its status. One that exists is left as it is, and returned.
    pub async fn ensure(&self, object: &Value) -> Result<Value> {
        let (kind, namespace) = (Kind::of(object), namespace(object));
        let request = kind.at(namespace).create(&self.post_options(), serde_json::to_vec(object)?)?;
        let created: Option<Value> = unless(409, self.client.request(request).await)
            .with_context(|| format!("creating {}", name(object)))?;
        match (created, object.get("status")) {
            (None, _) => self.get(kind, namespace, name(object)).await,
            (Some(created), Some(status)) if created["status"] != *status => {
                self.patch_status(&created, &serde_json::json!({"status": status})).await
            }
            (Some(created), _) => Ok(created),
        }
    }

    /// [`Self::ensure`] for an object that mostly exists, since a refused create costs the API server more than a read.
    pub(crate) async fn get_or_create(&self, object: &Value) -> Result<Value> {
        match self.find(Kind::of(object), namespace(object), name(object)).await? {
            Some(stored) => Ok(stored),
            None => self.ensure(object).await,
        }
    }

    pub async fn replace(&self, object: &Value) -> Result<Value> {
        let request = Kind::of(object).at(namespace(object)).replace(
            name(object),
            &self.post_options(),
            serde_json::to_vec(object)?,
        )?;
        Ok(self.client.request(request).await?)
    }

    /// A merge patch on `object`, which need only have its kind, namespace and name.
    pub async fn patch(&self, object: &Value, patch: &Value) -> Result<Value> {
        let request = Kind::of(object).at(namespace(object)).patch(
            name(object),
            &PatchParams::apply(&self.manager),
            &Patch::Merge(patch),
        )?;
        Ok(self.client.request(request).await?)
    }

    pub async fn patch_status(&self, object: &Value, patch: &Value) -> Result<Value> {
        let (at, options) = (Kind::of(object).at(namespace(object)), PatchParams::apply(&self.manager));
        Ok(self
            .client
            .request(at.patch_subresource("status", name(object), &options, &Patch::Merge(patch))?)
            .await?)
    }

    /// Merges `status` in, if that changes anything, and only on the version that was read.
    pub(crate) async fn update_status(&self, object: &Value, status: Value) -> Result<()> {
        let mut members = status.as_object().into_iter().flatten();
        if members.any(|(key, value)| key != "lastUpdated" && object["status"][key] != *value) {
            let patch = serde_json::json!({"metadata": {"resourceVersion": object["metadata"]["resourceVersion"]}, "status": status});
            self.patch_status(object, &patch).await?;
        }
        Ok(())
    }

    /// At once, and without complaint where it is gone already.
    pub async fn delete(&self, kind: Kind<'_>, namespace: &str, name: &str) -> Result<()> {
        let request = kind.at(namespace).delete(name, &DeleteParams::background().grace_period(0))?;
        unless::<Value>(404, self.client.request(request).await).map(drop)
    }

    pub(crate) fn api(&self, kind: Kind) -> Api<DynamicObject> {
        Api::all_with(self.client.clone(), &kind.resource())
    }

    /// The answer to a GET, unparsed.
    pub async fn read_raw(&self, path: &str) -> Result<String> {
        Ok(self.client.request_text(axum::http::Request::get(path).body(Vec::new())?).await?)
    }

    pub(crate) async fn is_ready(&self) -> bool {
        self.read_raw("/readyz").await.is_ok()
    }

    fn post_options(&self) -> PostParams {
        PostParams { dry_run: false, field_manager: Some(self.manager.clone()) }
    }
}

fn unless<T>(code: u16, result: kube::Result<T>) -> Result<Option<T>> {
    match result {
        Err(kube::Error::Api(status)) if status.code == code => Ok(None),
        other => Ok(Some(other?)),
    }
}
