//! Finding config in whatever was pasted: a whole object, a block of one, or a bare list or map.

use serde::Deserialize;
use serde_json::{Value, json};

use super::{
    YamlError,
    tree::{self, Document},
};
use crate::{
    config::Config,
    editors::{VariableRow, parse_dotenv},
    flags,
    nodepool::Template,
    objects::{NodePool, Subscription},
    propagation::{Propagate, SourcedEntries},
    text::quote,
    validate::vocabulary::{FIELDS, nearest_field},
};

#[derive(Default)]
pub struct Found {
    pub config: Config,
    pub propagate: Option<Propagate>,
    /// The path of the config in its document.
    pub path: String,
    /// Whether the document is the value of the config's one field.
    pub bare: bool,
}

/// The one Subscription or NodePool among several documents, or in a List.
pub fn chosen(mut documents: Vec<Document>) -> Result<Option<(Document, String)>, YamlError> {
    let mut objects = Vec::new();
    for (at, document) in documents.iter().enumerate() {
        let items = crate::json::items(&document.value["items"]).iter().enumerate();
        let all = items
            .map(|(index, item)| (format!("\nitems\n{index}"), item))
            .chain([(String::new(), &document.value)]);
        objects.extend(
            all.filter(|(_, it)| it["kind"] == "Subscription" || it["kind"] == "NodePool")
                .map(|(path, it)| (at, path, it.clone())),
        );
    }
    match (objects.pop(), objects.len(), documents.len()) {
        (Some((at, path, value)), 0, _) => Ok(Some((Document { value, ..documents.swap_remove(at) }, path))),
        (None, _, 0 | 1) => Ok(documents.pop().map(|document| (document, String::new()))),
        (None, ..) => {
            Err(YamlError::whole("There are several documents, and none is a Subscription or a NodePool."))
        }
        (Some(_), more, _) => {
            Err(YamlError::whole(format!("There are {} Subscriptions or NodePools. Give one.", more + 1)))
        }
    }
}

/// `expected` are the fields of the editor that it was pasted into.
pub fn find(value: &Value, text: &str, expected: &[&str]) -> Result<Found, String> {
    let at = |path: &str, config: &Value| match config {
        Value::Object(fields) => {
            Ok(Found { config: Config(fields.clone()), path: path.to_owned(), ..Found::default() })
        }
        _ => Err("Its config is empty or not a map.".to_owned()),
    };
    let is_field = |name: &String| FIELDS.contains(&name.as_str());
    let bare = |field: &str, value: Value| {
        Ok(Found {
            config: Config([(field.to_owned(), value)].into_iter().collect()),
            bare: true,
            ..Found::default()
        })
    };
    let members = match value {
        Value::Object(members) => members,
        Value::Array(items) => {
            return bare(
                list_field(items, expected)
                    .ok_or("Say which field this list is, with a line such as \"tolerations:\" above it.")?,
                value.clone(),
            );
        }
        _ if text.trim_start().starts_with("//") => return Err("A comment starts with #, not //.".to_owned()),
        _ if expected.contains(&"env")
            && let Ok(rows) = parse_dotenv(text)
            && expected.len() <= 2 =>
        {
            return bare("env", rows.iter().map(VariableRow::variable).collect());
        }
        Value::String(words) if expected == ["nodeSelector"] => {
            let labels = flags::parse_labels(&words.replace(char::is_whitespace, ","));
            return bare("nodeSelector", json!(labels.map_err(|error| error.to_string())?));
        }
        Value::String(words) if expected == ["tolerations"] || words.contains(':') => {
            return bare("tolerations", words.split([',', ' ', '\n']).filter(|it| !it.is_empty()).collect());
        }
        _ => {
            return Err(format!(
                "{} is neither a map nor a list. A colon needs a space after it.",
                quote(text.trim())
            ));
        }
    };
    match value["kind"].as_str() {
        Some("Subscription") if value["spec"].is_object() => {
            at("", value["spec"].get("config").filter(|it| !it.is_null()).unwrap_or(&json!({})))?;
            let subscription = Subscription::deserialize(value)
                .map_err(|error| format!("This Subscription can't be read: {error}."))?;
            Ok(Found {
                config: SourcedEntries::own_config(&subscription),
                propagate: Propagate::of(&subscription),
                path: "\nspec\nconfig".to_owned(),
                bare: false,
            })
        }
        Some("NodePool") => {
            let path = "\nspec\nplatform\nkubevirt";
            let machine = Config::placement_in(&value["spec"]["platform"]["kubevirt"]);
            let mut pool = value.clone();
            pool["spec"] = json!({"platform": {"kubevirt": {"tolerations": machine.values(crate::config::Part::Tolerations)}}});
            let pool = NodePool::deserialize(&pool)
                .map_err(|error| format!("This NodePool can't be read: {error}."))?;
            let mut config = Template::of(&pool, None).evaluate().map_err(|error| error.to_string())?.own;
            config.set("nodeSelector", machine.get("nodeSelector").cloned().unwrap_or_default());
            at(path, &json!(config))
        }
        Some(kind) if members.contains_key("apiVersion") => {
            Err(format!("This is a {kind}, not a Subscription or a NodePool."))
        }
        _ if value["spec"]["config"].is_object() => at("\nspec\nconfig", &value["spec"]["config"]),
        _ if value["config"].is_object() => at("\nconfig", &value["config"]),
        // A label can be named like a field, and its value is text where a field's is not.
        _ if let [field @ ("nodeSelector" | "annotations")] = expected
            && !members.contains_key(*field)
            && members.values().all(|it| !it.is_array() && !it.is_object())
            && members.values().any(|it| !it.is_null()) =>
        {
            bare(field, tree::labels(text).unwrap_or_else(|| value.clone()))
        }
        _ if members.is_empty() || members.keys().any(is_field) => at("", value),
        _ => {
            let is_misspelt = members.iter().any(|(name, value)| {
                nearest_field(name).is_some() && (value.is_array() || value.is_object())
            });
            match (expected, list_field(std::slice::from_ref(value), &[])) {
                _ if is_misspelt => at("", value),
                ([field @ ("nodeSelector" | "annotations")], _) => {
                    bare(field, tree::labels(text).unwrap_or_else(|| value.clone()))
                }
                ([field @ ("resources" | "affinity")], _) => bare(field, value.clone()),
                (_, Some(field)) => bare(field, json!([value])),
                _ => at("", value),
            }
        }
    }
}

/// By the members of its items, or else the editor's first field if that is a list.
fn list_field<'a>(items: &[Value], expected: &[&'a str]) -> Option<&'a str> {
    const SIGNS: [(&str, &[&str]); 5] = [
        ("volumeMounts", &["mountPath"]),
        ("volumes", &["configMap", "secret", "emptyDir", "persistentVolumeClaim", "projected", "hostPath"]),
        ("envFrom", &["configMapRef", "secretRef"]),
        ("tolerations", &["key", "operator", "effect"]),
        ("env", &["value", "valueFrom"]),
    ];
    let first = expected
        .first()
        .copied()
        .filter(|first| expected.len() <= 2 && SIGNS.iter().any(|(field, _)| field == first));
    let has = |names: &[&str]| items.iter().any(|item| names.iter().any(|name| item.get(name).is_some()));
    let are_taints =
        !items.is_empty() && items.iter().all(|it| it.as_str().is_some_and(|it| it.contains(':')));
    SIGNS
        .iter()
        .find(|(_, names)| has(names))
        .map(|(field, _)| *field)
        .or(first)
        .or(are_taints.then_some("tolerations"))
}
