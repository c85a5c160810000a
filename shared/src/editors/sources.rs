use serde_json::{Value, json};

use super::Row;
use crate::{
    api::SourceKind,
    config::{Entry, Part},
    json::{canonical, items, text_at},
    validate::{self, FieldError},
};

/// One of `envFrom`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceRow {
    pub kind: SourceKind,
    pub object: String,
    pub prefix: String,
    pub optional: bool,
    stored: Option<Value>,
}

impl SourceRow {
    fn from_stored(stored: &Value) -> Self {
        let kind = SourceKind::ALL
            .into_iter()
            .find(|kind| stored.get(kind.whole_member()).is_some())
            .unwrap_or_default();
        let to = &stored[kind.whole_member()];
        Self {
            kind,
            object: text_at(to, "name").to_owned(),
            prefix: text_at(stored, "prefix").to_owned(),
            optional: to["optional"] == true,
            stored: Some(stored.clone()),
        }
    }

    pub fn source(&self) -> Value {
        match &self.stored {
            Some(stored) if self.is_untouched() => stored.clone(),
            _ => canonical(&json!({
                "prefix": self.prefix.trim(),
                self.kind.whole_member(): {"name": self.object.trim(), "optional": self.optional},
            })),
        }
    }
}

impl Row for SourceRow {
    fn key(&self) -> String {
        format!("{} {}", self.kind.name(), self.object.trim())
    }

    /// Later sources win, so a repeat has a meaning.
    const ORDER_MATTERS: bool = true;

    fn read(field: &Value) -> Vec<Self> {
        items(field).iter().map(Self::from_stored).collect()
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.map(Self::source).collect()
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| *self == Self::from_stored(stored))
    }

    fn is_blank(&self) -> bool {
        self.object.trim().is_empty() && self.prefix.trim().is_empty() && !self.is_untouched()
    }

    fn duplicates(&self, other: &Self) -> bool {
        canonical(&self.source()) == canonical(&other.source())
    }

    fn faults(&self) -> Vec<FieldError> {
        let faults = validate::entry(&Entry { part: Part::EnvFrom, value: self.source() });
        faults
            .into_iter()
            .map(|fault| {
                FieldError::new(if fault.field == "prefix" { "prefix" } else { "object" }, fault.message)
            })
            .collect()
    }
}
