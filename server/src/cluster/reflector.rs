//! Keeping a mirror current: a list, then watches from where it ended.
//!
//! kube's watcher won't do. It can't start from a streamed list, and it doesn't say when it has recovered.

use std::{
    convert::Infallible,
    pin::pin,
    sync::{Arc, Mutex},
    time::Duration,
};

use axum::http::{self, HeaderValue, header};
use backon::{BackoffBuilder, ExponentialBuilder};
use futures::{AsyncBufReadExt, StreamExt};
use kube::{Client, client::Body, core::Status};
use serde::Deserialize;
use serde_json::value::RawValue;
use tokio::sync::Notify;
use tokio_util::sync::CancellationToken;

use super::{
    Cluster, ClusterError, Listed, Selection,
    contents::Contents,
    list::{self, Identity},
    lock,
};

const SHORTEST_PAUSE: Duration = Duration::from_millis(500);
const LONGEST_PAUSE: Duration = Duration::from_secs(10);
const LONGEST_WAIT_FOR_FIRST_VIEW: Duration = Duration::from_secs(1);

static NEW_CRD: Notify = Notify::const_new();

pub(super) struct Reflector<T> {
    pub cluster: Cluster,
    pub selection: Selection,
    pub contents: Arc<Mutex<Contents<T>>>,
    /// The first watch waits for this, so that the lists that a page is waiting for go first. It starts from its list's
    /// version, and so misses nothing.
    pub first_view: Option<CancellationToken>,
}

#[derive(Deserialize)]
struct Event<'a> {
    #[serde(rename = "type")]
    kind: &'a str,
    #[serde(borrow)]
    object: &'a RawValue,
}

impl<T: Listed> Reflector<T> {
    pub async fn run(mut self) {
        let schedule = ExponentialBuilder::new()
            .with_min_delay(SHORTEST_PAUSE)
            .with_max_delay(LONGEST_PAUSE)
            .without_max_times();
        let mut pauses = schedule.build();
        loop {
            // Boxed, so that its large future is not kept for as long as the watch.
            let list =
                Box::pin(async { self.cluster.without_keep_alive().list_now::<T>(&self.selection).await });
            let listed = list.await;
            let error = match listed {
                Ok(list) => {
                    // Another API server's cache could be older than what the mirror has seen.
                    self.cluster = self.cluster.accepting_cached_lists(false);
                    lock(&self.contents).replace(list.objects, list.unreadable);
                    pauses = schedule.build();
                    if let Some(made) = self.first_view.take() {
                        _ = tokio::time::timeout(LONGEST_WAIT_FOR_FIRST_VIEW, made.cancelled()).await;
                    }
                    let Err(error) = self.watch(list.resource_version).await;
                    match error {
                        kube::Error::Api(status) if status.code == 410 => None,
                        // The right to list without the right to watch: the list stays good enough to show.
                        kube::Error::Api(status) if status.code == 403 => {
                            tokio::time::sleep(LONGEST_PAUSE).await;
                            continue;
                        }
                        error => Some(T::list_error(error.into(), self.selection.namespace.as_deref())),
                    }
                }
                Err(error) => Some(error),
            };
            let lacks_crd = matches!(error, Some(ClusterError::NotFound(_)));
            error.into_iter().for_each(|error: ClusterError| lock(&self.contents).fail(error));
            tokio::select! {
                () = tokio::time::sleep(pauses.next().unwrap_or(LONGEST_PAUSE)) => {}
                () = NEW_CRD.notified(), if lacks_crd => {}
            }
        }
    }

    /// Goes on after a watch ends or breaks, until one can't be started or reports an error.
    async fn watch(&self, mut version: String) -> kube::Result<Infallible> {
        let collection = self.cluster.collection::<T>(&self.selection);
        loop {
            let earliest_next = tokio::time::Instant::now() + SHORTEST_PAUSE;
            let request = collection
                .watch(&self.selection.watch_params(), &version)
                .map_err(kube::Error::BuildRequest)?;
            let mut lines = pin!(self.cluster.client.request_stream(request).await?.lines());
            while let Some(Ok(line)) = lines.next().await {
                match serde_json::from_str(&line) {
                    Ok(event) => version = self.take(&event)?,
                    Err(error) if error.is_eof() => break,
                    Err(error) => return Err(kube::Error::SerdeError(error)),
                }
            }
            tokio::time::sleep_until(earliest_next).await;
        }
    }

    /// Returns the version that the mirror has reached.
    fn take(&self, Event { kind, object }: &Event) -> kube::Result<String> {
        if *kind == "ERROR" {
            let status: Status = serde_json::from_str(object.get()).map_err(kube::Error::SerdeError)?;
            return Err(kube::Error::Api(status.into()));
        }
        let Identity { namespace, name, resource_version } =
            Identity::of(object).map_err(kube::Error::SerdeError)?;
        match *kind {
            "DELETED" => lock(&self.contents).remove(namespace, &name),
            "ADDED" | "MODIFIED" if self.selection.covers(&namespace) => match list::read(object) {
                Ok(object) => lock(&self.contents).insert(object),
                Err(mut unreadable) => {
                    self.selection.name_kind_of(&mut unreadable);
                    lock(&self.contents).insert_unreadable(unreadable);
                }
            },
            _ => {}
        }
        Ok(resource_version)
    }
}

impl Cluster {
    /// Has this process's mirrors of kinds that were missing list them again now.
    pub fn notice_new_crd(&self) {
        NEW_CRD.notify_waiters();
    }

    /// Over HTTP/1.1 a list grows its connection's buffer to 400 kB, which a later watch would keep for good.
    fn without_keep_alive(&self) -> Self {
        let client = self.client.clone();
        let send = move |mut request: http::Request<Body>| {
            request.headers_mut().insert(header::CONNECTION, HeaderValue::from_static("close"));
            let client = client.clone();
            async move { client.send(request).await }
        };
        Self { client: Client::new(tower::service_fn(send), self.default_namespace()), ..self.clone() }
    }
}
