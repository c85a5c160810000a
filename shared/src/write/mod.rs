//! What a save writes, whatever kind of object it edits.

mod change;
mod kind;
mod plan;
mod request;

use serde_json::Value;

pub(crate) use change::change;
pub use change::{Change, ObjectId, Outcome, Rollout, State};
pub use kind::ChangedKind;
pub use plan::{Attempt, Plan};
pub use request::{Event, Reinstall, Request, Write};

use crate::json::digest;

pub(crate) fn etag(covered: &Value) -> String {
    format!("\"{}\"", digest(covered))
}
