//! The operators that a cluster's catalogs offer.

mod filter;
mod package;

use std::sync::Arc;

pub use filter::{Facet, Filter, Sort, categories, state};
pub use package::{package, tile};

use crate::{
    api::{Catalog, Installed, PackageId},
    objects::{Csv, Object, PackageManifest, Subscription},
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
            }
        };
        self.subscriptions.iter().filter(|subscription| subscription.is_to(id)).map(installed).collect()
    }
}

/// A tile for each package and catalog, less those that are only somebody's dependency or are
/// not built for `platform`, such as "linux/amd64".
pub fn catalog(manifests: &[Arc<PackageManifest>], inventory: &Inventory, platform: &str) -> Catalog {
    let (os, architecture) = platform.split_once('/').unwrap_or(("linux", "amd64"));
    let shown = manifests.iter().filter(|manifest| {
        package::is_standalone(manifest)
            && supports(manifest, "os", os, "linux")
            && supports(manifest, "arch", architecture, "amd64")
    });
    let mut tiles: Vec<_> = shown.map(|manifest| tile(manifest, inventory)).collect();
    tiles.sort_by_cached_key(|tile| (tile.title.to_lowercase(), tile.id.catalog.clone()));
    Catalog { tiles }
}

/// A package with no label for the dimension supports only `default`.
fn supports(manifest: &PackageManifest, dimension: &str, wanted: &str, default: &str) -> bool {
    let prefix = format!("operatorframework.io/{dimension}.");
    let labels = manifest.metadata.labels.iter().flatten().filter(|(_, value)| *value == "supported");
    let supported: Vec<&str> = labels.filter_map(|(key, _)| key.strip_prefix(&prefix)).collect();
    if supported.is_empty() { wanted == default } else { supported.contains(&wanted) }
}
