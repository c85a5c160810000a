//! Views that follow the cluster. One user's consoles on one route share a view, so it is made once.

use std::{sync::Arc, time::Duration};

use futures::Stream;
use tokio::sync::watch;
use tokio_util::task::AbortOnDropHandle;

use super::Berth;

/// A rollout changes dozens of objects at once. They are shown together.
const GATHER: Duration = Duration::from_millis(80);

/// What is starting becomes overdue with no change to any object.
const RECHECK: Duration = Duration::from_secs(15);

/// Its task ends when the last console closes.
struct SharedView<T> {
    /// How many consoles have opened it.
    opened: watch::Sender<u64>,
    latest: watch::Receiver<Option<Made<T>>>,
    _task: AbortOnDropHandle<()>,
}

struct Made<T> {
    /// How many consoles had opened the view when this one was begun.
    opened: u64,
    view: Arc<T>,
}

impl Berth {
    /// Makes `view` now, and again whenever something that it listed changes. `route` says which view it is.
    pub fn follow<T, F, V>(&self, route: &str, view: V) -> impl Stream<Item = Arc<T>> + Send + use<T, F, V>
    where
        T: Send + Sync + 'static,
        V: Fn(Self) -> F + Send + 'static,
        F: Future<Output = T> + Send + 'static,
    {
        let shared = self.cluster.shared_view(route, || {
            let ((opened, openings), (publish, latest)) = (watch::channel(0), watch::channel(None));
            let task = tokio::spawn(self.clone().keep_current(view, openings, publish));
            SharedView { opened, latest, _task: AbortOnDropHandle::new(task) }
        });
        let mut own = 0;
        shared.opened.send_modify(|opened| {
            *opened += 1;
            own = *opened;
        });
        futures::stream::unfold((shared.latest.clone(), shared), move |(mut latest, shared)| async move {
            loop {
                latest.changed().await.ok()?;
                // An earlier view may show rights that the user has since lost or gained.
                let view = match &*latest.borrow_and_update() {
                    Some(made) if made.opened >= own => made.view.clone(),
                    _ => continue,
                };
                return Some((view, (latest, shared)));
            }
        })
    }

    async fn keep_current<T, F: Future<Output = T>>(
        self,
        view: impl Fn(Self) -> F,
        mut openings: watch::Receiver<u64>,
        publish: watch::Sender<Option<Made<T>>>,
    ) {
        let (cluster, watching) = self.cluster.accepting_cached_lists(true).watched();
        let berth = self.through(cluster);
        let mut last_opened = None;
        _ = openings.changed().await;
        loop {
            let opened = *openings.borrow_and_update();
            let next = Box::pin(view(berth.clone()));
            let view = match last_opened.replace(opened) {
                None => berth.cluster.in_turn(next).await,
                Some(last) => {
                    if last != opened {
                        watching.forget_rights();
                    }
                    next.await
                }
            };
            publish.send_replace(Some(Made { opened, view: Arc::new(view) }));
            let changed = async {
                tokio::time::sleep(GATHER).await;
                _ = tokio::time::timeout(RECHECK, watching.changed()).await;
            };
            tokio::select! { () = changed => {}, _ = openings.changed() => {} }
        }
    }
}
