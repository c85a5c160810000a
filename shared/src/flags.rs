//! Changes to config in kubectl's spelling, where a trailing `-` removes.

use serde_json::{Value, json};

use crate::{
    api::{PartView, SourceKind},
    component_save::{PartConfigs, no_such_part},
    config::{Config, Labels, Part, toleration_meaning},
    json::{canonical, text_at},
    text::{items, quote, recognise},
    validate::{FieldError, TypedTaint, UnknownEffect},
};

#[derive(Clone, Debug, Default)]
pub struct Flags {
    pub tolerations: Vec<String>,
    pub node_selector: Vec<String>,
    pub env: Vec<String>,
    pub env_from: Vec<String>,
}

/// Each has the text at fault.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FlagError {
    #[error("{}", UnknownEffect(.0.clone()))]
    UnknownEffect(String),
    #[error("{} has no key. Write key=value:Effect.", quote(.0))]
    NoKey(String),
    #[error("{} has no \"=\". Write key=value, or key= for an empty value.", quote(.0))]
    NoLabelValue(String),
    #[error("{} has no \"=\". Write NAME=value, or NAME- to remove.", quote(.0))]
    NoVariableValue(String),
    #[error("{} is neither secret/NAME nor configmap/NAME.", quote(.0))]
    UnknownSource(String),
}

/// The toleration for `key=value:Effect`. Without `=` it takes any value, and without `:` any effect.
pub fn parse_toleration(taint: &str) -> Result<Value, FlagError> {
    let TypedTaint { key, value, effect } =
        TypedTaint::parse(taint).map_err(|error| FlagError::UnknownEffect(error.0))?;
    if key.is_empty() {
        return Err(FlagError::NoKey(taint.to_owned()));
    }
    let operator = if value.is_some() { "Equal" } else { "Exists" };
    Ok(canonical(&json!({"key": key, "operator": operator, "value": value, "effect": effect})))
}

/// From `key=value,key=value`.
pub fn parse_labels(list: &str) -> Result<Labels, FlagError> {
    let pair = |pair: &str| match pair.split_once('=') {
        Some((key, value)) => Ok((key.trim().to_owned(), value.trim().to_owned())),
        None => Err(FlagError::NoLabelValue(pair.to_owned())),
    };
    items(list).map(pair).collect()
}

#[deprecated = "use parse_toleration"]
pub fn toleration(taint: &str) -> Result<Value, String> {
    parse_toleration(taint).map_err(|error| error.to_string())
}

#[deprecated = "use parse_labels"]
pub fn labels(list: &str) -> Result<Labels, String> {
    parse_labels(list).map_err(|error| error.to_string())
}

fn source(typed: &str) -> Result<(SourceKind, &str), FlagError> {
    let (kind, name) = typed.split_once('/').unwrap_or_default();
    match kind.trim().to_lowercase().as_str() {
        "secret" | "secrets" => Ok((SourceKind::Secret, name.trim())),
        "configmap" | "configmaps" | "cm" => Ok((SourceKind::ConfigMap, name.trim())),
        _ => Err(FlagError::UnknownSource(typed.to_owned())),
    }
}

/// An edit in the making.
struct Editing {
    config: Config,
    /// Removals that found nothing.
    in_vain: Vec<String>,
}

impl Editing {
    fn change(&mut self, part: Part, change: impl FnOnce(&mut Vec<Value>)) {
        let mut values = self.config.values(part).to_vec();
        change(&mut values);
        self.config.set_values(part, values);
    }

    fn remove(&mut self, part: Part, typed: &str, matches: impl Fn(&Value) -> bool) {
        self.in_vain.extend((!self.config.values(part).iter().any(&matches)).then(|| typed.to_owned()));
        self.change(part, |values| values.retain(|it| !matches(it)));
    }

    fn toleration(&mut self, typed: &str) -> Result<(), FlagError> {
        let given = parse_toleration(typed.strip_suffix('-').unwrap_or(typed))?;
        let is_named = |it: &Value| {
            it["key"] == given["key"]
                && (given["effect"].is_null() || it["effect"] == given["effect"])
                && (given["operator"] == "Exists"
                    || (it["operator"] != "Exists" && text_at(it, "value") == text_at(&given, "value")))
        };
        if typed.ends_with('-') {
            self.remove(Part::Tolerations, typed, is_named);
        } else if self
            .config
            .values(Part::Tolerations)
            .iter()
            .all(|it| toleration_meaning(it) != toleration_meaning(&given))
        {
            self.change(Part::Tolerations, |values| values.push(given));
        }
        Ok(())
    }

    fn label(&mut self, typed: &str) -> Result<(), FlagError> {
        let mut selector = self.config.node_selector();
        match typed.strip_suffix('-').filter(|key| !key.contains('=') || selector.contains_key(*key)) {
            Some(key) => self.in_vain.extend(selector.remove(key).is_none().then(|| typed.to_owned())),
            None => selector.extend(parse_labels(typed)?),
        }
        self.config.set("nodeSelector", json!(selector));
        Ok(())
    }

