//! The operators on offer.

use std::collections::BTreeSet;

use shared::{
    api::{Catalog, ChangedKind, Channels, PackageId, PackageView, Tile},
    catalog::{self, Inventory},
    health::Judge,
    lifecycle::{check_package, global_namespace, mode_of_namespace},
    objects::{Channel, Subscription},
};

use super::{Berth, Error, Result, survey::names};
use crate::cluster::{Image, optional};

impl Berth {
    /// `None` means all namespaces.
    pub async fn catalog(&self, namespace: Option<&str>) -> Result<Catalog> {
        let (manifests, inventory, platforms) =
            tokio::join!(self.cluster.packages(namespace), self.inventory(namespace), self.platforms());
        let mut catalog = catalog::catalog_for(&manifests?, &inventory?, &platforms?);
        self.judge_installations(&mut catalog.tiles).await?;
        Ok(catalog)
    }

    /// Those of the nodes or, for a user who may not list them, the API server's.
    async fn platforms(&self) -> Result<BTreeSet<String>> {
        let of_nodes = catalog::platforms(&optional(self.cluster.list(None).await)?.unwrap_or_default());
        Ok(if of_nodes.is_empty() { [self.cluster.platform().await?].into() } else { of_nodes })
    }

    async fn judge_installations(&self, tiles: &mut [Tile]) -> Result<()> {
        let namespaces =
            names(tiles.iter().flat_map(|tile| &tile.installations).map(|it| it.namespace.as_str()));
        let Some(first) = namespaces.first() else { return Ok(()) };
        let survey = self.survey_operators((namespaces.len() == 1).then_some(first)).await?;
        let judge = Judge::new(&survey);
        tiles.iter_mut().for_each(|tile| tile.judge(&judge));
        Ok(())
    }

    pub async fn package(&self, namespace: Option<&str>, id: &PackageId) -> Result<PackageView> {
        check_package(id).map_err(Error::Invalid)?;
        let cluster = &self.cluster;
        let (manifest, inventory, groups, may_install, may_uninstall, may_create_namespace) = tokio::join!(
            cluster.package(namespace.unwrap_or(&id.catalog_namespace), id),
            self.inventory(namespace),
            cluster.list_widely(namespace.unwrap_or(&id.catalog_namespace)),
            cluster.may_create(ChangedKind::Subscription, namespace),
            cluster.may_uninstall(namespace),
            cluster.may_create(ChangedKind::Namespace, None),
        );
        let manifest = manifest?.ok_or_else(|| no_package(id))?;
        let mut package = catalog::package(&manifest, &inventory?);
        self.judge_installations(std::slice::from_mut(&mut package.tile)).await?;
        let (groups, may_install_anywhere) = (
            optional(groups)?.unwrap_or_default(),
            cluster.may_create(ChangedKind::Subscription, None).await?,
        );
        Ok(PackageView {
            global_namespace: global_namespace(&groups),
            namespace_mode: namespace
                .filter(|_| !may_install_anywhere)
                .map(|name| mode_of_namespace(&groups, name)),
            may_install: may_install?,
            may_uninstall: may_uninstall?,
            may_create_namespace: may_create_namespace?,
            ..self.on_platform(package).await?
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
