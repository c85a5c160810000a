//! The loop of a save: plan, check the tag, dry-run, apply, and read again until nothing is left.

use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use shared::{
    api::{Change, ChangedKind, Outcome, Report},
    config::Labels,
    text,
    write::{Attempt, Confirmation, Plan, Request, Write},
};

use super::{
    Read, Saveable, Saved, Target, dependents::Dependents, in_flight::InFlight, reinstalls::Reinstalls,
};
use crate::{
    cluster::{ClusterError, Event},
    usecases::{Berth, Error, Result},
};

/// OLM, HyperShift and other admins write the same objects, so a conflict is routine.
const MOST_CONFLICTS: u64 = 20;

/// What a round leaves to do.
enum Next {
    Done,
    /// From the same read.
    PlanAgain,
    ReadPatched,
    ReadAll,
}

struct Save<'a, E> {
    berth: &'a Berth,
    target: &'a Target,
    edit: &'a E,
    attempt: Attempt,
    conflicts: u64,
    /// The warnings of the dry run, once it has passed.
    checked: Option<Vec<String>>,
    in_flight: Option<InFlight>,
    /// Whether one of the edit's own writes got no answer, and has not been seen to be made.
    is_outcome_open: bool,
    /// What ends the save, unless reading back shows that write.
    failure: Option<Error>,
    dependents: Dependents,
    reinstalls: Reinstalls,
    /// The annotations of the target's namespace, where the edit creates it.
    new_namespace: Option<Labels>,
    report: Report,
    etag: String,
    /// Published at the end, since nobody should wait for them.
    events: Vec<Event>,
}

impl Berth {
    /// Goes on if the caller hangs up. Nothing is undone after a failure, and the same edit again finishes the job.
    pub async fn save<E: Saveable>(&self, target: Target, edit: E) -> Result<Saved> {
        let berth = self.noting_unreadable();
        self.to_the_end(async move {
            let first = edit.read(&berth, &target, None).await?;
            let mut save = Save::new(&berth, &target, &edit);
            let node_fit = async {
                let workloads = target.options.with_fit.then(|| edit.workloads(&first)).flatten();
                Ok(berth.node_fit(workloads).await)
            };
            let outcome = tokio::try_join!(save.run(&first), node_fit);
            save.publish_events();
            match outcome {
                Ok(((), node_fit)) => {
                    let new_namespace = save.new_namespace.take();
                    let mut saved = save.finish();
                    node_fit.into_iter().for_each(|it| it.add_to(&mut saved.report, new_namespace.as_ref()));
                    Ok(saved)
                }
                Err(cause) if save.is_outcome_open => {
                    Err(partial(&save.report.changes, Error::OutcomeUnknown(cause.into())))
                }
                Err(cause) => Err(partial(&save.report.changes, cause)),
            }
        })
        .await
    }
}

impl<'a, E: Saveable> Save<'a, E> {
    fn new(berth: &'a Berth, target: &'a Target, edit: &'a E) -> Self {
        Self {
            berth,
            target,
            edit,
            attempt: Attempt::default(),
            conflicts: 0,
            checked: None,
            in_flight: None,
            is_outcome_open: false,
            failure: None,
            dependents: Dependents::default(),
            reinstalls: Reinstalls::default(),
            new_namespace: None,
            report: Report::default(),
            etag: String::new(),
            events: Vec::new(),
        }
    }

    async fn run(&mut self, first: &Read<E>) -> Result<()> {
        let mut latest = None;
        loop {
            let read = latest.as_ref().unwrap_or(first);
            let plan = self.plan(read)?;
            let next = match self.round(read, &plan).await {
                Ok(next) => next,
                Err(error) => self.recover(error).await?,
            };
            let earlier = match next {
                Next::Done => return Ok(()),
                Next::PlanAgain => continue,
                Next::ReadPatched => Some(&read.context),
                Next::ReadAll => None,
            };
            match self.edit.read(self.berth, self.target, earlier).await {
                Ok(fresh) => latest = Some(fresh),
                Err(error) if self.attempt.edit_is_stored && plan.awaits_uid() => {
                    self.report.warnings.push(format!("No Subscription was written, because the policy could not be read back. {error} The controller applies it, and so does saving it again."));
                    return Ok(());
                }
                Err(error) if self.attempt.edit_is_stored => {
                    self.finish_without_reading(&plan, &error).await;
                    return Ok(());
                }
                Err(error) => return Err(self.failure.take().unwrap_or(error)),
            }
        }
    }

