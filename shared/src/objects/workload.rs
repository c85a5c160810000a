use k8s_openapi::{
    api::{
        apps::v1 as apps,
        core::v1::{PodSpec, PodStatus, PodTemplateSpec},
    },
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use serde::Deserialize;

use super::{Demand, Object, csv::configurable_part, identity, resource};

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "apps::Deployment")]
pub struct Deployment {
    pub metadata: ObjectMeta,
    pub replicas: i32,
    /// By OLM's own test: observed, within its deadline, available, and with no outdated replica.
    pub ready: bool,
    pub template: PodTemplateSpec,
}

resource!(Deployment, NamespaceResourceScope, "apps/v1", "apps", "v1", "Deployment", "deployments");

impl From<apps::Deployment> for Deployment {
    fn from(stored: apps::Deployment) -> Self {
        let (spec, status) = (stored.spec.unwrap_or_default(), stored.status.unwrap_or_default());
        let conditions = status.conditions.unwrap_or_default();
        let ready = stored.metadata.generation <= status.observed_generation
            && status.replicas.unwrap_or(0) <= status.updated_replicas.unwrap_or(0)
            && conditions
                .iter()
                .any(|condition| condition.type_ == "Available" && condition.status == "True")
            && conditions
                .iter()
                .all(|condition| condition.reason.as_deref() != Some("ProgressDeadlineExceeded"));
        let mut template = configurable_part(spec.template);
        // Most are copies of the CSV's annotations, which can be huge.
        for value in template
            .metadata
            .iter_mut()
            .flat_map(|metadata| &mut metadata.annotations)
            .flat_map(|all| all.values_mut())
        {
            *value = Self::annotation_digest(value);
        }
        Self { metadata: identity(stored.metadata), replicas: spec.replicas.unwrap_or(1), ready, template }
    }
}

impl Deployment {
    /// The form in which `template` keeps the value of an annotation.
    pub fn annotation_digest(value: &str) -> String {
        crate::json::digest(&value.into())
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "StoredPod")]
pub struct Pod {
    pub metadata: ObjectMeta,
    pub deployment: Option<String>,
    pub node: Option<String>,
    /// As in the STATUS column of `kubectl get pods`.
    pub state: String,
    pub ready: bool,
    /// Whether it has ended, and so takes no room.
    pub finished: bool,
    /// Why it isn't running, in the scheduler's or the kubelet's words.
    pub message: Option<String>,
    /// What it asks of a node, where the scheduler has found none.
    pub unmet: Option<Box<Demand>>,
}

resource!(Pod, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredPod {
    metadata: ObjectMeta,
    spec: PodSpec,
    status: PodStatus,
}

impl From<StoredPod> for Pod {
    fn from(StoredPod { metadata, spec, status }: StoredPod) -> Self {
        let conditions = status.conditions.unwrap_or_default();
        let condition = |kind, state| conditions.iter().find(|it| it.type_ == kind && it.status == state);
        let containers =
            [status.init_container_statuses, status.container_statuses].into_iter().flatten().flatten();
        let waiting = containers.filter_map(|container| container.state?.waiting).next().unwrap_or_default();
        let finished = matches!(status.phase.as_deref(), Some("Succeeded" | "Failed"));
        let state = match metadata.deletion_timestamp {
            Some(_) => Some("Terminating".to_owned()),
            None => waiting.reason.or(status.reason).or(status.phase),
        };
        Self {
            deployment: deployment_of(&metadata),
            unmet: condition("PodScheduled", "False")
                .filter(|_| spec.node_name.is_none() && metadata.deletion_timestamp.is_none() && !finished)
                .map(|_| Box::new(Demand::of_pod(&spec))),
            metadata: identity(metadata),
            node: spec.node_name,
            finished,
            state: state.unwrap_or_else(|| "Pending".to_owned()),
            ready: condition("Ready", "True").is_some(),
            message: condition("PodScheduled", "False")
                .and_then(|refusal| refusal.message.clone())
                .or(waiting.message),
        }
    }
}

/// By way of the ReplicaSet's name, since the selectors of one bundle's Deployments can overlap.
fn deployment_of(pod: &ObjectMeta) -> Option<String> {
    let owner = pod.owner_references.as_ref()?.iter().find(|owner| owner.kind == "ReplicaSet")?;
    let hash = pod.labels.as_ref()?.get("pod-template-hash")?;
    Some(owner.name.strip_suffix(hash.as_str())?.strip_suffix('-')?.to_owned())
}

/// The pod of a Job in which OLM unpacks a bundle.
#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Pod")]
pub struct UnpackPod {
    metadata: ObjectMeta,
    pub pod: Pod,
}

resource!(UnpackPod, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

impl From<Pod> for UnpackPod {
    fn from(pod: Pod) -> Self {
        Self { metadata: pod.metadata.clone(), pod }
    }
}

impl Pod {
    /// Running and ready.
    pub fn is_running(&self) -> bool {
        self.state == "Running" && self.ready
    }

    /// Whether it is being deleted, or has done its work.
    pub fn is_ending(&self) -> bool {
        ["Terminating", "Succeeded"].contains(&self.state.as_str())
    }

    pub fn belongs_to(&self, deployment: &Deployment) -> bool {
        self.deployment.as_deref() == Some(deployment.name())
    }
}
