use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::Deserialize;
use serde_json::Value;

use super::resource;

/// A SubscriptionPolicy as it is stored. It stays JSON, so that an invalid one loads too.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct SubscriptionPolicy {
    pub metadata: ObjectMeta,
    pub spec: Value,
    pub status: Value,
}

resource!(
    SubscriptionPolicy,
    ClusterResourceScope,
    "berth.console/v1alpha1",
    "berth.console",
    "v1alpha1",
    "SubscriptionPolicy",
    "subscriptionpolicies"
);
