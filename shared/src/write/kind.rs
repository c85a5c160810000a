//! The kinds of object that Berth writes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum ChangedKind {
    Subscription,
    ClusterServiceVersion,
    NodePool,
    Namespace,
    OperatorGroup,
    Role,
    RoleBinding,
    SubscriptionPolicy,
    CustomResourceDefinition,
}

struct Row {
    api_version: &'static str,
    plural: &'static str,
    has_placement: bool,
}

impl ChangedKind {
    fn row(self) -> Row {
        let (api_version, plural, has_placement) = match self {
            Self::Subscription => ("operators.coreos.com/v1alpha1", "subscriptions", true),
            Self::ClusterServiceVersion => ("operators.coreos.com/v1alpha1", "clusterserviceversions", false),
            Self::OperatorGroup => ("operators.coreos.com/v1", "operatorgroups", false),
            Self::NodePool => ("hypershift.openshift.io/v1beta1", "nodepools", true),
            Self::Namespace => ("v1", "namespaces", false),
            Self::Role => ("rbac.authorization.k8s.io/v1", "roles", false),
            Self::RoleBinding => ("rbac.authorization.k8s.io/v1", "rolebindings", false),
            Self::SubscriptionPolicy => ("berth.console/v1alpha1", "subscriptionpolicies", true),
            Self::CustomResourceDefinition => ("apiextensions.k8s.io/v1", "customresourcedefinitions", false),
        };
        Row { api_version, plural, has_placement }
    }

    pub fn api_version(self) -> &'static str {
        self.row().api_version
    }

    /// Its name in the cluster's addresses.
    pub fn plural(self) -> &'static str {
        self.row().plural
    }

    /// Whether Berth edits its placement, so that a report shows its changes line by line.
    pub fn has_placement(self) -> bool {
        self.row().has_placement
    }
}

impl std::fmt::Display for ChangedKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{self:?}")
    }
}
