//! The policies in a file, among whatever else Git keeps beside them.

use k8s_openapi::Resource;
use serde_json::Value;

use super::{YamlError, line_of, template_error, tidied, tree};
use crate::{
    json::{items, text_at, without_nulls},
    objects::SubscriptionPolicy,
    policy_save::Manifest,
    text,
    validate::FieldError,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolicyFile {
    pub manifests: Vec<Manifest>,
    pub errors: Vec<YamlError>,
    /// The names of those that Berth can read, and that the cluster would not take as they are spelt.
    pub respelt: Vec<String>,
}

pub fn read_policies(text: &str) -> PolicyFile {
    let mut file = PolicyFile::default();
    let documents = tree::documents(text).map_err(|error| file.errors.push(error)).unwrap_or_default();
    let verbatim = documents.first().and_then(|_| tree::verbatim(text)).unwrap_or_default();
    let verbatim: Vec<Value> = verbatim.iter().flat_map(objects).map(|(_, it)| essentials(it)).collect();
    for document in &documents {
        for (path, object) in objects(&document.value).filter(|(_, it)| is_a_policy(it)) {
            let (mut object, mut errors) = (object.clone(), Vec::new());
            let config =
                object.pointer_mut("/spec/config").and_then(Value::as_object_mut).into_iter().flatten();
            config.for_each(|(name, value)| *value = tidied(name, value.take(), &Value::Null, &mut errors));
            errors.iter_mut().for_each(|error| error.field.insert_str(0, "spec.config."));
            let missing = ["apiVersion", "kind"].into_iter().filter(|name| object[name].is_null());
            errors.extend(missing.map(|name| FieldError::new(name, "This is missing.")));
            match Manifest::parse_named(&object) {
                Ok(manifest) if errors.is_empty() => {
                    let is_as_written =
                        verbatim.iter().any(|written| is_spelt_as(written, &manifest.object()));
                    file.respelt.extend((!is_as_written).then(|| manifest.metadata.name.clone()));
                    file.manifests.push(manifest);
                }
                parsed => file.errors.extend(
                    errors.into_iter().chain(parsed.err().into_iter().flatten()).map(|error| YamlError {
                        line: line_of(&document.lines, &path, &error.field, false),
                        message: format!("{}: {}", error.field, error.message),
                    }),
                ),
            }
        }
    }
    if let Some(error) = template_error(text).filter(|_| !file.errors.is_empty()) {
        file.errors = vec![error];
    }
    file
}

/// A document and the items of a List, each with its path.
fn objects(document: &Value) -> impl Iterator<Item = (String, &Value)> {
    let listed =
        items(&document["items"]).iter().enumerate().map(|(at, item)| (format!("\nitems\n{at}"), item));
    listed.chain(document.get("items").is_none().then_some((String::new(), document)))
}

/// By its kind or by its group, so that a misspelling of either is an error, and not a policy left out.
fn is_a_policy(object: &Value) -> bool {
    text::recognise(text_at(object, "kind"), &[SubscriptionPolicy::KIND]).is_some()
        || text_at(object, "apiVersion").trim().to_lowercase().starts_with(SubscriptionPolicy::GROUP)
}

fn essentials(object: &Value) -> Value {
    let Value::Object(mut members) = without_nulls(object) else { return Value::Null };
    members.remove("status");
    members
        .get_mut("metadata")
        .and_then(Value::as_object_mut)
        .into_iter()
        .for_each(|it| it.retain(|name, _| name == "name"));
    members.into()
}

/// Whether `read` has all that is `written`, and spells it so. It may have defaults too, and another order.
fn is_spelt_as(written: &Value, read: &Value) -> bool {
    match (written, read) {
        (Value::Object(members), _) => members.iter().all(|(name, member)| is_spelt_as(member, &read[name])),
        (Value::Array(all), _) => all.iter().all(|item| {
            items(read).contains(item) || items(read).iter().any(|other| is_spelt_as(item, other))
        }),
        _ => written == read,
    }
}
