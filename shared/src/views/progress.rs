//! How far a Subscription's config has come: applied on its Deployments, and running on a node.

use crate::{
    api::{Badge, PodView, Tone},
    drift,
    graph::Operator,
    health::{Cause, FindingKind, Health, HealthState, Survey, current_pods, pod_fault},
    objects::{Deployment, Object, Pod, Snapshot},
    text,
};

pub(super) const NO_DEPLOYMENT: &str = "No Deployment";
pub(super) const SCALED_TO_ZERO: &str = "Scaled to zero";

pub(super) struct Progress {
    pub applied: Badge,
    pub running: Badge,
    pub pods: Vec<PodView>,
    /// The badge of the first stage that it has yet to pass; `None` once it runs, or has nothing to run.
    pub awaited: Option<Badge>,
}

pub(super) fn progress(
    operator: &Operator,
    snapshot: &Snapshot,
    verdict: &Health,
    survey: &Survey,
) -> Progress {
    let mut progress = of_deployments(operator, snapshot, verdict, survey);
    // A catalog that is down, say, doesn't keep an installed operator from running.
    let keeps_it_down = |cause: &&Cause| {
        cause.is_fault() && (cause.kind.is_about_pods() || verdict.state > HealthState::Degraded)
    };
    if let Some(cause) = verdict.causes.iter().find(keeps_it_down) {
        progress.running = verdict.badge();
        if cause.kind != FindingKind::NotApplied {
            progress.awaited = Some(Badge::new(
                progress.running.tone,
                format!("{}. {}", progress.running.text, cause.message),
            ));
        }
    } else if verdict.state == HealthState::Upgrading {
        progress.awaited = Some(verdict.badge());
    }
    progress
}

fn of_deployments(operator: &Operator, snapshot: &Snapshot, verdict: &Health, survey: &Survey) -> Progress {
    let neither = |text: &str| Progress {
        applied: Badge::new(Tone::Neutral, text),
        running: Badge::new(Tone::Neutral, text),
        pods: Vec::new(),
        awaited: Some(Badge::new(Tone::Neutral, text)),
    };
    let csv = match operator.csv {
        None if snapshot.csvs.is_none() => return neither("Unknown"),
        None => return neither("Not installed"),
        Some(csv) if csv.deployments.is_empty() => {
            return Progress { awaited: None, ..neither(NO_DEPLOYMENT) };
        }
        Some(_) if snapshot.deployments.is_none() => return neither("Unknown"),
        Some(csv) => snapshot.successor_of(csv.name()).unwrap_or(csv),
    };
    let drifts = drift::of_operator(csv, operator.subscription.config(), snapshot);
    let deployments: Vec<&Deployment> = drifts.iter().filter_map(|drift| drift.deployment).collect();
    let complete = deployments.len() == drifts.len();

    let (is_applied, compared) =
        (drift::is_applied(&drifts), drifts.iter().all(|drift| drift.fields.is_some()));
    let applied = match () {
        () if is_applied => Badge::new(Tone::Success, "Applied"),
        () if compared && verdict.cause(FindingKind::NotApplied).is_none() => {
            Badge::new(Tone::Progress, "Applying")
        }
        () if compared => {
            Badge::new(Tone::Warning, format!("Not applied: {}", text::list(drift::unapplied(&drifts))))
        }
        () if complete => Badge::new(Tone::Neutral, "Unknown"),
        () => Badge::new(Tone::Progress, "Waiting for OLM"),
    };

    let is_scaled_to_zero = complete && deployments.iter().all(|deployment| deployment.replicas == 0);
    let is_ready = complete && deployments.iter().all(|deployment| deployment.ready);
    let running = match () {
        () if is_scaled_to_zero => Badge::new(Tone::Neutral, SCALED_TO_ZERO),
        () if is_ready => Badge::new(Tone::Success, "Ready"),
        () => Badge::new(if verdict.state.is_fault() { Tone::Warning } else { Tone::Progress }, "Not ready"),
    };
    let of_namespace = || {
        survey
            .pods
            .iter()
            .flatten()
            .map(AsRef::as_ref)
            .filter(|pod: &&Pod| pod.namespace() == csv.namespace())
    };
    let (mut pods, mut unready) = (Vec::new(), None);
    for deployment in deployments {
        let current = current_pods(deployment, of_namespace());
        for pod in of_namespace().filter(|pod| pod.belongs_to(deployment)) {
            let is_current = current.iter().any(|it| it.name() == pod.name());
            // Why an old pod waits says nothing about the config that replaces it.
            let is_replaced =
                pod.is_live() && !pod.is_running() && (!is_current || applied.tone == Tone::Progress);
            let view = pod_view(pod, deployment, is_replaced, survey);
            unready = unready.or((is_current && !pod.is_running()).then(|| view.state.clone()));
            pods.push(view);
        }
    }
    let awaited = match unready {
        _ if !is_applied => Some(applied.clone()),
        Some(state) => Some(state),
        None => (!is_ready && !is_scaled_to_zero).then(|| running.clone()),
    };
    Progress { applied, running, pods, awaited }
}

fn pod_view(pod: &Pod, deployment: &Deployment, is_replaced: bool, survey: &Survey) -> PodView {
    let restarts = pod_fault(pod, "", survey.clock)
        .filter(|it| [FindingKind::OutOfMemory, FindingKind::CrashLoop].contains(&it.kind));
    let (state, message) = match restarts {
        _ if is_replaced => (Badge::new(Tone::Neutral, "Being replaced"), None),
        Some(cause) if cause.kind == FindingKind::OutOfMemory => {
            (Badge::new(Tone::Danger, "OOMKilled"), Some(cause.message))
        }
        Some(cause) => (Badge::new(Tone::Danger, "CrashLoopBackOff"), Some(cause.message)),
        None => (pod_state(pod), pod.message.clone()),
    };
    PodView {
        name: pod.name().to_owned(),
        deployment: deployment.name().to_owned(),
        node: pod.node.clone(),
        state,
        message,
    }
}

pub(crate) fn pod_state(pod: &Pod) -> Badge {
    let state = pod.state.as_str();
    match state {
        _ if pod.is_running() => Badge::new(Tone::Success, state),
        "Running" => Badge::new(Tone::Progress, "Running, not ready"),
        "Pending" if pod.message.is_some() => Badge::new(Tone::Warning, state),
        "Pending" | "ContainerCreating" | "PodInitializing" => Badge::new(Tone::Progress, state),
        _ if pod.is_ending() => Badge::new(Tone::Neutral, state),
        _ => Badge::new(Tone::Danger, state),
    }
}
