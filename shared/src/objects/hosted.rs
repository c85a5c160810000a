//! HyperShift's and KubeVirt's objects.

use k8s_openapi::{
    api::core::v1::{Taint, Toleration},
    apimachinery::pkg::{api::resource::Quantity, apis::meta::v1::ObjectMeta},
};
use serde::Deserialize;
use serde_json::Value;

use super::{Condition, Demand, Object, Pod, identity, lenient, namespaced, pod::StoredPod, resource};
use crate::config::{Config, Labels};

pub const KUBEVIRT: &str = "KubeVirt";
pub const POOL_LABEL: &str = "hypershift.openshift.io/nodepool-name";
/// On each pod of a hosted control plane.
pub const CONTROL_PLANE_LABEL: &str = "hypershift.openshift.io/hosted-control-plane";
pub const INFRA_LABEL: &str = "hypershift.openshift.io/infra-id";

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct NodePool {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: PoolSpec,
    #[serde(deserialize_with = "lenient")]
    pub status: PoolStatus,
}
namespaced!(NodePool, "hypershift.openshift.io", "v1beta1", "NodePool", "nodepools");

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PoolSpec {
    pub cluster_name: String,
    pub arch: String,
    pub replicas: Option<u32>,
    pub auto_scaling: Option<Range>,
    pub paused_until: Option<String>,
    pub management: Management,
    pub platform: PoolPlatform,
    /// For the guest cluster's nodes.
    pub taints: Vec<Taint>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Range {
    pub min: u32,
    pub max: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Management {
    pub upgrade_type: String,
    pub replace: Replacement,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Replacement {
    pub strategy: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PoolPlatform {
    #[serde(rename = "type")]
    pub kind: String,
    pub kubevirt: Machine,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Machine {
    pub node_selector: Labels,
    /// Only where the cluster's CRD has the field.
    pub tolerations: Vec<Value>,
    pub compute: Compute,
    pub host_devices: Vec<HostDevice>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Compute {
    pub cores: u32,
    pub memory: Quantity,
    pub qos_class: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HostDevice {
    pub device_name: String,
    pub count: Option<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct PoolStatus {
    pub replicas: u32,
    pub conditions: Vec<Condition>,
}

impl NodePool {
    pub fn is_kubevirt(&self) -> bool {
        self.spec.platform.kind == KUBEVIRT
    }

    pub fn belongs_to(&self, cluster: &HostedCluster) -> bool {
        (self.namespace(), self.spec.cluster_name.as_str()) == (cluster.namespace(), cluster.name())
    }

    pub fn vm_namespace(&self) -> String {
        control_plane_namespace(self.namespace(), &self.spec.cluster_name)
    }

    /// As `namespace/name`.
    pub fn cluster_address(&self) -> String {
        format!("{}/{}", self.namespace(), self.spec.cluster_name)
    }

    /// The least number of nodes that it is to have.
    pub fn wanted_replicas(&self) -> u32 {
        self.spec.auto_scaling.as_ref().map_or(self.spec.replicas.unwrap_or(0), |range| range.min)
    }

    /// Whether a VM or its pod is one of this pool's.
    pub fn has(&self, object: &impl Object) -> bool {
        object.label(POOL_LABEL) == Some(self.name()) && object.namespace() == self.vm_namespace()
    }

    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        self.status.conditions.iter().find(|condition| condition.kind == kind)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct HostedCluster {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: ClusterSpec,
}
namespaced!(HostedCluster, "hypershift.openshift.io", "v1beta1", "HostedCluster", "hostedclusters");

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClusterSpec {
    #[serde(rename = "infraID")]
    pub infra_id: String,
    pub paused_until: Option<String>,
    platform: Value,
    /// For its control plane.
    pub node_selector: Labels,
    /// For its control plane.
    pub tolerations: Vec<Toleration>,
}

pub(crate) fn control_plane_namespace(namespace: &str, cluster: &str) -> String {
    format!("{namespace}-{}", cluster.replace('.', "-"))
}

impl HostedCluster {
    pub fn platform(&self) -> &str {
        crate::json::text_at(&self.spec.platform, "type")
    }

    /// Its VMs are there too.
    pub fn control_plane_namespace(&self) -> String {
        control_plane_namespace(self.namespace(), self.name())
    }

    /// Where a new pod of its control plane may run. HyperShift adds two tolerations of its own.
    pub fn control_plane_demand(&self) -> Demand {
        let built_in = [("control-plane", true.to_string()), ("cluster", self.control_plane_namespace())]
            .map(|(key, value)| Toleration {
                key: Some(format!("{}/{key}", super::HYPERSHIFT_GROUP)),
                value: Some(value),
                effect: Some("NoSchedule".to_owned()),
                ..Toleration::default()
            });
        Demand {
            selector: self.spec.node_selector.clone(),
            tolerations: built_in.into_iter().chain(self.spec.tolerations.iter().cloned()).collect(),
            ..Demand::default()
        }
    }

    /// Whether its VMs run on another cluster's nodes.
    pub fn is_external(&self) -> bool {
        self.spec.platform["kubevirt"]["credentials"].is_object()
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct VirtualMachine {
    pub metadata: ObjectMeta,
    pub placement: Config,
    pub state: String,
}
namespaced!(VirtualMachine, "kubevirt.io", "v1", "VirtualMachine", "virtualmachines");

impl TryFrom<Value> for VirtualMachine {
    type Error = serde_json::Error;

    fn try_from(stored: Value) -> Result<Self, Self::Error> {
        Ok(Self {
            metadata: labelled(&stored)?,
            placement: Config::placement_in(&stored["spec"]["template"]["spec"]),
            state: crate::json::text_at(&stored["status"], "printableStatus").to_owned(),
        })
    }
}

/// The pod in which a VM runs or, with neither a `vm` nor a pool, another pod with a hosted cluster's infra ID.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Value")]
pub struct Launcher {
    pub metadata: ObjectMeta,
    pub vm: String,
    pub affinity: Value,
    pub demand: Demand,
    pub pod: Pod,
}
resource!(Launcher, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

impl TryFrom<Value> for Launcher {
    type Error = serde_json::Error;

    fn try_from(stored: Value) -> Result<Self, Self::Error> {
        let pod = StoredPod::deserialize(&stored)?;
        Ok(Self {
            metadata: labelled(&stored)?,
            vm: crate::json::text_at(&stored["metadata"]["annotations"], "kubevirt.io/domain").to_owned(),
            affinity: stored["spec"]["affinity"].clone(),
            demand: Demand::of_pod(&pod.spec),
            pod: pod.into(),
        })
    }
}

/// A pod of a hosted control plane. Its requests are left out, since a larger node can always come.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredPod")]
pub struct ControlPlanePod {
    pub metadata: ObjectMeta,
    pub node: Option<String>,
    pub finished: bool,
    pub demand: Demand,
}

resource!(ControlPlanePod, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

impl From<StoredPod> for ControlPlanePod {
    fn from(stored: StoredPod) -> Self {
        let Demand { selector, tolerations, affinity, .. } =
            Demand::of_pod(&stored.spec).without_pod_affinity();
        let Pod { metadata, node, finished, .. } = stored.into();
        Self {
            metadata,
            node,
            finished,
            demand: Demand { selector, tolerations, affinity, ..Demand::default() },
        }
    }
}

fn labelled(stored: &Value) -> serde_json::Result<ObjectMeta> {
    let mut metadata = Option::<ObjectMeta>::deserialize(&stored["metadata"])?.unwrap_or_default();
    Ok(ObjectMeta { labels: metadata.labels.take(), ..identity(metadata) })
}
