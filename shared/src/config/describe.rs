//! Config in an admin's words.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{Config, Entry, Part};
use crate::json::{self, text_at};

/// `key=value:Effect`, as `kubectl taint` spells it.
pub fn taint_text(key: &str, value: &str, effect: &str) -> String {
    let with = |mark, text: &str| if text.is_empty() { String::new() } else { format!("{mark}{text}") };
    format!("{key}{}{}", with('=', value), with(':', effect))
}

impl Part {
    pub fn label(self) -> &'static str {
        match self {
            Self::NodeSelector => "Node selector",
            Self::Tolerations => "Toleration",
            Self::NodeAffinity => "Node affinity",
            Self::PodAffinity => "Pod affinity",
            Self::PodAntiAffinity => "Pod anti-affinity",
            Self::Env => "Variable",
            Self::EnvFrom => "Variables from",
        }
    }
}

impl Entry {
    /// The entry's content on one line.
    pub fn text(&self) -> String {
        let value = &self.value;
        match self.part {
            Part::Tolerations => toleration_text(value),
            Part::Env => variable_text(value),
            Part::EnvFrom => source_text(value),
            _ if json::is_empty(value) => "empty, which erases the bundle's".to_owned(),
            Part::NodeSelector => {
                let pairs = value.as_object().into_iter().flatten();
                let pairs = pairs.map(|(key, value)| taint_text(key, value.as_str().unwrap_or_default(), ""));
                pairs.collect::<Vec<_>>().join(", ")
            }
            _ => value.to_string(),
        }
    }

    /// Names the entry inside a sentence. Never holds a variable's value, so it can go in an Event.
    pub fn mention(&self) -> String {
        let label = self.part.label().to_lowercase();
        match self.part {
            Part::Env => format!("{label} {}", text_at(&self.value, "name")),
            Part::Tolerations | Part::EnvFrom => format!("{label} {}", self.text()),
            _ => label,
        }
    }
}

fn toleration_text(toleration: &Value) -> String {
    let [key, operator, value, effect] =
        ["key", "operator", "value", "effect"].map(|name| text_at(toleration, name));
    let mut text = match (key, operator, value) {
        ("", "Exists", "") if effect.is_empty() => "every taint".to_owned(),
        ("", "Exists", "") => format!("every {effect} taint"),
        (_, "Exists", "") => taint_text(key, "", effect),
        // The equals sign tells "only the empty value" from "any value".
        (_, "" | "Equal", "") => taint_text(&format!("{key}="), "", effect),
        (_, "" | "Equal", _) => taint_text(key, value, effect),
        _ => format!("{} (operator {operator})", taint_text(key, value, effect)),
    };
    if let Some(seconds) = toleration.get("tolerationSeconds").filter(|seconds| !seconds.is_null()) {
        text.push_str(&format!(" for {seconds} s"));
    }
    text
}

fn variable_text(variable: &Value) -> String {
    let name = text_at(variable, "name");
    let Some(source) = variable.get("valueFrom") else {
        return format!("{name}={}", text_at(variable, "value"));
    };
    let key_of = |kind, key| {
        source.get(key).map(|to| format!("key {} of {kind} {}", text_at(to, "key"), text_at(to, "name")))
    };
    let origin = key_of("Secret", "secretKeyRef")
        .or_else(|| key_of("ConfigMap", "configMapKeyRef"))
        .or_else(|| source.get("fieldRef").map(|to| text_at(to, "fieldPath").to_owned()))
        .unwrap_or_else(|| source.to_string());
    format!("{name} from {origin}")
}

fn source_text(source: &Value) -> String {
    let named = |kind, key| source.get(key).map(|to| format!("{kind} {}", text_at(to, "name")));
    let text = named("Secret", "secretRef").or_else(|| named("ConfigMap", "configMapRef"));
    let text = text.unwrap_or_else(|| source.to_string());
    match text_at(source, "prefix") {
        "" => text,
        prefix => format!("{text} with prefix {prefix}"),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Removed,
    Added,
}

/// One line of a difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub sign: Sign,
    pub label: String,
    pub text: String,
}

impl Line {
    /// The lines for a single value that went from `before` to `after`.
    pub fn between(label: &str, before: Option<String>, after: Option<String>) -> Vec<Self> {
        if before == after {
            return Vec::new();
        }
        let sides = [(Sign::Removed, before), (Sign::Added, after)];
        let line =
            |(sign, text): (Sign, Option<String>)| Some(Self { sign, label: label.to_owned(), text: text? });
        sides.into_iter().filter_map(line).collect()
    }
}

impl Config {
    /// The entries here that `other` lacks. Each copy of a repeated entry counts.
    pub fn entries_missing_from(&self, other: &Self) -> Vec<Entry> {
        let mut others: Vec<Entry> = other.entries().iter().map(Entry::canonical).collect();
        let mut missing = self.entries();
        missing.retain(|entry| {
            let entry = entry.canonical();
            others.iter().position(|other| *other == entry).map(|at| others.remove(at)).is_none()
        });
        missing
    }
}

/// The difference in the entries that can be propagated.
pub fn entry_lines(before: &Config, after: &Config) -> Vec<Line> {
    let removed = before.entries_missing_from(after).into_iter().map(|entry| (Sign::Removed, entry));
    let added = after.entries_missing_from(before).into_iter().map(|entry| (Sign::Added, entry));
    let mut entries: Vec<_> = removed.chain(added).collect();
    entries.sort_by_key(|(sign, entry)| (entry.part, *sign));
    let line = |(sign, entry): (Sign, Entry)| Line {
        sign,
        label: entry.part.label().to_owned(),
        text: entry.text(),
    };
    entries.into_iter().map(line).collect()
}

/// The difference in the rest of the config.
pub fn other_field_lines(before: &Config, after: &Config) -> Vec<Line> {
    let names: BTreeSet<_> =
        before.other_fields().chain(after.other_fields()).map(|(name, _)| name).collect();
    let text = |config: &Config, name| config.get(name).map(Value::to_string);
    names.into_iter().flat_map(|name| Line::between(name, text(before, name), text(after, name))).collect()
}
