//! The packages on offer, and the CSVs that they install.

use anyhow::Result;
use base64::{Engine, prelude::BASE64_STANDARD};
use serde::Deserialize;
use serde_json::{Map, Value, json};
use sha2::{Digest, Sha256};

use crate::{from_yaml, kinds::CSV};

pub const NAMESPACE: &str = "openshift-marketplace";
const PLUGINS: &str = "console.openshift.io/plugins";

pub struct Catalog(pub Vec<Package>);

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Package {
    pub name: String,
    pub catalog: String,
    /// A second catalog that has the same name.
    pub also_in: Option<String>,
    pub title: String,
    pub annotations: Map<String, Value>,
    /// The supported install modes, where they are not the usual ones.
    pub modes: Option<Vec<String>>,
    pub deprecation: Option<String>,
    /// Why its InstallPlan fails.
    pub failure: Option<String>,
    /// A built-in API that it needs and no sandbox has, as `Kind.group`.
    pub missing_api: Option<String>,
    /// Whether no registry has its bundle's image.
    pub missing_bundle: bool,
    #[serde(skip)]
    pub is_trouble: bool,
    pub description: String,
    pub channels: Vec<Channel>,
    pub requires: Vec<String>,
    apis: Vec<ProvidedApi>,
    deployments: Vec<Value>,
}

#[derive(Deserialize)]
pub struct Channel {
    pub name: String,
    pub version: String,
}

#[derive(Deserialize)]
struct ProvidedApi {
    kind: String,
    group: String,
    #[serde(default)]
    description: String,
}

/// One version of a package: the head of one of its channels.
#[derive(Clone, Copy)]
pub struct Bundle<'a> {
    pub package: &'a Package,
    pub channel: &'a Channel,
    /// Higher is newer.
    pub rank: usize,
}

impl Catalog {
    pub fn load() -> Result<Self> {
        let mut packages: Vec<Package> = from_yaml(include_str!("../data/catalog.yaml"))?;
        let troubles: Vec<Package> = from_yaml(include_str!("../data/troubles.yaml"))?;
        packages.extend(troubles.into_iter().map(|package| Package { is_trouble: true, ..package }));
        Ok(Self(packages))
    }

    /// Adds packages that do nothing, to make a catalog as large as a real one.
    pub fn pad(mut self, count: usize) -> Self {
        self.0.extend((0..count).map(|index| Package {
            name: format!("filler-{index}"),
            catalog: "community-operators".to_owned(),
            title: format!("Filler {index}"),
            description: "It only takes up room. ".repeat(200),
            channels: vec![Channel { name: "stable".to_owned(), version: "1.0.0".to_owned() }],
            ..Package::default()
        }));
        self
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.0.iter().find(|package| package.name == name)
    }

    pub fn bundle(&self, csv_name: &str) -> Option<Bundle<'_>> {
        self.0.iter().flat_map(Package::bundles).find(|bundle| bundle.name() == csv_name)
    }
}

impl Package {
    pub fn bundles(&self) -> impl Iterator<Item = Bundle<'_>> {
        self.channels.iter().enumerate().map(|(rank, channel)| Bundle { package: self, channel, rank })
    }

    /// An empty name means the default channel.
    pub fn head(&self, channel: &str) -> Option<Bundle<'_>> {
        self.bundles().find(|bundle| channel.is_empty() || bundle.channel.name == channel)
    }

    pub fn catalogs(&self) -> impl Iterator<Item = &str> {
        self.also_in.iter().chain([&self.catalog]).map(String::as_str)
    }

    /// Its `spec.customresourcedefinitions`.
    pub fn definitions(&self) -> Value {
        let owned = self.apis.iter().map(|api| {
            let name = format!("{}s.{}", api.kind.to_lowercase(), api.group);
            json!({"name": name, "kind": api.kind, "version": "v1", "description": api.description})
        });
        json!({"owned": owned.collect::<Vec<_>>()})
    }

    pub fn provider(&self) -> &'static str {
        "Berth sandbox"
    }

    /// Its initial on a colour of its own.
    pub fn icon(&self) -> String {
        let hue = u32::from(Sha256::digest(&self.name)[0]) * 360 / 256;
        let initial = self.title.chars().next().unwrap_or_default();
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 40 40'><rect width='40' height='40' rx='8' fill='hsl({hue},45%,40%)'/>\
             <text x='20' y='28' font-size='22' font-family='sans-serif' text-anchor='middle' fill='white'>{initial}</text></svg>"
        )
    }
}

impl Bundle<'_> {
    pub fn name(&self) -> String {
        format!("{}.v{}", self.package.name, self.channel.version)
    }

    pub fn image(&self) -> String {
        format!("example.com/{}{}", if self.package.missing_bundle { "missing/" } else { "" }, self.name())
    }

    pub fn properties(&self) -> String {
        let package = self.package;
        let own = json!({"type": "olm.package", "value": {"packageName": package.name, "version": self.channel.version}});
        let apis = package.apis.iter().map(|api| json!({"type": "olm.gvk", "value": {"group": api.group, "kind": api.kind, "version": "v1"}}));
        let required = package.requires.iter().map(|name| json!({"type": "olm.package.required", "value": {"packageName": name, "versionRange": ">=1.0.0"}}));
        let properties: Value = [own].into_iter().chain(apis).chain(required).collect();
        json!({"properties": properties}).to_string()
    }

    pub fn csv(&self, namespace: &str, targets: &str, replaces: &str) -> Value {
        let package = self.package;
        let mut annotations =
            json!({"operatorframework.io/properties": self.properties(), "olm.targetNamespaces": targets});
        if let Some(plugins) = package.annotations.get(PLUGINS) {
            annotations[PLUGINS] = plugins.clone();
        }
        json!({
            "apiVersion": CSV.api_version,
            "kind": CSV.name,
            "metadata": {
                "name": self.name(),
                "namespace": namespace,
                "annotations": annotations,
            },
            "spec": {
                "displayName": package.title,
                "description": package.description,
                "version": self.channel.version,
                "replaces": replaces,
                "provider": {"name": package.provider()},
                "icon": [{"mediatype": "image/svg+xml", "base64data": BASE64_STANDARD.encode(package.icon())}],
                "customresourcedefinitions": package.definitions(),
                "install": {
                    "strategy": "deployment",
                    "spec": {"deployments": package.deployments.iter().map(|outline| deployment(outline, &self.channel.version)).collect::<Vec<_>>()},
                },
            },
        })
    }
}

/// A `name` and `spec`, from an outline with a name and any of replicas, env, limits and placement.
/// No registry has the image of the version in `missingImage`.
pub fn deployment(outline: &Value, version: &str) -> Value {
    let (name, labels) = (crate::text(&outline["name"]), json!({"app": outline["name"]}));
    let container = json!({
        "name": "manager",
        "image": format!("example.com/{}{name}:{version}", if outline["missingImage"] == version { "missing/" } else { "" }),
        "env": outline["env"],
        "resources": {"requests": {"cpu": "10m", "memory": "64Mi"}, "limits": outline["limits"]},
    });
    let pod = json!({"containers": [container], "tolerations": outline["tolerations"], "nodeSelector": outline["nodeSelector"]});
    json!({
        "name": name,
        "spec": {
            "replicas": outline["replicas"].as_u64().unwrap_or(1),
            "selector": {"matchLabels": labels},
            "template": {"metadata": {"labels": labels}, "spec": shared::json::canonical(&pod)},
        },
    })
}
