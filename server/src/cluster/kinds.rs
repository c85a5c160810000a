//! The kinds that Berth lists, and which of their objects it asks for.

use std::{fmt::Debug, sync::Arc};

use k8s_openapi::{ClusterResourceScope, NamespaceResourceScope};
use kube::{
    Api, Client, Resource,
    api::{ApiResource, DynamicObject, GroupVersionKind},
};
use serde::de::DeserializeOwned;
use shared::{
    objects::{
        CONTROL_PLANE_LABEL, CatalogSource, ComponentObject, ComponentPod, ConfigMapKeys, Console,
        ControlPlanePod, Csv, Deployment, HYPERSHIFT_GROUP, HostedCluster, InstallPlan, Job, Launcher,
        Namespace, Node, NodePool, OLM_GROUP, OperatorGroup, PackageManifest, PlanDetails, PlatformConfig,
        Pod, Scheduler, SecretKeys, Snapshot, Subscription, SubscriptionPolicy, UnpackPod, Unreadable,
        VirtualMachine, WorkloadController, WorkloadPod, protobuf::FromProtobuf,
    },
    propagation::NoteKind,
    write::ChangedKind,
};

use super::{Cluster, ClusterError};

pub type Listing<T> = Result<Vec<Arc<T>>, ClusterError>;

pub type Decoder<T> = fn(&[u8]) -> Result<T, Unreadable>;

pub type RivalEvent = k8s_openapi::api::core::v1::Event;

pub trait Listed:
    Resource<DynamicType = (), Scope: Scope>
    + Clone
    + Debug
    + PartialEq
    + DeserializeOwned
    + Send
    + Sync
    + 'static
{
    const LABELS: Option<&str> = None;
    /// Whether a cluster has so many, or such large ones, that the API server is slow to read them from etcd.
    const IS_BULKY: bool = false;
    /// For a bulky kind that is listed from the API server's cache in protobuf.
    const FROM_PROTOBUF: Option<Decoder<Self>> = None;

    /// Keeps one copy of what it has in common with another object.
    fn share_with(&mut self, _other: &Self) {}

    fn fields() -> Option<String> {
        None
    }

    fn list_error(error: ClusterError, namespace: Option<&str>) -> ClusterError {
        match error {
            ClusterError::Forbidden(_) => ClusterError::Forbidden(match namespace {
                _ if !Self::Scope::IS_NAMESPACED => format!("You may not list {}s.", Self::kind(&())),
                Some(namespace) => {
                    format!("You may not list {}s in the namespace {namespace}.", Self::kind(&()))
                }
                None => format!("You may not list {}s across all namespaces.", Self::kind(&())),
            }),
            // A list is only ever "not found" when its whole API is.
            ClusterError::NotFound(_) if Self::group(&()) == OLM_GROUP => ClusterError::NoOlm,
            ClusterError::NotFound(_) if Self::group(&()) == HYPERSHIFT_GROUP => ClusterError::NoHyperShift,
            other => other,
        }
    }
}

fn share<T: PartialEq>(own: &mut Arc<T>, other: &Arc<T>) {
    if own == other {
        own.clone_from(other);
    }
}

impl Listed for Subscription {}
impl Listed for InstallPlan {}
impl Listed for PlanDetails {}
impl Listed for OperatorGroup {}
impl Listed for ConfigMapKeys {}
impl Listed for SecretKeys {}
impl Listed for Job {}
impl Listed for Console {}
impl Listed for PlatformConfig {}
impl Listed for PackageManifest {}

impl Listed for Node {
    const IS_BULKY: bool = true;
    const FROM_PROTOBUF: Option<Decoder<Self>> = Some(Self::from_protobuf);
}

impl Listed for ComponentPod {
    const IS_BULKY: bool = true;
    const FROM_PROTOBUF: Option<Decoder<Self>> = Some(Self::from_protobuf);

    fn share_with(&mut self, other: &Self) {
        share(&mut self.demand, &other.demand);
    }
}

impl Listed for WorkloadPod {
    const IS_BULKY: bool = true;
    const FROM_PROTOBUF: Option<Decoder<Self>> = Some(Self::from_protobuf);

    fn share_with(&mut self, other: &Self) {
        share(&mut self.demand, &other.demand);
    }

    fn fields() -> Option<String> {
        Some("status.phase!=Succeeded,status.phase!=Failed".to_owned())
    }
}

impl Listed for WorkloadController {
    const IS_BULKY: bool = true;
}

impl Listed for ComponentObject {
    /// It stands for several kinds, and only its selection knows which.
    fn list_error(error: ClusterError, _: Option<&str>) -> ClusterError {
        error
    }
}

impl Listed for Namespace {}
impl Listed for CatalogSource {}
impl Listed for Scheduler {}
impl Listed for NodePool {}
impl Listed for HostedCluster {}

