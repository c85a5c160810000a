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
}

impl ChangedKind {
    fn resource(self) -> (&'static str, &'static str) {
        match self {
            Self::Subscription => ("operators.coreos.com/v1alpha1", "subscriptions"),
            Self::ClusterServiceVersion => ("operators.coreos.com/v1alpha1", "clusterserviceversions"),
            Self::OperatorGroup => ("operators.coreos.com/v1", "operatorgroups"),
            Self::NodePool => ("hypershift.openshift.io/v1beta1", "nodepools"),
            Self::Namespace => ("v1", "namespaces"),
            Self::Role => ("rbac.authorization.k8s.io/v1", "roles"),
            Self::RoleBinding => ("rbac.authorization.k8s.io/v1", "rolebindings"),
        }
    }

    pub fn api_version(self) -> &'static str {
        self.resource().0
    }

    /// Its name in the cluster's addresses, and in Berth's.
    pub fn plural(self) -> &'static str {
        self.resource().1
    }
}

impl std::fmt::Display for ChangedKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{self:?}")
    }
}
