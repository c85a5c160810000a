//! A Subscription with its dependency tree.

mod deployments;
mod save;

use k8s_openapi::jiff::Timestamp;
use shared::{
    api::{ChangedKind, SubscriptionView},
    forecast::{Forecast, WorkloadSource},
    health::Survey,
    objects::{Object, Subscription},
    propagation::BACK_OFF,
    text,
    views::{self, SubscriptionContext},
};

use super::{Berth, Error, Result, survey::absence};
use crate::cluster::RivalEvent;

impl Berth {
    pub async fn subscription(&self, namespace: &str, name: &str) -> Result<SubscriptionView> {
        let (tab, events) = tokio::join!(
            self.subscription_in_survey(namespace, name),
            self.recent_events(ChangedKind::Subscription, namespace, name)
        );
        Ok(SubscriptionView { events, ..tab?.0 })
    }

    /// The Subscription with this name or, failing that, the only one to this package.
    pub async fn subscription_name(&self, namespace: &str, typed: &str) -> Result<String> {
        let berth = self.noting_unreadable();
        let all = berth.cluster.list::<Subscription>(Some(namespace)).await?;
        let of_package: Vec<&str> =
            all.iter().filter(|it| it.spec.package == typed).map(|it| it.name()).collect();
        let is_a_name = all.iter().any(|it| it.name() == typed)
            || berth.cluster.unreadable().iter().any(|it| it.name == typed);
        match of_package[..] {
            [only] if !is_a_name => Ok(only.to_owned()),
            [_, _, ..] if !is_a_name => Err(Error::NotFound(format!(
                "{} are all Subscriptions to {typed}. Name one of them.",
                text::list(of_package)
            ))),
            _ => Ok(typed.to_owned()),
        }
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
        let absent = || absence::<Subscription>(&survey.unreadable, namespace, name);
        let snapshot = survey.snapshots.get(namespace).ok_or_else(absent)?;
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
        Ok((view.ok_or_else(absent)?, survey))
    }

    pub async fn subscription_forecast(&self, namespace: &str, name: &str) -> Result<Forecast> {
        let (snapshot, admission, policies) = tokio::join!(
            self.cluster.snapshot(namespace),
            self.admission(namespace),
            self.policies(Some(namespace))
        );
        let snapshot = snapshot?;
        let source = WorkloadSource::of_tree_under(&policies?, &snapshot, name)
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
