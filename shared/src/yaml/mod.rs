//! Config as YAML: written plainly, and read as people paste it.

mod policies;
mod shape;
mod tree;

use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub use policies::{PolicyFile, read_policies};
pub use tree::LONGEST;

use crate::{
    config::{Config, Entry},
    editors::parse_dotenv,
    flags,
    json::without_nulls,
    propagation::Propagate,
    text::{self, recognise},
    validate::{self, EFFECTS, NODE_OPERATORS, OPERATORS},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct YamlError {
    pub line: Option<u64>,
    pub message: String,
}

impl YamlError {
    fn whole(message: impl Into<String>) -> Self {
        Self { line: None, message: message.into() }
    }
}

impl fmt::Display for YamlError {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.line {
            Some(line) => write!(out, "Line {line}: {}", self.message),
            None => out.write_str(&self.message),
        }
    }
}

/// Text to read.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Pasted {
    pub text: String,
    /// The fields that are wanted, which also tell what a bare list or map is. Empty for all.
    pub fields: Vec<String>,
    /// Entries that pass as they are, even odd ones.
    pub stored: Config,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Reading {
    pub config: Config,
    /// Of a whole Subscription that has the annotation.
    pub propagate: Option<Propagate>,
    /// Fields that were there, and are not wanted.
    pub left_out: Vec<String>,
    /// Of a whole object that has them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// While there are any, nothing else counts.
    pub errors: Vec<YamlError>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Written {
    pub text: String,
}

pub fn write(value: &impl Serialize) -> String {
    write_with(value, true)
}

/// With every text on one line, so that trimming the document changes none.
pub fn write_without_blocks(value: &Value) -> String {
    write_with(value, false)
}

fn write_with(value: &impl Serialize, with_blocks: bool) -> String {
    // Folding long lines would make values harder to copy, and to compare.
    let options = serde_saphyr::ser_options! { min_fold_chars: usize::MAX, folded_wrap_chars: usize::MAX, compact_list_indent: false, prefer_block_scalars: with_blocks };
    serde_saphyr::to_string_with_options(value, options).unwrap_or_default()
}

pub fn read(pasted: &Pasted) -> Reading {
    let reading =
        try_read(pasted).unwrap_or_else(|error| Reading { errors: vec![error], ..Reading::default() });
    match template_error(&pasted.text).filter(|_| !reading.errors.is_empty()) {
        Some(error) => Reading { errors: vec![error], ..Reading::default() },
        None => reading,
    }
}

/// For the first line on which `{{ … }}` stands outside quotes and comments.
fn template_error(text: &str) -> Option<YamlError> {
    let is_action = |line: &str| {
        line.split_once("{{")
            .is_some_and(|(before, after)| !before.contains(['"', '\'', '#']) && after.contains("}}"))
    };
    let (_, line) = text.lines().zip(1..).find(|(line, _)| is_action(line))?;
    let message = "This is a template, not YAML. Render it first, such as with helm template.".to_owned();
    Some(YamlError { line: Some(line), message })
}

impl Reading {
    /// What saving a file's config on this object would do that its user may not expect.
    pub fn warnings_for(&self, namespace: &str, name: &str, own: &Config) -> Vec<String> {
        let others = [(&self.name, name, "named"), (&self.namespace, namespace, "in the namespace")];
        let other = others.into_iter().filter_map(|(found, wanted, words)| {
            Some(format!(
                "The file's object is {words} {}, not {wanted}.",
                found.as_ref().filter(|it| *it != wanted)?
            ))
        });
        let kept: Vec<_> = own.overlaid(&self.config).entries().iter().map(Entry::key).collect();
        let dropped = own.entries().into_iter().filter(|it| it.part.is_list() && !kept.contains(&it.key()));
        let dropped = text::list(dropped.map(|it| it.mention()));
        other
            .chain(
                (!dropped.is_empty())
                    .then(|| format!("The file's lists replace the stored ones, which drops the {dropped}.")),
            )
            .collect()
    }
}

fn try_read(Pasted { text, fields, stored }: &Pasted) -> Result<Reading, YamlError> {
    // Not every .env file is YAML.
    let documents = tree::documents(text).or_else(|error| {
        match fields.first().is_some_and(|first| first == "env") && parse_dotenv(text).is_ok() {
            true => Ok(vec![tree::Document { value: text.as_str().into(), lines: BTreeMap::new() }]),
            false => Err(error),
        }
    })?;
    let Some((document, path)) = shape::chosen(documents)? else {
        return Ok(Reading::default());
    };
    let wanted: Vec<&str> = fields.iter().map(String::as_str).collect();
    let at_start = |message| YamlError { line: document.lines.get(&path).copied(), message };
    let found = shape::find(&document.value, text, &wanted).map_err(at_start)?;
    let metadata = |member: &str| document.value["metadata"][member].as_str().map(str::to_owned);
    let (mut reading, mut errors) = (
        Reading {
            propagate: found.propagate,
            name: metadata("name"),
            namespace: metadata("namespace"),
            ..Reading::default()
        },
        Vec::new(),
    );
    for (name, value) in found.config.0 {
        if !wanted.is_empty()
            && !wanted.contains(&name.as_str())
            && validate::vocabulary::FIELDS.contains(&name.as_str())
        {
            reading.left_out.push(name);
        } else {
            let value = tidied(&name, value, stored.get(&name).unwrap_or(&Value::Null), &mut errors);
            reading.config.0.insert(name, value);
        }
    }
    if reading.config.is_empty() && !reading.left_out.is_empty() {
        return Err(at_start(format!(
            "This has {}, and no {}.",
            text::list(&reading.left_out),
            wanted.join(" or ")
        )));
    }
    if errors.is_empty() {
        errors = validate::each_field(&reading.config, stored);
    }
    let place = |error: validate::FieldError| YamlError {
        line: line_of(&document.lines, &(path.clone() + &found.path), &error.field, found.bare),
        message: format!("{}: {}", error.field, error.message),
    };
    reading.errors = errors.into_iter().map(place).collect();
    reading.errors.sort_by_key(|error| error.line);
    Ok(reading)
}

/// A field with its shorthand written out and its words in Kubernetes' case. What is stored stays.
fn tidied(name: &str, value: Value, stored: &Value, errors: &mut Vec<validate::FieldError>) -> Value {
    let item = |(at, item): (usize, Value)| {
        let written_out = match (name, &item) {
            _ if stored.as_array().is_some_and(|stored| stored.contains(&item)) => return Some(item),
            (_, Value::Null) => return None,
            ("tolerations", Value::String(taint)) => {
                flags::parse_toleration(taint).map_err(|error| error.to_string())
            }
            ("env", Value::String(line)) => parse_dotenv(line)
                .map(|rows| rows[0].variable())
                .map_err(|_| "Write NAME=value, or name and value.".to_owned()),
            _ => Ok(recased(without_nulls(&item))),
        };
        written_out
            .map_err(|fault| errors.push(validate::FieldError::new(format!("{name}[{at}]"), fault)))
            .ok()
    };
    match value {
        _ if value == *stored => value,
        Value::Array(items) => items.into_iter().enumerate().filter_map(item).collect(),
        _ if name == "affinity" => recased(value),
        _ => value,
    }
}

fn recased(mut value: Value) -> Value {
    let words = [&EFFECTS[..], &OPERATORS, &NODE_OPERATORS].concat();
    match &mut value {
        Value::Array(items) => items.iter_mut().for_each(|item| *item = recased(item.take())),
        Value::Object(members) => {
            for (name, member) in members.iter_mut().filter(|(name, _)| *name != "matchLabels") {
                let word = member
                    .as_str()
                    .filter(|_| name == "effect" || name == "operator")
                    .and_then(|it| recognise(it, &words));
                *member = word.map_or_else(|| recased(member.take()), Value::from);
            }
        }
        _ => {}
    }
    value
}

/// The line of `field`, such as `tolerations[1].key`, or of the nearest thing around it.
fn line_of(lines: &BTreeMap<String, u64>, base: &str, field: &str, bare: bool) -> Option<u64> {
    let mut steps = Vec::new();
    for part in field.split(']') {
        let (dotted, bracketed) = part.split_once('[').unwrap_or((part, ""));
        steps.extend(dotted.split('.').chain([bracketed]).filter(|step| !step.is_empty()));
    }
    let steps = steps.get(usize::from(bare)..).unwrap_or_default();
    (0..=steps.len())
        .rev()
        .find_map(|length| lines.get(&[&[base], &steps[..length]].concat().join("\n")))
        .copied()
}
