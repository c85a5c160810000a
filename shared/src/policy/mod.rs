//! SubscriptionPolicies: what one says, whether it is valid, and which Subscriptions it matches.

mod checks;
mod crd;
mod label_selector;
mod set;
mod spec;
mod status;

pub use crd::crd;
pub use label_selector::{LabelSelector, Requirement, SelectorError};
pub use set::{NamespaceMeta, Policies, Policy};
pub use spec::{Exclude, Match, Mode, Spec};
pub use status::{ComplianceState, Counts, Status};

/// `"true"` on a policy makes it match nothing, so that its entries are taken back.
pub const RETRACT: &str = "berth.console/retract";

pub const INSTALL_CRD: &str = "berth crds | oc apply -f -";
