//! Giving each operator the config of those that depend on it, and of the policies that match it.

mod bundle_pods;
mod compliance;
mod default;
mod deprecated;
mod family;
mod import;
mod install;
mod node_check;
mod note;
mod offers;
mod order;
mod plan;
mod planner;
mod policy_sources;
mod record;
mod rivalry;
mod settings;

pub(crate) use bundle_pods::BundlePods;
pub use compliance::{Compliance, compliance};
pub use default::PropagateDefault;
pub use deprecated::*;
pub use family::Family;
pub use import::ImportWait;
pub use install::NewSubscription;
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
/// The fields that policies have a Subscription pass on, in the place of [`PROPAGATE`]. Written by Berth.
pub const PROPAGATE_DEFAULT: &str = "berth.console/propagate-default";
