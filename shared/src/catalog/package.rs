//! Reading one PackageManifest. Its annotations are written by strangers, and any can be malformed.

use std::collections::BTreeSet;

use serde::Deserialize;
use serde_json::Value;

use super::Inventory;
use crate::{
    api::{
        ChannelView, InstallMode, NamespaceTemplate, PackageId, PackageView, ProvidedApi, Tile, Version,
        WebLink,
    },
    markdown::to_safe_html,
    objects::{BundleDescription, CONSOLE_PLUGINS, Object, PackageChannel, PackageManifest},
    package::Cloud,
    text::recognise,
    validate::names,
};

/// By their names in the old list annotation, and in the newer one annotation each.
const FEATURES: [(&str, &[&str]); 10] = [
    ("Disconnected", &["disconnected"]),
    ("Proxy-aware", &["proxy-aware", "proxy"]),
    ("Designed for FIPS", &["fips-compliant", "fips", "fipsmode"]),
    ("Configurable TLS ciphers", &["tls-profiles"]),
    ("Auth Token AWS", &["token-auth-aws"]),
    ("Auth Token Azure", &["token-auth-azure"]),
    ("Auth Token GCP", &["token-auth-gcp"]),
    ("Cloud-Native Network Function", &["cnf"]),
    ("Container Network Interface", &["cni"]),
    ("Container Storage Interface", &["csi"]),
];

const LONGEST_SUMMARY: usize = 240;

fn default_head(manifest: &PackageManifest) -> Option<&BundleDescription> {
    let channels = &manifest.status.channels;
    channels
        .iter()
        .find(|channel| channel.name == manifest.status.default_channel)
        .or(channels.first())
        .map(|channel| &channel.head)
}

pub(super) fn is_standalone(manifest: &PackageManifest) -> bool {
    default_head(manifest).is_some_and(|head| {
        head.annotation("operators.operatorframework.io/operator-type") != "non-standalone"
    })
}

impl BundleDescription {
    fn annotation(&self, key: &str) -> &str {
        self.annotations.get(key).map_or("", |value| value.trim())
    }

    fn listed(&self, key: &str) -> Vec<String> {
        serde_json::from_str(self.annotation(key)).unwrap_or_default()
    }

    fn console_plugins(&self) -> Vec<String> {
        let listed = BTreeSet::from_iter(self.listed(CONSOLE_PLUGINS));
        listed.into_iter().filter(|name| names::object_name(name).is_ok()).collect()
    }

    fn has_token_auth(&self, cloud: Cloud) -> bool {
        self.annotation(&format!("features.operators.openshift.io/token-auth-{}", cloud.name())) == "true"
    }

    fn features(&self) -> Vec<String> {
        let listed = self.listed("operators.openshift.io/infrastructure-features");
        let has = |names: &[&str]| match self
            .annotation(&format!("features.operators.openshift.io/{}", names[0]))
        {
            "" => listed.iter().any(|name| recognise(name, names).is_some()),
            stated => stated == "true",
        };
        FEATURES.iter().filter(|(_, names)| has(names)).map(|(label, _)| (*label).to_owned()).collect()
    }
}

fn first_given<'a>(texts: impl IntoIterator<Item = &'a str>) -> String {
    texts.into_iter().map(str::trim).find(|text| !text.is_empty()).unwrap_or_default().to_owned()
}

pub fn tile(manifest: &PackageManifest, inventory: &Inventory) -> Tile {
    let (status, none) = (&manifest.status, BundleDescription::default());
    let head = default_head(manifest).unwrap_or(&none);
    let id = PackageId {
        name: manifest.name().to_owned(),
        catalog: status.catalog_source.clone(),
        catalog_namespace: status.catalog_source_namespace.clone(),
    };
    let prose = head.description.lines().filter(|line| !line.starts_with('#'));
    let categories: BTreeSet<&str> =
        head.annotation("categories").split(',').map(str::trim).filter(|name| !name.is_empty()).collect();
    Tile {
        title: first_given([head.display_name.as_str(), &id.name]),
        source: first_given([status.catalog_source_display_name.as_str(), &id.catalog]),
        provider: status.provider.name.trim().to_owned(),
        summary: first_given([head.annotation("description")].into_iter().chain(prose))
            .chars()
            .take(LONGEST_SUMMARY)
            .collect(),
        keywords: head.keywords.clone(),
        categories: categories.into_iter().map(str::to_owned).collect(),
        capability: head.annotation("capabilities").to_owned(),
        features: head.features(),
        valid_subscriptions: head.listed("operators.openshift.io/valid-subscription"),
        deprecated: status.deprecation.is_some(),
        installations: inventory.installations(&id),
        id,
    }
}

