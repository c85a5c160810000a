use k8s_openapi::{
    api::core::v1::{NodeSpec, Taint},
    apimachinery::pkg::{api::resource::Quantity, apis::meta::v1::ObjectMeta},
};
use serde::Deserialize;
use std::collections::BTreeMap;

use super::{identity, lenient, resource};
use crate::{
    config::Labels,
    quantity::{self, Amounts},
};

/// What the scheduler's filters read of a node.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(from = "StoredNode")]
pub struct Node {
    pub metadata: ObjectMeta,
    pub labels: Labels,
    pub taints: Vec<Taint>,
    pub cordoned: bool,
    pub allocatable: Amounts,
}
resource!(Node, ClusterResourceScope, "v1", "", "v1", "Node", "nodes");

/// From protobuf it has only the fields in `protobuf/messages.rs`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct StoredNode {
    #[serde(deserialize_with = "super::metadata::brief")]
    pub metadata: ObjectMeta,
    pub spec: NodeSpec,
    #[serde(deserialize_with = "lenient")]
    pub status: Room,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Room {
    pub allocatable: BTreeMap<String, Quantity>,
}

impl From<StoredNode> for Node {
    fn from(StoredNode { mut metadata, spec, status }: StoredNode) -> Self {
        let taints = spec.taints.into_iter().flatten().map(|taint| Taint { time_added: None, ..taint });
        Self {
            labels: metadata.labels.take().unwrap_or_default(),
            metadata: identity(metadata),
            taints: taints.collect(),
            cordoned: spec.unschedulable.unwrap_or_default(),
            allocatable: quantity::amounts(&status.allocatable),
        }
    }
}
