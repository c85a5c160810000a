//! Whether a CSV's Deployments run.

use std::collections::BTreeSet;

use super::{Cause, Clock, FindingKind, Grace, Survey, pod_fault};
use crate::{
    config::{Config, DECIDING},
    drift::{self, Drift},
    objects::{Csv, Demand, Deployment, Object, Pod, Snapshot, Subscription, time_of},
    text,
};

/// Those of `pods` that are made from the present template of `deployment`. A rolling update keeps an
/// old Pending pod until the new one is ready.
pub fn current_pods<'a>(deployment: &Deployment, pods: impl IntoIterator<Item = &'a Pod>) -> Vec<&'a Pod> {
    let progress = &deployment.progress;
    let is_current = |pod: &Pod| {
        progress
            .new_replica_set
            .as_ref()
            .is_none_or(|new| pod.owner.as_ref().is_some_and(|owner| owner.name == *new))
    };
    pods.into_iter()
        .filter(|pod| progress.observed && pod.belongs_to(deployment) && pod.is_live() && is_current(pod))
        .collect()
}

/// Whether it is on its way to being ready, after which OLM applies new config by itself.
pub fn is_rolling<'a>(
    deployment: &Deployment,
    pods: impl IntoIterator<Item = &'a Pod>,
    clock: Clock,
) -> bool {
    let pods = current_pods(deployment, pods);
    let is_starting = |pod: &&Pod| {
        (pod.is_being_created() || pod.state == "Running") && pod_fault(pod, "", clock).is_none()
    };
    deployment.progress.refusal.is_none()
        && !deployment.progress.past_deadline
        && !pods.is_empty()
        && pods.iter().all(is_starting)
}

/// What a CSV's Deployments show.
#[derive(Default)]
pub(super) struct Workloads {
    pub causes: Vec<Cause>,
    /// Whether one is not ready, and still has time.
    pub is_starting: bool,
    /// Whether one that has a fault has no available pod either.
    pub is_down: bool,
}

pub(super) struct WorkloadCheck<'a> {
    pub survey: &'a Survey,
    pub snapshot: &'a Snapshot,
    pub csv: &'a Csv,
    pub subscription: Option<&'a Subscription>,
    /// Of the namespace.
    pub pods: &'a [&'a Pod],
}

impl WorkloadCheck<'_> {
    pub fn run(&self) -> Workloads {
        let mut found = Workloads::default();
        if self.snapshot.deployments.is_none() {
            return found;
        }
        let none = Config::default();
        for drift in
            drift::of_operator(self.csv, self.subscription.map_or(&none, Subscription::config), self.snapshot)
        {
            let (causes, is_up) = match drift.deployment {
                Some(deployment) => (
                    self.causes(deployment, &drift),
                    deployment.progress.available > 0 || deployment.replicas == 0,
                ),
                None => (self.missing(drift.name).into_iter().collect(), false),
            };
            let is_ready = drift.deployment.is_some_and(|it| it.ready || it.replicas == 0);
            found.is_starting |= causes.is_empty() && !is_ready;
            found.is_down |= !is_up && causes.iter().any(|it| it.kind.is_about_pods() || !is_ready);
            found.causes.extend(causes);
        }
        found
    }

    fn missing(&self, name: &str) -> Option<Cause> {
        let status = &self.csv.status;
        let is_overdue = status.phase == "Succeeded"
            && self.survey.clock.is_past(Grace::Pod, time_of(&status.last_transition_time));
        is_overdue
            .then(|| Cause::new(FindingKind::NotReady, name, format!("The Deployment {name} doesn't exist.")))
    }

    fn causes(&self, deployment: &Deployment, drift: &Drift) -> Vec<Cause> {
        let (name, clock) = (deployment.name(), self.survey.clock);
        let unapplied = drift.fields.as_deref().filter(|_| self.subscription.is_some()).unwrap_or_default();
        if !unapplied.is_empty() && self.is_config_on_its_way(deployment) {
            return Vec::new();
        }
        let will_move = unapplied.iter().any(|field| DECIDING.contains(field));
        let pods = current_pods(deployment, self.pods.iter().copied());
        let mut causes: Vec<Cause> = pods.iter().filter_map(|pod| pod_fault(pod, name, clock)).collect();
        causes.retain(|cause| !(will_move && cause.kind == FindingKind::Pending));
        if let Some(refusal) = deployment.progress.refusal.as_ref().filter(|_| deployment.progress.observed) {
            causes.push(Cause::new(
                FindingKind::PodRefused,
                name,
                format!("The Deployment {name} can't create its pods: {refusal}"),
            ));
        }
        if !unapplied.is_empty() {
            let message = format!(
                "The Deployment {name} differs from the Subscription in {}.",
                text::list(BTreeSet::from_iter(unapplied))
            );
            causes.push(Cause::new(FindingKind::NotApplied, name, message));
        }
        if causes.is_empty() && deployment.replicas > 0 {
            let stall = self.unobserved(deployment).or_else(|| self.stalled(deployment));
            causes.extend(stall.or_else(|| self.without_a_next_node(deployment, &pods)));
        }
        causes
    }

    /// OLM makes the first Deployment without config, and applies that once the Deployment is ready.
    fn is_config_on_its_way(&self, deployment: &Deployment) -> bool {
        let clock = self.survey.clock;
        let Some(subscription) = self.subscription else { return false };
        let is_starting =
            self.csv.status.phase != "Succeeded" && is_rolling(deployment, self.pods.iter().copied(), clock);
        let times = [
            subscription.config_time(),
            deployment.creation_time(),
            self.csv.creation_time(),
            deployment.progress.since.filter(|_| deployment.ready),
        ];
        is_starting || times.into_iter().any(|time| clock.is_within(Grace::Reaction, time))
    }

    /// Its status and its pods are then of an earlier spec, and tell nothing.
    fn unobserved(&self, deployment: &Deployment) -> Option<Cause> {
        let (name, progress) = (deployment.name(), &deployment.progress);
        let message = format!(
            "Kubernetes has not acted on the last change to the Deployment {name}. Check that kube-controller-manager runs."
        );
        (!progress.observed && self.survey.clock.is_past(Grace::Pod, progress.since))
            .then(|| Cause::new(FindingKind::NotReady, name, message))
    }

    fn stalled(&self, deployment: &Deployment) -> Option<Cause> {
        let (name, progress) = (deployment.name(), &deployment.progress);
        let since = progress.since.or(deployment.creation_time());
        let is_stalled = !deployment.ready
            && progress.observed
            && (progress.past_deadline || self.survey.clock.is_past(Grace::Pod, since));
        let message = format!(
            "The Deployment {name} is not ready, and makes no progress. {} of {} available.",
            progress.available,
            text::count(deployment.replicas.unsigned_abs() as usize, "pod")
        );
        is_stalled.then(|| Cause::new(FindingKind::NotReady, name, message))
    }

    fn without_a_next_node(&self, deployment: &Deployment, pods: &[&Pod]) -> Option<Cause> {
        let (name, fleet) = (deployment.name(), self.survey.fleet_to_predict_on()?);
        let node = pods.iter().find_map(|pod| pod.node.as_ref())?;
        let demand = self
            .survey
            .admission_in(self.csv.namespace())
            .applied_to(Demand::of_pod(deployment.template.spec.as_ref()?));
        let reason = demand.reason_on(fleet, node).unwrap_or_default();
        let message = format!("{name} runs on {node}, but a new pod of it would be unschedulable. {reason}");
        (!demand.fits_any(fleet)).then(|| Cause::new(FindingKind::NotReschedulable, name, message.trim_end()))
    }
}
