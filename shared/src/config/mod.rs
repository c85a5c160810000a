//! A Subscription's `spec.config`.

mod deprecated;
mod describe;
mod difference;
mod entry;
mod expansion;

use std::{borrow::Cow, collections::BTreeMap};

use k8s_openapi::api::core::v1::{
    Affinity, EnvFromSource, EnvVar, ResourceRequirements, Toleration, Volume, VolumeMount,
};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

pub use deprecated::*;
pub use describe::taint_text;
pub use difference::{Line, Sign, entry_lines, order_lines, other_field_lines};
pub(crate) use entry::without;
pub use entry::{Entry, EntryKey, Field, Part, toleration_meaning};
pub use expansion::refers_to;

use crate::json;

pub const FIELDS: [&str; 10] = [
    "nodeSelector",
    "tolerations",
    "affinity",
    "env",
    "envFrom",
    "resources",
    "volumes",
    "volumeMounts",
    "annotations",
    "selector",
];

pub const PLACEMENT: &[Field] = &[Field::NodeSelector, Field::Tolerations];
pub const ENVIRONMENT: &[Field] = &[Field::Env, Field::EnvFrom];

/// The fields that bear on which nodes can take a pod.
pub const DECIDING: [&str; 4] = ["nodeSelector", "tolerations", "affinity", "resources"];

pub const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";
pub const PREFERRED: &str = "preferredDuringSchedulingIgnoredDuringExecution";

pub type Labels = BTreeMap<String, String>;

/// The config as stored. It stays JSON so that what Berth doesn't know is written back unchanged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Config(pub Map<String, Value>);

impl JsonSchema for Config {
    fn schema_name() -> Cow<'static, str> {
        "Config".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let shape = |name: &str| match name {
            "tolerations" | "env" | "envFrom" | "volumes" | "volumeMounts" => {
                json!({"type": ["array", "null"], "items": {"type": "object"}})
            }
            _ => json!({"type": ["object", "null"]}),
        };
        let properties: Value = FIELDS.into_iter().map(|name| (name, shape(name))).collect();
        json_schema!({"description": "Fields of a Subscription's spec.config, as Kubernetes defines them.", "type": "object", "properties": properties})
    }
}

impl Config {
    /// The node selector, tolerations and affinity of a pod's or a VM's spec.
    pub fn placement_in(spec: &Value) -> Self {
        let mut config = Self::default();
        for name in [Field::NodeSelector, Field::Tolerations, Field::Affinity].map(Field::name) {
            config.set(name, spec[name].clone());
        }
        config
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn get(&self, field: &str) -> Option<&Value> {
        self.0.get(field).filter(|value| !value.is_null())
    }

    /// Sets a whole field. An empty one is removed, since to OLM `{}` erases the bundle's value.
    pub fn set(&mut self, field: &str, value: Value) {
        if json::is_empty(&value) {
            self.0.remove(field);
        } else {
            self.0.insert(field.to_owned(), value);
        }
    }

    /// With each field of `changes` in the place of its own.
    pub fn overlaid(&self, changes: &Self) -> Self {
        let mut config = self.clone();
        changes.0.iter().for_each(|(name, value)| config.set(name, value.clone()));
        config
    }

    /// `fields`, where any tolerations are added to this config's rather than replace them.
    pub fn tolerations_kept_in(&self, fields: &Self) -> Self {
        let (mut all, mut fields) = (self.values(Part::Tolerations).to_vec(), fields.clone());
        if fields.get(Field::Tolerations.name()).is_some() {
            all.extend(without(fields.values(Part::Tolerations), &all));
            fields.set(Field::Tolerations.name(), all.into());
        }
        fields
    }

    /// The fields in which `other` differs, as an edit that gives `other`. Null removes a field.
    pub fn changes_to(&self, other: &Self) -> Self {
        let differing = self.0.keys().chain(other.0.keys()).filter(|name| self.get(name) != other.get(name));
        Self(differing.map(|name| (name.clone(), other.get(name).cloned().unwrap_or_default())).collect())
    }

    /// Whether it names a field that bears on which nodes can take a pod.
    pub fn decides_nodes(&self) -> bool {
        DECIDING.iter().any(|name| self.0.contains_key(*name))
    }

    /// The items of a list, or the single value of any other part.
    pub fn values(&self, part: Part) -> &[Value] {
        let field = self.get(part.field().name());
        let value = match part.sub_field() {
            Some(name) => field.and_then(|affinity| affinity.get(name)),
            None => field,
        };
        match value {
            None | Some(Value::Null) => &[],
            Some(Value::Array(items)) => items,
            Some(single) => std::slice::from_ref(single),
        }
    }

    pub fn set_values(&mut self, part: Part, mut values: Vec<Value>) {
        if self.values(part) == values {
            return;
        }
        let name = part.field().name();
        let value = match part.sub_field() {
            Some(sub_field) => {
                let mut affinity = self.get(name).and_then(Value::as_object).cloned().unwrap_or_default();
                match values.pop() {
                    Some(value) => affinity.insert(sub_field.to_owned(), value),
                    None => affinity.remove(sub_field),
                };
                Value::Object(affinity)
            }
            None if part.is_list() => Value::Array(values),
            None => values.pop().unwrap_or_default(),
        };
        self.set(name, value);
    }

    /// Every entry that could be propagated.
    pub fn entries(&self) -> Vec<Entry> {
        let of = |part| self.values(part).iter().map(move |value| Entry { part, value: value.clone() });
        Part::ALL.into_iter().flat_map(of).collect()
    }

    /// The fields that are never propagated.
    pub fn other_fields(&self) -> impl Iterator<Item = (&String, &Value)> {
        self.0.iter().filter(|(name, _)| Field::named(name).is_none())
    }

    pub fn node_selector(&self) -> Labels {
        self.get(Field::NodeSelector.name())
            .and_then(|value| Labels::deserialize(value).ok())
            .unwrap_or_default()
    }

    pub fn volumes(&self) -> &[Value] {
        self.get("volumes").map_or(&[], json::items)
    }

    /// `affinity: {}` is a choice: it erases the bundle's affinity.
    pub fn erases_affinity(&self) -> bool {
        self.get(Field::Affinity.name()).is_some_and(json::is_empty)
    }

    pub fn canonical(&self) -> Value {
        json::canonical_of(self)
    }

    /// The config as OLM reads it, or `None` where OLM couldn't.
    pub fn typed(&self) -> Option<TypedConfig> {
        TypedConfig::deserialize(&self.canonical()).ok()
    }
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TypedConfig {
    pub env: Vec<EnvVar>,
    pub env_from: Vec<EnvFromSource>,
    pub tolerations: Vec<Toleration>,
    pub volumes: Vec<Volume>,
    pub volume_mounts: Vec<VolumeMount>,
    pub annotations: Labels,
    pub node_selector: Option<Labels>,
    pub resources: Option<ResourceRequirements>,
    pub affinity: Option<Affinity>,
}
