//! Names from earlier releases.
#![allow(deprecated)]

use super::{Entry, EntryKey, Part};

#[deprecated = "use EntryKey"]
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Slot(pub Part, String);

impl Entry {
    #[deprecated = "use key"]
    pub fn slot(&self) -> Slot {
        let EntryKey { part, name } = self.key();
        Slot(part, name)
    }
}
