//! Bringing one namespace in line with its annotations and the policies, unasked.

use std::{
    collections::{BTreeSet, HashMap},
    time::{Duration, Instant},
};

use futures::FutureExt;
use k8s_openapi::jiff::Timestamp;
use shared::{
    graph::Id,
    objects::{Object, Snapshot, Subscription, Unreadable},
    policy::Policies,
    propagation::{Family, INHERITED, ImportWait, Move, NoteKind, PROPAGATE, PROPAGATE_DEFAULT, Rivalry},
    save, unstick,
    write::{self, Write},
};

use super::{Berth, CONTROLLER_WRITES, side_by_side, write::NotApplied};
use crate::cluster::{ClusterError, Event, MANAGER};

const WAIT_FOR_SAVES: Duration = Duration::from_millis(50);
/// So that one save after another can't keep the controller from a namespace.
const LONGEST_WAIT_FOR_SAVES: Duration = Duration::from_secs(5);

/// What the controller remembers about one namespace. Losing it costs a few repeated tries, and never an entry.
#[derive(Default)]
pub struct NamespaceHistory {
    by_uid: HashMap<String, History>,
    waiting_since: Option<Instant>,
}

impl NamespaceHistory {
    pub fn is_empty(&self) -> bool {
        self.by_uid.is_empty() && self.waiting_since.is_none()
    }
}

#[derive(Default)]
struct History {
    rivalry: Rivalry,
    import: ImportWait,
    backing_off: bool,
    failures: u32,
    /// The names of the findings that were last reported.
    reported: BTreeSet<String>,
}

/// One Subscription's turn.
struct Pass {
    history: History,
    findings: Vec<Event>,
    events: Vec<Event>,
    requeue: Option<Duration>,
}

impl Berth {
    /// Returns when to look again even if nothing changes.
    #[tracing::instrument(skip_all, fields(namespace = namespace))]
    pub async fn reconcile(
        &self,
        namespace: &str,
        snapshot: &Snapshot,
        policies: &Policies,
        unreadable: &[Unreadable],
        history: &mut NamespaceHistory,
    ) -> Option<Duration> {
        if self.saves_in_flight.any_in(namespace)
            && history.waiting_since.get_or_insert_with(Instant::now).elapsed() < LONGEST_WAIT_FOR_SAVES
        {
            return Some(WAIT_FOR_SAVES);
        }
        history.waiting_since = None;
        self.reinstall_tries.retain(namespace, snapshot);
        let mut histories = std::mem::take(&mut history.by_uid);
        let is_annotated = |subscription: &Subscription| {
            [PROPAGATE, PROPAGATE_DEFAULT, INHERITED].iter().any(|key| subscription.annotation(key).is_some())
        };
        if policies.list().is_empty()
            && !snapshot.subscriptions.iter().any(|subscription| is_annotated(subscription))
        {
            return None;
        }
        let family = Family::under(policies, snapshot, unreadable);
        let uid = |id: Id| family.graph[id].subscription.uid();
        let ids = family.looked_after();
        let work = ids.iter().map(|&id| {
            self.reconcile_subscription(&family, id, snapshot, histories.remove(uid(id)).unwrap_or_default())
        });
        let passes = side_by_side(work.collect()).await;

        let requeue = passes.iter().filter_map(|pass| pass.requeue).min();
        let mut events = Vec::new();
        for (id, mut pass) in ids.into_iter().zip(passes) {
            let names = pass.findings.iter().map(|event| event.name().to_owned()).collect();
            let known = std::mem::replace(&mut pass.history.reported, names);
            events.extend(
                pass.findings.into_iter().filter(|event| !known.contains(event.name())).chain(pass.events),
            );
            history.by_uid.insert(uid(id).to_owned(), pass.history);
        }
        self.publish_later(events);
        requeue
    }

