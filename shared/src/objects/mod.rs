//! The parts of cluster objects that Berth needs.
//!
//! Reading is lenient: an object that breaks the rules must still load, and not fail its list.

mod admission;
mod bundle;
mod catalog;
mod catalog_source;
mod component;
mod condition;
mod csv;
mod demand;
mod deployment;
mod env_sources;
mod hosted;
mod hosting;
mod install_plan;
mod job;
mod keyed;
mod metadata;
mod namespace;
mod node;
mod operator_group;
mod platform;
mod pod;
mod policy;
pub mod protobuf;
mod subscription;
mod unreadable;
mod workload;

use std::{collections::BTreeMap, sync::Arc};

use k8s_openapi::{apimachinery::pkg::apis::meta::v1::ObjectMeta, jiff::Timestamp};
use serde::{Deserialize, Deserializer};
use serde_with::{DefaultOnError, DeserializeAs, Same};

pub use admission::Scheduler;
pub use bundle::{Bundle, Definition, Definitions, Link};
pub use catalog::{
    BundleDescription, Channel, Deprecation, PackageChannel, PackageId, PackageManifest, Version,
};
pub use catalog_source::CatalogSource;
pub use component::{ComponentObject, ComponentPod};
pub use condition::Condition;
pub(crate) use csv::serving_deployments;
pub use csv::{BundleDeployment, Csv, CsvDetails, Icon};
pub use demand::Demand;
pub use deployment::Deployment;
pub use env_sources::{EnvSource, EnvSources, SourceKind};
pub use hosted::{
    CONTROL_PLANE_LABEL, ControlPlanePod, HostedCluster, INFRA_LABEL, Launcher, NodePool, POOL_LABEL,
    VirtualMachine,
};
pub(crate) use hosted::{KUBEVIRT, control_plane_namespace};
pub use hosting::Hosting;
pub use install_plan::{BundleLookup, InstallPlan, PlanDetails};
pub use job::Job;
pub use keyed::{ConfigMapKeys, SecretKeys};
pub use namespace::Namespace;
pub use node::Node;
pub use operator_group::{CREATED_BY, OperatorGroup};
pub use platform::{Console, PlatformConfig};
pub use pod::{CATALOG_LABEL, Exit, Pod, PodOwner, UnpackPod, WorkloadName};
pub use policy::SubscriptionPolicy;
pub use subscription::{ARGO_MANAGER, Subscription};
pub use unreadable::Unreadable;
pub use workload::{BARE_POD, DAEMON_SET, WorkloadController, WorkloadPod};

pub const OLM_GROUP: &str = "operators.coreos.com";
pub(crate) const LAST_APPLIED: &str = "kubectl.kubernetes.io/last-applied-configuration";
pub(crate) const CONSOLE_PLUGINS: &str = "console.openshift.io/plugins";
pub const HYPERSHIFT_GROUP: &str = "hypershift.openshift.io";

/// One namespace at one moment. `None` stands for a kind that the user may not list.
#[derive(Clone, Debug, Default)]
pub struct Snapshot {
    pub subscriptions: Vec<Arc<Subscription>>,
    pub csvs: Option<Vec<Arc<Csv>>>,
    pub install_plans: Vec<Arc<InstallPlan>>,
    pub deployments: Option<Vec<Arc<Deployment>>>,
}

impl Snapshot {
    pub fn subscription(&self, name: &str) -> Option<&Subscription> {
        find(&self.subscriptions, name)
    }

    pub fn csv(&self, name: &str) -> Option<&Csv> {
        find(self.csvs.as_ref()?, name)
    }

    pub fn install_plan(&self, name: &str) -> Option<&InstallPlan> {
        find(&self.install_plans, name)
    }

    pub fn deployment(&self, name: &str) -> Option<&Deployment> {
        find(self.deployments.as_ref()?, name)
    }

    /// The CSV that names `csv` in `spec.replaces`.
    pub fn successor_of(&self, csv: &str) -> Option<&Csv> {
        self.csvs.iter().flatten().map(Arc::as_ref).find(|it| it.replaces == csv && it.name() != csv)
    }

    /// The CSV that `csv` replaces, while it still exists.
    pub fn predecessor_of(&self, csv: &Csv) -> Option<&Csv> {
        self.csv(&csv.replaces).filter(|it| it.name() != csv.name())
    }

    /// The CSVs that no Subscription names, less those that an upgrade is replacing.
    pub fn lone_csvs(&self) -> impl Iterator<Item = &Csv> {
        let is_named = |csv: &Csv| self.subscriptions.iter().any(|it| it.has_csv(csv.name()));
        self.csvs
            .iter()
            .flatten()
            .map(Arc::as_ref)
            .filter(move |csv| !is_named(csv) && self.successor_of(csv.name()).is_none())
    }

