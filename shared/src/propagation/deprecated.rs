//! Names from earlier releases.
#![allow(deprecated)]

// A type alias has no constructor, so that comes from here.
pub use constructor::*;

#[deprecated = "use SourcedEntry"]
pub type Holding = super::SourcedEntry;

#[deprecated = "use SourcedEntries"]
pub type Holdings = super::SourcedEntries;

mod constructor {
    pub use crate::propagation::SourcedEntries as Holdings;
}
