//! The controller: covers children that appear later, and edits made elsewhere.
//!
//! Dependencies never cross a namespace, so a namespace is the unit of work.

mod leader;
mod status;

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use futures::{StreamExt, stream::FuturesUnordered};
use tokio_util::{
    sync::CancellationToken,
    time::{DelayQueue, delay_queue::Key},
};

pub use leader::run_elected;
use status::Phase;
pub use status::Status;

use crate::{
    cluster::{Changes, Mirrors},
    metrics::METRICS,
    usecases::{Berth, Memory},
};

const NAMESPACES_AT_ONCE: usize = 8;

pub async fn run(berth: &Berth, status: &Status, stop: CancellationToken) {
    status.set(Phase::Loading);
    let changes: Arc<Changes> = Arc::default();
    let mirrors = Mirrors::new(&berth.cluster, &changes);
    let mut queue = Queue::default();
    let mut memories: HashMap<String, Memory> = HashMap::new();
    let mut running = FuturesUnordered::new();

    loop {
        tokio::select! {
            () = stop.cancelled() => break,
            namespaces = changes.next() => queue.due.extend(namespaces),
            Some(expired) = queue.timers.next() => queue.wake(expired.into_inner()),
            Some(finished) = running.next() => {
                let (namespace, memory, again_in): (String, Memory, _) = finished;
                queue.finish(&namespace, again_in);
                if !memory.is_empty() {
                    memories.insert(namespace, memory);
                }
            }
        }
        status.set(
            mirrors
                .health()
                .map_or(Phase::Loading, |health| health.map_or_else(Phase::Waiting, |()| Phase::Active)),
        );
        // Work waits while a watch is down, rather than be planned from a copy known to be old.
        while let Some(namespace) = queue.next_due()
            && let Some(Ok(snapshot)) = mirrors.snapshot(&namespace)
        {
            queue.start(&namespace);
            METRICS.passes.inc();
            let mut memory = memories.remove(&namespace).unwrap_or_default();
            running.push(async move {
                let again_in = berth.reconcile(&namespace, &snapshot, &mut memory).await;
                (namespace, memory, again_in)
            });
        }
    }
    running.count().await;
    status.set(Phase::Standby);
}

/// Each namespace is worked on by one pass at a time, and waits on at most one timer.
#[derive(Default)]
struct Queue {
    due: BTreeSet<String>,
    busy: BTreeSet<String>,
    timers: DelayQueue<String>,
    timer_keys: HashMap<String, Key>,
}

impl Queue {
    fn next_due(&self) -> Option<String> {
        self.due.difference(&self.busy).next().filter(|_| self.busy.len() < NAMESPACES_AT_ONCE).cloned()
    }

    fn start(&mut self, namespace: &str) {
        self.due.remove(namespace);
        self.busy.insert(namespace.to_owned());
        if let Some(key) = self.timer_keys.remove(namespace) {
            self.timers.remove(&key);
        }
    }

    fn finish(&mut self, namespace: &str, again_in: Option<std::time::Duration>) {
        self.busy.remove(namespace);
        if let Some(pause) = again_in {
            self.timer_keys.insert(namespace.to_owned(), self.timers.insert(namespace.to_owned(), pause));
        }
    }

    fn wake(&mut self, namespace: String) {
        self.timer_keys.remove(&namespace);
        self.due.insert(namespace);
    }
}
