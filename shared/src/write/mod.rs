//! What a save writes, whatever kind of object it edits.

mod change;
mod confirmation;
mod kind;
mod plan;
mod request;
mod undo;

use serde_json::Value;

pub(crate) use change::change;
pub use change::{Change, ObjectId, Outcome, Rollout, State};
pub use confirmation::Confirmation;
pub use kind::ChangedKind;
pub use plan::{Attempt, Plan};
pub use request::{Event, Reinstall, Request, Write};
pub use undo::Undo;

use crate::json::digest;

pub(crate) fn etag(covered: &Value) -> String {
    format!("\"{}\"", digest(covered))
}
