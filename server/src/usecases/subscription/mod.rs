//! A Subscription with its dependency tree.

mod deployments;
mod save;

use k8s_openapi::jiff::Timestamp;
use shared::{
    api::SubscriptionView,
    forecast::{Forecast, WorkloadSource},
    objects::{Object, Snapshot},
    propagation::BACK_OFF,
    views::{self, SubscriptionContext},
};

use super::{Berth, Error, Result};
use crate::cluster::{RivalEvent, optional};

impl Berth {
    pub async fn subscription(&self, namespace: &str, name: &str) -> Result<SubscriptionView> {
        Ok(self.subscription_in_snapshot(namespace, name).await?.0)
    }

    pub async fn awaited_operators(&self, namespace: &str, name: &str) -> Result<Vec<String>> {
        let (snapshot, pods) =
            tokio::join!(self.cluster.snapshot(namespace), self.cluster.list(Some(namespace)));
        views::awaited_operators(&snapshot?, name, optional(pods)?.as_deref())
            .ok_or_else(|| Error::no_subscription(namespace, name))
    }

    pub(super) async fn subscription_in_snapshot(
        &self,
        namespace: &str,
        name: &str,
    ) -> Result<(SubscriptionView, Snapshot)> {
        let (cluster, scope) = (&self.cluster, Some(namespace));
        let (snapshot, pods, rivals, editable, may_uninstall) = tokio::join!(
            cluster.snapshot(namespace),
            cluster.list(scope),
            self.rivals(scope),
            cluster.editable(namespace, &[]),
            cluster.may_uninstall(scope),
        );
        let (snapshot, mut editable) = (snapshot?, editable?);
        if !editable.all {
            let names: Vec<String> = snapshot.subscriptions.iter().map(|it| it.name().to_owned()).collect();
            editable = cluster.editable(namespace, &names).await?;
        }
        let context =
            SubscriptionContext { pods: optional(pods)?, rivals, editable, may_uninstall: may_uninstall? };
        let view = views::subscription(&snapshot, name, &context)
            .ok_or_else(|| Error::no_subscription(namespace, name))?;
        Ok((view, snapshot))
    }

    pub async fn subscription_forecast(&self, namespace: &str, name: &str) -> Result<Forecast> {
        let (snapshot, admission) = tokio::join!(self.cluster.snapshot(namespace), self.admission(namespace));
        let source = WorkloadSource::of_tree(&snapshot?, name)
            .ok_or_else(|| Error::no_subscription(namespace, name))?;
        Ok(Forecast { admission: admission?, prospect: source })
    }

    /// By way of Events, because the controller may be another process.
    pub(super) async fn rivals(&self, namespace: Option<&str>) -> Vec<(String, String)> {
        let still_backing_off = |event: &RivalEvent| {
            let age = Timestamp::now().duration_since(event.last_timestamp.as_ref()?.0);
            (age.unsigned_abs() < BACK_OFF)
                .then(|| event.involved_object.uid.clone().zip(event.message.clone()))?
        };
        self.cluster
            .list(namespace)
            .await
            .unwrap_or_default()
            .iter()
            .filter_map(|event| still_backing_off(event))
            .collect()
    }
}
