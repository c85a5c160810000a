//! Creating, changing and deleting a policy, with every write to a Subscription that follows.

mod effects;
mod manifest;
mod plan;

pub use effects::{Effects, Operators};
pub use manifest::Manifest;
pub use plan::{PolicyEdit, Refusal, etag, install_crd, plan, status_write};
