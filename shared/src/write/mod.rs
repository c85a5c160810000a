//! What a save writes, whatever kind of object it edits.

mod change;
mod kind;

use serde_json::Value;

pub(crate) use change::change;
pub use change::{Change, Outcome, Rollout, State};
pub use kind::ChangedKind;

use crate::json::digest;

pub(crate) fn etag(covered: &Value) -> String {
    format!("\"{}\"", digest(covered))
}
