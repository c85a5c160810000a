use serde_json::Value;

use super::{Row, Suggestible, rows::pair_rows};
use crate::{
    api::NodeTrait,
    validate::{FieldError, names},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SelectorRow {
    pub key: String,
    pub value: String,
    /// As `[key, value]`.
    stored: Option<Value>,
}

impl SelectorRow {
    #[deprecated = "use split_key"]
    pub fn settle_key(&mut self) {
        self.split_key();
    }

    /// Takes apart `key=value` or `key: "value"`, once typing in the key has ended.
    pub fn split_key(&mut self) {
        if let Some((key, value)) = self.key.clone().split_once(['=', ':']).filter(|_| !self.is_untouched()) {
            let unquoted = |text: &str| text.trim().trim_matches(['"', '\'']).to_owned();
            (self.key, self.value) = (unquoted(key), unquoted(value));
        }
    }

    fn pair(&self) -> (&str, &str) {
        match self.is_untouched() {
            true => (&self.key, &self.value),
            false => (self.key.trim(), self.value.trim()),
        }
    }
}

impl Row for SelectorRow {
    fn key(&self) -> String {
        self.pair().0.to_owned()
    }

    fn read(field: &Value) -> Vec<Self> {
        pair_rows(field, |key, value, stored| Self { key, value, stored })
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.map(Self::pair).collect()
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| stored[0] == self.key && stored[1] == self.value)
    }

    fn is_blank(&self) -> bool {
        !self.is_untouched() && self.pair() == ("", "")
    }

    fn duplicates(&self, other: &Self) -> bool {
        self.pair() == other.pair()
    }

    fn faults(&self) -> Vec<FieldError> {
        let (key, value) = self.pair();
        let checks = [("key", names::label_key(key)), ("value", names::label_value(value))];
        checks
            .into_iter()
            .filter_map(|(input, checked)| Some(FieldError::new(input, checked.err()?)))
            .collect()
    }

    fn clash(&self, other: &Self) -> Option<FieldError> {
        (self.pair().0 == other.pair().0 && !self.duplicates(other))
            .then(|| FieldError::new("key", "This key is given twice, and a node has only one value for it."))
    }
}

impl Suggestible for SelectorRow {
    fn matching(label: &NodeTrait) -> Self {
        Self { key: label.key.clone(), value: label.value.clone(), stored: None }
    }

    /// By key alone: a selector has one value for each.
    fn matches(&self, label: &NodeTrait) -> bool {
        self.pair().0 == label.key
    }
}
