//! Copies of cluster objects, kept current by watches and indexed by namespace.

use std::{
    collections::{BTreeMap, BTreeSet},
    pin::pin,
    sync::{Arc, Mutex, Weak},
    time::Duration,
};

use backon::{BackoffBuilder, ExponentialBuilder};
use futures::StreamExt;
use kube::{
    Api, ResourceExt,
    runtime::{
        WatchStreamExt,
        watcher::{self, Event, watcher},
    },
};
use shared::objects::{Csv, Deployment, InstallPlan, Snapshot, Subscription};
use tokio::sync::Notify;
use tokio_util::task::AbortOnDropHandle;

use super::{Cluster, ClusterError, Listing, Lists, kinds::Listed, lock};

/// The namespaces in which something changed, gathered from several mirrors.
#[derive(Default)]
pub struct Changes {
    namespaces: Mutex<BTreeSet<String>>,
    wake: Notify,
}

impl Changes {
    /// Also returns, with no namespace, when a mirror fails or recovers.
    pub async fn next(&self) -> BTreeSet<String> {
        self.wake.notified().await;
        std::mem::take(&mut lock(&self.namespaces))
    }

    fn add(&self, namespaces: impl IntoIterator<Item = String>) {
        lock(&self.namespaces).extend(namespaces);
        self.wake.notify_one();
    }
}

type ByNamespace<T> = BTreeMap<String, BTreeMap<String, Arc<T>>>;

struct Contents<T> {
    objects: ByNamespace<T>,
    /// `None` until the first list has ended.
    health: Option<Result<(), ClusterError>>,
    listeners: Vec<Weak<Changes>>,
}

/// Its watch ends when it is dropped.
pub struct Mirror<T> {
    contents: Arc<Mutex<Contents<T>>>,
    _watch: AbortOnDropHandle<()>,
}

impl<T: Listed> Mirror<T> {
    pub(super) fn new(cluster: &Cluster, namespace: Option<&str>) -> Self {
        let contents =
            Arc::new(Mutex::new(Contents { objects: BTreeMap::new(), health: None, listeners: Vec::new() }));
        let reflector = Reflector { api: cluster.api(namespace), contents: contents.clone() };
        Self { contents, _watch: AbortOnDropHandle::new(tokio::spawn(reflector.run())) }
    }

    pub(super) fn report_to(&self, changes: &Arc<Changes>) {
        let listeners = &mut lock(&self.contents).listeners;
        listeners.retain(|listener| listener.strong_count() > 0);
        listeners.push(Arc::downgrade(changes));
    }

    pub(super) async fn loaded(&self) -> Listing<T> {
        if let Some(listing) = self.read(None) {
            return listing;
        }
        let changes = Arc::default();
        self.report_to(&changes);
        loop {
            if let Some(listing) = self.read(None) {
                return listing;
            }
            changes.next().await;
        }
    }

    /// `None` while loading, and an error for as long as the copy can't be kept current.
    pub fn read(&self, namespace: Option<&str>) -> Option<Listing<T>> {
        let contents = lock(&self.contents);
        Some(contents.health.clone()?.map(|()| match namespace {
            Some(namespace) => {
                contents.objects.get(namespace).into_iter().flat_map(BTreeMap::values).cloned().collect()
            }
            None => contents.objects.values().flat_map(BTreeMap::values).cloned().collect(),
        }))
    }
}

struct Reflector<T> {
    api: Api<T>,
    contents: Arc<Mutex<Contents<T>>>,
}

impl<T: Listed> Reflector<T> {
    async fn run(self) {
        const LONGEST_PAUSE: Duration = Duration::from_secs(10);
        let schedule = ExponentialBuilder::new()
            .with_min_delay(Duration::from_millis(500))
            .with_max_delay(LONGEST_PAUSE)
            .without_max_times();
        let mut pauses = schedule.build();
        loop {
            let (listed, error) = self.watch().await;
            let pause = match T::list_error(error, self.api.namespace()) {
                // The right to list without the right to watch: the list stays good enough to show.
                ClusterError::Forbidden(_) if listed => LONGEST_PAUSE,
                error => {
                    self.update(|contents| {
                        contents.health = Some(Err(error));
                        Vec::new()
                    });
                    if listed {
                        pauses = schedule.build();
                    }
                    pauses.next().unwrap_or(LONGEST_PAUSE)
                }
            };
            tokio::time::sleep(pause).await;
        }
    }

