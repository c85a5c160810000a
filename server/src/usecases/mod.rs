//! What Berth does, whoever asks: read a snapshot, plan in `shared`, check, apply, report.

mod catalog;
mod environment;
mod export;
mod fit;
mod install;
mod installation;
mod live;
mod lookups;
mod operators;
mod overview;
mod pool_save;
mod pools;
mod reconcile;
mod rehearsal;
mod right_of_way;
mod save;
mod spread;
mod subscription;
mod uninstall;
mod unstick;

use std::{
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use futures::StreamExt;
use shared::{install::Blocker, objects::Subscription, propagation::Note, save::Write, validate::FieldError};
use tokio_util::task::TaskTracker;

pub use reconcile::Memory;
pub use save::Saved;

use crate::cluster::{Cluster, ClusterError, Event};

/// How many objects are written side by side.
const AT_ONCE: usize = 64;

#[derive(Clone)]
pub struct Berth {
    pub cluster: Cluster,
    /// Work that must finish even if its caller has gone.
    tasks: TaskTracker,
    /// Shared by saves and the controller, so that together they keep to the limit.
    tries: Arc<Mutex<unstick::Ledger>>,
    saves: Arc<right_of_way::Saves>,
    started: Instant,
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Cluster(#[from] ClusterError),
    #[error("{0}")]
    NotFound(String),
    #[error("Somebody changed it after you read it. Nothing was written.")]
    Stale,
    #[error("Nothing was written.")]
    Invalid(Vec<FieldError>),
    #[error(transparent)]
    Blocked(Blocker),
    #[error("{0} Nothing was written. Send confirmRollout to go ahead.")]
    Unconfirmed(String),
    #[error("{cause} {done}")]
    Partial { done: String, cause: Box<Error> },
    #[error("The request was interrupted. Repeating it is safe.")]
    Interrupted,
}

pub type EtagTest = Box<dyn Fn(&str) -> bool + Send + Sync>;

/// The object that a write is aimed at.
pub struct Target {
    pub namespace: String,
    pub name: String,
    /// Whether the caller's copy has this ETag.
    pub is_current: EtagTest,
    pub terms: Terms,
}

#[derive(Clone, Copy, Default)]
pub struct Terms {
    pub dry_run: bool,
    /// Whether the report says which nodes fit, which takes a list of them all.
    pub with_fit: bool,
    /// Whether a dry run's report has the change in forms for other tools.
    pub with_export: bool,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    fn no_subscription(namespace: &str, name: &str) -> Self {
        Self::NotFound(format!("The namespace {namespace} has no Subscription {name}."))
    }
}

impl Berth {
    pub fn new(cluster: Cluster) -> Self {
        Self {
            cluster,
            tasks: TaskTracker::new(),
            tries: Arc::default(),
            saves: Arc::default(),
            started: Instant::now(),
        }
    }

    /// The same, acting through `cluster`.
    pub fn through(&self, cluster: Cluster) -> Self {
        Self { cluster, ..self.clone() }
    }

    /// Waits for saves and Events that are under way.
    pub async fn finish(&self) {
        self.tasks.close();
        self.tasks.wait().await;
    }

    /// Goes on if the caller hangs up, so that nothing is left half done.
    async fn to_the_end<T: Send + 'static>(
        &self,
        work: impl Future<Output = Result<T>> + Send + 'static,
    ) -> Result<T> {
        self.tasks.spawn(work).await.map_err(|_| Error::Interrupted)?
    }

    /// Makes one write. Its Event is returned for later, since nobody should wait for that.
    async fn apply(
        &self,
        write: &Write,
        reason: &str,
    ) -> std::result::Result<(Subscription, Event), ClusterError> {
        let stored = self.cluster.apply(&write.before, &write.patch).await?;

        let event = Event::action(&stored, reason, &write.change.summary());
        Ok((stored, event))
    }

    fn publish_later(&self, events: Vec<Event>) {
        let cluster = self.cluster.clone();
        self.tasks.spawn(async move {
            futures::stream::iter(events).for_each_concurrent(4, |event| cluster.publish(event)).await
        });
    }
}

/// OLM, HyperShift and other admins write the same objects, so a conflict is routine.
const ATTEMPTS: u64 = 20;

async fn pause_after_conflict(attempt: u64) {
    tokio::time::sleep(Duration::from_millis(rand::random_range(0..=10 * attempt))).await;
}

const PROPAGATED: &str = "ConfigPropagated";

fn note_event(subscription: &Subscription, note: &Note) -> Option<Event> {
    Some(Event::finding(subscription, note.kind.event_reason()?, &note.message))
}

/// Runs `work` for each item, [`AT_ONCE`] at a time, and keeps their order.
async fn side_by_side<F: Future>(work: Vec<F>) -> Vec<F::Output> {
    futures::stream::iter(work).buffered(AT_ONCE).collect().await
}