    /// Takes apart a snapshot of several namespaces.
    pub fn by_namespace(self) -> BTreeMap<String, Self> {
        let (mut csvs, mut plans) = (self.csvs.map(by_namespace), by_namespace(self.install_plans));
        let (mut subscriptions, mut deployments) =
            (by_namespace(self.subscriptions), self.deployments.map(by_namespace));
        let names: Vec<String> =
            subscriptions.keys().chain(csvs.iter().flat_map(BTreeMap::keys)).cloned().collect();
        let mut snapshots = BTreeMap::new();
        for name in names {
            snapshots.entry(name).or_insert_with_key(|name| Self {
                subscriptions: subscriptions.remove(name).unwrap_or_default(),
                csvs: csvs.as_mut().map(|all| all.remove(name).unwrap_or_default()),
                install_plans: plans.remove(name).unwrap_or_default(),
                deployments: deployments.as_mut().map(|all| all.remove(name).unwrap_or_default()),
            });
        }
        snapshots
    }

    /// Puts `subscription` in the place of the one with its name.
    pub fn replace(&mut self, subscription: Subscription) {
        if let Some(stored) =
            self.subscriptions.iter_mut().find(|stored| stored.name() == subscription.name())
        {
            *stored = Arc::new(subscription);
        }
    }
}

pub fn by_namespace<T: Object>(objects: Vec<Arc<T>>) -> BTreeMap<String, Vec<Arc<T>>> {
    let mut sorted: BTreeMap<String, Vec<Arc<T>>> = BTreeMap::new();
    for object in objects {
        sorted.entry(object.namespace().to_owned()).or_default().push(object);
    }
    sorted
}

pub(crate) fn find<'a, T: Object>(objects: &'a [Arc<T>], name: &str) -> Option<&'a T> {
    objects.iter().map(Arc::as_ref).find(|object| object.name() == name)
}

/// Metadata without the `Option`s.
pub trait Object: k8s_openapi::Metadata<Ty = ObjectMeta> {
    fn name(&self) -> &str {
        self.metadata().name.as_deref().unwrap_or_default()
    }

    fn namespace(&self) -> &str {
        self.metadata().namespace.as_deref().unwrap_or_default()
    }

    fn uid(&self) -> &str {
        self.metadata().uid.as_deref().unwrap_or_default()
    }

    fn resource_version(&self) -> &str {
        self.metadata().resource_version.as_deref().unwrap_or_default()
    }

    fn annotation(&self, key: &str) -> Option<&str> {
        self.metadata().annotations.as_ref()?.get(key).map(String::as_str)
    }

    fn label(&self, key: &str) -> Option<&str> {
        self.metadata().labels.as_ref()?.get(key).map(String::as_str)
    }

    fn created_at(&self) -> Option<String> {
        self.metadata().creation_timestamp.as_ref().map(|time| time.0.to_string())
    }

    fn creation_time(&self) -> Option<Timestamp> {
        self.metadata().creation_timestamp.as_ref().map(|time| time.0)
    }

    fn is_being_deleted(&self) -> bool {
        self.metadata().deletion_timestamp.is_some()
    }
}

impl<T: k8s_openapi::Metadata<Ty = ObjectMeta>> Object for T {}

/// Metadata without its bulky parts.
fn identity(metadata: ObjectMeta) -> ObjectMeta {
    ObjectMeta { annotations: None, labels: None, managed_fields: None, ..metadata }
}

/// A time from a status, where it is one.
pub(crate) fn time_of(text: &Option<String>) -> Option<Timestamp> {
    text.as_ref()?.parse().ok()
}

fn lenient<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(from: D) -> Result<T, D::Error> {
    DefaultOnError::<Same>::deserialize_as(from)
}

/// Lets a Kubernetes client address a type by its API path.
macro_rules! resource {
    ($type:ty, $scope:ident, $api_version:expr, $group:literal, $version:literal, $kind:literal, $plural:literal) => {
        impl k8s_openapi::Resource for $type {
            const API_VERSION: &'static str = $api_version;
            const GROUP: &'static str = $group;
            const KIND: &'static str = $kind;
            const VERSION: &'static str = $version;
            const URL_PATH_SEGMENT: &'static str = $plural;
            type Scope = k8s_openapi::$scope;
        }

        impl k8s_openapi::Metadata for $type {
            type Ty = ObjectMeta;

            fn metadata(&self) -> &ObjectMeta {
                &self.metadata
            }

            fn metadata_mut(&mut self) -> &mut ObjectMeta {
                &mut self.metadata
            }
        }
    };
    ($type:ty, olm $kind:literal, $plural:literal) => {
        resource!(
            $type,
            NamespaceResourceScope,
            "operators.coreos.com/v1alpha1",
            "operators.coreos.com",
            "v1alpha1",
            $kind,
            $plural
        );
    };
}
use resource;

/// The same, for a namespaced kind outside the core group.
macro_rules! namespaced {
    ($type:ty, $group:literal, $version:literal, $kind:literal, $plural:literal) => {
        resource!(
            $type,
            NamespaceResourceScope,
            concat!($group, "/", $version),
            $group,
            $version,
            $kind,
            $plural
        );
    };
}
use namespaced;
