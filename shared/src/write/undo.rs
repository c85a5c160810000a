//! The way back from a save.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ChangedKind, State};
use crate::{config::Config, objects::Object, propagation::SourcedEntry};

/// The edited object's own settings, without what it inherits. Its dependents follow from those.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Undo {
    pub kind: ChangedKind,
    pub namespace: String,
    pub name: String,
    /// As the save leaves them.
    pub from: State,
    /// As they were.
    pub to: State,
    /// Inherited entries that the save made the object's own, with where they came from.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub kept: Vec<SourcedEntry>,
}

impl Undo {
    /// `None` where there is nothing to go back to.
    pub fn new(kind: ChangedKind, object: &impl Object, from: State, to: State) -> Option<Self> {
        Self::with_kept(kind, object, from, to, Vec::new())
    }

    pub(crate) fn with_kept(
        kind: ChangedKind,
        object: &impl Object,
        from: State,
        to: State,
        kept: Vec<SourcedEntry>,
    ) -> Option<Self> {
        let (namespace, name) = (object.namespace().to_owned(), object.name().to_owned());
        (from != to || !kept.is_empty()).then_some(Self { kind, namespace, name, from, to, kept })
    }

    /// The way back from this save and a `later` one of the same object.
    pub fn followed_by(self, later: Option<Self>) -> Self {
        match later {
            Some(later) => Self { from: later.from, ..self },
            None => self,
        }
    }

    /// The fields of config to save again.
    pub fn fields(&self) -> Config {
        self.from.config.changes_to(&self.to.config)
    }
}
