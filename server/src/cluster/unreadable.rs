//! Objects that are left out of their lists because they can't be read.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex},
};

use shared::objects::Unreadable;

use super::{Cluster, lock};

pub(super) type Noted = Arc<Mutex<BTreeSet<Unreadable>>>;

impl Cluster {
    /// The same cluster, remembering from now on what its lists leave out.
    pub fn noting_unreadable(&self) -> Self {
        Self { unreadable: Some(Noted::default()), ..self.clone() }
    }

    /// The same, going on with any notes that it keeps already.
    pub fn keeping_notes(&self) -> Self {
        Self { unreadable: Some(self.unreadable.clone().unwrap_or_default()), ..self.clone() }
    }

    pub fn unreadable(&self) -> Vec<Unreadable> {
        self.unreadable.iter().flat_map(|noted| lock(noted).clone()).collect()
    }

    pub(super) fn note(&self, objects: Vec<Unreadable>) {
        if let Some(noted) = &self.unreadable {
            lock(noted).extend(objects);
        }
    }
}
