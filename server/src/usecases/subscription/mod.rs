//! A Subscription with its dependency tree.

mod deployments;
mod save;

use k8s_openapi::jiff::Timestamp;
use shared::{
    api::SubscriptionView,
    forecast::{Forecast, WorkloadSource},
    health::Survey,
    objects::Object,
    propagation::BACK_OFF,
    views::{self, SubscriptionContext},
};

use super::{Berth, Error, Result};
use crate::cluster::RivalEvent;

impl Berth {
    pub async fn subscription(&self, namespace: &str, name: &str) -> Result<SubscriptionView> {
        Ok(self.subscription_in_survey(namespace, name).await?.0)
    }

    pub async fn awaited_operators(&self, namespace: &str, name: &str) -> Result<Vec<String>> {
        let survey = self.survey_operators(Some(namespace)).await?;
        let awaited =
            survey.snapshots.get(namespace).and_then(|snapshot| views::awaited_in(&survey, snapshot, name));
        awaited.ok_or_else(|| Error::no_subscription(namespace, name))
    }

    pub(super) async fn subscription_in_survey(
        &self,
        namespace: &str,
        name: &str,
    ) -> Result<(SubscriptionView, Survey)> {
        let (cluster, scope) = (&self.cluster, Some(namespace));
        let (survey, rivals, editable, may_uninstall) = tokio::join!(
            self.survey_operators(scope),
            self.rivals(scope),
            cluster.editable(namespace, &[]),
            cluster.may_uninstall(scope),
        );
        let (survey, mut editable) = (survey?, editable?);
        let snapshot =
            survey.snapshots.get(namespace).ok_or_else(|| Error::no_subscription(namespace, name))?;
        if !editable.all {
            let names: Vec<String> = snapshot.subscriptions.iter().map(|it| it.name().to_owned()).collect();
            editable = cluster.editable(namespace, &names).await?;
        }
        let context = SubscriptionContext {
            pods: survey.pods.clone(),
            rivals,
            editable,
            may_uninstall: may_uninstall?,
        };
        let view = views::subscription_in(&survey, snapshot, name, &context);
        Ok((view.ok_or_else(|| Error::no_subscription(namespace, name))?, survey))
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
