//! The operators that a cluster's catalogs offer.

mod filter;
mod package;

use std::{collections::BTreeSet, sync::Arc};

pub use filter::{Facet, Filter, Sort, categories, state};
pub use package::{package, tile};

use crate::{
    api::{Badge, Catalog, Installed, PackageId, Tile},
    health::{Health, Judge},
    objects::{Csv, Node, Object, PackageManifest, Subscription},
};

/// What is installed, as far as the user may see.
#[derive(Default)]
pub struct Inventory {
    pub subscriptions: Vec<Arc<Subscription>>,
    pub csvs: Vec<Arc<Csv>>,
}

impl Inventory {
    fn installations(&self, id: &PackageId) -> Vec<Installed> {
        let installed = |subscription: &Arc<Subscription>| {
            let is_its = |csv: &&Arc<Csv>| {
                csv.namespace() == subscription.namespace() && csv.name() == subscription.status.installed_csv
            };
            let succeeded = self.csvs.iter().find(is_its).is_some_and(|csv| csv.status.phase == "Succeeded");
            Installed {
                namespace: subscription.namespace().to_owned(),
                name: subscription.name().to_owned(),
                succeeded,
                verdict: Health::default(),
            }
        };
        self.subscriptions.iter().filter(|subscription| subscription.is_to(id)).map(installed).collect()
    }
}

/// A tile for each package and catalog, less those that are only somebody's dependency or are
/// not built for `platform`, such as "linux/amd64".
pub fn catalog(manifests: &[Arc<PackageManifest>], inventory: &Inventory, platform: &str) -> Catalog {
    catalog_for(manifests, inventory, &[platform.to_owned()].into())
}

/// The platforms of the nodes, as in [`catalog`].
pub fn platforms(nodes: &[Arc<Node>]) -> BTreeSet<String> {
    let platform = |node: &Node| {
        Some(format!("{}/{}", node.labels.get("kubernetes.io/os")?, node.labels.get("kubernetes.io/arch")?))
    };
    nodes.iter().filter_map(|node| platform(node)).collect()
}

/// [`catalog`], with the packages that are built for any of `platforms`.
pub fn catalog_for(
    manifests: &[Arc<PackageManifest>],
    inventory: &Inventory,
    platforms: &BTreeSet<String>,
) -> Catalog {
    let runs_on = |manifest: &PackageManifest, platform: &str| {
        let (os, architecture) = platform.split_once('/').unwrap_or(("linux", "amd64"));
        supports(manifest, "os", os, "linux") && supports(manifest, "arch", architecture, "amd64")
    };
    let shown = manifests
        .iter()
        .filter(|it| package::is_standalone(it) && platforms.iter().any(|platform| runs_on(it, platform)));
    let mut tiles: Vec<_> = shown.map(|manifest| tile(manifest, inventory)).collect();
    tiles.sort_by_cached_key(|tile| (tile.title.to_lowercase(), tile.id.catalog.clone()));
    Catalog { tiles }
}

impl Tile {
    /// Gives each of its installations its verdict.
    pub fn judge(&mut self, judge: &Judge) {
        for installed in &mut self.installations {
            let snapshot = judge.survey.snapshots.get(&installed.namespace);
            let verdict = snapshot.and_then(|it| Some(judge.operator(it.subscription(&installed.name)?, it)));
            installed.verdict = verdict.unwrap_or_default();
        }
    }

    /// Of the installation that is worst off.
    pub fn badge(&self) -> Option<Badge> {
        self.installations.iter().map(|it| &it.verdict).max_by_key(|it| it.state).map(Health::badge)
    }
}

/// A package with no label for the dimension supports only `default`.
fn supports(manifest: &PackageManifest, dimension: &str, wanted: &str, default: &str) -> bool {
    let prefix = format!("operatorframework.io/{dimension}.");
    let labels = manifest.metadata.labels.iter().flatten().filter(|(_, value)| *value == "supported");
    let supported: Vec<&str> = labels.filter_map(|(key, _)| key.strip_prefix(&prefix)).collect();
    if supported.is_empty() { wanted == default } else { supported.contains(&wanted) }
}