    /// Follows one watcher until the cluster can't be listed or watched, and says whether it got
    /// a list. The watcher would go on by itself, but would not say when it has recovered.
    async fn watch(&self) -> (bool, ClusterError) {
        let filter = watcher::Config {
            label_selector: T::LABELS.map(str::to_owned),
            field_selector: T::fields(),
            page_size: Some(T::PAGE),
            ..watcher::Config::default()
        };
        let mut events = pin!(watcher(self.api.clone(), filter).default_backoff());
        let mut incoming = ByNamespace::new();
        let mut listed = false;
        while let Some(event) = events.next().await {
            match event {
                Ok(Event::Init) => incoming.clear(),
                Ok(Event::InitApply(object)) => drop(insert(&mut incoming, object)),
                Ok(Event::InitDone) => self.update(|contents| {
                    listed = true;
                    contents.health = Some(Ok(()));
                    let old = std::mem::replace(&mut contents.objects, std::mem::take(&mut incoming));
                    old.into_keys().chain(contents.objects.keys().cloned()).collect()
                }),
                Ok(Event::Apply(object)) => {
                    self.update(|contents| vec![insert(&mut contents.objects, object)])
                }
                Ok(Event::Delete(object)) => {
                    self.update(|contents| vec![remove(&mut contents.objects, &object)])
                }
                Err(watcher::Error::InitialListFailed(error) | watcher::Error::WatchStartFailed(error)) => {
                    return (listed, error.into());
                }
                Err(watcher::Error::WatchError(status)) if status.code != 410 => {
                    return (listed, kube::Error::Api(status).into());
                }
                Err(error) => tracing::debug!(kind = %T::kind(&()), %error, "resuming a watch"),
            }
        }
        (listed, ClusterError::Unreachable("the watch ended".to_owned()))
    }

    fn update(&self, change: impl FnOnce(&mut Contents<T>) -> Vec<String>) {
        let mut contents = lock(&self.contents);
        let namespaces = change(&mut contents);
        for listener in contents.listeners.iter().filter_map(Weak::upgrade) {
            listener.add(namespaces.iter().cloned());
        }
    }
}

fn insert<T: Listed>(objects: &mut ByNamespace<T>, object: T) -> String {
    let namespace = object.namespace().unwrap_or_default();
    objects.entry(namespace.clone()).or_default().insert(object.name_any(), Arc::new(object));
    namespace
}

fn remove<T: Listed>(objects: &mut ByNamespace<T>, object: &T) -> String {
    let namespace = object.namespace().unwrap_or_default();
    if let Some(named) = objects.get_mut(&namespace) {
        named.remove(&object.name_any());
        if named.is_empty() {
            objects.remove(&namespace);
        }
    }
    namespace
}

/// The controller's mirrors, of all namespaces.
pub struct Mirrors {
    subscriptions: Mirror<Subscription>,
    csvs: Mirror<Csv>,
    install_plans: Mirror<InstallPlan>,
    deployments: Mirror<Deployment>,
}

impl Mirrors {
    pub fn new(cluster: &Cluster, changes: &Arc<Changes>) -> Self {
        fn everywhere<T: Listed>(cluster: &Cluster, changes: &Arc<Changes>) -> Mirror<T> {
            let mirror = Mirror::new(cluster, None);
            mirror.report_to(changes);
            // Its first list may have ended already.
            changes.add(lock(&mirror.contents).objects.keys().cloned());
            mirror
        }
        Self {
            subscriptions: everywhere(cluster, changes),
            csvs: everywhere(cluster, changes),
            install_plans: everywhere(cluster, changes),
            deployments: everywhere(cluster, changes),
        }
    }

    /// `None` while loading.
    pub fn snapshot(&self, namespace: &str) -> Option<Result<Snapshot, ClusterError>> {
        let scope = Some(namespace);
        let lists = Lists {
            subscriptions: self.subscriptions.read(scope)?,
            csvs: self.csvs.read(scope)?,
            install_plans: self.install_plans.read(scope)?,
            deployments: self.deployments.read(scope)?,
        };
        Some(lists.into_snapshot())
    }

    /// Whether snapshots can be had, whatever the namespace.
    pub fn health(&self) -> Option<Result<(), ClusterError>> {
        self.snapshot("").map(|snapshot| snapshot.map(drop))
    }
}
