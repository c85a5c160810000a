//! Small controllers that behave as the real ones do, faults included. One that was kinder
//! would hide the very problems that Berth is for.

mod catalogs;
mod groups;
mod hypershift;
mod installer;
mod kubelet;
mod kubevirt;
mod oauth;
mod odf;
mod operands;
mod overrides;
mod packages;
mod plans;
mod resolver;
mod unpacker;
mod vm_template;

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use futures::StreamExt;
use kube::{
    api::DynamicObject,
    runtime::{Controller, controller::Action, reflector::ObjectRef, watcher},
};
use serde_json::{Value, json};
use tokio::task::JoinSet;

use crate::{
    Kind, Objects,
    catalog::Catalog,
    kinds::{CATALOG_SOURCE, CSV, DEPLOYMENT, INSTALL_PLAN, NODE_POOL, OPERATOR_GROUP, POD, SUBSCRIPTION},
    objects::namespace,
    pki::Pki,
    text,
};

pub use kubevirt::MACHINE_TYPE;
pub use oauth::OAuthServer;
pub use overrides::with_overrides;
pub use vm_template::render_vm;

#[derive(Clone, Copy, Debug)]
pub struct OlmOptions {
    /// How long a CSV may be `Installing` before OLM starts over.
    pub install_timeout: Duration,
    /// As OLM before 0.28 does.
    pub ignores_env_from: bool,
    /// How many packages to add to the sample catalog.
    pub filler_packages: usize,
    /// Whether the catalog has the packages of `troubles.yaml`.
    pub offers_troubles: bool,
    /// How long a pod takes from its node to running.
    pub pod_start: Duration,
    /// How long an unpack Job may take.
    pub unpack_deadline: Duration,
}

impl Default for OlmOptions {
    fn default() -> Self {
        Self {
            install_timeout: Duration::from_secs(300),
            ignores_env_from: false,
            filler_packages: 0,
            offers_troubles: false,
            pod_start: Duration::from_millis(300),
            unpack_deadline: Duration::from_secs(600),
        }
    }
}

struct Context {
    objects: Objects,
    catalog: Arc<Catalog>,
    options: OlmOptions,
}

/// When to look at the object again, if nothing changes before.
type Outcome = Result<Option<Duration>>;

const SOON: Option<Duration> = Some(Duration::from_millis(250));

/// A kind to watch, and the name of the object in the same namespace that a change concerns, or [`ANY_NAME`].
type Trigger = (Kind<'static>, fn(&Value) -> &str);
const ANY_NAME: &str = "*";

pub async fn start(tasks: &mut JoinSet<()>, objects: &Objects, pki: &Pki, options: OlmOptions) -> Result<()> {
    let mut catalog = Catalog::load()?.pad(options.filler_packages);
    catalog.0.retain(|package| options.offers_troubles || !package.is_trouble);
    let catalog = Arc::new(catalog);
    let context = |manager| {
        Arc::new(Context { objects: objects.as_manager(manager), catalog: catalog.clone(), options })
    };
    let for_csv: [Trigger; 2] = [
        (SUBSCRIPTION, |subscription| text(&subscription["status"]["installedCSV"])),
        (DEPLOYMENT, |deployment| text(&deployment["metadata"]["labels"]["olm.owner"])),
    ];
    let for_catalog: [Trigger; 1] = [(POD, |pod| text(&pod["metadata"]["labels"]["olm.catalogSource"]))];
    let for_odf =
        [SUBSCRIPTION, DEPLOYMENT, CSV].map(|kind| -> Trigger { (kind, |_| odf::SUBSCRIPTION_NAME) });
    tasks.spawn(control(context("kubelet"), POD, Vec::new(), kubelet::reconcile));
    tasks.spawn(control(context("catalog"), SUBSCRIPTION, Vec::new(), resolver::subscription));
    tasks.spawn(control(context("catalog"), INSTALL_PLAN, Vec::new(), plans::reconcile));
    tasks.spawn(control(context("catalog"), CATALOG_SOURCE, for_catalog.into(), catalogs::reconcile));
    tasks.spawn(control(context("olm"), OPERATOR_GROUP, vec![(CSV, |_| ANY_NAME)], groups::reconcile));
    tasks.spawn(control(context("olm"), CSV, for_csv.into(), installer::reconcile));
    tasks.spawn(control(context("odf-operator"), SUBSCRIPTION, for_odf.into(), odf::reconcile));
    packages::start(tasks, objects, pki, catalog.clone()).await
}

pub fn start_hypershift(tasks: &mut JoinSet<()>, objects: &Objects) {
    let context = Context {
        objects: objects.as_manager("hypershift"),
        catalog: Arc::new(Catalog(Vec::new())),
        options: OlmOptions::default(),
    };
    tasks.spawn(control(Arc::new(context), NODE_POOL, Vec::new(), hypershift::reconcile));
}

pub fn start_components(tasks: &mut JoinSet<()>, objects: &Objects) {
    let catalog = Arc::new(Catalog(Vec::new()));
    operands::start(
        tasks,
        &Arc::new(Context {
            objects: objects.as_manager("operator"),
            catalog,
            options: OlmOptions::default(),
        }),
    );
}

#[derive(Debug)]
struct Failure(anyhow::Error);

impl std::fmt::Display for Failure {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{:#}", self.0)
    }
}

impl std::error::Error for Failure {}

async fn control<F>(
    context: Arc<Context>,
    kind: Kind<'static>,
    triggers: Vec<Trigger>,
    reconcile: fn(Arc<Context>, Value) -> F,
) where
    F: Future<Output = Outcome> + Send + 'static,
{
    let mut controller =
        Controller::new_with(context.objects.api(kind), watcher::Config::default(), kind.resource());
    for (other, concerned) in triggers {
        let store = controller.store();
        controller = controller.watches_with(
            context.objects.api(other),
            other.resource(),
            watcher::Config::default(),
            move |changed| {
                let changed = json!(changed);
                let (namespace, concerned) = (namespace(&changed), concerned(&changed));
                let is_concerned = |it: &Arc<DynamicObject>| {
                    it.metadata.namespace.as_deref() == Some(namespace)
                        && (concerned == ANY_NAME || it.metadata.name.as_deref() == Some(concerned))
                };
                let objects = store.state().into_iter().filter(is_concerned);
                objects.map(|it| ObjectRef::from_obj_with(&*it, kind.resource())).collect::<Vec<_>>()
            },
        );
    }
    let step = move |object: Arc<DynamicObject>, context| async move {
        let mut object = json!(*object);
        (object["apiVersion"], object["kind"]) = (kind.api_version.into(), kind.name.into());
        Ok(reconcile(context, object)
            .await
            .map_err(Failure)?
            .map_or_else(Action::await_change, Action::requeue))
    };
    let retry = move |object: Arc<DynamicObject>, error: &Failure, _| {
        tracing::debug!(kind = kind.name, name = object.metadata.name, %error, "a stand-in will try again");
        Action::requeue(Duration::from_millis(250))
    };
    controller.run(step, retry, context).count().await;
}

fn now() -> String {
    format!("{:.0}", k8s_openapi::jiff::Timestamp::now())
}

/// The time since a timestamp in an object.
fn age(time: &Value) -> Result<Duration> {
    Ok(k8s_openapi::jiff::Timestamp::now().duration_since(text(time).parse()?).unsigned_abs())
}

fn owner_reference(owner: &Value, controller: bool) -> Value {
    let metadata = &owner["metadata"];
    json!({"apiVersion": owner["apiVersion"], "kind": owner["kind"], "name": metadata["name"], "uid": metadata["uid"], "controller": controller})
}
