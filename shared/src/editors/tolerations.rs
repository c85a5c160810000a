use k8s_openapi::api::core::v1::Toleration;
use serde_json::{Map, Value};

use super::{Row, Rows, Suggestible};
use crate::{
    api::NodeTrait,
    config::{Entry, Part, toleration_meaning},
    json::{items, text_at},
    scheduling::{tolerates, toleration_of},
    validate::{self, FieldError, TypedTaint},
};

const EXISTS: &str = "Exists";
const EQUAL: &str = "Equal";

#[derive(Clone, Debug, PartialEq)]
pub struct TolerationRow {
    pub key: String,
    pub operator: String,
    pub value: String,
    /// Empty for all effects.
    pub effect: String,
    pub seconds: String,
    stored: Option<Value>,
    /// An empty row tolerates every taint. It is saved only where that was asked for by name.
    means_everything: bool,
}

impl Default for TolerationRow {
    fn default() -> Self {
        Self { operator: EXISTS.to_owned(), stored: None, ..Self::from_stored(&Value::Null) }
    }
}

impl TolerationRow {
    pub fn everything() -> Self {
        Self { means_everything: true, ..Self::default() }
    }

    fn from_stored(stored: &Value) -> Self {
        let [key, operator, value, effect] =
            ["key", "operator", "value", "effect"].map(|name| text_at(stored, name).to_owned());
        Self {
            key,
            operator: if operator.is_empty() { EQUAL.to_owned() } else { operator },
            value,
            effect,
            seconds: stored
                .get("tolerationSeconds")
                .and_then(Value::as_i64)
                .map(|it| it.to_string())
                .unwrap_or_default(),
            stored: Some(stored.clone()),
            means_everything: false,
        }
    }

    /// A whole taint, typed or pasted, goes into the right fields as soon as it is complete.
    pub fn set_key(&mut self, typed: &str) {
        self.key = typed.to_owned();
        if TypedTaint::parse(typed).is_ok_and(|taint| taint.effect.is_some()) {
            self.split_key();
        }
    }

    #[deprecated = "use split_key"]
    pub fn settle_key(&mut self) {
        self.split_key();
    }

    /// Takes apart `key=value`, `key:Effect` or both, once typing in the key has ended.
    pub fn split_key(&mut self) {
        let typed = self.key.clone();
        let Ok(TypedTaint { key, value, effect }) = TypedTaint::parse(&typed) else { return };
        effect.into_iter().for_each(|effect| self.set_effect(effect));
        if let Some(value) = value {
            (self.operator, self.value) = (EQUAL.to_owned(), value.to_owned());
        }
        if value.or(effect).is_some() {
            self.key = key.to_owned();
        }
    }

    pub fn set_operator(&mut self, operator: &str) {
        self.operator = operator.to_owned();
        if !self.takes_value() {
            self.value.clear();
        }
    }

    pub fn set_effect(&mut self, effect: &str) {
        self.effect = effect.to_owned();
        if effect != "NoExecute" {
            self.seconds.clear();
        }
    }

    pub fn takes_value(&self) -> bool {
        self.operator != EXISTS
    }

    /// Also where a stored value has the wrong effect, so that it is never kept unseen.
    pub fn shows_seconds(&self) -> bool {
        self.effect == "NoExecute" || !self.seconds.is_empty()
    }

    fn toleration(&self) -> Value {
        if let Some(stored) = self.stored.as_ref().filter(|_| self.is_untouched()) {
            return stored.clone();
        }
        let mut members: Map<_, _> =
            self.stored.as_ref().and_then(Value::as_object).cloned().unwrap_or_default();
        let fields = [
            ("key", &self.key),
            ("operator", &self.operator),
            ("value", &self.value),
            ("effect", &self.effect),
            ("tolerationSeconds", &self.seconds),
        ];
        for (name, text) in fields {
            match (name, text.trim()) {
                (_, "") => members.remove(name),
                // What is no number stays text, for validation to name.
                ("tolerationSeconds", text) => {
                    members.insert(name.to_owned(), text.parse::<i64>().map_or(text.into(), Value::from))
                }
                (_, text) => members.insert(name.to_owned(), text.into()),
            };
        }
        Value::Object(members)
    }
}

impl Row for TolerationRow {
    fn key(&self) -> String {
        self.key.trim().to_owned()
    }

    fn read(field: &Value) -> Vec<Self> {
        items(field).iter().map(Self::from_stored).collect()
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.map(Self::toleration).collect()
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| *self == Self::from_stored(stored))
    }

    fn is_blank(&self) -> bool {
        let texts = [&self.key, &self.value, &self.effect, &self.seconds];
        self.stored.is_none() && !self.means_everything && texts.iter().all(|text| text.trim().is_empty())
    }

    fn duplicates(&self, other: &Self) -> bool {
        self.key.trim() == other.key.trim()
            && toleration_meaning(&self.toleration()) == toleration_meaning(&other.toleration())
    }

    fn remark(&self) -> Option<&'static str> {
        validate::tolerates_everything(&self.toleration())
            .then_some("With no key, this matches taints of every key.")
    }

    fn faults(&self) -> Vec<FieldError> {
        validate::entry(&Entry { part: Part::Tolerations, value: self.toleration() })
    }
}

impl Rows<TolerationRow> {
    /// Whether a save would begin to tolerate taints of every key.
    pub fn needs_confirmation(&self) -> bool {
        self.typed().any(|row| validate::tolerates_everything(&row.toleration()))
    }
}

impl Suggestible for TolerationRow {
    fn matching(taint: &NodeTrait) -> Self {
        Self { stored: None, ..Self::from_stored(&toleration_of(&taint.taint())) }
    }

    fn matches(&self, taint: &NodeTrait) -> bool {
        let [key, operator, value, effect] =
            [&self.key, &self.operator, &self.value, &self.effect].map(|text| Some(text.trim().to_owned()));
        tolerates(&Toleration { key, operator, value, effect, toleration_seconds: None }, &taint.taint())
    }
}
