use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A Kubernetes Event about the object that a page shows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct RecentEvent {
    pub at: Option<String>,
    pub is_warning: bool,
    pub reason: String,
    pub message: String,
    /// The component that recorded it.
    pub source: String,
}
