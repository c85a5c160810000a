//! Reading a policy's spec, and naming each field that is wrong.

use serde_json::{Value, json};

use super::{Mode, Spec};
use crate::{
    config::{Config, FIELDS, Field, Part},
    json::{is_hollow, without_nulls},
    objects::SourceKind,
    text,
    validate::{self, FieldError, MOST_ENTRIES, names},
};

type NameRule = fn(&str) -> Result<(), names::NameError>;

impl Spec {
    /// The errors' paths start at `spec`.
    pub fn parse(spec: &Value) -> Result<Self, Vec<FieldError>> {
        let parsed = validate::parse_strictly::<Self>(&recased(spec)).and_then(Self::checked);
        parsed.map_err(|errors| below("spec", errors))
    }

    fn checked(mut self) -> Result<Self, Vec<FieldError>> {
        let selector = validate::value("selector", &json!(self.matching.namespace_selector));
        let mut errors = below("match.namespaceSelector", selector);
        let lists: [(_, _, NameRule); 3] = [
            ("match.packages", &mut self.matching.packages, names::object_name),
            ("exclude.namespaces", &mut self.exclude.namespaces, names::dns_label),
            ("exclude.packages", &mut self.exclude.packages, names::object_name),
        ];
        for (path, list, rule) in lists {
            errors.extend(below(path, check_names(list, rule)));
        }
        self.propagate.iter_mut().for_each(|fields| {
            fields.sort();
            fields.dedup();
        });
        errors.extend(below("config", check_config(&self.config)));
        // To OLM an empty value erases the bundle's.
        self.config
            .0
            .values_mut()
            .filter_map(Value::as_object_mut)
            .for_each(|it| it.retain(|_, part| !is_hollow(part)));
        self.config.0.retain(|_, value| !is_hollow(value));
        if errors.is_empty() { Ok(self) } else { Err(errors) }
    }
}

/// With its mode and the fields of `propagate` spelt as Kubernetes wants them.
fn recased(spec: &Value) -> Value {
    let mut spec = if spec.is_null() { json!({}) } else { without_nulls(spec) };
    let recase = |value: &mut Value, words: &[&str]| {
        if let Some(word) = value.as_str().and_then(|typed| text::recognise(typed, words)) {
            *value = word.into();
        }
    };
    spec.get_mut("mode").into_iter().for_each(|mode| recase(mode, &Mode::NAMES));
    let fields = spec.get_mut("propagate").and_then(Value::as_array_mut).into_iter().flatten();
    fields.for_each(|field| recase(field, &Field::ALL.map(Field::name)));
    spec
}

fn below(path: &str, errors: Vec<FieldError>) -> Vec<FieldError> {
    let moved = |FieldError { field, message }| {
        let dot = if field.is_empty() || field.starts_with('[') { "" } else { "." };
        FieldError { field: format!("{path}{dot}{field}"), message }
    };
    errors.into_iter().map(moved).collect()
}

/// Drops empty rows, unless there are no others: an empty list of packages matches every one.
fn check_names(list: &mut Vec<String>, rule: NameRule) -> Vec<FieldError> {
    if list.len() > MOST_ENTRIES {
        return vec![FieldError::new("", format!("Use at most {MOST_ENTRIES} entries."))];
    }
    list.iter_mut().for_each(|name| *name = name.trim().to_lowercase());
    if list.iter().any(|name| !name.is_empty()) {
        list.retain(|name| !name.is_empty());
    }
    list.iter()
        .zip(0..)
        .filter_map(|(name, at)| Some(FieldError::new(format!("[{at}]"), rule(name).err()?)))
        .collect()
}

fn check_config(config: &Config) -> Vec<FieldError> {
    let (mut errors, mut entries) = (Vec::new(), config.clone());
    for (name, _) in config.other_fields() {
        let meant = validate::vocabulary::nearest_field(name)
            .filter(|it| !FIELDS.contains(&name.as_str()) && Field::named(it).is_some());
        errors.push(FieldError::new(
            name,
            match meant {
                Some(meant) => format!("Unknown field. Write {meant}."),
                None => format!("A policy holds only {}.", text::list(Field::ALL.map(Field::name))),
            },
        ));
        entries.0.remove(name);
    }
    errors.extend(validate::each_field(&entries, &Config::default()));
    for kind in SourceKind::ALL {
        let keys = config.values(Part::Env).iter().zip(0..).map(|(it, at)| {
            (format!("env[{at}].valueFrom.{}", kind.key_member()), &it["valueFrom"][kind.key_member()])
        });
        let wholes = config
            .values(Part::EnvFrom)
            .iter()
            .zip(0..)
            .map(|(it, at)| (format!("envFrom[{at}].{}", kind.whole_member()), &it[kind.whole_member()]));
        let required = keys.chain(wholes).filter(|(_, to)| to.is_object() && to["optional"] != true);
        errors.extend(required.map(|(path, _)| {
            let message = format!(
                "Set this to true. In a namespace without the {}, no operator would start.",
                kind.name()
            );
            FieldError::new(path + ".optional", message)
        }));
    }
    errors
}
