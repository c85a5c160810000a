//! How far an install has come, and what holds it up. OLM says little, and in several places.

mod deprecated;

use std::sync::Arc;

pub use deprecated::*;

pub use crate::lifecycle::{Blocker, Refusal, Site, check_package, forced_manual, global_namespace, removal};
use crate::{
    api::{Installation, Notice, PlanView, PlannedBundle, PlannedResource, Stage, SubscriptionView, Tone},
    drift,
    objects::{Object, OperatorGroup, PlanDetails, Snapshot, Subscription, UnpackPod},
    text,
};

pub(crate) const UNPACK_JOBS: &str = "Unpack Jobs ignore a Subscription's config, and tolerate little but the master taint, so Berth can't place them.";

/// What the progress page needs beyond the Subscription tab. `None` is what the user may not list.
#[derive(Default)]
pub struct InstallContext {
    pub plans: Vec<Arc<PlanDetails>>,
    pub groups: Option<Vec<Arc<OperatorGroup>>>,
    /// In the catalog's namespace.
    pub unpack_pods: Option<Vec<Arc<UnpackPod>>>,
    pub may_approve: bool,
}

pub fn installation(view: SubscriptionView, snapshot: &Snapshot, context: &InstallContext) -> Installation {
    let members = view.tree.iter().filter(|row| row.depth == 0 || row.link.is_some());
    let members: Vec<&Subscription> = members.filter_map(|row| snapshot.subscription(&row.name)).collect();
    let is_done = |member: &Subscription| {
        let succeeded =
            snapshot.csv(&member.status.installed_csv).is_some_and(|csv| csv.status.phase == "Succeeded");
        let is_unpacking = member.condition("BundleUnpacking").is_some();
        !member.has_csv_pending()
            && !is_unpacking
            && (succeeded || (snapshot.csvs.is_none() && !member.status.installed_csv.is_empty()))
    };
    let open: Vec<&Subscription> = members.into_iter().filter(|member| !is_done(member)).collect();
    let plans = || open.iter().filter_map(|member| plan_of(member, context));
    let waiting = plans().find(|plan| !plan.spec.approved && plan.status.phase == "RequiresApproval");

    let of_members = open.iter().flat_map(|member| failures(member, snapshot));
    let failed: Vec<Notice> = plans().filter_map(plan_failure).chain(of_members).collect();
    let has_failed = !failed.is_empty();
    let unmet = open.iter().filter_map(|member| unmet_requirements(member, snapshot));
    let mut causes: Vec<Notice> = Vec::new();
    let general = (!open.is_empty()).then(|| {
        context
            .groups
            .as_deref()
            .and_then(|groups| group_fault(&view.namespace, groups))
            .into_iter()
            .chain(unpacking(&open, context))
            .chain(pods(&view, snapshot))
    });
    for cause in failed.into_iter().chain(unmet).chain(general.into_iter().flatten()) {
        if causes.iter().all(|known| known.detail != cause.detail) {
            causes.push(cause);
        }
    }
    let stage = match () {
        () if open.is_empty() => Stage::Installed,
        () if has_failed => Stage::Failed,
        () if waiting.is_some() || open.iter().any(|member| member.awaits_approval()) => Stage::NeedsApproval,
        () => Stage::Installing,
    };
    Installation {
        stage,
        causes,
        plan: waiting.map(plan_view),
        may_approve: context.may_approve,
        subscription: view,
    }
}

fn plan_of<'a>(member: &Subscription, context: &'a InstallContext) -> Option<&'a PlanDetails> {
    let name = &member.status.install_plan_ref.as_ref()?.name;
    context.plans.iter().map(Arc::as_ref).find(|plan| plan.name() == name)
}

fn plan_failure(plan: &PlanDetails) -> Option<Notice> {
    let messages = [&plan.status.message]
        .into_iter()
        .chain(plan.status.conditions.iter().map(|condition| &condition.message));
    let message =
        messages.map(String::as_str).find(|message| !message.is_empty()).unwrap_or("OLM gives no reason.");
    (plan.status.phase == "Failed")
        .then(|| Notice::new(Tone::Danger, &format!("InstallPlan {} failed", plan.name()), message))
}

fn failures(member: &Subscription, snapshot: &Snapshot) -> Vec<Notice> {
    let conditions = [
        ("ResolutionFailed", "Resolution failed"),
        ("InstallPlanFailed", "InstallPlan failed"),
        ("BundleUnpackFailed", "Unpacking failed"),
    ];
    let mut failures: Vec<Notice> = conditions
        .into_iter()
        .filter_map(|(kind, title)| Some(Notice::new(Tone::Danger, title, &member.condition(kind)?.message)))
        .collect();
    let csv = member.csv_name().and_then(|name| snapshot.csv(name));
    // OLM passes through ComponentUnhealthy on its way back to Installing.
    let failed = csv.filter(|csv| csv.status.phase == "Failed" && csv.status.reason != "ComponentUnhealthy");
    failures.extend(
        failed.map(|csv| Notice::new(Tone::Danger, &format!("{} failed", csv.name()), &csv.status.message)),
    );
    failures
}