    async fn reconcile_subscription(
        &self,
        family: &Family<'_>,
        id: Id,
        snapshot: &Snapshot,
        history: History,
    ) -> Pass {
        let operator = &family.graph[id];
        let plan = family.plan(id);
        let findings =
            save::findings(operator.subscription, &plan.notes).iter().map(Event::finding).collect();
        let mut pass = Pass { history, findings, events: Vec::new(), requeue: None };
        let failures = pass.history.failures;

        let stored = match save::propagation_write(operator, &plan.after) {
            Some(_)
                if let Some(pause) =
                    pass.history.import.remaining(operator.subscription, self.started.elapsed()) =>
            {
                pass.requeue_after(pause);
                None
            }
            Some(write) => self.propagate(&write, operator.subscription, &plan.after, &mut pass).await,
            None => {
                pass.history.rivalry.at_rest(operator.subscription);
                pass.history.import.accept(operator.subscription);
                pass.history.backing_off = false;
                Some(operator.subscription.clone())
            }
        };
        if let Some(subscription) = &stored {
            self.unstick(subscription, snapshot, &mut pass).await;
        }
        match pass.history.failures == failures {
            true => pass.history.failures = 0,
            false => self.refusals.notify_one(),
        }
        pass
    }

    async fn unstick(&self, subscription: &Subscription, snapshot: &Snapshot, pass: &mut Pass) {
        self.reinstall_tries.follow(subscription);
        let Some(stuck) = unstick::diagnose(subscription, snapshot) else { return };
        let write = Write::reinstall(subscription, &stuck, Timestamp::now());
        match self.apply_if_due(&write).await {
            Ok(()) => pass.events.extend(write.event.as_ref().map(Event::action)),
            Err(NotApplied::Outdated) => {}
            Err(NotApplied::TooSoon(pause)) => pass.requeue_after(pause),
            Err(NotApplied::NoTryLeft(message)) => pass.findings.push(Event::finding(&write::Event::new(
                subscription,
                "ReinstallIneffective",
                message,
            ))),
            Err(NotApplied::Failed(error)) => pass.fail(subscription, &write, "ReinstallFailed", &error),
        }
    }

    /// Returns the Subscription as it is now stored, unless this copy of it is out of date.
    async fn propagate(
        &self,
        write: &Write,
        before: &Subscription,
        after: &Subscription,
        pass: &mut Pass,
    ) -> Option<Subscription> {
        match pass.history.rivalry.decide(before, after, self.started.elapsed()) {
            Move::AwaitEcho => None,
            Move::BackOff(pause) => {
                if !std::mem::replace(&mut pass.history.backing_off, true) {
                    let message = Rivalry::note(before, after, MANAGER).message;
                    tracing::warn!(namespace = before.namespace(), subscription = before.name(), "{message}");
                    pass.events.push(Event::incident(&write::Event::new(
                        before,
                        NoteKind::RIVAL_REASON,
                        message,
                    )));
                }
                pass.requeue_after(pause);
                Some(before.clone())
            }
            Move::Write => match CONTROLLER_WRITES
                .acquire()
                .then(|permit| self.apply(write).inspect(|_| drop(permit)))
                .await
            {
                Ok(stored) => {
                    pass.history.rivalry.wrote(before, after);
                    pass.history.import.accept(after);
                    pass.history.backing_off = false;
                    pass.events.extend(write.event.as_ref().map(Event::action));
                    stored.parse()
                }
                Err(error) => {
                    pass.fail(before, write, "PropagationFailed", &error);
                    matches!(error, ClusterError::Forbidden(_) | ClusterError::Refused { .. })
                        .then(|| before.clone())
                }
            },
        }
    }
}

impl Pass {
    fn requeue_after(&mut self, pause: Duration) {
        self.requeue = Some(self.requeue.map_or(pause, |sooner| sooner.min(pause)));
    }

    fn fail(
        &mut self,
        subscription: &Subscription,
        write: &Write,
        reason: &'static str,
        error: &ClusterError,
    ) {
        // The object has changed or gone, and the watch is about to say so.
        if matches!(error, ClusterError::Conflict { .. } | ClusterError::NotFound(_)) {
            return;
        }
        // Without the cause, since a refusal can quote a value.
        tracing::warn!(
            namespace = subscription.namespace(),
            subscription = subscription.name(),
            reason,
            "will try again"
        );
        self.findings.push(Event::finding(&match error {
            ClusterError::Unreachable(_) | ClusterError::Unauthenticated => {
                write::Event::new(subscription, reason, error.to_string())
            }
            _ => save::failure_event(subscription, write, reason, &error.to_string()),
        }));
        self.requeue_after(Duration::from_secs(1 << self.history.failures.min(6)));
        self.history.failures += 1;
    }
}
