use serde_json::{Value, json};

use super::{Row, rows::pair_rows};
use crate::validate::{FieldError, names};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct AnnotationRow {
    pub key: String,
    pub value: String,
    /// As `[key, value]`.
    stored: Option<Value>,
}

impl Row for AnnotationRow {
    fn key(&self) -> String {
        self.key.trim().to_owned()
    }

    fn read(field: &Value) -> Vec<Self> {
        pair_rows(field, |key, value, stored| Self { key, value, stored })
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.map(|row| (if row.is_untouched() { &row.key } else { row.key.trim() }, row.value.as_str()))
            .collect()
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored == Some(json!([self.key, self.value]))
    }

    fn is_blank(&self) -> bool {
        !self.is_untouched() && self.key.trim().is_empty() && self.value.trim().is_empty()
    }

    fn duplicates(&self, other: &Self) -> bool {
        (self.key.trim(), &self.value) == (other.key.trim(), &other.value)
    }

    fn faults(&self) -> Vec<FieldError> {
        names::label_key(&self.key.trim().to_lowercase())
            .err()
            .map(|error| FieldError::new("key", error))
            .into_iter()
            .collect()
    }

    fn clash(&self, other: &Self) -> Option<FieldError> {
        (self.key.trim() == other.key.trim() && !self.duplicates(other))
            .then(|| FieldError::new("key", "This key is given twice."))
    }
}
