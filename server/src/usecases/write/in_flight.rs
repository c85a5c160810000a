//! The namespaces that a save is writing to. The controller waits there: it would plan the same writes
//! from its watches, and the two would only meet in conflicts.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use crate::cluster::lock;

#[derive(Default)]
pub struct SavesInFlight {
    by_namespace: Mutex<HashMap<String, Weak<()>>>,
}

/// A save is in flight for as long as it holds this.
pub(super) type InFlight = Arc<()>;

impl SavesInFlight {
    pub(super) fn begin(&self, namespace: &str) -> InFlight {
        let mut saves = lock(&self.by_namespace);
        saves.retain(|_, save| save.strong_count() > 0);
        let save = saves.get(namespace).and_then(Weak::upgrade).unwrap_or_default();
        saves.insert(namespace.to_owned(), Arc::downgrade(&save));
        save
    }

    /// A policy has no namespace, and its save can write to any.
    pub fn any_in(&self, namespace: &str) -> bool {
        let saves = lock(&self.by_namespace);
        [namespace, ""].iter().filter_map(|name| saves.get(*name)).any(|save| save.strong_count() > 0)
    }
}
