//! The kinds of object that Berth writes.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::component::ComponentKind;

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
    Job,
    /// The OpenShift console's settings, for their list of plugins.
    Console,
    /// Written as its name in commands, such as "storagecluster".
    #[serde(untagged)]
    Component(ComponentKind),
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
            Self::Console => ("operator.openshift.io/v1", "consoles", false),
            Self::Job => ("batch/v1", "jobs", true),
            Self::Component(kind) => (kind.row.api_version, kind.row.plural, true),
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

    /// The `kind` of its objects.
    pub fn object_kind(self) -> String {
        match self {
            Self::Component(kind) => kind.row.kind.to_owned(),
            _ => self.to_string(),
        }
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
        match self {
            Self::Component(kind) => formatter.write_str(kind.row.title),
            _ => write!(formatter, "{self:?}"),
        }
    }
}
