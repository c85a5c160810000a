//! Uninstalling an operator.

use futures::future::try_join_all;
use shared::{
    api::{ChangedKind, Removal},
    lifecycle,
    objects::{Console, Csv},
    text,
};

use super::platform::DisablePlugins;
use crate::cluster::ClusterError;
use crate::usecases::{Berth, Error, Result, Target, WriteOptions};

impl Berth {
    /// `kind` is a Subscription, or a ClusterServiceVersion that has none.
    pub async fn uninstall(&self, kind: ChangedKind, target: Target) -> Result<Removal> {
        let berth = self.noting_unreadable();
        self.to_the_end(async move {
            let Target { namespace, name, is_current, options: WriteOptions { dry_run, .. } } = &target;
            let removal = berth
                .plan_removal(kind, namespace, name)
                .await?
                .beside(&berth.cluster.unreadable())
                .map_err(Error::Blocked)?;
            if !is_current(&removal.etag) {
                return Err(Error::Stale);
            }
            let by_hand = || removal.goes.iter().filter(|object| !object.owned);
            try_join_all(by_hand().map(|object| berth.cluster.delete(namespace, object, true))).await?;

            let mut deleted = Vec::new();
            for object in by_hand().filter(|_| !dry_run) {
                match berth.cluster.delete(namespace, object, false).await {
                    Ok(()) => {}
                    Err(cause) if deleted.is_empty() => return Err(Error::of_write(cause)),
                    Err(cause) => {
                        let done = format!(
                            "Berth deleted {}. Delete {} from Installed Operators to finish.",
                            text::list(deleted),
                            object.name
                        );
                        return Err(Error::Partial { done, cause: Box::new(Error::of_write(cause)) });
                    }
                }
                deleted.push(format!("{} {}", object.kind, object.name));
            }
            if !dry_run && !removal.console_plugins.is_empty() {
                let names = removal.console_plugins.clone();
                let done = format!(
                    "The operator is uninstalled, but {} may still be enabled. Disable that in the OpenShift console.",
                    text::list(&names)
                );
                let target = Target::unguarded("", Console::NAME, WriteOptions::default());
                berth.save(target, DisablePlugins { names }).await.map_err(|cause| Error::Partial { done, cause: cause.into() })?;
            }
            Ok(removal)
        })
        .await
    }

    async fn plan_removal(&self, kind: ChangedKind, namespace: &str, name: &str) -> Result<Removal> {
        let snapshot = self.cluster.snapshot(namespace).await?;
        if snapshot.csvs.is_none() {
            return Err(ClusterError::Forbidden(
                "You may not list ClusterServiceVersions, so Berth can't tell what would go.".to_owned(),
            )
            .into());
        }
        let own = snapshot.subscription(name).filter(|_| kind == ChangedKind::Subscription);
        self.require_readable(|it| {
            (it.kind == kind.to_string() && it.name == name)
                || (it.is::<Csv>() && own.is_some_and(|own| own.has_csv(&it.name)))
        })?;
        let removal = if kind == ChangedKind::Subscription {
            lifecycle::removal(&snapshot, name).ok_or_else(|| Error::no_subscription(namespace, name))?
        } else {
            let csv = snapshot.csv(name).ok_or_else(|| {
                Error::NotFound(format!("The namespace {namespace} has no ClusterServiceVersion {name}."))
            })?;
            lifecycle::lone_csv_removal(&snapshot, csv).map_err(Error::Blocked)?
        };
        self.with_plugins(removal, snapshot.csvs.as_deref().unwrap_or_default()).await
    }
}
