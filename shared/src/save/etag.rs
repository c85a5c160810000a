//! The tags that tell a save whether it was made from what is stored.

use serde_json::json;

use super::Edit;
use crate::{
    objects::{Object, Subscription},
    propagation::{INHERIT, PROPAGATE, SourcedEntries},
    write::etag,
};

/// Covers own entries and the user's annotations alone, so that neither OLM's status writes
/// nor propagation make a save stale.
pub fn config_etag(subscription: &Subscription) -> String {
    let annotations = [PROPAGATE, INHERIT].map(|key| subscription.annotation(key));
    etag(&json!([subscription.uid(), SourcedEntries::own_config(subscription).canonical(), annotations]))
}

pub fn updates_etag(subscription: &Subscription) -> String {
    etag(&json!([subscription.uid(), subscription.spec.channel, subscription.is_manual()]))
}

/// The tag that guards `edit`.
pub fn etag_for(edit: &Edit, subscription: &Subscription) -> String {
    match edit {
        Edit::Config(_) | Edit::Inheritance(_) => config_etag(subscription),
        Edit::Updates(_) => updates_etag(subscription),
    }
}
