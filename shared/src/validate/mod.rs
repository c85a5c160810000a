//! Whether a pod could have this config. The Subscription CRD accepts much that none can, and
//! the operator's CSV then fails over and over while the Subscription looks fine.

mod env;
pub mod names;
mod placement;
mod resources;
pub mod return_path;
mod storage;
mod taint;
pub mod vocabulary;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

pub use env::{FIELD_PATHS, RESOURCES};
pub use placement::{EFFECTS, NODE_OPERATORS, OPERATORS, tolerance_warning, tolerates_everything};
pub(crate) use taint::{TypedTaint, UnknownEffect};
use vocabulary::FIELDS;

use crate::{
    config::{Config, Entry, Labels, Part},
    text,
};

/// The most entries that one field of an edit may hold.
pub const MOST_ENTRIES: usize = 1000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FieldError {
    pub field: String,
    pub message: String,
}

impl FieldError {
    pub fn new(field: impl Into<String>, message: impl ToString) -> Self {
        Self { field: field.into(), message: message.to_string() }
    }
}

/// Checks the fields of an edit against the `stored` own entries. Whatever is already stored
/// passes, so that one odd entry doesn't block every other change.
pub fn edit(fields: &Config, stored: &Config, bundle_volumes: &BTreeSet<&str>) -> Vec<FieldError> {
    let mut check = Check { errors: each_field(fields, stored), ..Check::default() };
    if check.errors.is_empty() {
        storage::relations(&mut check, fields, stored, bundle_volumes);
    }
    check.errors
}

/// Like [`edit`], without checking fields against each other.
pub fn each_field(fields: &Config, stored: &Config) -> Vec<FieldError> {
    let mut check = Check { strict: true, ..Check::default() };
    for (name, value) in &fields.0 {
        let stored = stored.get(name).unwrap_or(&Value::Null);
        if !value.is_null() && value != stored {
            check.at(name, |check| field(check, name, value, stored));
        } else if stored.is_null() && !FIELDS.contains(&name.as_str()) {
            check.at(name, |check| unknown_field(check, name));
        }
    }
    check.errors
}

/// The faults of one entry, with paths relative to it.
pub fn entry(entry: &Entry) -> Vec<FieldError> {
    let mut check = Check::default();
    part(&mut check, entry.part, &entry.value);
    check.errors
}

/// The faults of one field's value, with paths relative to it.
pub fn value(name: &str, value: &Value) -> Vec<FieldError> {
    let mut check = Check::default();
    field(&mut check, name, value, &Value::Null);
    check.errors
}

pub fn is_valid(candidate: &Entry) -> bool {
    entry(candidate).is_empty()
}

fn field(check: &mut Check, name: &str, value: &Value, stored: &Value) {
    match name {
        "tolerations" => check.each_new(value, stored, |check, item| part(check, Part::Tolerations, item)),
        "env" => check.each_new(value, stored, |check, item| part(check, Part::Env, item)),
        "envFrom" => check.each_new(value, stored, |check, item| part(check, Part::EnvFrom, item)),
        "volumes" => check.each_new(value, stored, |check, item| check.parsed(item, storage::volume)),
        "volumeMounts" => check.each_new(value, stored, |check, item| check.parsed(item, storage::mount)),
        "nodeSelector" => check.new_pairs(value, stored, placement::node_selector),
        "annotations" => check.new_pairs(value, stored, |check, annotations| {
            annotations.keys().for_each(|key| check.key(key, names::label_key(&key.to_lowercase())));
        }),
        "affinity" => check.parsed(value, placement::affinity),
        "resources" => check.parsed(value, resources::requirements),
        "selector" => check.parsed(value, placement::label_selector),
        _ => unknown_field(check, name),
    }
}

fn part(check: &mut Check, part: Part, value: &Value) {
    match part {
        Part::NodeSelector => check.parsed(value, placement::node_selector),
        Part::Tolerations => check.parsed(value, placement::toleration),
        Part::NodeAffinity => check.parsed(value, placement::node_affinity),
        Part::PodAffinity | Part::PodAntiAffinity => check.parsed(value, placement::pod_affinity),
        Part::Env => check.parsed(value, env::variable),
        Part::EnvFrom => check.parsed(value, env::source),
    }
}

fn unknown_field(check: &mut Check, name: &str) {
    check.fail(
        "",
        match vocabulary::nearest_field(name) {
            Some(meant) => format!("Unknown field. Write {meant}."),
            None => format!("Unknown field. The fields are {} and propagate.", FIELDS.join(", ")),
        },
    );
}

/// Parses `value`, naming the path to what has the wrong type and to each unknown field.
pub fn parse_strictly<T: DeserializeOwned>(value: &Value) -> Result<T, Vec<FieldError>> {
    let mut check = Check { strict: true, ..Check::default() };
    check.parse(value).filter(|_| check.errors.is_empty()).ok_or(check.errors)
}