    fn variable(&mut self, typed: &str) -> Result<(), FlagError> {
        match (typed.split_once('='), typed.trim().strip_suffix('-')) {
            (Some((name, value)), _) => self.change(Part::Env, |values| {
                let variable = canonical(&json!({"name": name.trim(), "value": value}));
                match values.iter_mut().rfind(|it| it["name"] == name.trim()) {
                    Some(last) => *last = variable,
                    None => values.push(variable),
                }
            }),
            (None, Some(name)) => self.remove(Part::Env, typed, |it| it["name"] == name),
            (None, None) => {
                return Err(FlagError::NoVariableValue(typed.to_owned()));
            }
        }
        Ok(())
    }

    fn source(&mut self, typed: &str) -> Result<(), FlagError> {
        let (kind, name) = source(typed.strip_suffix('-').unwrap_or(typed))?;
        let is_named = |it: &Value| it[kind.whole_member()]["name"] == name;
        if typed.ends_with('-') {
            self.remove(Part::EnvFrom, typed, is_named);
        } else if !self.config.values(Part::EnvFrom).iter().any(is_named) {
            self.change(Part::EnvFrom, |values| values.push(json!({kind.whole_member(): {"name": name}})));
        }
        Ok(())
    }
}

impl Flags {
    /// The fields to save: those of `file`, and those that the flags then change in `own`. With
    /// a warning for each removal that finds nothing.
    pub fn edit(&self, own: &Config, file: &Config) -> Result<(Config, Vec<String>), Vec<FieldError>> {
        type Step = fn(&mut Editing, &str) -> Result<(), FlagError>;
        fn split(given: &[String]) -> Vec<&str> {
            given.iter().flat_map(|list| items(list)).collect()
        }
        // A stored key can hold anything, and is removed by its exact spelling.
        let stored = own.node_selector();
        let labels = self.node_selector.iter().flat_map(|list| match list.strip_suffix('-') {
            Some(key) if stored.contains_key(key) => vec![list.as_str()],
            _ => items(list).collect(),
        });
        let steps: [(&str, &str, Vec<&str>, Step); 4] = [
            ("--toleration", "tolerations", split(&self.tolerations), Editing::toleration),
            ("--node-selector", "nodeSelector", labels.collect(), Editing::label),
            // A value can hold commas.
            ("--env", "env", self.env.iter().map(String::as_str).collect(), Editing::variable),
            ("--env-from", "envFrom", split(&self.env_from), Editing::source),
        ];
        let (mut editing, mut fields) =
            (Editing { config: own.overlaid(file), in_vain: Vec::new() }, file.clone());
        for (flag, field, given, step) in steps {
            for typed in given {
                step(&mut editing, typed).map_err(|fault| vec![FieldError::new(flag, fault)])?;
                fields.0.insert(field.to_owned(), editing.config.get(field).cloned().unwrap_or_default());
            }
        }
        let warning =
            |typed: &String| format!("{} removes nothing: it has no such entry of its own.", quote(typed));
        Ok((fields, editing.in_vain.iter().map(warning).collect()))
    }
}

impl Flags {
    /// [`Self::edit`] for each of a component's `parts` that is `chosen`, or for all. A part that takes no
    /// selector gets none, unless no other can take it: the save then says why.
    pub fn edit_parts(
        &self,
        parts: &[PartView],
        chosen: &[String],
        file: &Config,
    ) -> Result<(PartConfigs, Vec<String>), Vec<FieldError>> {
        let names: Vec<&str> = parts.iter().map(|part| part.name.as_str()).collect();
        let known = |typed: &String| {
            recognise(typed, &names)
                .ok_or_else(|| vec![FieldError::new("--part", no_such_part(typed, &names))])
        };
        let chosen: Vec<&str> =
            chosen.iter().filter(|it| !it.trim().is_empty()).map(known).collect::<Result<_, _>>()?;
        let parts: Vec<&PartView> =
            parts.iter().filter(|part| chosen.is_empty() || chosen.contains(&part.name.as_str())).collect();
        let (mut edits, mut in_vain) = (PartConfigs::new(), None::<Vec<String>>);
        for part in &parts {
            let (mut fields, warnings) = self.edit(&part.own, file)?;
            if part.no_selector.is_some() && parts.iter().any(|it| it.no_selector.is_none()) {
                fields.0.remove("nodeSelector");
            }
            in_vain.get_or_insert_with(|| warnings.clone()).retain(|it| warnings.contains(it));
            edits.extend((!fields.is_empty()).then(|| (part.name.clone(), fields)));
        }
        Ok((edits, in_vain.unwrap_or_default()))
    }
}
