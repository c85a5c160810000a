//! The kinds that Berth lists, and which of their objects it asks for.

use std::{fmt::Debug, sync::Arc};

use k8s_openapi::NamespaceResourceScope;
use kube::{Api, Resource};
use serde::de::DeserializeOwned;
use shared::{
    objects::{
        ConfigMapKeys, Csv, Deployment, InstallPlan, OLM_GROUP, OperatorGroup, PlanDetails, Pod, SecretKeys,
        Snapshot, Subscription, UnpackPod,
    },
    propagation::NoteKind,
};

use super::{Cluster, ClusterError};

pub type Listing<T> = Result<Vec<Arc<T>>, ClusterError>;

pub type RivalEvent = k8s_openapi::api::core::v1::Event;

pub trait Listed:
    Resource<DynamicType = (), Scope = NamespaceResourceScope>
    + Clone
    + Debug
    + DeserializeOwned
    + Send
    + Sync
    + 'static
{
    const LABELS: Option<&str> = None;

    fn fields() -> Option<String> {
        None
    }

    fn list_error(error: ClusterError, namespace: Option<&str>) -> ClusterError {
        match error {
            ClusterError::Forbidden(_) => ClusterError::Forbidden(match namespace {
                Some(namespace) => {
                    format!("You may not list {}s in the namespace {namespace}.", Self::kind(&()))
                }
                None => format!("You may not list {}s across all namespaces.", Self::kind(&())),
            }),
            // A list is only ever "not found" when its whole API is.
            ClusterError::NotFound(_) if Self::group(&()) == OLM_GROUP => ClusterError::NoOlm,
            other => other,
        }
    }
}

impl Listed for Subscription {}
impl Listed for InstallPlan {}
impl Listed for PlanDetails {}
impl Listed for OperatorGroup {}
impl Listed for ConfigMapKeys {}
impl Listed for SecretKeys {}

impl Listed for UnpackPod {
    // Older releases of OLM put no label of their own on them, but a catalog's namespace has no other Jobs.
    const LABELS: Option<&str> = Some("job-name");
}

impl Listed for Csv {
    // OLM copies a cluster-wide operator's CSV into every namespace.
    const LABELS: Option<&str> = Some("!olm.copiedFrom");
}

impl Listed for Deployment {
    const LABELS: Option<&str> = Some("olm.owner");
}

impl Listed for Pod {
    const LABELS: Option<&str> = Some("pod-template-hash");
}

impl Listed for RivalEvent {
    fn fields() -> Option<String> {
        Some(format!("reason={}", NoteKind::RIVAL_REASON))
    }
}

impl Cluster {
    /// `None` means all namespaces.
    pub(super) fn api<T>(&self, namespace: Option<&str>) -> Api<T>
    where
        T: Resource<DynamicType = (), Scope = NamespaceResourceScope>,
    {
        match namespace {
            Some(namespace) => Api::namespaced(self.client.clone(), namespace),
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
