use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Badge, Health};
use crate::{config::Part, objects::Link, propagation::Note};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TreeRow {
    pub name: String,
    pub title: String,
    pub depth: usize,
    /// Why it is the child of the row that it stands under.
    pub link: Option<Link>,
    /// Its parents other than that row.
    pub other_parents: Vec<Relative>,
    pub etag: String,
    pub inherit: bool,
    pub may_edit: bool,
    pub entries: Vec<PlacedEntry>,
    pub notes: Vec<Note>,
    /// Whether the Subscription holds all that it should inherit.
    pub saved: Badge,
    /// Whether its Deployments have what it holds.
    pub applied: Badge,
    pub running: Badge,
    pub pods: Vec<PodView>,
    #[serde(default)]
    pub verdict: Health,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Relative {
    pub name: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacedEntry {
    pub field: Part,
    pub value: Value,
    pub origin: Origin,
    /// The Subscriptions that it came from.
    pub from: Vec<String>,
    /// The policies that it came from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub policies: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    Own,
    Inherited,
    Orphaned,
    /// Own as far as Berth's record goes, but put there by odf-operator.
    Copied,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PodView {
    pub name: String,
    pub deployment: String,
    pub node: Option<String>,
    pub state: Badge,
    pub message: Option<String>,
}
