//! All that is read to judge a cluster, or one namespace of it.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::Clock;
use crate::{
    component::Inventory,
    config::Labels,
    objects::{
        CatalogSource, ControlPlanePod, EnvSources, Hosting, Namespace, Node, Object, OperatorGroup, Pod,
        Snapshot, UnpackPod, Unreadable, VirtualMachine,
    },
    policy::Policies,
    scheduling::{Admission, Fleet},
};

/// `None` stands for what the user may not list.
#[derive(Default)]
pub struct Survey {
    pub clock: Clock,
    pub snapshots: BTreeMap<String, Snapshot>,
    /// The pods of Deployments, in the namespaces that have operators.
    pub pods: Option<Vec<Arc<Pod>>>,
    /// Every pod that has no node, whoever owns it.
    pub unscheduled_pods: Vec<Arc<Pod>>,
    pub groups: Option<Vec<Arc<OperatorGroup>>>,
    pub catalogs: Vec<Arc<CatalogSource>>,
    pub catalog_pods: Vec<Arc<Pod>>,
    pub unpack_pods: Vec<Arc<UnpackPod>>,
    /// Of the namespaces whose Subscriptions refer to any.
    pub sources: Vec<EnvSources>,
    /// A Subscription's uid, and the controller's message.
    pub rivals: Vec<(String, String)>,
    /// The namespace of a controller's Lease, and the rights that the controller lacks.
    pub controller_faults: Vec<(String, String)>,
    pub hosting: Hosting,
    pub vms: Vec<Arc<VirtualMachine>>,
    pub control_planes: Vec<Arc<ControlPlanePod>>,
    pub policies: Policies,
    pub components: Inventory,
    pub fleet: Option<Fleet>,
    pub admission: Admission,
    /// Each namespace's annotations.
    pub namespaces: BTreeMap<String, Labels>,
    /// The kinds that are left out for want of rights, beyond those that are `None` above.
    pub unseen: BTreeSet<&'static str>,
    pub unreadable: Vec<Unreadable>,
}

impl Survey {
    pub const SUBSCRIPTIONS: &str = "Subscriptions";
    pub const NAMESPACES: &str = "Namespaces";
    pub const CATALOGS: &str = "CatalogSources";
    pub const UNPACK_PODS: &str = "the pods of unpack Jobs";

    pub fn admission_in(&self, namespace: &str) -> Admission {
        self.admission.in_namespace(self.namespaces.get(namespace))
    }

    /// The nodes, where there are any, all of them are known, and so is what admission adds to pods.
    pub fn fleet_to_predict_on(&self) -> Option<&Fleet> {
        let is_partial = self.unseen.contains(Self::NAMESPACES)
            || self.unreadable.iter().any(|it| it.is::<Node>() || it.is::<Namespace>());
        self.fleet.as_ref().filter(|fleet| !fleet.groups.is_empty() && !is_partial)
    }

    pub fn unreadable<T: Object>(&self, namespace: &str, name: &str) -> Option<&Unreadable> {
        self.unreadable.iter().find(|it| it.is_named::<T>(namespace, name))
    }

    /// Those of all namespaces, where every one in `namespace` is known.
    pub fn groups_knowing(&self, namespace: &str) -> Option<impl Iterator<Item = &OperatorGroup>> {
        let is_partial =
            self.unreadable.iter().any(|it| it.is::<OperatorGroup>() && it.namespace == namespace);
        self.groups.as_ref().filter(|_| !is_partial).map(|all| all.iter().map(AsRef::as_ref))
    }
}
