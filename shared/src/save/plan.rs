//! From an edit of one Subscription to every write that it leads to.

use std::{collections::BTreeSet, sync::Arc};

use super::{Edit, apply, confirmations, planned::Planned, undo, warnings};
use crate::{
    config::Field,
    graph::{Id, Operator},
    health::{Clock, is_rolling},
    objects::{Object, Pod, Snapshot, Subscription},
    policy::Policies,
    propagation::{Family, INHERIT, Note, PROPAGATE, PROPAGATE_DEFAULT},
    unstick,
    validate::FieldError,
    write::{Attempt, ChangedKind, Event, Plan, Request, State, Write, change},
};

const SAVED: &str = "Saved";
const PROPAGATED: &str = "ConfigPropagated";

/// [`plan_edit_under`], where the policies are not known.
pub fn plan_edit(
    snapshot: &Snapshot,
    stored: &Subscription,
    edit: &Edit,
    attempt: &Attempt,
) -> Result<Plan, Vec<FieldError>> {
    plan_edit_under(&Policies::default(), snapshot, stored, edit, attempt)
}

/// Plans `edit` on `stored`, which is one of the snapshot's Subscriptions.
pub fn plan_edit_under(
    policies: &Policies,
    snapshot: &Snapshot,
    stored: &Subscription,
    edit: &Edit,
    attempt: &Attempt,
) -> Result<Plan, Vec<FieldError>> {
    let edited = if attempt.edit_is_stored {
        snapshot.clone()
    } else {
        with_edit_under(policies, snapshot, stored, edit)?
    };
    let (family, by_default) = (
        Family::under(policies, &edited, &attempt.unreadable),
        passed_by_default(policies, snapshot, stored),
    );
    let Some(id) = family.graph.find(stored.name()) else { return Ok(Plan::default()) };
    let root = plan_root(&family, id, stored, edit, attempt);
    let undo = undo::of(edit, stored, &root.after, by_default.as_ref());
    if let Edit::Updates(_) = edit {
        let warnings = warnings::of_updates(&family, &root);
        return Ok(Plan { writes: root.write.into_iter().collect(), warnings, undo, ..Plan::default() });
    }

    let dependents = plan_dependents(&family, id);
    let mut warnings = warnings::of(&family, &root, &dependents);

    let root_is_looked_after = family.looked_after().contains(&id);
    let looked_after = || root_is_looked_after.then_some(&root).into_iter().chain(&dependents);
    let results: Vec<Subscription> = looked_after().map(|planned| planned.result(attempt)).collect();
    warnings.extend(warnings::of_unsticking(snapshot, &results));
    let reinstall =
        |result| Some(Write::reinstall(result, &unstick::diagnose(result, snapshot)?, attempt.now));
    Ok(Plan {
        reinstalls: results.iter().filter_map(reinstall).collect(),
        findings: looked_after().flat_map(|it| findings(it.before, &it.notes)).collect(),
        confirmations: confirmations::of(&root, &dependents),
        undo,
        writes: root.write.into_iter().collect(),
        dependents: dependents.into_iter().filter_map(|planned| planned.write).collect(),
        warnings,
        ..Plan::default()
    })
}

/// Whether a reinstall is needless, because the operator's pods are only rolling. OLM applies config once they are ready.
pub fn is_needless(write: &Write, snapshot: &Snapshot, pods: &[Arc<Pod>], clock: Clock) -> bool {
    let Request::Reinstall(reinstall) = &write.request else { return false };
    let Some(csv) = unstick::csv_ignoring_config(&reinstall.subscription, snapshot) else { return false };
    let deployments = csv.deployments.iter().filter_map(|it| snapshot.deployment(&it.name));
    deployments
        .filter(|it| !it.ready && it.replicas > 0)
        .all(|it| is_rolling(it, pods.iter().map(Arc::as_ref), clock))
}

/// [`with_edit_under`], where the policies are not known.
pub fn with_edit(
    snapshot: &Snapshot,
    stored: &Subscription,
    edit: &Edit,
) -> Result<Snapshot, Vec<FieldError>> {
    with_edit_under(&Policies::default(), snapshot, stored, edit)
}

