//! The last check of a save: a dry run of the Deployments that OLM would make of it.

use serde_json::Value;
use shared::{
    api::ChangedKind,
    merge,
    objects::{Object, Subscription},
    save::Write,
    validate::FieldError,
};

use super::{Berth, Error, Result, side_by_side};
use crate::cluster::ClusterError;

impl Berth {
    /// Passes where the user may not ask. A refusal that the stored config gets too is only a
    /// warning, since the edit may be one step in mending it.
    pub(super) async fn rehearse_deployments(
        &self,
        Write { before, after, .. }: &Write,
    ) -> Result<Option<String>> {
        let Some(name) = before.csv_name().filter(|_| before.config() != after.config()) else {
            return Ok(None);
        };
        let Ok(csv) = self.cluster.whole(ChangedKind::ClusterServiceVersion, before.namespace(), name).await
        else {
            return Ok(None);
        };
        let Some(cause) = self.refusal(&csv, after).await else { return Ok(None) };
        match self.refusal(&csv, before).await {
            Some(_) => {
                Ok(Some(format!("The cluster refuses its Deployment, as it did before this edit: {cause}")))
            }
            None => Err(Error::Invalid(vec![FieldError::new(
                "config",
                format!("The cluster would refuse its Deployment: {cause}"),
            )])),
        }
    }

    async fn refusal(&self, csv: &Value, subscription: &Subscription) -> Option<String> {
        let deployments = merge::deployments(csv, &subscription.config().typed()?);
        let verdicts =
            deployments.iter().map(|it| self.cluster.rehearse_deployment(subscription.namespace(), it));
        side_by_side(verdicts.collect()).await.into_iter().find_map(|verdict| match verdict {
            Err(ClusterError::Refused(cause)) => Some(cause),
            _ => None,
        })
    }
}
