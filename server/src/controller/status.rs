//! What this process's controller is doing, for the console and the probes.

use std::sync::{Arc, Mutex};

use crate::{
    cluster::{Cluster, ClusterError, lock},
    metrics::METRICS,
};

#[derive(Clone, Default, PartialEq)]
pub(super) enum Phase {
    /// It is off, or another holds the Lease.
    #[default]
    Standby,
    Loading,
    Active,
    Waiting(ClusterError),
}

#[derive(Clone, Default, PartialEq)]
enum Rights {
    #[default]
    Unchecked,
    Complete,
    /// With a sentence that names them.
    Missing(String),
}

#[derive(Clone)]
pub struct Status {
    phase: Arc<Mutex<Phase>>,
    rights: Arc<Mutex<Rights>>,
    /// As Berth itself, and watched, so that consoles asking cost the cluster nothing.
    cluster: Cluster,
    /// Whether running the controller is what this process is for, or part of it.
    required: bool,
}

impl Status {
    pub fn new(cluster: &Cluster, required: bool) -> Self {
        Self { phase: Arc::default(), rights: Arc::default(), cluster: cluster.watched().0, required }
    }

    pub(super) fn set(&self, phase: Phase) {
        let mut last = lock(&self.phase);
        match &phase {
            _ if *last == phase => return,
            Phase::Active => tracing::info!("the controller is watching Subscriptions"),
            Phase::Waiting(error) => {
                tracing::warn!(%error, "the controller is waiting; saves still propagate at once")
            }
            Phase::Standby | Phase::Loading => {}
        }
        METRICS.controller_active.set((phase == Phase::Active).into());
        *last = phase;
    }

    pub(super) fn set_rights(&self, fault: Option<String>) {
        let rights = fault.map_or(Rights::Complete, Rights::Missing);
        if std::mem::replace(&mut *lock(&self.rights), rights.clone()) != rights
            && let Rights::Missing(fault) = rights
        {
            tracing::warn!("{fault}");
        }
    }

    /// Why the process is not ready. A cluster without OLM leaves the controller nothing to do.
    pub fn fault(&self) -> Option<String> {
        match &*lock(&self.phase) {
            Phase::Loading if self.required => {
                Some("The controller is still listing the cluster.".to_owned())
            }
            Phase::Waiting(error) if self.required && *error != ClusterError::NoOlm => {
                Some(error.to_string())
            }
            Phase::Active if self.required => match &*lock(&self.rights) {
                Rights::Unchecked => Some("The controller is still checking its rights.".to_owned()),
                Rights::Complete => None,
                Rights::Missing(fault) => Some(fault.clone()),
            },
            _ => None,
        }
    }

    /// Why no controller is known to run, here or elsewhere.
    pub async fn absence(&self) -> Option<String> {
        let (phase, rights) = (lock(&self.phase).clone(), lock(&self.rights).clone());
        let cause = match (phase, rights) {
            (Phase::Active, Rights::Missing(fault)) => format!("{fault} No other holds the Lease."),
            (
                Phase::Active
                | Phase::Loading
                | Phase::Waiting(ClusterError::NoOlm | ClusterError::Unreachable(_)),
                _,
            ) => return None,
            (Phase::Waiting(ClusterError::Forbidden(_)), _) => {
                "This one lacks rights, and no other holds the Lease.".to_owned()
            }
            _ => "None holds the Lease.".to_owned(),
        };
        let namespace = self.required.then(|| self.cluster.default_namespace());
        (!self.cluster.has_leader(namespace).await).then_some(cause)
    }
}
