//! How far a Subscription's config has come: applied on its Deployments, and running on a node.

use std::sync::Arc;

use crate::{
    api::{Badge, PodView, Tone},
    drift,
    graph::Operator,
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

pub(super) fn progress(operator: &Operator, snapshot: &Snapshot, pods: Option<&[Arc<Pod>]>) -> Progress {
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
        Some(csv) => csv,
    };
    let drifts = drift::of_operator(csv, operator.subscription.config(), snapshot);
    let deployments: Vec<&Deployment> = drifts.iter().filter_map(|drift| drift.deployment).collect();
    let complete = deployments.len() == drifts.len();

    let (is_applied, compared) =
        (drift::is_applied(&drifts), drifts.iter().all(|drift| drift.fields.is_some()));
    let applied = match () {
        () if is_applied => Badge::new(Tone::Success, "Applied"),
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
        () => Badge::new(Tone::Warning, "Not ready"),
    };
    let pods_of = |&deployment| {
        pods.unwrap_or_default()
            .iter()
            .filter(move |pod| pod.belongs_to(deployment))
            .map(move |pod| (pod, deployment))
    };
    let pods: Vec<_> = deployments.iter().flat_map(pods_of).collect();
    let awaited = match pods.iter().find(|(pod, _)| !pod.is_running() && !pod.is_ending()) {
        _ if !is_applied => Some(applied.clone()),
        Some((pod, _)) => Some(pod_state(pod)),
        None => (!is_ready && !is_scaled_to_zero).then(|| running.clone()),
    };
    let pods = pods.into_iter().map(|(pod, deployment)| pod_view(pod, deployment)).collect();
    Progress { applied, running, pods, awaited }
}

fn pod_view(pod: &Pod, deployment: &Deployment) -> PodView {
    PodView {
        name: pod.name().to_owned(),
        deployment: deployment.name().to_owned(),
        node: pod.node.clone(),
        state: pod_state(pod),
        message: pod.message.clone(),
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
