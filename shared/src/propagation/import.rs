//! Waiting for the rest of an export that somebody is applying.
//!
//! An export's manifests come children first, so that the controller can't write a child just as
//! `oc replace` does. Until the parent follows, those children hold entries that nobody offers.

use std::time::Duration;

use super::INHERITED;
use crate::{
    json::digest,
    objects::{Object, Subscription},
};

const WAIT: Duration = Duration::from_secs(3);

/// For one Subscription. Times count from any fixed moment.
#[derive(Clone, Debug, Default)]
pub struct ImportWait {
    /// A digest of the record that was last known to be right.
    record: Option<String>,
    until: Option<Duration>,
}

impl ImportWait {
    /// Call when `stored` needs no write, or has just had one.
    pub fn accept(&mut self, stored: &Subscription) {
        *self = Self { record: record_of(stored), until: None };
    }

    /// How much longer to hold back a write to `stored`, whose record somebody else has replaced.
    pub fn remaining(&mut self, stored: &Subscription, now: Duration) -> Option<Duration> {
        let until = (record_of(stored) != self.record).then(|| *self.until.get_or_insert(now + WAIT))?;
        (now < until).then(|| until - now)
    }
}

fn record_of(subscription: &Subscription) -> Option<String> {
    subscription.annotation(INHERITED).map(|text| digest(&text.into()))
}
