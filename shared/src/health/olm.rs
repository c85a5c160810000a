//! What OLM's own objects say, less the conditions that it leaves behind.

use super::{Cause, Clock, FindingKind, Grace};
use crate::{
    objects::{Csv, InstallPlan, Object, OperatorGroup, Snapshot, Subscription, time_of},
    text,
};

/// The reasons with which a CSV fails only because a Deployment is unready. OLM then tries again.
const UNREADY: [&str; 3] = ["ComponentUnhealthy", "InstallCheckFailed", "NeedsReinstall"];

/// The cause's object lists the groups, and is empty where there is none.
pub(crate) fn group_fault<'a>(
    namespace: &str,
    groups: impl IntoIterator<Item = &'a OperatorGroup>,
) -> Option<Cause> {
    let names: Vec<&str> =
        groups.into_iter().filter(|it| it.namespace() == namespace).map(Object::name).collect();
    let listed = text::list(&names);
    let has = if names.is_empty() { "none" } else { &listed };
    let message = format!(
        "OLM installs nothing unless a namespace has exactly one OperatorGroup, and {namespace} has {has}."
    );
    (names.len() != 1).then(|| Cause::new(FindingKind::OperatorGroups, &listed, message))
}

/// OLM sets the condition on every Subscription in the namespace. During an upgrade it complains of
/// the old CSV, and goes on doing so for minutes after that is gone.
pub(super) fn resolution(subscription: &Subscription, snapshot: &Snapshot, clock: Clock) -> Option<Cause> {
    let message = &subscription.condition("ResolutionFailed")?.message;
    let before_complaint = message.split(" exists and is not referenced by a subscription");
    let mut unreferenced: Vec<&str> = before_complaint.filter_map(|part| part.rsplit(' ').next()).collect();
    unreferenced.pop();
    let is_left_over = |name: &&str| match &snapshot.csvs {
        Some(_) => snapshot.lone_csvs().any(|csv| {
            csv.name() == *name
                && snapshot.predecessor_of(csv).is_none()
                && !clock.is_within(Grace::Reaction, csv.creation_time())
        }),
        None => subscription.status.installed_csv.is_empty(),
    };
    let message = match unreferenced.iter().copied().find(is_left_over) {
        Some(csv) => format!(
            "The ClusterServiceVersion {csv} has no Subscription, and is in the way. OLM says: {message}"
        ),
        None if unreferenced.is_empty() => message.clone(),
        None => return None,
    };
    Some(Cause::new(FindingKind::ResolutionFailed, subscription.namespace(), message))
}

/// The Subscription can say `AtLatestKnown` all the same.
pub(super) fn plan_failure(subscription: &Subscription, plan: Option<&InstallPlan>) -> Option<Cause> {
    let condition = subscription.condition("InstallPlanFailed");
    if !plan.map_or(condition.is_some(), |plan| plan.status.phase == "Failed") {
        return None;
    }
    let of_plan = plan.iter().flat_map(|plan| {
        [&plan.status.message].into_iter().chain(plan.status.conditions.iter().map(|it| &it.message))
    });
    let message = of_plan.chain(condition.map(|it| &it.message)).find(|message| !message.is_empty());
    let name = subscription.status.install_plan_ref.as_ref().map_or("", |plan| &plan.name);
    Some(Cause::new(
        FindingKind::InstallPlanFailed,
        name,
        message.map_or("OLM gives no reason.", String::as_str),
    ))
}

pub(super) fn unpack_failure(subscription: &Subscription) -> Option<Cause> {
    let message = &subscription.condition("BundleUnpackFailed")?.message;
    Some(Cause::new(FindingKind::UnpackFailed, &subscription.spec.source_namespace, message))
}

/// What a CSV's own status shows, where its Deployments can't be the cause.
pub(super) fn csv_fault(csv: &Csv, clock: Clock) -> Option<Cause> {
    let status = &csv.status;
    match (status.phase.as_str(), status.reason.as_str()) {
        ("Failed", reason) if !UNREADY.contains(&reason) => {
            Some(Cause::new(FindingKind::CsvFailed, csv.name(), &status.message))
        }
        ("Pending", "RequirementsNotMet") => {
            // The plan creates CRDs, service accounts and roles just after the CSV.
            let is_planned =
                |kind: &str| ["CustomResourceDefinition", "ServiceAccount", "APIService"].contains(&kind);
            let is_overdue = clock.is_past(Grace::Creation, time_of(&status.last_transition_time));
            let unmet = status
                .unmet_requirements
                .iter()
                .map(|it| format!("{} {}: {}.", it.kind, it.name, it.message.trim_end_matches('.')));
            let message = Some(unmet.collect::<Vec<_>>().join(" "))
                .filter(|it| !it.is_empty())
                .unwrap_or_else(|| status.message.clone());
            (is_overdue || status.unmet_requirements.iter().any(|it| !is_planned(&it.kind)))
                .then(|| Cause::new(FindingKind::RequirementsNotMet, csv.name(), message))
        }
        _ => None,
    }
}

/// For a CSV that has not succeeded, though nothing else shows why.
pub(super) fn csv_stall(csv: &Csv, clock: Clock) -> Option<Cause> {
    let status = &csv.status;
    let since = time_of(&status.last_transition_time).or(csv.creation_time());
    let has_timed_out = (status.phase.as_str(), status.reason.as_str()) == ("Failed", "InstallCheckFailed")
        && !clock.is_within(Grace::Reaction, since);
    let words = if status.message.is_empty() { "OLM has said nothing about it." } else { &status.message };
    let message = format!("The ClusterServiceVersion {} has not succeeded: {words}", csv.name());
    (has_timed_out || clock.is_past(Grace::Install, since))
        .then(|| Cause::new(FindingKind::NotReady, csv.name(), message))
}

/// For a Subscription whose next CSV doesn't exist, though nothing shows why.
pub(super) fn subscription_stall(
    subscription: &Subscription,
    plan: Option<&InstallPlan>,
    clock: Clock,
) -> Option<Cause> {
    let status = &subscription.status;
    let updated = time_of(&status.last_updated).max(subscription.creation_time());
    let message = if !status.installed_csv.is_empty() && !subscription.has_csv_pending() {
        clock
            .is_past(Grace::Reaction, updated)
            .then(|| format!("Its ClusterServiceVersion {} doesn't exist.", status.installed_csv))?
    } else {
        // A plan that was approved just now can be weeks old.
        let since = match plan.filter(|plan| plan.status.phase == "Installing") {
            Some(plan) => time_of(&plan.status.start_time),
            None => updated.max(plan.and_then(|plan| time_of(&plan.status.start_time))),
        };
        let conditions = status.conditions.iter().filter(|it| it.status == "True").map(|it| it.kind.as_str());
        let words = match text::list(conditions) {
            kinds if kinds.is_empty() => "It reports nothing on the Subscription.".to_owned(),
            kinds => format!("It reports {kinds}."),
        };
        clock
            .is_past(Grace::Install, since)
            .then(|| format!("OLM has made no progress in {} minutes. {words}", Grace::Install.minutes()))?
    };
    Some(Cause::new(FindingKind::NotReady, subscription.name(), message))
}
