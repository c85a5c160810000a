//! What OpenShift adds to an install and an uninstall: console plugins, and short-lived cloud credentials.

use std::sync::Arc;

use shared::{
    api::{ChangedKind, PackageView, Removal},
    lifecycle::plugins,
    objects::{Console, Csv, PlatformConfig},
    package::Cloud,
    write::{Attempt, Plan},
};

use crate::{
    cluster::{ClusterError, Selection, optional, visible},
    usecases::{
        Berth, Error, Result, Target,
        write::{Read, Saveable, Workloads},
    },
};

impl Berth {
    /// `None` where the cluster has none.
    pub(super) async fn console(&self) -> Result<Option<Arc<Console>>> {
        match self.cluster.select(Selection::named(Some(Console::NAME))).await {
            Err(ClusterError::NotFound(_)) => Ok(None),
            listing => Ok(listing?.pop()),
        }
    }

    async fn editable_console(&self) -> Result<Option<Arc<Console>>> {
        if !self.cluster.may_patch(ChangedKind::Console, None, Some(Console::NAME)).await? {
            return Ok(None);
        }
        match self.console().await {
            Err(Error::Cluster(ClusterError::Forbidden(_))) => Ok(None),
            found => found,
        }
    }

    /// Reads nothing for a package that has neither plugins nor such credentials.
    pub(in crate::usecases) async fn on_platform(&self, mut package: PackageView) -> Result<PackageView> {
        if package.channels.iter().any(|it| !it.console_plugins.is_empty()) {
            package.enabled_plugins = self.editable_console().await?.map(|it| it.plugins().to_vec());
        }
        if package.channels.iter().any(|it| !it.token_auth.is_empty()) {
            let [first, second, third] = Cloud::SETTINGS.map(|kind| self.platform_config(kind));
            let (first, second, third) = tokio::try_join!(first, second, third)?;
            package.cloud = Cloud::of_cluster([&first, &second, &third]);
        }
        Ok(package)
    }

    /// Empty where it is absent or forbidden.
    pub(in crate::usecases) async fn platform_config(
        &self,
        kind: [&'static str; 3],
    ) -> Result<Arc<PlatformConfig>> {
        let selection = Selection { resource: Some(kind), ..Selection::named(Some("cluster")) };
        Ok(visible(self.cluster.select(selection).await)?.and_then(|mut all| all.pop()).unwrap_or_default())
    }

    /// `own` are the CSVs of its namespace. The plugins stay unless all operators can be seen, since another may have them.
    pub(super) async fn with_plugins(&self, removal: Removal, own: &[Arc<Csv>]) -> Result<Removal> {
        if removal.plugins_among(own).is_empty() {
            return Ok(removal);
        }
        let Some(console) = self.editable_console().await? else { return Ok(removal) };
        let cluster = self.cluster.noting_unreadable();
        Ok(match optional(cluster.list(None).await)?.filter(|_| cluster.unreadable().is_empty()) {
            Some(all) => removal.disabling_plugins(&console, &all),
            None => removal,
        })
    }
}

/// Takes these out of the console's list.
pub(super) struct DisablePlugins {
    pub names: Vec<String>,
}

impl Saveable for DisablePlugins {
    type Object = Console;
    type Context = ();

    async fn read(&self, berth: &Berth, _: &Target, _: Option<&()>) -> Result<Read<Self>> {
        Ok(Read { object: berth.console().await?.unwrap_or_default(), context: () })
    }

    fn etag(&self, _: &Console) -> String {
        String::new()
    }

    fn plan(&self, read: &Read<Self>, _: &Attempt) -> Result<Plan> {
        Ok(Plan { writes: Vec::from_iter(plugins::disable(&read.object, &self.names)), ..Plan::default() })
    }

    fn workloads(&self, _: &Read<Self>) -> Option<Workloads> {
        None
    }
}
