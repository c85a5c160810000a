//! What Berth does, whoever asks: read a snapshot, plan in `shared`, check, apply, report.

mod catalog;
mod component;
mod environment;
mod fit;
mod install;
mod live;
mod lookups;
mod nodepool;
mod nodes;
mod operators;
mod overview;
mod policy;
mod reconcile;
mod subscription;
mod survey;
mod write;

use std::{sync::Arc, time::Instant};

use futures::StreamExt;
use shared::{lifecycle::Blocker, objects::Unreadable, validate::FieldError};
use tokio::sync::{Notify, Semaphore};
use tokio_util::task::TaskTracker;

pub use component::{ComponentName, ComponentSave};
pub use policy::StoredPolicies;
pub use reconcile::NamespaceHistory;
pub use write::{Saveable, Saved, Target, WriteOptions};

use crate::cluster::{Cluster, ClusterError, Event};

/// How many objects are written side by side.
const AT_ONCE: usize = 64;

/// Each call under way takes a connection, with about 100 kB of buffers. A policy reaches many namespaces at once,
/// so the controller's writes and all Events have limits across them.
static CONTROLLER_WRITES: Semaphore = Semaphore::const_new(32);
static EVENTS: Semaphore = Semaphore::const_new(8);

#[derive(Clone)]
pub struct Berth {
    pub cluster: Cluster,
    /// Signalled when the cluster refuses the controller something, so that it checks its rights.
    pub refusals: Arc<Notify>,
    /// Work that must finish even if its caller has gone.
    tasks: TaskTracker,
    /// Shared by saves and the controller, so that together they keep to the limit.
    reinstall_tries: Arc<write::ReinstallTries>,
    saves_in_flight: Arc<write::SavesInFlight>,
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
    #[error("It would now do more than was confirmed, or something else. Nothing was written.")]
    PlanChanged,
    /// A write got no answer, and reading back didn't show it.
    #[error("It is not known whether the change was made. {}", open_outcome(.0))]
    OutcomeUnknown(Box<Error>),
    #[error("{cause} {done}")]
    Partial { done: String, cause: Box<Error> },
    #[error("The request was interrupted. Repeating it is safe.")]
    Interrupted,
}

fn open_outcome(cause: &Error) -> String {
    match cause {
        Error::Stale => "Its reply was lost, and somebody else has changed the object too.".to_owned(),
        cause => format!("{cause} Look at the object, or repeat the request, which is safe."),
    }
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// For a write that is not read back.
    fn of_write(error: ClusterError) -> Self {
        if error.leaves_outcome_open() { Self::OutcomeUnknown(Box::new(error.into())) } else { error.into() }
    }

    fn blocked(title: &str, detail: String) -> Self {
        Self::Blocked(Blocker { title: title.to_owned(), detail, existing: None })
    }

    fn no_policy(name: &str) -> Self {
        Self::NotFound(format!("There is no SubscriptionPolicy {name}."))
    }

    fn no_subscription(namespace: &str, name: &str) -> Self {
        Self::NotFound(format!("The namespace {namespace} has no Subscription {name}."))
    }
}

impl Berth {
    pub fn new(cluster: Cluster) -> Self {
        Self {
            cluster,
            refusals: Arc::default(),
            tasks: TaskTracker::new(),
            reinstall_tries: Arc::default(),
            saves_in_flight: Arc::default(),
            started: Instant::now(),
        }
    }

    /// The same, acting through `cluster`.
    pub fn through(&self, cluster: Cluster) -> Self {
        Self { cluster, ..self.clone() }
    }

    /// The same, remembering from now on which objects its lists leave out.
    fn noting_unreadable(&self) -> Self {
        self.through(self.cluster.noting_unreadable())
    }

    /// Fails where a list has left out an object that nothing can be done without.
    fn require_readable(&self, is_needed: impl Fn(&Unreadable) -> bool) -> Result<()> {
        let needed = self.cluster.unreadable().into_iter().find(is_needed);
        needed.map_or(Ok(()), |it| Err(Error::blocked("An object can't be read", it.to_string())))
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

    fn publish_later(&self, events: Vec<Event>) {
        let cluster = self.cluster.clone();
        self.tasks.spawn(async move {
            let publish = |event| async {
                let _permit = EVENTS.acquire().await;
                cluster.publish(event).await;
            };
            futures::stream::iter(events).for_each_concurrent(4, publish).await
        });
    }
}

/// Runs `work` for each item, [`AT_ONCE`] at a time, and keeps their order.
async fn side_by_side<F: Future>(work: Vec<F>) -> Vec<F::Output> {
    futures::stream::iter(work).buffered(AT_ONCE).collect().await
}
