//! How far an install has come, and what holds it up. OLM says little, and in several places.

mod deprecated;

use std::sync::Arc;

pub use deprecated::*;

pub use crate::lifecycle::{Blocker, Refusal, Site, check_package, forced_manual, global_namespace, removal};
use crate::{
    api::{
        Badge, Installation, Notice, PlanView, PlannedBundle, PlannedResource, Stage, SubscriptionView, Tone,
        TreeRow,
    },
    config::Config,
    forecast::WorkloadSource,
    health::{Cause, FindingKind, Health, HealthState, Judge, Survey},
    lifecycle::{Install, new_namespace, new_subscription},
    objects::{Object, OperatorGroup, PlanDetails, Snapshot, UnpackPod},
    policy::Policies,
    propagation::Propagate,
    scheduling::Workload,
};

/// What the progress page needs beyond the Subscription tab. `None` is what the user may not list.
#[derive(Default)]
pub struct InstallContext {
    pub plans: Vec<Arc<PlanDetails>>,
    pub groups: Option<Vec<Arc<OperatorGroup>>>,
    /// In the catalog's namespace.
    pub unpack_pods: Option<Vec<Arc<UnpackPod>>>,
    pub may_approve: bool,
}

/// For a `view` that was made without a survey: adds what `context` knows to its verdicts.
pub fn installation(
    mut view: SubscriptionView,
    snapshot: &Snapshot,
    context: &InstallContext,
) -> Installation {
    let survey = Survey {
        groups: context.groups.clone(),
        unpack_pods: context.unpack_pods.clone().unwrap_or_default(),
        ..Survey::default()
    };
    for row in &mut view.tree {
        let Some(more) =
            snapshot.subscription(&row.name).map(|it| Judge::new(&survey).operator(it, snapshot))
        else {
            continue;
        };
        row.verdict = Health::new(
            row.verdict.state.max(more.state),
            [row.verdict.causes.clone(), more.causes].concat(),
        );
    }
    installation_of(view, snapshot, context)
}

/// From the verdicts in `view`.
pub fn installation_of(
    view: SubscriptionView,
    snapshot: &Snapshot,
    context: &InstallContext,
) -> Installation {
    let mut causes: Vec<Notice> = Vec::new();
    for notice in members(&view).flat_map(|row| row.verdict.notices()) {
        let is_known = causes.iter().any(|known| known.detail == notice.detail);
        causes.extend((!is_known).then_some(notice));
    }
    let is_first_install = view.operator.verdict.state == HealthState::WaitingForApproval;
    if is_first_install {
        causes.retain(|notice| notice.tone != Tone::Info);
    }
    causes.extend(unseen_unpacking(&view, snapshot).filter(|_| context.unpack_pods.is_none()));

    let has_failed = |it: &Health| {
        it.state > HealthState::Degraded && it.causes.iter().any(|cause| cause.kind.is_olm_failure())
    };
    let is_done =
        |it: &Health| matches!(it.state, HealthState::Ready | HealthState::Unknown | HealthState::Degraded);
    let verdicts = || members(&view).map(|row| &row.verdict);
    let stage = match () {
        () if verdicts().any(has_failed) => Stage::Failed,
        () if verdicts().any(|it| it.state == HealthState::WaitingForApproval) => Stage::NeedsApproval,
        () if verdicts().all(is_done) => Stage::Installed,
        () => Stage::Installing,
    };
    let plan_of =
        |cause: &Cause| context.plans.iter().find(|plan| plan.name() == cause.object && !plan.spec.approved);
    let plan = verdicts().filter_map(|it| it.cause(FindingKind::AwaitingApproval)).find_map(plan_of);
    Installation {
        stage,
        causes,
        plan: plan.map(|it| plan_view(it)),
        may_approve: context.may_approve,
        is_first_install,
        subscription: view,
    }
}

fn members(view: &SubscriptionView) -> impl Iterator<Item = &TreeRow> {
    view.tree.iter().filter(|row| row.depth == 0 || row.link.is_some())
}

fn unseen_unpacking(view: &SubscriptionView, snapshot: &Snapshot) -> Option<Notice> {
    let open = members(view).filter(|row| row.verdict.state == HealthState::Starting);
    let waiting = open
        .filter_map(|row| snapshot.subscription(&row.name))
        .find(|it| it.condition("BundleUnpacking").is_some())?;
    let namespace = &waiting.spec.source_namespace;
    let detail = format!(
        "If this lasts, have somebody look for a Pending pod in {namespace}, where you may not list pods."
    );
    Some(Notice::new(Tone::Info, "OLM is unpacking the bundle", detail))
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

impl Install {
    /// Its pods once it is installed, as far as config decides them.
    pub fn workloads_under(&self, policies: &Policies, site: &Site) -> Vec<Workload> {
        let channel = site
            .package
            .as_ref()
            .and_then(|it| it.channel(self.channel.as_deref().unwrap_or_default().trim()));
        let created =
            channel.filter(|_| !site.exists).map(|it| new_namespace(&site.namespace, it, self.monitoring));
        let subscription = new_subscription(policies, &site.namespace, created, &self.package.name).into();
        WorkloadSource::UnderPolicies { title: self.package.name.clone(), subscription }
            .workloads(&self.config, None)
    }

    /// Whether a Subscription is the one that this request creates.
    pub fn has_created(&self, view: &SubscriptionView) -> bool {
        let (stored, asked) = (
            view.passed_on(),
            Propagate::from_words(&Vec::from_iter(self.propagate.iter().map(String::as_str))),
        );
        view.details.catalog == self.package.catalog
            && self.channel.as_ref().is_none_or(|channel| view.updates.channel.as_ref() == Some(channel))
            && self.approval.is_none_or(|approval| view.updates.approval == approval)
            && view.own.canonical() == Config::default().overlaid(&self.config).canonical()
            && (stored.unwrap_or_default().fields == asked.fields
                || self.propagate.is_empty() && view.propagate.is_none())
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

impl Installation {
    /// The stage, unless a verdict says more.
    pub fn heading(&self) -> Badge {
        let worst = members(&self.subscription).map(|row| &row.verdict).max_by_key(|it| it.state);
        match worst.map(|it| (it.state, it)) {
            Some((HealthState::Upgrading, _)) => Badge::new(Tone::Progress, "Upgrading Operator"),
            Some((state, verdict)) if state.is_fault() && state != HealthState::Failed => verdict.badge(),
            _ => Badge::new(self.stage.heading().0, self.stage.heading().1),
        }
    }
}
