//! Saving a NodePool's placement.

use k8s_openapi::jiff::Timestamp;
use shared::{
    api::{PlacementEdit, Report},
    nodepool::{self, NATIVE_FIELD, PoolSave},
    views::EXTERNAL,
};

use super::{ATTEMPTS, Berth, Error, Result, Saved, Target, Terms, fit::pool_prospect, pause_after_conflict};
use crate::cluster::{ClusterError, Event};

impl Berth {
    pub async fn save_pool(&self, target: Target, edit: PlacementEdit) -> Result<Saved> {
        let berth = self.clone();
        self.to_the_end(async move { berth.save_pool_now(&target, &edit).await }).await
    }

    async fn save_pool_now(&self, target: &Target, edit: &PlacementEdit) -> Result<Saved> {
        let Target { namespace, name, is_current, terms: Terms { dry_run, with_fit, with_export } } = target;
        // Few users may read CRDs, so the dry run finds out whether this one has the field.
        let mut natively = true;
        let mut sent = None;
        for attempt in 0..ATTEMPTS {
            let (pool, hosting) = self.pool_in_hosting(namespace, name).await?;
            if let Some(cause) = hosting.blindness() {
                return Err(ClusterError::Forbidden(cause.to_owned()).into());
            }
            let cluster = hosting.cluster_of(&pool);
            let plan = nodepool::plan(&pool, cluster, edit, natively);
            // A write whose reply was lost makes its own retry look stale.
            let already_made = sent.is_some() && plan.as_ref().is_ok_and(|plan| plan.write.is_none());
            let mut etag = nodepool::etag(&pool);
            if !is_current(&etag) && !already_made {
                return Err(Error::Stale);
            }
            let PoolSave { write, warnings, .. } = plan.map_err(Error::Invalid)?;
            let mut report = Report { warnings, ..Report::default() };
            report.warnings.extend(hosting.is_external(&pool).then(|| EXTERNAL.to_owned()));
            if let Some(ground) =
                self.ground(&pool.vm_namespace(), *with_fit && !hosting.is_external(&pool)).await
            {
                ground.foresee(pool_prospect(&pool, &hosting), &edit.fields, &mut report);
            }
            let Some((patch, change)) = write else {
                let (change, rollout) = sent.unzip();
                return Ok(Saved {
                    report: Report { changes: change.into_iter().collect(), rollout, ..report },
                    etag,
                });
            };

            let rollout = nodepool::rollout(&pool, cluster, Timestamp::now());
            let outcome = match self.cluster.rehearse(&*pool, &patch).await {
                Ok(()) if *dry_run => {
                    if *with_export {
                        report.export = Some(self.export(vec![(&change, &patch)]).await?);
                    }
                    Ok(())
                }
                Ok(()) if rollout.replaced > 0 && !edit.confirm_rollout => {
                    return Err(Error::Unconfirmed(rollout.message));
                }
                Ok(()) => {
                    sent = Some((change.clone(), rollout.clone()));
                    self.cluster.apply(&*pool, &patch).await.map(|stored| {
                        let summary = format!("{} {}", change.summary(), rollout.message);

                        self.publish_later(vec![Event::action(&stored, "PlacementSaved", &summary)]);
                        etag = nodepool::etag(&stored);
                    })
                }
                refused => refused,
            };
            match outcome {
                Ok(()) => {
                    return Ok(Saved {
                        report: Report { changes: vec![change], rollout: Some(rollout), ..report },
                        etag,
                    });
                }
                Err(error) if natively && error.is_lack_of(NATIVE_FIELD) => natively = false,
                Err(ClusterError::Conflict) => pause_after_conflict(attempt).await,
                Err(error) => return Err(error.into()),
            }
        }
        Err(ClusterError::Conflict.into())
    }
}
