use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::objects::Channel;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    /// The API server's address.
    pub cluster: String,
    pub user: Option<String>,
    pub default_namespace: String,
    pub banner: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Namespaces {
    pub names: Vec<String>,
}

/// The taints and labels that the cluster's nodes have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeTraits {
    pub taints: Vec<NodeTrait>,
    pub labels: Vec<NodeTrait>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeTrait {
    pub key: String,
    pub value: String,
    /// Empty for a label.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub effect: String,
    /// How many nodes have it.
    pub nodes: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Channels {
    pub channels: Vec<Channel>,
}
