//! OLM ignores new config while an operator's Deployment is unready, which is just when it is
//! needed. Setting the CSV back to `Pending` makes OLM render the Deployment again.

use std::time::Duration;

use serde_json::{Value, json};

use crate::{
    drift::{self, Drift},
    json::digest,
    objects::{Csv, Object, Snapshot, Subscription},
    text,
};

pub const PHASE: &str = "Pending";
pub const REASON: &str = "NeedsReinstall";

/// The pause before each further try. The first also lets caches catch up with OLM's answer.
const PAUSES: [Duration; 2] = [Duration::from_secs(2), Duration::from_secs(8)];

/// A CSV that OLM must be asked to install again.
#[derive(Clone, Debug)]
pub struct Stuck<'a> {
    pub csv: &'a Csv,
    pub deployment: &'a str,
    pub fields: Vec<&'static str>,
}

/// The installed CSV, where it is in a phase in which OLM ignores config.
pub fn csv_ignoring_config<'a>(subscription: &Subscription, snapshot: &'a Snapshot) -> Option<&'a Csv> {
    let csv = snapshot.csv(&subscription.status.installed_csv)?;
    let status = (csv.status.phase.as_str(), csv.status.reason.as_str());
    (matches!(status, ("Installing", _) | ("Failed", "InstallCheckFailed")) && !csv.is_being_deleted())
        .then_some(csv)
}

#[deprecated = "use csv_ignoring_config"]
pub fn deaf_csv<'a>(subscription: &Subscription, snapshot: &'a Snapshot) -> Option<&'a Csv> {
    csv_ignoring_config(subscription, snapshot)
}

pub fn diagnose<'a>(subscription: &Subscription, snapshot: &'a Snapshot) -> Option<Stuck<'a>> {
    let csv = csv_ignoring_config(subscription, snapshot)?;
    let drifts = drift::of_operator(csv, subscription.config(), snapshot);
    drifts.into_iter().find_map(|Drift { name, deployment, fields }| {
        // Zero replicas is not stuck: odf-operator scales children down until they are needed.
        deployment.filter(|found| !found.ready && found.replicas > 0)?;
        Some(Stuck { csv, deployment: name, fields: fields.filter(|fields| !fields.is_empty())? })
    })
}

impl Stuck<'_> {
    pub fn message(&self) -> String {
        format!(
            "Deployment {} is not ready, and differs from the Subscription in {}",
            self.deployment,
            text::list(&self.fields)
        )
    }

    pub fn status_patch(&self, now: &str) -> Value {
        json!({
            "metadata": {"resourceVersion": self.csv.resource_version()},
            "status": {
                "phase": PHASE,
                "reason": REASON,
                "message": self.message(),
                "lastTransitionTime": now,
                "lastUpdateTime": now,
            },
        })
    }
}

/// The tries made for one Subscription's present config. Times count from any fixed moment.
#[derive(Clone, Debug, Default)]
pub struct Tries {
    subject: String,
    generation: Option<i64>,
    made: Vec<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Turn {
    Now,
    After(Duration),
    Spent,
}

impl Tries {
    /// Forgets the tries when the config or the installed CSV has changed. Returns false for a
    /// copy of the Subscription that is older than one seen before.
    pub fn follow(&mut self, subscription: &Subscription) -> bool {
        if subscription.metadata.generation < self.generation {
            return false;
        }
        self.generation = subscription.metadata.generation;
        let subject = digest(&json!([subscription.status.installed_csv, subscription.config().canonical()]));
        if self.subject != subject {
            self.subject = subject;
            self.made.clear();
        }
        true
    }

    /// Counts a try if one is due.
    pub fn claim(&mut self, now: Duration) -> Turn {
        if let Some(last) = self.made.last() {
            match PAUSES.get(self.made.len() - 1) {
                None => return Turn::Spent,
                Some(pause) if now < *last + *pause => return Turn::After(*last + *pause - now),
                Some(_) => {}
            }
        }
        self.made.push(now);
        Turn::Now
    }

    /// Takes back the last claim, for a write that the cluster refused.
    pub fn refund(&mut self) {
        self.made.pop();
    }
}
