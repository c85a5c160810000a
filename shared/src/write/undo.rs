//! The way back from a save.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ChangedKind, State};
use crate::{config::Config, objects::Object};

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
}

impl Undo {
    /// `None` where there is nothing to go back to.
    pub fn new(kind: ChangedKind, object: &impl Object, from: State, to: State) -> Option<Self> {
        (from != to).then(|| Self {
            kind,
            namespace: object.namespace().to_owned(),
            name: object.name().to_owned(),
            from,
            to,
        })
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
