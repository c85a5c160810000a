use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{objects::Channel, scheduling::Fleet};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Session {
    /// The API server's address.
    pub cluster: String,
    /// What admins call the cluster, where Berth can tell.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cluster_name: Option<String>,
    pub user: Option<String>,
    pub default_namespace: String,
    pub banner: Option<String>,
    /// Whether the caller came by the sign-in page.
    pub can_sign_out: bool,
    /// Why no controller is known to run; `None` where one is.
    pub no_controller: Option<String>,
    /// Berth's own, with the commit that it was built from.
    #[serde(default)]
    pub version: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SignInOffer {
    /// Whether this caller can sign in with a Kubernetes token. Not with the launch token, nor behind a login proxy.
    pub by_token: bool,
    /// Whether this caller can log in at `/auth/login`, through an OIDC provider or OpenShift's OAuth server.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub by_provider: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SignedIn {
    pub user: Option<String>,
    /// After a sign-out that could not revoke the login's token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Renewed {
    /// False where the cookie's token is still good.
    pub has_new_token: bool,
}

/// It has no `Debug`, so that it can't end up in a log.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SignIn {
    pub token: String,
}

impl SignIn {
    /// Without what copying adds: line breaks, quotes, and the word Bearer.
    pub fn bare_token(&self) -> String {
        self.token
            .split_whitespace()
            .filter(|word| !word.eq_ignore_ascii_case("bearer"))
            .collect::<String>()
            .trim_matches(['"', '\''])
            .to_owned()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Namespaces {
    pub names: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeGroups {
    #[serde(flatten)]
    pub fleet: Fleet,
    /// Of the nodes that are in no group, because Berth can't read them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unreadable: Vec<String>,
}

/// The taints and labels that the cluster's nodes have.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeTraits {
    pub taints: Vec<NodeTrait>,
    pub labels: Vec<NodeTrait>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct NodeTrait {
    pub key: String,
    pub value: String,
    /// Empty for a label.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub effect: String,
    /// How many nodes have it.
    pub nodes: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Channels {
    pub channels: Vec<Channel>,
}