/// The snapshot with `edit` made on `stored`, and nothing passed on yet.
pub fn with_edit_under(
    policies: &Policies,
    snapshot: &Snapshot,
    stored: &Subscription,
    edit: &Edit,
) -> Result<Snapshot, Vec<FieldError>> {
    let mut edited = snapshot.clone();
    edited.replace(apply::edit(
        stored,
        edit,
        snapshot,
        passed_by_default(policies, snapshot, stored).as_ref(),
    )?);
    Ok(edited)
}

fn passed_by_default(
    policies: &Policies,
    snapshot: &Snapshot,
    stored: &Subscription,
) -> Option<BTreeSet<Field>> {
    // Most saves have no need of a second graph.
    if policies.list().is_empty() && stored.annotation(PROPAGATE_DEFAULT).is_none() {
        return None;
    }
    let family = Family::under(policies, snapshot, &[]);
    family.passed_by_default(family.graph.find(stored.name())?).cloned()
}

/// The write that gives an operator what it should inherit; `None` where it has that.
pub fn propagation_write(operator: &Operator, after: &Subscription) -> Option<Write> {
    patch(operator.title(), operator.subscription, after, PROPAGATED)
}

/// Those of a Subscription's notes that are faults.
pub fn findings(subscription: &Subscription, notes: &[Note]) -> Vec<Event> {
    notes
        .iter()
        .filter_map(|note| Some(Event::new(subscription, note.kind.event_reason()?, &note.message)))
        .collect()
}

/// For a write that the cluster refused. Admission can quote any part of the objects, so its `cause` is
/// left out where they hold variables or annotations. Anybody who may read Events could read those.
pub fn failure_event(subscription: &Subscription, write: &Write, reason: &'static str, cause: &str) -> Event {
    let configs = [subscription.config(), &write.change.after.config];
    let has_values =
        configs.iter().any(|config| config.get("env").is_some() || config.get("annotations").is_some());
    let message = match has_values {
        true => {
            "The cluster refused the write. Its reason is left out, since it could quote a value. Save the parent in Berth to see it."
        }
        false => cause,
    };
    Event::new(subscription, reason, message)
}

/// `family` has the edit in it, and `stored` doesn't.
pub(super) fn plan_root<'a>(
    family: &Family,
    id: Id,
    stored: &'a Subscription,
    edit: &Edit,
    attempt: &Attempt,
) -> Planned<'a> {
    let (operator, plan) = (&family.graph[id], family.plan(id));
    // What it inherits goes in the same patch: dropping an override brings back the parent's entry.
    let after = match attempt.edit_is_stored || matches!(edit, Edit::Updates(_)) {
        true => operator.subscription.clone(),
        false => plan.after,
    };
    Planned {
        id,
        before: stored,
        write: patch(operator.title(), stored, &after, SAVED),
        after,
        notes: plan.notes,
    }
}

/// Those that Berth looks after.
pub(super) fn plan_dependents<'a>(family: &Family<'a>, root: Id) -> Vec<Planned<'a>> {
    let graph = &family.graph;
    let planned = |&id: &Id| {
        let plan = family.plan(id);
        let write = propagation_write(&graph[id], &plan.after).map(|mut write| {
            write.change.shared_with =
                family.sharers(root, id).map(|parent| graph.name(parent).to_owned()).collect();
            write
        });
        Planned { id, before: graph[id].subscription, after: plan.after, write, notes: plan.notes }
    };
    family.dependents(root).intersection(&family.looked_after()).map(planned).collect()
}

pub(super) fn patch(
    title: &str,
    before: &Subscription,
    after: &Subscription,
    reason: &'static str,
) -> Option<Write> {
    let request = Request::Patch(before.patch_to(after)?);
    let change = change(ChangedKind::Subscription, before, title, state(before, after), state(after, before));
    Some(Write { event: Some(Event::new(before, reason, change.summary())), change, request })
}

/// The channel and the approval are listed only where `other` differs in them.
fn state(subscription: &Subscription, other: &Subscription) -> State {
    let (spec, other) = (&subscription.spec, &other.spec);
    State {
        config: subscription.config().clone(),
        propagate: subscription.annotation(PROPAGATE).map(str::to_owned),
        inherit: subscription.annotation(INHERIT).map(str::to_owned),
        channel: spec.channel.clone().filter(|_| spec.channel != other.channel),
        approval: spec
            .install_plan_approval
            .clone()
            .filter(|_| spec.install_plan_approval != other.install_plan_approval),
        ..State::default()
    }
}
