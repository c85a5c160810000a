//! What the hub of Advanced Cluster Management does to the Subscription of its engine.

use crate::{
    config::{Entry, Part},
    environment::PROXY_VARIABLES,
    json::text_at,
    objects::{Object, Subscription},
};

const MANAGED_BY: &str = "multiclusterhubs.operator.open-cluster-management.io/managed-by";

pub const HUB_PACKAGES: [&str; 2] = ["advanced-cluster-management", "stolostron"];

/// Whether a hub replaces the whole config of this Subscription.
pub fn is_managed(subscription: &Subscription) -> bool {
    subscription.label(MANAGED_BY) == Some("true")
}

/// A Subscription that the hub has adopted doesn't name it, and the usual one is assumed.
pub fn hub_namespace(engine: &Subscription) -> &str {
    engine.label("installer.namespace").unwrap_or("open-cluster-management")
}

/// Whether the hub copies such an entry from its own Deployment.
pub fn passes_on(entry: &Entry) -> bool {
    match entry.part {
        Part::NodeSelector | Part::Tolerations => true,
        Part::Env => {
            PROXY_VARIABLES.contains(&text_at(&entry.value, "name")) && entry.value.get("valueFrom").is_none()
        }
        _ => false,
    }
}