/// Collects errors under the path that is being checked.
#[derive(Default)]
struct Check {
    /// Whether an unknown field is an error. A stored one may be from a newer Kubernetes.
    strict: bool,
    path: String,
    errors: Vec<FieldError>,
}

impl Check {
    fn path_to(&self, step: &str) -> String {
        let dot = if self.path.is_empty() || step.is_empty() || step.starts_with('[') { "" } else { "." };
        format!("{}{dot}{step}", self.path)
    }

    fn at(&mut self, step: &str, inner: impl FnOnce(&mut Self)) {
        let path = self.path_to(step);
        let outer = std::mem::replace(&mut self.path, path);
        inner(self);
        self.path = outer;
    }

    fn each<'a, T: 'a>(
        &mut self,
        step: &str,
        items: impl IntoIterator<Item = &'a T>,
        inner: impl Fn(&mut Self, &T),
    ) {
        for (index, item) in items.into_iter().enumerate() {
            self.at(&format!("{step}[{index}]"), |check| inner(check, item));
        }
    }

    fn fail(&mut self, step: &str, message: impl ToString) {
        self.errors.push(FieldError::new(self.path_to(step), message));
    }

    fn name(&mut self, step: &str, checked: Result<(), names::NameError>) {
        if let Err(error) = checked {
            self.fail(step, error);
        }
    }

    /// For a key of a map, which is its own path.
    fn key(&mut self, key: &str, checked: Result<(), names::NameError>) {
        if let Err(error) = checked {
            self.fail(&format!("[{key}]"), format!("Invalid key. {error}"));
        }
    }

    fn one_of(&mut self, step: &str, word: &str, words: &[&str]) {
        match text::recognise(word, words) {
            Some(meant) if meant == word => {}
            Some(meant) => self.fail(step, format!("Write {} as {meant}.", text::quote(word))),
            None => self.fail(step, format!("{} is not one of {}.", text::quote(word), words.join(", "))),
        }
    }

    fn fits(&mut self, length: usize) -> bool {
        if length > MOST_ENTRIES {
            self.fail("", format!("Use at most {MOST_ENTRIES} entries."));
        }
        length <= MOST_ENTRIES
    }

    fn each_new(&mut self, list: &Value, stored: &Value, inner: impl Fn(&mut Self, &Value)) {
        let Some(items) = list.as_array() else { return self.fail("", "This must be a list.") };
        if self.fits(items.len()) {
            self.each("", items, |check, item| {
                if !stored.as_array().is_some_and(|stored| stored.contains(item)) {
                    inner(check, item);
                }
            });
        }
    }

    fn new_pairs(&mut self, map: &Value, stored: &Value, inner: impl FnOnce(&mut Self, &Labels)) {
        let Some(members) = map.as_object() else { return self.fail("", "This must be a map.") };
        if self.fits(members.len()) {
            let mut pairs = Labels::new();
            for (key, value) in members.iter().filter(|(key, value)| stored.get(key) != Some(value)) {
                self.at(&format!("[{key}]"), |check| {
                    pairs.extend(check.parse(value).map(|text| (key.clone(), text)))
                });
            }
            inner(self, &pairs);
        }
    }

    fn parsed<T: DeserializeOwned>(&mut self, value: &Value, inner: impl FnOnce(&mut Self, &T)) {
        if let Some(parsed) = self.parse(value) {
            inner(self, &parsed);
        }
    }

    fn parse<T: DeserializeOwned>(&mut self, value: &Value) -> Option<T> {
        let mut unknown = Vec::new();
        let mut note_unknown = |path: serde_ignored::Path| unknown.push(path_text(&path));
        let parsed =
            serde_path_to_error::deserialize(serde_ignored::Deserializer::new(value, &mut note_unknown));
        if self.strict && !unknown.is_empty() {
            // Further checks would only blame the fields that the misspelt one was meant to be.
            unknown.iter().for_each(|path| {
                self.fail(
                    path.trim_start_matches('.'),
                    vocabulary::unknown_member(path.rsplit('.').next().unwrap_or(path)),
                )
            });
            return None;
        }
        parsed
            .map_err(|error| {
                self.fail(error.path().to_string().trim_start_matches('.'), type_message(error.inner()))
            })
            .ok()
    }
}

fn path_text(path: &serde_ignored::Path) -> String {
    use serde_ignored::Path;
    match path {
        Path::Root => String::new(),
        Path::Seq { parent, index } => format!("{}[{index}]", path_text(parent)),
        Path::Map { parent, key } => format!("{}.{key}", path_text(parent)),
        Path::Some { parent } | Path::NewtypeStruct { parent } | Path::NewtypeVariant { parent } => {
            path_text(parent)
        }
    }
}

fn type_message(error: &serde_json::Error) -> String {
    match error.to_string() {
        message if message.ends_with("expected a string") => {
            "This must be text: put it in quotes.".to_owned()
        }
        message if message.ends_with("expected i64") => "This must be a whole number.".to_owned(),
        message => format!("This has the wrong form: {message}."),
    }
}
