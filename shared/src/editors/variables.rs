use serde_json::{Value, json};

use super::Row;
use super::dotenv::{DotenvError, assignments};
use crate::{
    api::SourceKind,
    config::{Entry, Part, refers_to},
    json::{canonical, items, text_at},
    validate::{self, FieldError},
};

/// Where a variable's value comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ValueKind {
    #[default]
    Text,
    Key(SourceKind),
    Field,
    Resource,
    /// A stored source that has no inputs, and is kept.
    Other,
}

impl ValueKind {
    pub const CHOICES: [Self; 5] = [
        Self::Text,
        Self::Key(SourceKind::ConfigMap),
        Self::Key(SourceKind::Secret),
        Self::Field,
        Self::Resource,
    ];

    pub fn label(self) -> &'static str {
        match self {
            Self::Text => "Text",
            Self::Key(kind) => kind.name(),
            Self::Field => "Pod field",
            Self::Resource => "Resource",
            Self::Other => "Other",
        }
    }

    /// Its member in `valueFrom`.
    fn member(self) -> Option<&'static str> {
        match self {
            Self::Key(kind) => Some(kind.key_member()),
            Self::Field => Some("fieldRef"),
            Self::Resource => Some("resourceFieldRef"),
            Self::Text | Self::Other => None,
        }
    }
}

/// One of `env`. It keeps the inputs of every kind, so switching back and forth loses nothing.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct VariableRow {
    pub name: String,
    pub kind: ValueKind,
    pub text: String,
    /// The ConfigMap or Secret.
    pub object: String,
    pub key: String,
    pub optional: bool,
    pub field_path: String,
    pub resource: String,
    stored: Option<Value>,
}

impl VariableRow {
    pub fn of_kind(kind: ValueKind) -> Self {
        Self { kind, ..Self::default() }
    }

    pub fn with_text(name: &str, text: &str) -> Self {
        Self { name: name.to_owned(), text: text.to_owned(), ..Self::default() }
    }

    fn from_stored(stored: &Value) -> Self {
        let source = &stored["valueFrom"];
        let named = ValueKind::CHOICES.into_iter().find_map(|kind| Some((kind, source.get(kind.member()?)?)));
        let (kind, to) = named
            .unwrap_or((if source.is_null() { ValueKind::Text } else { ValueKind::Other }, &Value::Null));
        let [object, key, field_path, resource] =
            ["name", "key", "fieldPath", "resource"].map(|name| text_at(to, name).to_owned());
        let (name, text) = (text_at(stored, "name").to_owned(), text_at(stored, "value").to_owned());
        Self {
            name,
            kind,
            text,
            object,
            key,
            optional: to["optional"] == true,
            field_path,
            resource,
            stored: Some(stored.clone()),
        }
    }

    pub fn set_kind(&mut self, label: &str) {
        self.kind =
            ValueKind::CHOICES.into_iter().find(|kind| kind.label() == label).unwrap_or(ValueKind::Other);
    }

    /// Another object has other keys. Whether it is optional stays.
    pub fn pick_object(&mut self, kind: SourceKind, name: &str) {
        if (self.kind, self.object.trim()) != (ValueKind::Key(kind), name) {
            self.key.clear();
        }
        (self.kind, self.object) = (ValueKind::Key(kind), name.to_owned());
    }

    /// A variable that has no name yet takes the key's.
    pub fn pick_key(&mut self, key: &str) {
        self.key = key.to_owned();
        if self.name.trim().is_empty() {
            self.name = key.to_uppercase().replace(['.', '-'], "_");
        }
    }

    /// Takes apart a typed `NAME=value`, once typing in the name has ended.
    pub fn settle_name(&mut self) {
        if self.kind == ValueKind::Text
            && self.text.is_empty()
            && !self.is_untouched()
            && let Ok([typed]) = parse_dotenv(&self.name).as_deref()
        {
            (self.name, self.text) = (typed.name.clone(), typed.text.clone());
        }
    }

    pub fn variable(&self) -> Value {
        let stored = self.stored.as_ref().unwrap_or(&Value::Null);
        if self.is_untouched() {
            return stored.clone();
        }
        let mut variable = json!({"name": self.name.trim()});
        // Members without an input, such as a divisor, stay.
        let mut to = self
            .kind
            .member()
            .and_then(|member| stored["valueFrom"][member].as_object())
            .cloned()
            .unwrap_or_default();
        let mut set = |member: &str, text: &str| to.insert(member.to_owned(), text.trim().into());
        match self.kind {
            ValueKind::Text if self.text.is_empty() => {}
            ValueKind::Text => variable["value"] = self.text.as_str().into(),
            ValueKind::Other => variable["valueFrom"] = stored["valueFrom"].clone(),
            ValueKind::Field => drop(set("fieldPath", &self.field_path)),
            ValueKind::Resource => drop(set("resource", &self.resource)),
            ValueKind::Key(_) => {
                set("name", &self.object);
                set("key", &self.key);
                to.remove("optional");
                to.extend(self.optional.then(|| ("optional".to_owned(), true.into())));
            }
        }
        if let Some(member) = self.kind.member() {
            variable["valueFrom"] = json!({member: to});
        }
        variable
    }
}

impl Row for VariableRow {
    fn key(&self) -> String {
        self.name.trim().to_owned()
    }

    fn competes_with(&self, other: &Self) -> bool {
        self.key() == other.key()
    }

    fn depends_on(&self, other: &Self) -> bool {
        refers_to(&self.variable(), &other.variable())
    }

    fn read(field: &Value) -> Vec<Self> {
        items(field).iter().map(Self::from_stored).collect()
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.map(Self::variable).collect()
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| *self == Self::from_stored(stored))
    }

    fn is_blank(&self) -> bool {
        let inputs = [&self.name, &self.text, &self.object, &self.key, &self.field_path, &self.resource];
        inputs.iter().all(|text| text.trim().is_empty()) && !self.is_untouched()
    }

    fn duplicates(&self, other: &Self) -> bool {
        self.name.trim() == other.name.trim() && canonical(&self.variable()) == canonical(&other.variable())
    }

    /// A repeat after another value for the same name is what counts, so none is dropped.
    const ORDER_MATTERS: bool = true;

    fn faults(&self) -> Vec<FieldError> {
        let faults = validate::entry(&Entry { part: Part::Env, value: self.variable() });
        let input = |path: &str| match path.rsplit_once('.') {
            None if path == "name" => "name",
            Some((_, "name")) => "object",
            Some((_, "key")) => "key",
            Some((_, "fieldPath" | "resource")) => "path",
            _ => "kind",
        };
        faults.into_iter().map(|fault| FieldError::new(input(&fault.field), fault.message)).collect()
    }
}

/// A row for each `KEY=value` line.
pub fn parse_dotenv(text: &str) -> Result<Vec<VariableRow>, DotenvError> {
    Ok(assignments(text)?.iter().map(|(name, value)| VariableRow::with_text(name, value)).collect())
}
