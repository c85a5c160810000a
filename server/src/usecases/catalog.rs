//! The operators on offer.

use shared::{
    api::{Catalog, ChangedKind, Channels, PackageId, PackageView},
    catalog::{self, Inventory},
    lifecycle::{check_package, global_namespace},
    objects::{Channel, Subscription},
};

use super::{Berth, Error, Result};
use crate::cluster::{Image, optional};

impl Berth {
    /// `None` means all namespaces.
    pub async fn catalog(&self, namespace: Option<&str>) -> Result<Catalog> {
        let (manifests, inventory, platform) = tokio::join!(
            self.cluster.packages(namespace),
            self.inventory(namespace),
            self.cluster.platform()
        );
        Ok(catalog::catalog(&manifests?, &inventory?, &platform?))
    }

    pub async fn package(&self, namespace: Option<&str>, id: &PackageId) -> Result<PackageView> {
        check_package(id).map_err(Error::Invalid)?;
        let cluster = &self.cluster;
        let (manifest, inventory, groups, may_install, may_uninstall, may_create_namespace) = tokio::join!(
            cluster.package(namespace.unwrap_or(&id.catalog_namespace), id),
            self.inventory(namespace),
            cluster.list(None),
            cluster.may_create(ChangedKind::Subscription, namespace),
            cluster.may_uninstall(namespace),
            cluster.may_create(ChangedKind::Namespace, None),
        );
        let manifest = manifest?.ok_or_else(|| no_package(id))?;
        Ok(PackageView {
            global_namespace: global_namespace(&optional(groups)?.unwrap_or_default()),
            may_install: may_install?,
            may_uninstall: may_uninstall?,
            may_create_namespace: may_create_namespace?,
            ..catalog::package(&manifest, &inventory?)
        })
    }

    pub async fn package_icon(&self, namespace: &str, name: &str) -> Result<Image> {
        self.cluster
            .package_icon(namespace, name)
            .await?
            .ok_or_else(|| Error::NotFound(format!("{name} has no icon.")))
    }

    pub async fn channels(&self, namespace: &str, name: &str) -> Result<Channels> {
        let spec = self.cluster.get::<Subscription>(namespace, name).await?.spec;
        let id =
            PackageId { name: spec.package, catalog: spec.source, catalog_namespace: spec.source_namespace };
        let manifest = self.cluster.package(namespace, &id).await?.ok_or_else(|| no_package(&id))?;
        let channels = catalog::package(&manifest, &Inventory::default()).channels.into_iter();
        let channels = channels.filter_map(|channel| {
            Some(Channel { current_csv: channel.latest()?.csv.clone(), name: channel.name })
        });
        Ok(Channels { channels: channels.collect() })
    }

    async fn inventory(&self, namespace: Option<&str>) -> Result<Inventory> {
        let (subscriptions, csvs) = tokio::join!(self.cluster.list(namespace), self.cluster.list(namespace));
        Ok(Inventory {
            subscriptions: optional(subscriptions)?.unwrap_or_default(),
            csvs: optional(csvs)?.unwrap_or_default(),
        })
    }
}

fn no_package(id: &PackageId) -> Error {
    Error::NotFound(format!("The catalog {} has no package {}.", id.catalog, id.name))
}