    /// Until the edit is stored, a plan holds only for the object that the caller has seen.
    fn plan(&mut self, read: &Read<E>) -> Result<Plan> {
        (self.attempt.now, self.attempt.unreadable) = (Timestamp::now(), self.berth.cluster.unreadable());
        let plan = self.edit.plan(read, &self.attempt);
        if self.attempt.edit_is_stored {
            return plan;
        }
        self.etag = self.edit.etag(&read.object);
        // A write whose reply was lost makes its own retry conflict, and the tag look stale.
        if let (Some(write), Ok(plan)) = (self.attempt.unanswered.take(), &plan)
            && plan.is_done_with(&write)
        {
            self.record(&write, None);
            self.attempt.edit_is_stored = plan.writes.is_empty();
            self.failure = None;
        }
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        if !self.attempt.edit_is_stored && !(self.target.is_current)(&self.etag) {
            return Err(Error::Stale);
        }
        plan
    }

    async fn round(&mut self, read: &Read<E>, plan: &Plan) -> Result<Next> {
        if !self.attempt.edit_is_stored {
            self.check(read, plan).await?;
            if self.target.options.dry_run {
                return self.preview(plan).await;
            }
            self.apply_edit(plan).await?;
            if plan.awaits_uid() {
                return Ok(Next::ReadPatched);
            }
        }
        // Reading them back shows a write whose reply was lost, one that the controller made first,
        // and a parent that another save has changed meanwhile.
        if self.dependents.apply(self.berth, &plan.dependents, &mut self.events).await {
            self.attempt.given_up = self.dependents.given_up();
            return Ok(Next::ReadPatched);
        }
        let met_conflict = self.reinstalls.apply(self.berth, &plan.reinstalls, &mut self.events).await;
        Ok(if met_conflict { Next::ReadAll } else { Next::Done })
    }

    /// One dry run is enough: more would only give other writers time.
    async fn check(&mut self, read: &Read<E>, plan: &Plan) -> Result<()> {
        if self.checked.is_none() && !plan.writes.is_empty() {
            let (own, further) =
                tokio::join!(self.berth.dry_run(plan), self.edit.check(self.berth, read, plan));
            self.checked = Some(own.and(further)?);
        }
        self.report.warnings = plan.warnings.iter().chain(self.checked.iter().flatten()).cloned().collect();
        self.report.notes.clone_from(&plan.notes);
        self.report.operators.clone_from(&plan.operators);
        self.report.rollout.clone_from(&plan.rollout);
        self.report.confirmations.clone_from(&plan.confirmations);
        self.report.confirmation_tag = Some(Confirmation::tag(&plan.confirmations));
        self.report.undo.clone_from(&plan.undo);
        self.new_namespace = self.new_namespace.take().or(plan.created_namespace(&self.target.namespace));
        Ok(())
    }

    async fn preview(&mut self, plan: &Plan) -> Result<Next> {
        // A dependent that stays as it is needs no reinstall.
        if self.attempt.given_up.is_empty() {
            self.attempt.given_up = self.berth.forbidden_among(&plan.dependents).await?;
            if !self.attempt.given_up.is_empty() {
                return Ok(Next::PlanAgain);
            }
        }

        self.berth.preview(self.target, plan, &self.attempt.given_up, &mut self.report).await?;
        Ok(Next::Done)
    }

