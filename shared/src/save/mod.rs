//! Saving an edit of one Subscription.

pub(crate) mod apply;
mod confirmations;
mod deprecated;
mod edit;
mod etag;
mod plan;
mod planned;
mod undo;
mod warnings;

pub use deprecated::*;
pub use edit::{Approval, ConfigEdit, Edit, InheritanceEdit, UpdatesEdit};
pub use etag::{config_etag, etag_for, updates_etag};
pub use plan::{
    failure_event, findings, is_needless, plan_edit, plan_edit_under, propagation_write, with_edit,
    with_edit_under,
};
pub(crate) use planned::stored_result;
pub use warnings::{olm_will_be_slow, unstick_unchecked};

pub use crate::validate::tolerance_warning;
