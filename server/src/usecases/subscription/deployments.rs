//! The last check of a save: a dry run of the Deployments that OLM would make of it.

use serde_json::Value;
use shared::{
    api::ChangedKind,
    config::Config,
    merge,
    objects::{Object, Subscription},
    validate::FieldError,
};

use crate::{
    cluster::ClusterError,
    usecases::{Berth, Error, Result, side_by_side},
};

/// Passes where the user may not ask. A refusal that the stored config gets too is only a
/// warning, since the edit may be one step in mending it.
pub(super) async fn dry_run(berth: &Berth, stored: &Subscription, edited: &Config) -> Result<Option<String>> {
    let Some(name) = stored.csv_name().filter(|_| stored.config() != edited) else { return Ok(None) };
    let namespace = stored.namespace();
    let Ok(csv) = berth.cluster.whole(ChangedKind::ClusterServiceVersion, namespace, name).await else {
        return Ok(None);
    };
    let Some(cause) = refusal(berth, namespace, &csv, edited).await else { return Ok(None) };
    match refusal(berth, namespace, &csv, stored.config()).await {
        Some(_) => {
            Ok(Some(format!("The cluster refuses its Deployment, as it did before this edit: {cause}")))
        }
        None => Err(Error::Invalid(vec![FieldError::new(
            "config",
            format!("The cluster would refuse its Deployment: {cause}"),
        )])),
    }
}

async fn refusal(berth: &Berth, namespace: &str, csv: &Value, config: &Config) -> Option<String> {
    let deployments = merge::deployments(csv, &config.typed()?);
    let verdicts = deployments.iter().map(|it| berth.cluster.dry_run_deployment(namespace, it));
    side_by_side(verdicts.collect()).await.into_iter().find_map(|verdict| match verdict {
        Err(ClusterError::Refused { message, .. }) => Some(message),
        _ => None,
    })
}
