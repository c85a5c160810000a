//! One Subscription with its dependency tree.

use std::sync::Arc;

use futures::Stream;
use k8s_openapi::jiff::Timestamp;
use shared::{
    api::SubscriptionView,
    objects::{Object, Pod, Snapshot},
    propagation::BACK_OFF,
    views::{self, Editable, Surroundings},
};

use super::{
    Berth, Error, Result,
    live::{Follow, follow},
};
use crate::cluster::{Changes, Cluster, Listing, Mirror, Mirrors, RivalEvent, optional};

impl Berth {
    pub async fn subscription(&self, namespace: &str, name: &str) -> Result<SubscriptionView> {
        let (cluster, scope) = (&self.cluster, Some(namespace));
        let (snapshot, pods, rivals, rights) = tokio::join!(
            cluster.snapshot(namespace),
            cluster.list(scope),
            cluster.list(scope),
            Rights::ask(cluster, namespace, Vec::new())
        );
        let snapshot = snapshot?;
        let rights = Rights::refresh(Some(rights?), cluster, namespace, &snapshot).await?;
        view(namespace, name, &snapshot, pods, rivals, &rights)
    }

    pub fn follow_subscription(
        &self,
        namespace: &str,
        name: &str,
    ) -> impl Stream<Item = Result<SubscriptionView>> + Send + use<> {
        let changes = Arc::default();
        follow(Follower::new(&self.cluster, namespace, name, &changes), changes)
    }
}

struct Rights {
    /// The Subscriptions that were asked about.
    names: Vec<String>,
    editable: Editable,
    may_uninstall: bool,
}

impl Rights {
    async fn ask(cluster: &Cluster, namespace: &str, names: Vec<String>) -> Result<Self> {
        let (editable, may_uninstall) =
            tokio::try_join!(cluster.editable(namespace, &names), cluster.may_uninstall(Some(namespace)))?;
        Ok(Self { names, editable, may_uninstall })
    }

    /// Asks again only where `known` doesn't cover the snapshot's Subscriptions.
    async fn refresh(
        known: Option<Self>,
        cluster: &Cluster,
        namespace: &str,
        snapshot: &Snapshot,
    ) -> Result<Self> {
        let names: Vec<String> =
            snapshot.subscriptions.iter().map(|subscription| subscription.name().to_owned()).collect();
        match known {
            Some(known) if known.editable.all || known.names == names => Ok(known),
            _ => Self::ask(cluster, namespace, names).await,
        }
    }
}

pub(super) struct Follower {
    cluster: Cluster,
    namespace: String,
    name: String,
    mirrors: Mirrors,
    pods: Mirror<Pod>,
    rivals: Mirror<RivalEvent>,
    rights: Option<Rights>,
}

impl Follower {
    pub fn new(cluster: &Cluster, namespace: &str, name: &str, changes: &Arc<Changes>) -> Self {
        let scope = Some(namespace);
        Self {
            cluster: cluster.clone(),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            mirrors: Mirrors::new(cluster, scope, changes),
            pods: Mirror::new(cluster, scope, changes),
            rivals: Mirror::new(cluster, scope, changes),
            rights: None,
        }
    }

    pub async fn view_with_snapshot(&mut self) -> Option<Result<(SubscriptionView, Snapshot)>> {
        let (snapshot, pods, rivals) =
            (self.mirrors.snapshot(&self.namespace)?, self.pods.read(None)?, self.rivals.read(None)?);
        let both = async {
            let snapshot = snapshot?;
            let rights =
                Rights::refresh(self.rights.take(), &self.cluster, &self.namespace, &snapshot).await?;
            Ok((
                view(&self.namespace, &self.name, &snapshot, pods, rivals, self.rights.insert(rights))?,
                snapshot,
            ))
        };
        Some(both.await)
    }
}

impl Follow for Follower {
    type View = SubscriptionView;

    async fn view(&mut self) -> Option<Result<SubscriptionView>> {
        Some(self.view_with_snapshot().await?.map(|(view, _)| view))
    }
}

fn view(
    namespace: &str,
    name: &str,
    snapshot: &Snapshot,
    pods: Listing<Pod>,
    rivals: Listing<RivalEvent>,
    rights: &Rights,
) -> Result<SubscriptionView> {
    // By way of Events, because the controller may be another process.
    let still_backing_off = |event: &RivalEvent| {
        let age = Timestamp::now().duration_since(event.last_timestamp.as_ref()?.0);
        (age.unsigned_abs() < BACK_OFF)
            .then(|| event.involved_object.uid.clone().zip(event.message.clone()))?
    };
    let rivals = rivals.unwrap_or_default().iter().filter_map(|event| still_backing_off(event)).collect();
    let surroundings = Surroundings {
        pods: optional(pods)?,
        rivals,
        editable: rights.editable.clone(),
        may_uninstall: rights.may_uninstall,
    };
    views::subscription(snapshot, name, &surroundings).ok_or_else(|| Error::no_subscription(namespace, name))
}
