//! The controller: covers children that appear later, and edits made elsewhere.
//!
//! Dependencies never cross a namespace, so a namespace is the unit of work. kube's `Controller`
//! would need a store of Namespace objects for that, so this uses the scheduler inside it.

mod leader;
mod rights;
mod status;
mod tally;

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
use tally::Tally;

use crate::{
    cluster::{Changes, Mirrors},
    metrics::METRICS,
    usecases::{Berth, NamespaceHistory, StoredPolicies},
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
    let (mut policy_changes, mut stored) = (pin!(berth.follow_policies()), None::<Arc<StoredPolicies>>);
    let (mut tally, mut reporting) = (Tally::default(), FuturesUnordered::new());

    loop {
        let phase = mirrors
            .health()
            .filter(|health| health.is_err() || stored.is_some())
            .map_or(Phase::Loading, |health| health.map_or_else(Phase::Waiting, |()| Phase::Active));
        // Work waits while a watch is down, rather than be planned from a copy known to be old.
        let is_active = phase == Phase::Active;
        let has_room = is_active && busy.len() < NAMESPACES_AT_ONCE;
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
            Some(next) = policy_changes.next() => {
                let changed = outdated_by(&next, stored.as_deref(), mirrors.namespaces());
                tally.outdate(changed.iter().cloned());
                changed.into_iter().for_each(|it| enqueue(it, Duration::ZERO));
                if next.policies.all.is_none() || (!next.objects.is_empty() && !next.policies.unseen().is_empty()) {
                    berth.refusals.notify_one();
                }
                stored = Some(next.into());
            }
            Some(namespace) = due.next() => match (mirrors.snapshot(&namespace), stored.clone()) {
                (Some(Ok(snapshot)), Some(stored)) => {
                    METRICS.passes.inc();
                    busy.insert(namespace.clone());
                    tally.outdate([namespace.clone()]);
                    let (mut history, unreadable) = (histories.remove(&namespace).unwrap_or_default(), mirrors.unreadable());
                    running.push(async move {
                        let requeue = berth.reconcile(&namespace, &snapshot, &stored.policies, &unreadable, &mut history).await;
                        (namespace, history, requeue)
                    });
                }
                _ => enqueue(namespace, Duration::ZERO),
            },
            () = tally.due(), if is_active && reporting.is_empty() => {
                reporting.extend(stored.as_deref().map(|stored| tally::report(berth, tally.count(&mirrors, stored))));
            }
            Some(is_reported) = reporting.next() => if !is_reported {
                tally.try_again();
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

/// Those of `namespaces` whose plans can differ from before. A new status on a policy changes none.
fn outdated_by(
    next: &StoredPolicies,
    last: Option<&StoredPolicies>,
    mut namespaces: Vec<String>,
) -> Vec<String> {
    if let Some(last) = last.filter(|last| !last.policies.differs_everywhere(&next.policies)) {
        namespaces.retain(|name| last.policies.namespaces.get(name) != next.policies.namespaces.get(name));
    }
    namespaces
}
