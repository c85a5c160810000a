//! Saving an edit of one Subscription.

use shared::{
    api::{Edit, Report},
    config::Config,
    fit::Prospect,
    objects::{Csv, Snapshot},
    save::{self, Save},
};

use super::{ATTEMPTS, Berth, Error, Result, Target, Terms, note_event, pause_after_conflict};
use crate::cluster::{ClusterError, Event};

pub struct Saved {
    pub report: Report,
    pub etag: String,
}

impl Berth {
    pub async fn save(&self, target: Target, edit: Edit) -> Result<Saved> {
        let berth = self.clone();
        self.to_the_end(async move {
            let _under_way = (!target.terms.dry_run).then(|| berth.saves.begin(&target.namespace));
            let mut events = Vec::new();
            let saved = berth.save_now(&target, &edit, &mut events).await;
            berth.publish_later(events);
            saved
        })
        .await
    }

    async fn save_now(&self, target: &Target, edit: &Edit, events: &mut Vec<Event>) -> Result<Saved> {
        let Target { namespace, name, terms: Terms { dry_run, with_fit, with_export }, .. } = target;
        let (snapshot, ground) = tokio::join!(
            self.cluster.snapshot(namespace),
            self.ground(namespace, *with_fit && !matches!(edit, Edit::Updates(_)))
        );
        let mut snapshot = snapshot?;
        let csv = snapshot.subscription(name).and_then(|stored| snapshot.csv(stored.csv_name()?));
        let built_in = csv.map(Csv::variables).unwrap_or_default();
        let Save { write, spread, warnings } = self.save_edited(target, edit, &mut snapshot, events).await?;
        // Taken now: a later read could hold somebody else's edit, which the caller has not seen.
        let etag = snapshot.subscription(name).map(|stored| save::etag_for(edit, stored)).unwrap_or_default();
        let mut report = Report {
            changes: write.iter().map(|write| write.change.clone()).collect(),
            warnings,
            ..Report::default()
        };

        if *dry_run {
            if *with_export {
                report.export = Some(
                    self.export(
                        write.iter().chain(&spread.writes).map(|it| (&it.change, &it.patch)).collect(),
                    )
                    .await?,
                );
            }
            let writes = self.foresee_spread(namespace, spread.writes, &mut report).await?;
            write.into_iter().chain(writes).for_each(|write| snapshot.replace(write.after));
            self.foresee_unsticking(namespace, &snapshot, &spread.looked_after, &mut report).await?;
        } else {
            events.extend(
                spread.notes.iter().filter_map(|(name, note)| note_event(snapshot.subscription(name)?, note)),
            );
            self.spread(namespace, name, spread.writes, &mut snapshot, &mut report, events).await;
            self.unstick_after_save(namespace, snapshot.clone(), &spread.looked_after, &mut report, events)
                .await;
        }
        if let Edit::Config(edit) = edit {
            report.warnings.extend(self.environment_warnings(namespace, &edit.fields, built_in).await);
        }
        if let Some((ground, prospect)) =
            ground.and_then(|ground| Some((ground, Prospect::of_tree(&snapshot, name)?)))
        {
            ground.foresee(prospect, &Config::default(), &mut report);
        }
        Ok(Saved { report, etag })
    }

    /// Plans the save and writes the edited Subscription, reading again after each conflict.
    async fn save_edited(
        &self,
        target: &Target,
        edit: &Edit,
        snapshot: &mut Snapshot,
        events: &mut Vec<Event>,
    ) -> Result<Save> {
        let Target { namespace, name, is_current, terms: Terms { dry_run, .. } } = target;
        let (mut rehearsed, mut warning, mut sent) = (false, None, None);
        for attempt in 0..ATTEMPTS {
            let stored =
                snapshot.subscription(name).ok_or_else(|| Error::no_subscription(namespace, name))?;
            let plan = save::plan(snapshot, stored, edit);
            // A write whose reply was lost makes its own retry look stale.
            let already_made = sent.is_some() && plan.as_ref().is_ok_and(|plan| plan.write.is_none());
            if !is_current(&save::etag_for(edit, stored)) && !already_made {
                return Err(Error::Stale);
            }
            let mut plan = plan.map_err(Error::Invalid)?;
            let Some(write) = &plan.write else { return Ok(Save { write: sent, ..plan }) };
            let outcome = async {
                if !rehearsed {
                    let (own, deployments) = tokio::join!(
                        self.cluster.rehearse(&write.before, &write.patch),
                        self.rehearse_deployments(write)
                    );
                    own?;
                    (warning, rehearsed) = (deployments?, true);
                }
                if !dry_run {
                    sent = Some(write.clone());
                    let (stored, event) = self.apply(write, "Saved").await?;
                    snapshot.replace(stored);
                    events.push(event);
                }
                Ok(())
            };
            match outcome.await {
                Ok(()) => {
                    plan.warnings.extend(warning);
                    return Ok(plan);
                }
                Err(Error::Cluster(ClusterError::Conflict)) => {
                    tracing::debug!(subscription = name, attempt, "planning again")
                }
                Err(error) => return Err(error),
            }
            pause_after_conflict(attempt).await;
            snapshot.subscriptions = self.cluster.list(Some(namespace)).await?;
        }
        Err(ClusterError::Conflict.into())
    }
}
