use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Badge, Notice, OperatorSummary, PlacedEntry, RecentEvent, TreeRow};
use crate::{
    config::{Config, Field, Labels},
    objects::Condition,
    propagation::Propagate,
    save::Approval,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionView {
    pub namespace: String,
    pub name: String,
    /// As in the `ETag` header.
    pub etag: String,
    /// `spec.config` without what is inherited.
    pub own: Config,
    pub inherited: Vec<PlacedEntry>,
    /// `None` where the annotation is absent.
    pub propagate: Option<Propagate>,
    /// What it passes on where the annotation is absent, and a policy says so.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub propagate_default: Option<DefaultPropagate>,
    pub inherit: bool,
    pub may_edit: bool,
    pub may_uninstall: bool,
    /// The variables that the bundle gives its containers.
    pub bundle_env: Vec<Value>,
    /// The requests and limits of the bundle's containers, a line for each.
    pub bundle_resources: Vec<String>,
    pub operator: OperatorSummary,
    pub updates: Updates,
    pub details: SubscriptionDetails,
    pub notices: Vec<Notice>,
    pub cautions: Vec<Caution>,
    /// Fields that the operator itself copies to its children, whatever `propagate` says.
    pub copies: Vec<Field>,
    /// This Subscription, then its descendants in tree order.
    pub tree: Vec<TreeRow>,
    /// The newest first; `None` where they can't be listed.
    #[serde(default)]
    pub events: Option<Vec<RecentEvent>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Updates {
    /// For `If-Match` on the `updates` route.
    pub etag: String,
    pub channel: Option<String>,
    pub approval: Approval,
    /// Other Subscriptions in the namespace with manual approval, which holds for all of them.
    pub manual_neighbours: Vec<String>,
    pub installed: String,
    pub installing: String,
    /// Whether `installing` counts anything.
    pub in_progress: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionDetails {
    pub labels: Labels,
    pub created_at: Option<String>,
    pub owners: Vec<Owner>,
    pub installed_version: Option<String>,
    pub starting_version: Option<String>,
    pub catalog: String,
    pub catalog_health: Badge,
    pub install_plan: Option<String>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Owner {
    pub kind: String,
    pub name: String,
}

/// A field that another manager is known to overwrite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Caution {
    pub field: Field,
    pub message: String,
    /// The Subscription to edit instead.
    pub parent: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct DefaultPropagate {
    pub fields: BTreeSet<Field>,
    pub policies: Vec<String>,
}
