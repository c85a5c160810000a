//! Bringing one namespace in line with its annotations, unasked.

use std::{
    collections::{BTreeSet, HashMap},
    time::Duration,
};

use shared::{
    graph::Id,
    objects::{Object, Snapshot, Subscription},
    propagation::{Family, INHERITED, Move, NoteKind, PROPAGATE, Rivalry},
    save::Write,
};

use super::{Berth, PROPAGATED, note_event, side_by_side, unstick::Attempt};
use crate::cluster::{ClusterError, Event, MANAGER};

const WAIT_FOR_SAVES: Duration = Duration::from_millis(50);

/// What the controller remembers about one namespace, by Subscription uid. Losing it costs a
/// few repeated tries, and never an entry.
#[derive(Default)]
pub struct Memory(HashMap<String, History>);

impl Memory {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }
}

#[derive(Default)]
struct History {
    rivalry: Rivalry,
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
    again_in: Option<Duration>,
}

impl Berth {
    /// Returns when to look again even if nothing changes.
    pub async fn reconcile(
        &self,
        namespace: &str,
        snapshot: &Snapshot,
        memory: &mut Memory,
    ) -> Option<Duration> {
        if self.saves.are_under_way(namespace) {
            return Some(WAIT_FOR_SAVES);
        }
        self.forget_tries(namespace, snapshot);
        let mut histories = std::mem::take(&mut memory.0);
        let is_annotated = |subscription: &Subscription| {
            [PROPAGATE, INHERITED].iter().any(|key| subscription.annotation(key).is_some())
        };
        if !snapshot.subscriptions.iter().any(|subscription| is_annotated(subscription)) {
            return None;
        }
        let family = Family::new(snapshot);
        let uid = |id: Id| family.graph[id].subscription.uid();
        let ids = family.looked_after();
        let work = ids
            .iter()
            .map(|&id| self.look_after(&family, id, snapshot, histories.remove(uid(id)).unwrap_or_default()));
        let passes = side_by_side(work.collect()).await;

        let again_in = passes.iter().filter_map(|pass| pass.again_in).min();
        let mut events = Vec::new();
        for (id, mut pass) in ids.into_iter().zip(passes) {
            let names = pass.findings.iter().map(|event| event.name().to_owned()).collect();
            let known = std::mem::replace(&mut pass.history.reported, names);
            events.extend(
                pass.findings.into_iter().filter(|event| !known.contains(event.name())).chain(pass.events),
            );
            memory.0.insert(uid(id).to_owned(), pass.history);
        }
        self.publish_later(events);
        again_in
    }

    async fn look_after(&self, family: &Family<'_>, id: Id, snapshot: &Snapshot, history: History) -> Pass {
        let operator = &family.graph[id];
        let plan = family.plan(id);
        let findings = plan.notes.iter().filter_map(|note| note_event(operator.subscription, note)).collect();
        let mut pass = Pass { history, findings, events: Vec::new(), again_in: None };
        let failures = pass.history.failures;

        let settled = match Write::new(operator.title(), operator.subscription, plan.after) {
            Some(write) => self.propagate(&write, &mut pass).await,
            None => {
                pass.history.rivalry.at_rest(operator.subscription);
                pass.history.backing_off = false;
                Some(operator.subscription.clone())
            }
        };
        if let Some(subscription) = &settled {
            match self.unstick(subscription, snapshot).await {
                Attempt::NotStuck => {}
                Attempt::Made(made) => pass.events.push(made.1),
                Attempt::Waiting(pause) => pass.look_again(pause),
                Attempt::GaveUp(message) => {
                    pass.findings.push(Event::finding(subscription, "ReinstallIneffective", &message))
                }
                Attempt::Failed(_, error) => pass.fail(subscription, "ReinstallFailed", &error),
            }
        }
        if pass.history.failures == failures {
            pass.history.failures = 0;
        }
        pass
    }

    /// Returns the Subscription as it is now stored, unless this copy of it is out of date.
    async fn propagate(&self, write: &Write, pass: &mut Pass) -> Option<Subscription> {
        let Write { before, after, .. } = write;
        match pass.history.rivalry.decide(before, after, self.started.elapsed()) {
            Move::AwaitEcho => None,
            Move::BackOff(pause) => {
                if !std::mem::replace(&mut pass.history.backing_off, true) {
                    let message = Rivalry::note(before, after, MANAGER).message;
                    tracing::warn!(namespace = before.namespace(), subscription = before.name(), "{message}");
                    pass.events.push(Event::incident(before, NoteKind::RIVAL_REASON, &message));
                }
                pass.look_again(pause);
                Some(before.clone())
            }
            Move::Write => match self.apply(write, PROPAGATED).await {
                Ok((stored, event)) => {
                    pass.history.rivalry.wrote(before, after);
                    pass.history.backing_off = false;
                    pass.events.push(event);
                    Some(stored)
                }
                Err(error) => {
                    pass.fail(before, "PropagationFailed", &error);
                    matches!(error, ClusterError::Forbidden(_) | ClusterError::Refused(_))
                        .then(|| before.clone())
                }
            },
        }
    }
}

impl Pass {
    fn look_again(&mut self, pause: Duration) {
        self.again_in = Some(self.again_in.map_or(pause, |sooner| sooner.min(pause)));
    }

    fn fail(&mut self, subscription: &Subscription, reason: &str, error: &ClusterError) {
        // The object has changed or gone, and the watch is about to say so.
        if matches!(error, ClusterError::Conflict | ClusterError::NotFound(_)) {
            return;
        }
        // The cause goes in the Event alone, since a refusal can quote a value.
        tracing::warn!(
            namespace = subscription.namespace(),
            subscription = subscription.name(),
            reason,
            "will try again"
        );
        self.findings.push(Event::finding(subscription, reason, &error.to_string()));
        self.look_again(Duration::from_secs(1 << self.history.failures.min(6)));
        self.history.failures += 1;
    }
}