fn unmet_requirements(member: &Subscription, snapshot: &Snapshot) -> Option<Notice> {
    let csv = snapshot.csv(member.csv_name()?)?;
    (csv.status.phase == "Pending" && csv.status.reason == "RequirementsNotMet")
        .then(|| Notice::new(Tone::Info, &format!("{} is waiting", csv.name()), &csv.status.message))
}

pub(crate) fn group_fault(namespace: &str, groups: &[Arc<OperatorGroup>]) -> Option<Notice> {
    let (title, has) = match groups {
        [_] => return None,
        [] => ("No OperatorGroup", "none".to_owned()),
        several => ("More than one OperatorGroup", text::list(several.iter().map(|group| group.name()))),
    };
    Some(Notice::new(
        Tone::Warning,
        title,
        format!("OLM installs nothing unless a namespace has exactly one, and {namespace} has {has}."),
    ))
}

/// A Job is named after a hash that OLM doesn't publish, so any stuck one in the catalog's
/// namespace is taken for the cause: they all have the same tolerations.
fn unpacking(open: &[&Subscription], context: &InstallContext) -> Option<Notice> {
    let waiting = open.iter().find(|member| member.awaits_bundle())?;
    let namespace = &waiting.spec.source_namespace;
    let Some(pods) = &context.unpack_pods else {
        let detail = format!(
            "If this lasts, have somebody look for a Pending pod in {namespace}, where you may not list pods. {UNPACK_JOBS}"
        );
        return waiting
            .condition("BundleUnpacking")
            .map(|_| Notice::new(Tone::Info, "OLM is unpacking the bundle", detail));
    };
    let (pod, message) = pods.iter().find_map(|it| Some((&it.pod, it.pod.message.as_ref()?)))?;
    Some(match pod.node {
        None => Notice::new(
            Tone::Warning,
            "No node takes OLM's unpack Job",
            format!("The pod {} in {namespace} is Pending: {message} {UNPACK_JOBS}", pod.name()),
        ),
        Some(_) => Notice::new(
            Tone::Warning,
            "OLM's unpack Job can't start",
            format!("The pod {} in {namespace}: {message}", pod.name()),
        ),
    })
}

/// Only for pods that have their config: the first ones usually lack it, and are about to be replaced.
fn pods(view: &SubscriptionView, snapshot: &Snapshot) -> Vec<Notice> {
    let has_its_config = |name: &str| {
        let subscription = snapshot.subscription(name)?;
        let drifts =
            drift::of_operator(snapshot.csv(subscription.csv_name()?)?, subscription.config(), snapshot);
        Some(drift::is_applied(&drifts))
    };
    let pods =
        view.tree.iter().filter(|row| has_its_config(&row.name) == Some(true)).flat_map(|row| &row.pods);
    let notice = |pod: &crate::api::PodView| {
        let title = if pod.node.is_none() {
            format!("No node takes {}", pod.deployment)
        } else {
            format!("{} can't start", pod.deployment)
        };
        Some(Notice::new(
            Tone::Warning,
            &title,
            format!("{} Its config can be changed on the Subscription tab.", pod.message.as_ref()?),
        ))
    };
    pods.filter_map(notice).collect()
}

fn plan_view(plan: &PlanDetails) -> PlanView {
    let bundle = |csv: &String| {
        let resources = plan.status.plan.iter().filter(|step| step.resolving == *csv).map(|step| {
            let resource = &step.resource;
            let api_version =
                format!("{}/{}", resource.group, resource.version).trim_start_matches('/').to_owned();
            PlannedResource {
                name: resource.name.clone(),
                kind: resource.kind.clone(),
                status: step.status.clone(),
                api_version,
            }
        });
        PlannedBundle { csv: csv.clone(), resources: resources.collect() }
    };
    PlanView {
        name: plan.name().to_owned(),
        bundles: plan.spec.cluster_service_version_names.iter().map(bundle).collect(),
    }
}

impl Stage {
    pub fn heading(self) -> (Tone, &'static str) {
        match self {
            Self::Installing => (Tone::Progress, "Installing Operator"),
            Self::NeedsApproval => (Tone::Warning, "Manual approval required"),
            Self::Installed => (Tone::Success, "Operator installed successfully"),
            Self::Failed => (Tone::Danger, "Operator installation failed"),
        }
    }
}
