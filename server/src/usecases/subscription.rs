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
use crate::cluster::{Cluster, Listing, Mirror, Mirrors, RivalEvent, optional};

impl Berth {
    pub async fn subscription(&self, namespace: &str, name: &str) -> Result<SubscriptionView> {
        let cluster = &self.cluster;
        let (snapshot, pods, rivals, editable) = tokio::join!(
            cluster.snapshot(namespace),
            cluster.list(Some(namespace)),
            cluster.list(Some(namespace)),
            cluster.editable(namespace, &[]),
        );
        let snapshot = snapshot?;
        let editable = match editable? {
            everything @ Editable { all: true, .. } => everything,
            _ => cluster.editable(namespace, &names(&snapshot)).await?,
        };
        view(namespace, name, &snapshot, pods, rivals, editable)
    }

    pub fn follow_subscription(
        &self,
        namespace: &str,
        name: &str,
    ) -> impl Stream<Item = Result<SubscriptionView>> + Send + use<> {
        let (cluster, scope, changes) = (&self.cluster, Some(namespace), Arc::default());
        let follower = Follower {
            cluster: cluster.clone(),
            namespace: namespace.to_owned(),
            name: name.to_owned(),
            mirrors: Mirrors::new(cluster, scope, &changes),
            pods: Mirror::new(cluster, scope, &changes),
            rivals: Mirror::new(cluster, scope, &changes),
            rights: None,
        };
        follow(follower, changes)
    }
}

struct Follower {
    cluster: Cluster,
    namespace: String,
    name: String,
    mirrors: Mirrors,
    pods: Mirror<Pod>,
    rivals: Mirror<RivalEvent>,
    /// With the names that were asked about.
    rights: Option<(Vec<String>, Editable)>,
}

impl Follow for Follower {
    type View = SubscriptionView;

    async fn view(&mut self) -> Option<Result<SubscriptionView>> {
        let (snapshot, pods, rivals) =
            (self.mirrors.snapshot(&self.namespace)?, self.pods.read(None)?, self.rivals.read(None)?);
        let view = async {
            let snapshot = snapshot?;
            let names = names(&snapshot);
            let editable = match self.rights.take() {
                Some((asked, editable)) if editable.all || asked == names => editable,
                _ => self.cluster.editable(&self.namespace, &names).await?,
            };
            self.rights = Some((names, editable.clone()));
            view(&self.namespace, &self.name, &snapshot, pods, rivals, editable)
        };
        Some(view.await)
    }
}

fn names(snapshot: &Snapshot) -> Vec<String> {
    snapshot.subscriptions.iter().map(|subscription| subscription.name().to_owned()).collect()
}

fn view(
    namespace: &str,
    name: &str,
    snapshot: &Snapshot,
    pods: Listing<Pod>,
    rivals: Listing<RivalEvent>,
    editable: Editable,
) -> Result<SubscriptionView> {
    // By way of Events, because the controller may be another process.
    let still_backing_off = |event: &RivalEvent| {
        let age = Timestamp::now().duration_since(event.last_timestamp.as_ref()?.0);
        (age.unsigned_abs() < BACK_OFF)
            .then(|| event.involved_object.uid.clone().zip(event.message.clone()))?
    };
    let rivals = rivals.unwrap_or_default().iter().filter_map(|event| still_backing_off(event)).collect();
    let surroundings = Surroundings { pods: optional(pods)?, rivals, editable };
    views::subscription(snapshot, name, &surroundings).ok_or_else(|| Error::no_subscription(namespace, name))
}
