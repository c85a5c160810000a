//! A save has the right of way in its namespace. The controller would plan the same writes from its
//! watches, and the two would only meet in conflicts.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, Weak},
};

use crate::cluster::lock;

#[derive(Default)]
pub(super) struct Saves(Mutex<HashMap<String, Weak<()>>>);

impl Saves {
    /// The save is under way until the result is dropped.
    pub fn begin(&self, namespace: &str) -> Arc<()> {
        let mut saves = lock(&self.0);
        saves.retain(|_, save| save.strong_count() > 0);
        let save = saves.get(namespace).and_then(Weak::upgrade).unwrap_or_default();
        saves.insert(namespace.to_owned(), Arc::downgrade(&save));
        save
    }

    pub fn are_under_way(&self, namespace: &str) -> bool {
        lock(&self.0).get(namespace).is_some_and(|save| save.strong_count() > 0)
    }
}
