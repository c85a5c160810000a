//! The controller: covers children that appear later, and edits made elsewhere.
//!
//! Dependencies never cross a namespace, so a namespace is the unit of work. kube's `Controller`
//! would need a store of Namespace objects for that, so this uses the scheduler inside it.

mod leader;
mod rights;
mod status;

use std::{
    collections::{HashMap, HashSet},
    pin::pin,
    sync::Arc,
    time::Duration,
};

use futures::{StreamExt, channel::mpsc, stream::FuturesUnordered};
use kube::runtime::scheduler::{ScheduleRequest, scheduler};
use tokio::time::Instant;
use tokio_util::sync::CancellationToken;

use status::Phase;

use crate::{
    cluster::{Changes, Mirrors},
    metrics::METRICS,
    usecases::{Berth, NamespaceHistory},
};

pub use leader::run_elected;
pub use status::Status;

const NAMESPACES_AT_ONCE: usize = 8;

pub async fn run(berth: &Berth, status: &Status, holds_lease: bool, stop: CancellationToken) {
    tokio::select! {
        () = reconcile_changes(berth, status, stop) => {}
        never = rights::follow(berth, status, holds_lease) => match never {},
    }
}

async fn reconcile_changes(berth: &Berth, status: &Status, stop: CancellationToken) {
    status.set(Phase::Loading);
    let changes = Arc::new(Changes::of_every_version());
    let mirrors = Mirrors::new(&berth.cluster, &changes);
    let (sender, requests) = mpsc::unbounded();
    let mut queue = pin!(scheduler(requests));
    // Sending fails only once the queue is gone.
    let enqueue = |message, pause| {
        _ = sender.unbounded_send(ScheduleRequest { message, run_at: Instant::now() + pause })
    };
    let mut unreadable = Vec::new();
    let mut histories: HashMap<String, NamespaceHistory> = HashMap::new();
    let (mut running, mut busy) = (FuturesUnordered::new(), HashSet::new());

    loop {
        let phase = mirrors
            .health()
            .map_or(Phase::Loading, |health| health.map_or_else(Phase::Waiting, |()| Phase::Active));
        // Work waits while a watch is down, rather than be planned from a copy known to be old.
        let has_room = phase == Phase::Active && busy.len() < NAMESPACES_AT_ONCE;
        status.set(phase);
        let known = std::mem::replace(&mut unreadable, mirrors.unreadable());
        for object in unreadable.iter().filter(|it| !known.contains(it)) {
            tracing::warn!(
                kind = object.kind,
                namespace = object.namespace,
                name = object.name,
                "leaving out an object that can't be read"
            );
        }
        if mirrors.is_any_forbidden() {
            berth.refusals.notify_one();
        }
        let mut due = queue.as_mut().hold_unless(|namespace: &String| has_room && !busy.contains(namespace));
        tokio::select! {
            () = stop.cancelled() => break,
            namespaces = changes.next() => namespaces.into_iter().for_each(|it| enqueue(it, Duration::ZERO)),
            Some(namespace) = due.next() => match mirrors.snapshot(&namespace) {
                Some(Ok(snapshot)) => {
                    METRICS.passes.inc();
                    busy.insert(namespace.clone());
                    let mut history = histories.remove(&namespace).unwrap_or_default();
                    let unreadable = mirrors.unreadable(); running.push(async move {
                        let requeue = berth.reconcile(&namespace, &snapshot, &unreadable, &mut history).await;
                        (namespace, history, requeue)
                    });
                }
                _ => enqueue(namespace, Duration::ZERO),
            },
            Some((namespace, history, requeue)) = running.next() => {
                busy.remove(&namespace);
                requeue.into_iter().for_each(|pause| enqueue(namespace.clone(), pause));
                if !history.is_empty() {
                    histories.insert(namespace, history);
                }
            }
        }
    }
    running.count().await;
    status.set(Phase::Standby);
}
