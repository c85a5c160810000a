use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::config::{Entry, Field};

/// Something about one Subscription's inheritance that an admin should know.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Note {
    pub kind: NoteKind,
    pub message: String,
    /// The entry concerned: for an override the parent's, otherwise the one that stays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub entry: Option<Entry>,
    /// For a conflict, the field that it is about.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub disputed: Option<Field>,
    /// For a conflict, the competing values.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub offers: Vec<Offer>,
}

/// An entry, and the Subscription that passes it on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Offer {
    pub from: String,
    pub entry: Entry,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum NoteKind {
    /// The child's own entry wins over a parent's.
    Override,
    /// Parents disagree, and none is nearer.
    Conflict,
    /// The parent is gone, or no longer requires the child.
    Orphan,
    /// Something is unclear, so nothing is taken away.
    Hold,
    /// Another manager keeps undoing Berth's write.
    Rival,
}

impl NoteKind {
    /// The reason of the Kubernetes Event that reports it. An override is no fault, and has none.
    pub fn event_reason(self) -> Option<&'static str> {
        match self {
            Self::Override => None,
            Self::Conflict => Some("PropagationConflict"),
            Self::Orphan => Some("EntryOrphaned"),
            Self::Hold => Some("PropagationHeld"),
            Self::Rival => Some(Self::RIVAL_REASON),
        }
    }

    pub const RIVAL_REASON: &str = "RivalManager";
}

impl Note {
    pub fn new(kind: NoteKind, message: String) -> Self {
        Self { kind, message, entry: None, disputed: None, offers: Vec::new() }
    }

    pub fn about(entry: &Entry, kind: NoteKind, message: String) -> Self {
        Self { entry: Some(entry.clone()), ..Self::new(kind, message) }
    }
}
