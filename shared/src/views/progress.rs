//! How far a Subscription's config has come: applied on its Deployments, and running on a node.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    api::{Badge, PodView, Tone, TreeRow},
    drift::differing_fields,
    graph::Operator,
    objects::{Deployment, Object, Pod, Snapshot},
    text,
};

pub(super) struct Progress {
    pub applied: Badge,
    pub running: Badge,
    pub pods: Vec<PodView>,
}

pub(super) fn progress(operator: &Operator, snapshot: &Snapshot, pods: Option<&[Arc<Pod>]>) -> Progress {
    let neither = |text: &str| Progress {
        applied: Badge::new(Tone::Neutral, text),
        running: Badge::new(Tone::Neutral, text),
        pods: Vec::new(),
    };
    let csv = match operator.csv {
        None if snapshot.csvs.is_none() => return neither("Unknown"),
        None => return neither("Not installed"),
        Some(csv) if csv.deployments.is_empty() => return neither(TreeRow::NO_DEPLOYMENT),
        Some(_) if snapshot.deployments.is_none() => return neither("Unknown"),
        Some(csv) => csv,
    };
    let deployments: Vec<&Deployment> =
        csv.deployments.iter().filter_map(|bundle| snapshot.deployment(&bundle.name)).collect();
    let complete = deployments.len() == csv.deployments.len();

    let config = operator.subscription.config().typed();
    let differing: Option<Vec<_>> = csv
        .deployments
        .iter()
        .map(|bundle| {
            Some(differing_fields(
                csv,
                bundle.template.as_ref()?,
                config.as_ref()?,
                snapshot.deployment(&bundle.name)?,
            ))
        })
        .collect();
    let applied = match differing.map(|fields| fields.into_iter().flatten().collect::<BTreeSet<_>>()) {
        None if complete => Badge::new(Tone::Neutral, "Unknown"),
        None => Badge::new(Tone::Progress, "Waiting for OLM"),
        Some(fields) if fields.is_empty() => Badge::new(Tone::Success, "Applied"),
        Some(fields) => Badge::new(Tone::Warning, format!("Not applied: {}", text::list(fields))),
    };

    let running = if complete && deployments.iter().all(|deployment| deployment.replicas == 0) {
        Badge::new(Tone::Neutral, TreeRow::PARKED)
    } else if complete && deployments.iter().all(|deployment| deployment.ready) {
        Badge::new(Tone::Success, "Ready")
    } else {
        Badge::new(Tone::Warning, "Not ready")
    };
    let pods_of = |deployment: &&Deployment| {
        let own = pods.unwrap_or_default().iter().filter(|pod| pod.belongs_to(deployment));
        own.map(|pod| pod_view(pod, deployment)).collect::<Vec<_>>()
    };
    Progress { applied, running, pods: deployments.iter().flat_map(pods_of).collect() }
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
        "Running" if pod.ready => Badge::new(Tone::Success, state),
        "Running" => Badge::new(Tone::Progress, "Running, not ready"),
        "Pending" if pod.message.is_some() => Badge::new(Tone::Warning, state),
        "Pending" | "ContainerCreating" | "PodInitializing" => Badge::new(Tone::Progress, state),
        "Terminating" | "Succeeded" => Badge::new(Tone::Neutral, state),
        _ => Badge::new(Tone::Danger, state),
    }
}
