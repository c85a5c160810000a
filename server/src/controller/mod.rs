//! The controller: covers children that appear later, and edits made elsewhere.
//!
//! Dependencies never cross a namespace, so a namespace is the unit of work.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use futures::{StreamExt, stream::FuturesUnordered};
use tokio_util::{
    sync::CancellationToken,
    time::{DelayQueue, delay_queue::Key},
};

use crate::{
    cluster::{Changes, ClusterError, Mirrors},
    usecases::{Berth, Memory},
};

const NAMESPACES_AT_ONCE: usize = 8;

pub async fn run(berth: Berth, stop: CancellationToken) {
    let changes: Arc<Changes> = Arc::default();
    let mirrors = Mirrors::new(&berth.cluster, &changes);
    let mut queue = Queue::default();
    let mut memories: HashMap<String, Memory> = HashMap::new();
    let mut running = FuturesUnordered::new();
    let mut health = None;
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
        log_if_changed(&mut health, mirrors.health());
        // Work waits while a watch is down, rather than be planned from a copy known to be old.
        while let Some(namespace) = queue.next_due()
            && let Some(Ok(snapshot)) = mirrors.snapshot(&namespace)
        {
            queue.start(&namespace);
            let (berth, mut memory) = (&berth, memories.remove(&namespace).unwrap_or_default());
            running.push(async move {
                let again_in = berth.reconcile(&namespace, &snapshot, &mut memory).await;
                (namespace, memory, again_in)
            });
        }
    }
    running.count().await;
}

type Health = Option<Result<(), ClusterError>>;

fn log_if_changed(last: &mut Health, now: Health) {
    match &now {
        _ if *last == now => return,
        Some(Ok(())) => tracing::info!("the controller is watching Subscriptions"),
        Some(Err(error)) => {
            tracing::warn!(%error, "the controller is waiting; saves still propagate at once")
        }
        None => {}
    }
    *last = now;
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
