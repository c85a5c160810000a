//! HyperShift's and KubeVirt's objects.

use k8s_openapi::{
    api::core::v1::Taint,
    apimachinery::pkg::{api::resource::Quantity, apis::meta::v1::ObjectMeta},
};
use serde::Deserialize;
use serde_json::Value;

use super::{Condition, Object, Pod, identity, lenient, namespaced, resource};
use crate::config::{Config, Labels};

pub const KUBEVIRT: &str = "KubeVirt";
pub const POOL_LABEL: &str = "hypershift.openshift.io/nodepool-name";
pub const INFRA_LABEL: &str = "hypershift.openshift.io/infra-id";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct NodePool {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: PoolSpec,
    #[serde(deserialize_with = "lenient")]
    pub status: PoolStatus,
}
namespaced!(NodePool, "hypershift.openshift.io", "v1beta1", "NodePool", "nodepools");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct PoolSpec {
    pub cluster_name: String,
    pub replicas: Option<u32>,
    pub auto_scaling: Option<Range>,
    pub paused_until: Option<String>,
    pub management: Management,
    pub platform: PoolPlatform,
    /// For the guest cluster's nodes.
    pub taints: Vec<Taint>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Range {
    pub min: u32,
    pub max: u32,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Management {
    pub upgrade_type: String,
    pub replace: Replacement,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Replacement {
    pub strategy: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct PoolPlatform {
    #[serde(rename = "type")]
    pub kind: String,
    pub kubevirt: Machine,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Machine {
    pub node_selector: Labels,
    /// Only where the cluster's CRD has the field.
    pub tolerations: Vec<Value>,
    pub compute: Compute,
    pub host_devices: Vec<HostDevice>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Compute {
    pub cores: u32,
    pub memory: Quantity,
    pub qos_class: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct HostDevice {
    pub device_name: String,
    pub count: Option<u32>,
}

#[derive(Clone, Debug, Default, Deserialize)]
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
        format!("{}-{}", self.namespace(), self.spec.cluster_name.replace('.', "-"))
    }

    /// Whether a VM or its pod is one of this pool's.
    pub fn has(&self, object: &impl Object) -> bool {
        object.label(POOL_LABEL) == Some(self.name()) && object.namespace() == self.vm_namespace()
    }

    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        self.status.conditions.iter().find(|condition| condition.kind == kind)
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct HostedCluster {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: ClusterSpec,
}
namespaced!(HostedCluster, "hypershift.openshift.io", "v1beta1", "HostedCluster", "hostedclusters");

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct ClusterSpec {
    #[serde(rename = "infraID")]
    pub infra_id: String,
    pub paused_until: Option<String>,
    platform: Value,
}

impl HostedCluster {
    pub fn platform(&self) -> &str {
        crate::json::text_at(&self.spec.platform, "type")
    }

    /// Whether its VMs run on another cluster's nodes.
    pub fn is_external(&self) -> bool {
        self.spec.platform["kubevirt"]["credentials"].is_object()
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(from = "Value")]
pub struct VirtualMachine {
    pub metadata: ObjectMeta,
    pub placement: Config,
    pub state: String,
}
namespaced!(VirtualMachine, "kubevirt.io", "v1", "VirtualMachine", "virtualmachines");

impl From<Value> for VirtualMachine {
    fn from(stored: Value) -> Self {
        Self {
            metadata: labelled(&stored),
            placement: Config::placement_in(&stored["spec"]["template"]["spec"]),
            state: crate::json::text_at(&stored["status"], "printableStatus").to_owned(),
        }
    }
}

/// The pod in which a VM runs.
#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "Value")]
pub struct Launcher {
    pub metadata: ObjectMeta,
    pub vm: String,
    pub affinity: Value,
    pub pod: Pod,
}
resource!(Launcher, NamespaceResourceScope, "v1", "", "v1", "Pod", "pods");

impl TryFrom<Value> for Launcher {
    type Error = serde_json::Error;

    fn try_from(stored: Value) -> Result<Self, Self::Error> {
        Ok(Self {
            metadata: labelled(&stored),
            vm: crate::json::text_at(&stored["metadata"]["annotations"], "kubevirt.io/domain").to_owned(),
            affinity: stored["spec"]["affinity"].clone(),
            pod: Pod::deserialize(&stored)?,
        })
    }
}

fn labelled(stored: &Value) -> ObjectMeta {
    let mut metadata = ObjectMeta::deserialize(&stored["metadata"]).unwrap_or_default();
    ObjectMeta { labels: metadata.labels.take(), ..identity(metadata) }
}