    async fn apply_edit(&mut self, plan: &Plan) -> Result<()> {
        if let Some(effect) = &plan.unconfirmed {
            return Err(Error::Unconfirmed(effect.clone()));
        }
        let confirmed = &self.target.options.confirmed;
        if confirmed.is_some() && *confirmed != self.report.confirmation_tag && !plan.confirmations.is_empty()
        {
            return Err(Error::PlanChanged);
        }
        // Only a user whose dry run has passed can have the controller wait.
        if self.checked.is_some() {
            self.in_flight.get_or_insert_with(|| self.berth.saves_in_flight.begin(&self.target.namespace));
        }
        for write in &plan.writes {
            match self.berth.apply(write).await {
                Ok(stored) => {
                    self.etag = stored.parse().map(|it| self.edit.etag(&it)).unwrap_or_default();
                    self.record(write, stored.uid());
                }
                Err(ClusterError::Conflict { .. }) if matches!(write.request, Request::CreateIfAbsent(_)) => {
                }
                Err(error) => {
                    self.attempt.unanswered = error.leaves_outcome_open().then(|| write.clone());
                    self.is_outcome_open |= error.leaves_outcome_open();
                    return Err(error.into());
                }
            }
        }
        self.attempt.edit_is_stored = true;
        self.events.extend(plan.findings.iter().map(Event::finding));
        Ok(())
    }

    /// `oc describe` finds an object's Events by its `uid`, which a plan can't know for one that it creates.
    fn record(&mut self, write: &Write, uid: Option<String>) {
        self.is_outcome_open = false;
        self.report.changes.push(write.change.clone());
        if let Some(mut event) = write.event.clone() {
            event.regarding.uid = event.regarding.uid.or(uid);
            self.events.push(Event::action(&event));
        }
    }

    /// Passes on any error that another plan can't avoid.
    async fn recover(&mut self, error: Error) -> Result<Next> {
        match &error {
            Error::Cluster(ClusterError::Conflict { .. }) if self.conflicts + 1 < MOST_CONFLICTS => {
                tracing::debug!(name = self.target.name, self.conflicts, "planning again");
                tokio::time::sleep(Duration::from_millis(rand::random_range(0..=10 * self.conflicts))).await;
                self.conflicts += 1;
                Ok(Next::ReadPatched)
            }
            Error::Cluster(ClusterError::Refused { unknown_fields, .. })
                if unknown_fields.iter().any(|field| !self.attempt.unknown_fields.contains(field)) =>
            {
                self.attempt.unknown_fields.extend(unknown_fields.iter().cloned());
                Ok(Next::PlanAgain)
            }
            _ if self.attempt.unanswered.is_some() => {
                self.failure = Some(error);
                Ok(Next::ReadPatched)
            }
            _ => Err(error),
        }
    }

    fn publish_events(&mut self) {
        let events = std::mem::take(&mut self.events);
        self.berth.publish_later(match self.berth.cluster.known_user() {
            Some(user) => events.into_iter().map(|event| event.by(&user)).collect(),
            None => events,
        });
    }

    /// Goes by the replies alone, and reinstalls only what they show to be written.
    async fn finish_without_reading(&mut self, plan: &Plan, error: &Error) {
        self.report.warnings.push(format!("The result could not be read back. {error}"));
        let failed = self.dependents.trust_replies();
        self.reinstalls.apply_last(self.berth, &plan.reinstalls, &failed, &mut self.events).await;
    }

    fn finish(self) -> Saved {
        let Self { mut report, etag, dependents, reinstalls, .. } = self;
        dependents.add_to(&mut report);
        reinstalls.add_to(&mut report);
        Saved { report, etag }
    }
}

/// Only an install and a retry of unpack Jobs have several writes in order, and so can fail after their first.
fn partial(made: &[Change], cause: Error) -> Error {
    let (console, objects): (Vec<_>, Vec<_>) = made.iter().partition(|it| it.kind == ChangedKind::Console);
    let subjects = text::list(objects.iter().copied().map(Change::subject));
    let done = match made.first().map(|it| it.outcome) {
        None => return cause,
        Some(Outcome::Deleted) => format!("Berth deleted {subjects}. Try again for the others."),
        Some(_) => {
            let created = (!objects.is_empty()).then(|| format!("created {subjects}"));
            let enabled = (!console.is_empty()).then(|| "enabled the console plugin".to_owned());
            format!(
                "Berth {}, and left that in place. Install again to go on.",
                text::list(created.into_iter().chain(enabled))
            )
        }
    };
    Error::Partial { done, cause: Box::new(cause) }
}
