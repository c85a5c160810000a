//! The objects from which OpenShift's admission takes a node selector.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;

use super::{lenient, resource};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Scheduler {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: SchedulerSpec,
}

resource!(
    Scheduler,
    ClusterResourceScope,
    "config.openshift.io/v1",
    "config.openshift.io",
    "v1",
    "Scheduler",
    "schedulers"
);

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct SchedulerSpec {
    pub default_node_selector: String,
}