/// The user's rights and the global namespace are left for the caller to fill in.
pub fn package(manifest: &PackageManifest, inventory: &Inventory) -> PackageView {
    let mut channels: Vec<_> =
        manifest.status.channels.iter().map(|channel| channel_view(manifest, channel)).collect();
    channels.sort_by_cached_key(|channel| std::cmp::Reverse(natural_order(&channel.name)));
    PackageView {
        tile: tile(manifest, inventory),
        default_channel: manifest.status.default_channel.clone(),
        channels,
        deprecation: manifest.status.deprecation.as_ref().map(|it| it.message.clone()),
        ..PackageView::default()
    }
}

/// So that stable-4.20 comes after stable-4.9.
fn natural_order(name: &str) -> Vec<(Option<u64>, String)> {
    name.split(|c: char| !c.is_alphanumeric())
        .map(|part| (part.trim_start_matches('v').parse().ok(), part.to_owned()))
        .collect()
}

fn channel_view(manifest: &PackageManifest, channel: &PackageChannel) -> ChannelView {
    let head = &channel.head;
    let latest = Version {
        csv: channel.current_csv.clone(),
        version: first_given([head.version.as_str(), &channel.current_csv]),
        deprecation: channel
            .entries
            .iter()
            .find(|it| it.csv == channel.current_csv)
            .and_then(|it| it.deprecation.clone()),
    };
    let mut older: Vec<Version> = channel
        .entries
        .iter()
        .filter(|entry| entry.csv != latest.csv && !entry.version.is_empty())
        .cloned()
        .collect();
    older.sort_by_cached_key(|entry| std::cmp::Reverse(semver::Version::parse(&entry.version).ok()));
    let supports = |mode: &InstallMode| {
        head.install_modes.iter().any(|it| it.supported && it.mode == format!("{mode:?}"))
    };
    let owned = || head.customresourcedefinitions.owned.iter().chain(&head.apiservicedefinitions.owned);
    let template =
        serde_json::from_str::<Value>(head.annotation("operatorframework.io/suggested-namespace-template"))
            .unwrap_or_default();
    let suggested = head.annotation("operatorframework.io/suggested-namespace");
    let repository = head.annotation("repository");
    ChannelView {
        name: channel.name.clone(),
        versions: [latest].into_iter().chain(older).collect(),
        modes: [InstallMode::AllNamespaces, InstallMode::OwnNamespace].into_iter().filter(supports).collect(),
        description_html: to_safe_html(&head.description),
        deprecation: manifest
            .status
            .deprecation
            .as_ref()
            .or(channel.deprecation.as_ref())
            .map(|it| it.message.clone()),
        own_deprecation: channel.deprecation.as_ref().map(|it| it.message.clone()),
        console_plugins: head.console_plugins(),
        token_auth: Cloud::ALL.into_iter().filter(|cloud| head.has_token_auth(*cloud)).collect(),
        apis: owned().map(ProvidedApi::from).collect(),
        api_ids: owned().map(|api| format!("{}.{}.{}", api.kind, api.version, api.api_group())).collect(),
        suggested_namespace: names::dns_label(suggested).ok().map(|()| suggested.to_owned()),
        namespace_template: NamespaceTemplate::deserialize(&template["metadata"])
            .ok()
            .filter(|it| names::dns_label(&it.name).is_ok()),
        recommends_monitoring: head.annotation("operatorframework.io/cluster-monitoring") == "true",
        monitoring_by_default: manifest.status.provider.name.contains("Red Hat")
            && head.annotation("console.openshift.io/operator-monitoring-default") == "true",
        repository: (!repository.is_empty()).then(|| WebLink::new(repository, repository.to_owned())),
        container_image: head.annotation("containerImage").to_owned(),
        created_at: head.annotation("createdAt").to_owned(),
        support: head.annotation("support").to_owned(),
    }
}
