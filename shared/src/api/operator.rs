use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    health::Health,
    objects::Condition,
    package::{ProvidedApi, WebLink},
};

/// Installed operators in tree order: each is followed by its children.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Operators {
    pub rows: Vec<OperatorRow>,
    pub notices: Vec<Notice>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct OperatorRow {
    pub depth: usize,
    #[serde(flatten)]
    pub operator: OperatorSummary,
}

/// A Subscription with its CSV, or either one alone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct OperatorSummary {
    pub namespace: String,
    pub subscription: Option<String>,
    pub csv: Option<String>,
    pub package: String,
    pub title: String,
    pub version: String,
    pub provider: String,
    pub has_icon: bool,
    /// The one judgement of its health, which every page shows.
    #[serde(default)]
    pub verdict: Health,
    /// The CSV's phase.
    pub status: Badge,
    /// The CSV's message, where it has not succeeded.
    pub status_detail: Option<String>,
    pub upgrade: Option<Badge>,
    pub managed_namespaces: String,
    pub provided_apis: Vec<String>,
    pub last_updated: Option<String>,
    /// In a list of operators: the nodes of its pods, where the user may list those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<String>,
    /// The groups of those nodes, where the user may list nodes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub node_groups: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Badge {
    pub tone: Tone,
    pub text: String,
}

impl Badge {
    pub fn new(tone: Tone, text: impl Into<String>) -> Self {
        Self { tone, text: text.into() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Tone {
    #[default]
    Neutral,
    Success,
    Progress,
    Info,
    Warning,
    Danger,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Notice {
    pub tone: Tone,
    pub title: String,
    pub detail: String,
}

impl Notice {
    pub fn new(tone: Tone, title: &str, detail: impl Into<String>) -> Self {
        Self { tone, title: title.to_owned(), detail: detail.into() }
    }
}

/// What the Details tab shows of a ClusterServiceVersion.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct CsvView {
    pub operator: OperatorSummary,
    pub created_at: Option<String>,
    /// Safe to put in a page: see [`crate::markdown`].
    pub description_html: String,
    pub apis: Vec<ProvidedApi>,
    pub deployments: Vec<String>,
    pub links: Vec<WebLink>,
    pub maintainers: Vec<WebLink>,
    pub conditions: Vec<Condition>,
    pub may_delete: bool,
}
