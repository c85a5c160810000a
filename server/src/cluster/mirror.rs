//! Copies of cluster objects, kept current by watches and indexed by namespace.

use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex},
};

use shared::objects::{Csv, Deployment, InstallPlan, Snapshot, Subscription, Unreadable};

use tokio_util::{sync::CancellationToken, task::AbortOnDropHandle};

use super::{
    Changes, Cluster, ClusterError, Listed, Listing, Lists, Selection, contents::Contents, lock,
    reflector::Reflector,
};

/// Its watch ends when it is dropped.
pub struct Mirror<T> {
    contents: Arc<Mutex<Contents<T>>>,
    _watch: AbortOnDropHandle<()>,
}

impl<T: Listed> Mirror<T> {
    pub(super) fn new(
        cluster: &Cluster,
        selection: Selection,
        first_view: Option<CancellationToken>,
    ) -> Self {
        let contents = Arc::new(Mutex::new(Contents {
            objects: BTreeMap::new(),
            unreadable: Vec::new(),
            health: None,
            listeners: Vec::new(),
        }));
        let reflector =
            Reflector { cluster: cluster.unwatched(), selection, contents: contents.clone(), first_view };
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

    pub(super) fn unreadable(&self) -> Vec<Unreadable> {
        lock(&self.contents).unreadable.clone()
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
            let mirror = Mirror::new(cluster, Selection::of::<T>(None), None);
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

    /// Those that have a Subscription.
    pub fn namespaces(&self) -> Vec<String> {
        lock(&self.subscriptions.contents).objects.keys().cloned().collect()
    }

    /// What snapshots lack, in all namespaces.
    pub fn unreadable(&self) -> Vec<Unreadable> {
        [
            self.subscriptions.unreadable(),
            self.csvs.unreadable(),
            self.install_plans.unreadable(),
            self.deployments.unreadable(),
        ]
        .concat()
    }

    /// Whether any of its kinds is refused, so that snapshots lack it.
    pub fn is_any_forbidden(&self) -> bool {
        fn is_forbidden<T>(mirror: &Mirror<T>) -> bool {
            matches!(lock(&mirror.contents).health, Some(Err(ClusterError::Forbidden(_))))
        }
        is_forbidden(&self.subscriptions)
            || is_forbidden(&self.csvs)
            || is_forbidden(&self.install_plans)
            || is_forbidden(&self.deployments)
    }

    /// Whether snapshots can be had, whatever the namespace.
    pub fn health(&self) -> Option<Result<(), ClusterError>> {
        self.snapshot("").map(|snapshot| snapshot.map(drop))
    }
}
