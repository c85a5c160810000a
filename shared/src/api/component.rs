use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Badge, Health, Notice, RecentEvent};
use crate::{
    component::{ComponentId, Group},
    config::{Config, Labels},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Components {
    pub components: Vec<ComponentView>,
    /// What is left out, and why.
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ComponentView {
    #[serde(flatten)]
    pub id: ComponentId,
    pub group: Group,
    /// The version that this cluster serves.
    pub api_version: String,
    /// The object that holds its placement, such as "ConfigMap openshift-monitoring/cluster-monitoring-config".
    pub object: String,
    /// False where the first save will create that object.
    pub exists: bool,
    /// As in the `ETag` header.
    pub etag: String,
    pub verdict: Health,
    /// `verdict`, in a few words.
    pub status: Badge,
    pub may_edit: bool,
    /// Why Berth doesn't edit it.
    pub locked: Option<String>,
    /// The component to edit in its place.
    pub owner: Option<ComponentId>,
    pub parts: Vec<PartView>,
    /// Only where one component is read. The newest first.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub events: Option<Vec<RecentEvent>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PartView {
    pub name: String,
    pub governs: String,
    /// Where it is in the object.
    pub field: String,
    /// Its tolerations and node selector, without the built-in ones.
    pub own: Config,
    /// The built-in tolerations that are in force.
    pub built_in: Vec<Value>,
    /// Those that its own list has replaced.
    pub lost: Vec<Value>,
    /// The selector that is in force while it has none.
    pub default_selector: Labels,
    /// Why it takes no node selector.
    pub no_selector: Option<String>,
    /// `None` where they can't be listed.
    pub pods: Option<Vec<PartPod>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PartPod {
    pub name: String,
    /// Only for a pod outside the component's main namespace, such as one of a hub's engine.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The name of its Deployment, DaemonSet or other controller.
    pub workload: String,
    pub node: Option<String>,
    pub running: bool,
    pub state: Badge,
    pub message: Option<String>,
    /// Whether it has the part's own tolerations and selector.
    pub current: bool,
}

/// Placements that an editor can be filled in from.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacementSources {
    pub sources: Vec<PlacementSource>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacementSource {
    /// Such as "the policy infra".
    pub title: String,
    pub placement: Config,
}

/// Something that a NodePool needs beside its own placement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PoolDependency {
    pub title: String,
    pub component: ComponentId,
    pub status: Badge,
    pub detail: String,
}

/// OLM's unpack Jobs in one namespace that have failed, or that are unschedulable.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct StuckJobs {
    pub names: Vec<String>,
}
