use k8s_openapi::{
    api::core::v1::{ContainerStatus, PodSpec, PodStatus},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
    jiff::Timestamp,
};
use serde::Deserialize;

use super::{Demand, Deployment, Object, identity, resource};

/// On a catalog's pod, with the CatalogSource's name.
pub const CATALOG_LABEL: &str = "olm.catalogSource";
/// The reasons for which a container waits while all is well.
const STARTING: [&str; 2] = ["ContainerCreating", "PodInitializing"];

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredPod")]
pub struct Pod {
    pub metadata: ObjectMeta,
    pub deployment: Option<String>,
    /// Its controller. For a Deployment's pod that is the ReplicaSet.
    pub owner: Option<PodOwner>,
    /// The CatalogSource that it serves.
    pub catalog: Option<String>,
    pub node: Option<String>,
    /// As in the STATUS column of `kubectl get pods`.
    pub state: String,
    pub ready: bool,
    /// When it last became ready, or stopped being so.
    pub ready_changed: Option<Timestamp>,
    /// Whether it has ended, and so takes no room.
    pub finished: bool,
    /// Why it isn't running, in the scheduler's or the kubelet's words.
    pub message: Option<String>,
    /// What it asks of a node, where the scheduler has found none.
    pub unmet: Option<Box<Demand>>,
    /// The latest time that one of its containers ended badly.
    pub last_exit: Option<Box<Exit>>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct PodOwner {
    pub kind: String,
    pub name: String,
}

/// What keeps a pod running, such as its Deployment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct WorkloadName<'a> {
    pub kind: &'a str,
    pub name: &'a str,
}

impl WorkloadName<'_> {
    /// A Job's pods end by themselves, and its placement never changes.
    pub fn is_job(self) -> bool {
        self.kind == "Job"
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Exit {
    pub container: String,
    pub reason: String,
    pub code: i32,
    pub restarts: i32,
    pub at: Option<Timestamp>,
    /// Whether the container has been started again, and still runs.
    pub is_running_again: bool,
}

resource!(Pod, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

/// From protobuf it has only the fields in `protobuf/messages.rs`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct StoredPod {
    #[serde(deserialize_with = "super::metadata::brief")]
    pub metadata: ObjectMeta,
    pub spec: PodSpec,
    pub status: PodStatus,
}

impl From<StoredPod> for Pod {
    fn from(StoredPod { mut metadata, spec, status }: StoredPod) -> Self {
        let conditions = status.conditions.unwrap_or_default();
        let condition = |kind| conditions.iter().find(|it| it.type_ == kind);
        // A gated pod has not been offered to the scheduler yet.
        let refusal = condition("PodScheduled")
            .filter(|it| it.status == "False" && it.reason.as_deref() != Some("SchedulingGated"));
        let containers: Vec<ContainerStatus> = [status.init_container_statuses, status.container_statuses]
            .into_iter()
            .flatten()
            .flatten()
            .collect();
        let waits = containers.iter().filter_map(|container| container.state.as_ref()?.waiting.clone());
        let waiting = waits
            .min_by_key(|it| STARTING.contains(&it.reason.as_deref().unwrap_or_default()))
            .unwrap_or_default();
        let finished = matches!(status.phase.as_deref(), Some("Succeeded" | "Failed"));
        let state = match metadata.deletion_timestamp {
            Some(_) => Some("Terminating".to_owned()),
            None => waiting.reason.or(status.reason).or(status.phase),
        };
        let owners = metadata.owner_references.take().unwrap_or_default();
        let owner = owners
            .into_iter()
            .min_by_key(|it| it.controller != Some(true))
            .map(|it| PodOwner { kind: it.kind, name: it.name });
        let label = |key| metadata.labels.as_ref()?.get(key).filter(|value| !value.is_empty());
        Self {
            deployment: owner
                .as_ref()
                .zip(label("pod-template-hash"))
                .and_then(|(owner, hash)| deployment_of(owner, hash)),
            owner,
            catalog: label(CATALOG_LABEL).cloned(),
            unmet: refusal
                .filter(|_| spec.node_name.is_none() && metadata.deletion_timestamp.is_none() && !finished)
                .map(|_| Box::new(Demand::of_pod(&spec))),
            metadata: identity(metadata),
            node: spec.node_name,
            finished,
            state: state.unwrap_or_else(|| "Pending".to_owned()),
            ready: condition("Ready").is_some_and(|it| it.status == "True"),
            ready_changed: condition("Ready").and_then(|it| Some(it.last_transition_time.as_ref()?.0)),
            message: refusal.and_then(|refusal| refusal.message.clone()).or(waiting.message),
            last_exit: containers
                .iter()
                .filter_map(last_exit)
                .max_by_key(|exit| (!exit.is_running_again, exit.at))
                .map(Box::new),
        }
    }
}

/// By way of the ReplicaSet's name, since the selectors of one bundle's Deployments can overlap.
fn deployment_of(owner: &PodOwner, hash: &str) -> Option<String> {
    Some(owner.name.strip_suffix(hash)?.strip_suffix('-').filter(|_| owner.kind == "ReplicaSet")?.to_owned())
}

fn last_exit(container: &ContainerStatus) -> Option<Exit> {
    let ended = [&container.state, &container.last_state]
        .into_iter()
        .find_map(|it| it.as_ref()?.terminated.as_ref())?;
    // A process that keeps ending with code 0 is in a crash loop too.
    let is_done = ended.exit_code == 0 && container.state.as_ref().is_some_and(|it| it.terminated.is_some());
    (!is_done).then(|| Exit {
        container: container.name.clone(),
        reason: ended.reason.clone().unwrap_or_default(),
        code: ended.exit_code,
        restarts: container.restart_count,
        at: ended.finished_at.as_ref().map(|time| time.0),
        is_running_again: container.state.as_ref().is_some_and(|it| it.running.is_some()),
    })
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

    /// Whether it has neither ended nor is being deleted.
    pub fn is_live(&self) -> bool {
        !self.finished && !self.is_being_deleted()
    }

    /// Whether the kubelet is still pulling its images or creating its containers.
    pub fn is_being_created(&self) -> bool {
        STARTING.contains(&self.state.as_str())
    }

    /// Its Deployment, or else its controller, or else itself.
    pub fn workload(&self) -> WorkloadName<'_> {
        match (&self.deployment, &self.owner) {
            (Some(name), _) => WorkloadName { kind: "Deployment", name },
            (None, Some(owner)) => WorkloadName { kind: &owner.kind, name: &owner.name },
            (None, None) => WorkloadName { kind: "Pod", name: self.name() },
        }
    }

    pub fn belongs_to(&self, deployment: &Deployment) -> bool {
        self.deployment.as_deref() == Some(deployment.name())
    }
}

/// The pod of a Job in which OLM unpacks a bundle.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredPod")]
pub struct UnpackPod {
    metadata: ObjectMeta,
    pub pod: Pod,
    /// The bundle's image. The Job's name is a hash that says nothing.
    pub image: Option<String>,
}

resource!(UnpackPod, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

impl From<StoredPod> for UnpackPod {
    fn from(stored: StoredPod) -> Self {
        let mut variables = stored.spec.containers.iter().flat_map(|it| it.env.iter().flatten());
        let image = variables.find(|it| it.name == "CONTAINER_IMAGE").and_then(|it| it.value.clone());
        Self { image, ..Pod::from(stored).into() }
    }
}

impl From<Pod> for UnpackPod {
    fn from(pod: Pod) -> Self {
        Self { metadata: pod.metadata.clone(), pod, image: None }
    }
}