impl Listed for SubscriptionPolicy {
    fn list_error(error: ClusterError, _: Option<&str>) -> ClusterError {
        match error {
            ClusterError::Forbidden(_) => {
                ClusterError::Forbidden("You may not list SubscriptionPolicies.".to_owned())
            }
            ClusterError::NotFound(_) => {
                ClusterError::NotFound("This cluster lacks the CRD for SubscriptionPolicies.".to_owned())
            }
            other => other,
        }
    }
}

impl Listed for VirtualMachine {
    const LABELS: Option<&str> = Some(shared::objects::POOL_LABEL);
}

impl Listed for Launcher {
    // The isolation term counts every pod with this label, which CDI's importers have too.
    const LABELS: Option<&str> = Some(shared::objects::INFRA_LABEL);
    const IS_BULKY: bool = true;
}

impl Listed for ControlPlanePod {
    const LABELS: Option<&str> = Some(CONTROL_PLANE_LABEL);
    const IS_BULKY: bool = true;
}

impl Listed for UnpackPod {
    // Older releases of OLM put no label of their own on them, but a catalog's namespace has no other Jobs.
    const LABELS: Option<&str> = Some("job-name");
}

impl Listed for Csv {
    // OLM copies a cluster-wide operator's CSV into every namespace.
    const LABELS: Option<&str> = Some("!olm.copiedFrom");
    const IS_BULKY: bool = true;
}

impl Listed for Deployment {
    const LABELS: Option<&str> = Some("olm.owner");
}

impl Listed for Pod {
    const LABELS: Option<&str> = Some("pod-template-hash");
    const IS_BULKY: bool = true;
    const FROM_PROTOBUF: Option<Decoder<Self>> = Some(Self::from_protobuf);
}

impl Listed for RivalEvent {
    fn fields() -> Option<String> {
        Some(format!("reason={}", NoteKind::RIVAL_REASON))
    }
}

/// Whether a kind lives in namespaces.
pub trait Scope: Sized {
    const IS_NAMESPACED: bool = false;

    fn api<T: Resource<DynamicType = (), Scope = Self>>(client: Client, _namespace: &str) -> Api<T> {
        Api::all(client)
    }
}

impl Scope for ClusterResourceScope {}

impl Scope for NamespaceResourceScope {
    const IS_NAMESPACED: bool = true;

    fn api<T: Resource<DynamicType = (), Scope = Self>>(client: Client, namespace: &str) -> Api<T> {
        Api::namespaced(client, namespace)
    }
}

pub(super) fn resource(kind: ChangedKind) -> ApiResource {
    let (group, version) = kind.api_version().split_once('/').unwrap_or(("", kind.api_version()));
    ApiResource::from_gvk_with_plural(
        &GroupVersionKind::gvk(group, version, &kind.object_kind()),
        kind.plural(),
    )
}

impl Cluster {
    pub(super) fn dynamic(&self, kind: ChangedKind, namespace: &str) -> Api<DynamicObject> {
        match namespace {
            "" => Api::all_with(self.client.clone(), &resource(kind)),
            _ => Api::namespaced_with(self.client.clone(), namespace, &resource(kind)),
        }
    }

    /// `None` means all namespaces.
    pub(super) fn api<T: Resource<DynamicType = (), Scope: Scope>>(&self, namespace: Option<&str>) -> Api<T> {
        match namespace {
            Some(namespace) => T::Scope::api(self.client.clone(), namespace),
            None => Api::all(self.client.clone()),
        }
    }
}

/// The makings of a snapshot, whether they were listed or watched.
pub struct Lists {
    pub subscriptions: Listing<Subscription>,
    pub csvs: Listing<Csv>,
    pub install_plans: Listing<InstallPlan>,
    pub deployments: Listing<Deployment>,
}

impl Lists {
    /// Missing rights narrow a snapshot. Any other failure spoils it: a plan must not take a
    /// list that failed for an empty one.
    pub fn into_snapshot(self) -> Result<Snapshot, ClusterError> {
        Ok(Snapshot {
            subscriptions: self.subscriptions?,
            csvs: optional(self.csvs)?,
            install_plans: match self.install_plans {
                Err(ClusterError::NoOlm) => Vec::new(),
                listing => optional(listing)?.unwrap_or_default(),
            },
            deployments: optional(self.deployments)?,
        })
    }
}

/// `None` for what the user may not read.
pub fn optional<T>(result: Result<T, ClusterError>) -> Result<Option<T>, ClusterError> {
    match result {
        Err(ClusterError::Forbidden(_)) => Ok(None),
        other => other.map(Some),
    }
}

/// `None` also for a kind that the cluster doesn't have.
pub fn visible<T>(result: Result<T, ClusterError>) -> Result<Option<T>, ClusterError> {
    match result {
        Err(ClusterError::NotFound(_) | ClusterError::NoOlm | ClusterError::NoHyperShift) => Ok(None),
        other => optional(other),
    }
}
