//! The step that makes one write, for saves and for the controller.

use std::time::Duration;

use shared::{
    objects::Subscription,
    unstick::{Tries, Turn},
    write::{ChangedKind, Request, Write},
};

use crate::{
    cluster::{ClusterError, Stored},
    usecases::Berth,
};

pub enum NotApplied {
    /// It was planned from an older Subscription than one that has been seen.
    Outdated,
    /// The next try is due after this long.
    TooSoon(Duration),
    NoTryLeft(String),
    Failed(ClusterError),
}

impl Berth {
    /// The caller records the write's Event.
    pub(in crate::usecases) async fn apply(&self, write: &Write) -> Result<Stored, ClusterError> {
        let stored = self.cluster.write(write).await?;
        if write.change.kind == ChangedKind::Subscription
            && let Some(subscription) = stored.parse::<Subscription>()
        {
            self.reinstall_tries.follow(&subscription);
        }
        Ok(stored)
    }

    /// [`Self::apply`], keeping a reinstall to the few tries that one config gets.
    pub(in crate::usecases) async fn apply_if_due(&self, write: &Write) -> Result<(), NotApplied> {
        let Request::Reinstall(reinstall) = &write.request else {
            return self.apply(write).await.map(drop).map_err(NotApplied::Failed);
        };
        let (tries, subscription) = (&self.reinstall_tries, &reinstall.subscription);
        match tries.with(subscription, |it| it.follow(subscription).then(|| it.claim(self.started.elapsed())))
        {
            None => Err(NotApplied::Outdated),
            Some(Turn::After(pause)) => Err(NotApplied::TooSoon(pause)),
            Some(Turn::Spent) => Err(NotApplied::NoTryLeft(reinstall.if_ineffective.clone())),
            Some(Turn::Now) => self.apply(write).await.map(drop).map_err(|error| {
                // A call that got no answer may have landed, and so counts.
                if !matches!(error, ClusterError::Unreachable(_)) {
                    tries.with(subscription, Tries::refund);
                }
                NotApplied::Failed(error)
            }),
        }
    }
}
