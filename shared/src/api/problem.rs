use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::validate::FieldError;

/// An RFC 9457 `application/problem+json` body.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Problem {
    pub status: u16,
    pub title: String,
    pub detail: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub errors: Vec<FieldError>,
    /// The namespace and name of a Subscription that is in the way.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub existing: Option<(String, String)>,
    /// Whether a write may have been made all the same.
    #[serde(default, rename = "outcomeUnknown", skip_serializing_if = "std::ops::Not::not")]
    pub outcome_unknown: bool,
}

impl Problem {
    /// The title where a save takes other confirmations than its preview did.
    pub const PLAN_CHANGED: &str = "The plan has changed";

    pub fn new(status: u16, title: &str, detail: impl ToString) -> Self {
        Self {
            status,
            title: title.to_owned(),
            detail: detail.to_string(),
            errors: Vec::new(),
            existing: None,
            outcome_unknown: false,
        }
    }

    /// What became of a write that ended with it. `done` is a word such as "saved".
    pub fn outcome(&self, done: &str) -> String {
        if self.outcome_unknown { format!("Not known whether it was {done}") } else { format!("Not {done}") }
    }

    /// The same, for a request that may have had its effect.
    pub fn with_unknown_outcome(self) -> Self {
        Self { outcome_unknown: true, ..self }
    }

    /// Whether it is an answer about the thing asked for, rather than trouble in getting one.
    pub fn is_lasting(&self) -> bool {
        (400..500).contains(&self.status) && ![401, 429].contains(&self.status)
    }

    /// Whether sending the same install again can't help until something else changes.
    pub fn blocks_an_install(&self) -> bool {
        matches!(self.status, 403 | 409) || self.errors.iter().any(|error| !error.field.is_empty())
    }

    pub fn is_stale(&self) -> bool {
        self.status == 412
    }
}

/// One message on a live route: the whole view again, or why there is none just now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Update<T> {
    View(T),
    Problem(Problem),
}
