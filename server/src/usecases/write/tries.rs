//! How often OLM has been asked to reinstall each operator.

use std::{collections::HashMap, sync::Mutex};

use shared::{
    objects::{Object, Snapshot, Subscription},
    unstick::Tries,
};

use crate::cluster::lock;

#[derive(Default)]
pub struct ReinstallTries {
    /// By namespace, then by the Subscription's uid.
    by_namespace: Mutex<HashMap<String, HashMap<String, Tries>>>,
}

impl ReinstallTries {
    /// Starts the count again if its config has changed.
    pub fn follow(&self, subscription: &Subscription) {
        self.with(subscription, |tries| tries.follow(subscription));
    }

    /// Drops the count of Subscriptions that are no longer there.
    pub fn retain(&self, namespace: &str, snapshot: &Snapshot) {
        let mut all = lock(&self.by_namespace);
        if let Some(tries) = all.get_mut(namespace) {
            tries
                .retain(|uid, _| snapshot.subscriptions.iter().any(|subscription| subscription.uid() == uid));
            if tries.is_empty() {
                all.remove(namespace);
            }
        }
    }

    pub(super) fn with<T>(&self, subscription: &Subscription, action: impl FnOnce(&mut Tries) -> T) -> T {
        let mut all = lock(&self.by_namespace);
        action(
            all.entry(subscription.namespace().to_owned())
                .or_default()
                .entry(subscription.uid().to_owned())
                .or_default(),
        )
    }
}
