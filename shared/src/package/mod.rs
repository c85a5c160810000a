//! A package as a catalog offers it: its channels, versions and install modes.

mod token_auth;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use token_auth::Cloud;

use crate::{
    config::Labels,
    health::Health,
    markdown::is_safe_link,
    objects::{Definition, PackageId, Version},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Tile {
    #[serde(flatten)]
    pub id: PackageId,
    pub title: String,
    /// The catalog's display name.
    pub source: String,
    pub provider: String,
    pub summary: String,
    pub keywords: Vec<String>,
    pub categories: Vec<String>,
    pub capability: String,
    pub features: Vec<String>,
    pub valid_subscriptions: Vec<String>,
    pub deprecated: bool,
    pub installations: Vec<Installed>,
}

/// A Subscription to a package.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Installed {
    pub namespace: String,
    pub name: String,
    pub succeeded: bool,
    #[serde(default)]
    pub verdict: Health,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PackageView {
    #[serde(flatten)]
    pub tile: Tile,
    pub default_channel: String,
    /// By name, descending.
    pub channels: Vec<ChannelView>,
    /// Where operators for all namespaces go by default.
    pub global_namespace: String,
    pub may_install: bool,
    pub may_uninstall: bool,
    pub may_create_namespace: bool,
    /// For a user who may install only in some namespaces: the mode of the one that is being browsed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace_mode: Option<InstallMode>,
    /// The OpenShift console's. `None` where there is no such console, or the user may not change them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub enabled_plugins: Option<Vec<String>>,
    /// Where the cluster gives operators short-lived cloud credentials.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cloud: Option<Cloud>,
    /// Of the whole package.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub deprecation: Option<String>,
}

/// What a catalog says of a package, channel or version that it has deprecated.
#[derive(Clone, Debug, PartialEq)]
pub struct Deprecated {
    pub title: String,
    pub message: String,
}

impl std::fmt::Display for Deprecated {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(format!("{}. {}", self.title, self.message).trim_end())
    }
}

impl PackageView {
    pub fn deprecations(&self, channel: &ChannelView, version: &str) -> Vec<Deprecated> {
        let of_version = channel.version(version).and_then(|it| Some(&it.deprecation.as_ref()?.message));
        let all = [
            ("This operator".to_owned(), self.deprecation.as_ref()),
            (format!("The channel {}", channel.name), channel.own_deprecation.as_ref()),
            (format!("Version {version}"), of_version),
        ];
        let stated = |(what, message): (String, Option<&String>)| {
            Some(Deprecated { title: format!("{what} is deprecated"), message: message?.trim().to_owned() })
        };
        all.into_iter().filter_map(stated).collect()
    }

    /// As in the OpenShift console, only this catalog's plugins start enabled.
    pub fn has_trusted_plugins(&self) -> bool {
        self.tile.id.catalog == "redhat-operators"
            && self.tile.id.catalog_namespace == "openshift-marketplace"
    }

    /// Where both the cluster and the channel's operator use short-lived cloud credentials.
    pub fn token_auth(&self, channel: &ChannelView) -> Option<Cloud> {
        self.cloud.filter(|cloud| channel.token_auth.contains(cloud))
    }

    /// The channel with this name, else the default one, else the first.
    pub fn channel(&self, name: &str) -> Option<&ChannelView> {
        let named = |name: &str| self.channels.iter().find(|channel| channel.name == name);
        named(name).or_else(|| named(&self.default_channel)).or(self.channels.first())
    }
}

/// A channel, as its latest bundle describes it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ChannelView {
    pub name: String,
    /// The latest first.
    pub versions: Vec<Version>,
    pub modes: Vec<InstallMode>,
    /// Safe to put in a page: see [`crate::markdown`].
    pub description_html: String,
    /// The package's, or else its own.
    pub deprecation: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub own_deprecation: Option<String>,
    #[serde(default)]
    pub console_plugins: Vec<String>,
    /// The clouds whose short-lived credentials it can use.
    #[serde(default)]
    pub token_auth: Vec<Cloud>,
    pub apis: Vec<ProvidedApi>,
    /// As an OperatorGroup lists them: `Kind.version.group`.
    pub api_ids: Vec<String>,
    pub suggested_namespace: Option<String>,
    pub namespace_template: Option<NamespaceTemplate>,
    pub recommends_monitoring: bool,
    pub monitoring_by_default: bool,
    pub repository: Option<WebLink>,
    pub container_image: String,
    pub created_at: String,
    pub support: String,
}

impl ChannelView {
    pub fn latest(&self) -> Option<&Version> {
        self.versions.first()
    }

    /// By its number or by its CSV's name.
    pub fn version(&self, wanted: &str) -> Option<&Version> {
        self.versions.iter().find(|it| it.version == wanted || it.csv == wanted)
    }

    /// The template's name wins, but for one namespace only the plain annotation makes a suggestion.
    pub fn suggestion(&self, mode: InstallMode) -> Option<&str> {
        let from_template = self.namespace_template.as_ref().map(|template| template.name.as_str());
        let offered = mode == InstallMode::AllNamespaces || self.suggested_namespace.is_some();
        from_template.or(self.suggested_namespace.as_deref()).filter(|_| offered)
    }

    pub fn offers_monitoring_in(&self, namespace: &str) -> bool {
        self.recommends_monitoring
            && namespace.starts_with("openshift-")
            && self.suggestion(InstallMode::AllNamespaces) == Some(namespace)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct NamespaceTemplate {
    pub name: String,
    pub labels: Labels,
    pub annotations: Labels,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum InstallMode {
    AllNamespaces,
    OwnNamespace,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ProvidedApi {
    pub title: String,
    pub version: String,
    pub description: String,
}

impl From<&Definition> for ProvidedApi {
    fn from(api: &Definition) -> Self {
        Self {
            title: api.title().to_owned(),
            version: api.version.clone(),
            description: api.description.clone(),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct WebLink {
    pub text: String,
    /// Only ever a web or mail address.
    pub url: Option<String>,
}

impl WebLink {
    pub fn new(text: &str, url: String) -> Self {
        Self { text: text.to_owned(), url: Some(url).filter(|url| is_safe_link(url)) }
    }
}
