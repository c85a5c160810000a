//! Passing an operator's config to the operators that it depends on.

mod deprecated;
mod family;
mod import;
mod note;
mod order;
mod plan;
mod record;
mod rivalry;
mod settings;

pub use deprecated::*;
pub use family::Family;
pub use import::ImportWait;
pub use note::{Note, NoteKind, Offer};
pub use plan::Plan;
pub use record::{RecordError, Source, SourcedEntries, SourcedEntry};
pub use rivalry::{BACK_OFF, Move, Rivalry};
pub use settings::{Inherit, Propagate, PropagateChange};

/// The fields that a Subscription passes on. Written by users.
pub const PROPAGATE: &str = "berth.console/propagate";
/// `"false"` opts a Subscription out. Written by users.
pub const INHERIT: &str = "berth.console/inherit";
/// What Berth added to a Subscription, and from whom.
pub const INHERITED: &str = "berth.console/inherited";
