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
}

impl Problem {
    pub fn new(status: u16, title: &str, detail: impl ToString) -> Self {
        Self {
            status,
            title: title.to_owned(),
            detail: detail.to_string(),
            errors: Vec::new(),
            existing: None,
        }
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
