//! The units in which config is inherited.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{json, text};

/// A field of `spec.config` that can be passed on to dependencies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Field {
    NodeSelector,
    Tolerations,
    Affinity,
    Env,
    EnvFrom,
}

impl Field {
    pub const ALL: [Self; 5] =
        [Self::NodeSelector, Self::Tolerations, Self::Affinity, Self::Env, Self::EnvFrom];

    pub fn name(self) -> &'static str {
        match self {
            Self::NodeSelector => "nodeSelector",
            Self::Tolerations => "tolerations",
            Self::Affinity => "affinity",
            Self::Env => "env",
            Self::EnvFrom => "envFrom",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|field| field.name() == name)
    }

    /// Like [`Self::named`], whatever the case and spaces.
    pub fn recognise(typed: &str) -> Option<Self> {
        text::recognise(typed, &Self::ALL.map(Self::name)).and_then(Self::named)
    }

    pub fn parts(self) -> impl Iterator<Item = Part> {
        Part::ALL.into_iter().filter(move |part| part.field() == self)
    }
}

/// A field, with affinity split into its sub-fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Part {
    NodeSelector,
    Tolerations,
    #[serde(rename = "affinity.nodeAffinity")]
    NodeAffinity,
    #[serde(rename = "affinity.podAffinity")]
    PodAffinity,
    #[serde(rename = "affinity.podAntiAffinity")]
    PodAntiAffinity,
    Env,
    EnvFrom,
}

impl Part {
    pub const ALL: [Self; 7] = [
        Self::NodeSelector,
        Self::Tolerations,
        Self::NodeAffinity,
        Self::PodAffinity,
        Self::PodAntiAffinity,
        Self::Env,
        Self::EnvFrom,
    ];

    pub fn field(self) -> Field {
        match self {
            Self::NodeSelector => Field::NodeSelector,
            Self::Tolerations => Field::Tolerations,
            Self::NodeAffinity | Self::PodAffinity | Self::PodAntiAffinity => Field::Affinity,
            Self::Env => Field::Env,
            Self::EnvFrom => Field::EnvFrom,
        }
    }

    pub fn sub_field(self) -> Option<&'static str> {
        match self {
            Self::NodeAffinity => Some("nodeAffinity"),
            Self::PodAffinity => Some("podAffinity"),
            Self::PodAntiAffinity => Some("podAntiAffinity"),
            _ => None,
        }
    }

    pub fn is_placement(self) -> bool {
        !matches!(self, Self::Env | Self::EnvFrom)
    }

    /// Whether it narrows the nodes that a pod can have, where a toleration widens them.
    pub fn is_constraint(self) -> bool {
        self.is_placement() && self != Self::Tolerations
    }

    pub fn is_list(self) -> bool {
        matches!(self, Self::Tolerations | Self::Env | Self::EnvFrom)
    }
}

/// One toleration, variable or source; or a whole node selector or kind of affinity, since
/// mixing two of those could leave no node.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    #[serde(rename = "field")]
    pub part: Part,
    pub value: Value,
}

/// What identifies an entry within its part. Entries with the same key compete.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct EntryKey {
    pub part: Part,
    pub(super) name: String,
}

/// Equal for tolerations that Kubernetes reads alike, to which no operator means `Equal`.
pub fn toleration_meaning(toleration: &Value) -> String {
    let mut toleration = json::canonical(toleration);
    if let Some(members) = toleration.as_object_mut() {
        members.retain(|name, value| name != "operator" || value != "Equal");
    }
    toleration.to_string()
}

impl Entry {
    pub fn key(&self) -> EntryKey {
        let name = match self.part {
            Part::Tolerations | Part::EnvFrom => self.meaning(),
            Part::Env => json::text_at(&self.value, "name").to_owned(),
            _ => String::new(),
        };
        EntryKey { part: self.part, name }
    }

    /// Without empty members and defaults, as the record of inherited entries spells it.
    pub fn canonical(&self) -> Self {
        let value = match self.part {
            Part::NodeSelector => self.value.clone(),
            _ => json::canonical(&self.value),
        };
        Self { part: self.part, value }
    }

    pub fn means_the_same(&self, other: &Self) -> bool {
        self.part == other.part && self.meaning() == other.meaning()
    }

    pub(super) fn meaning(&self) -> String {
        match self.part {
            Part::Tolerations => toleration_meaning(&self.value),
            _ => self.canonical().value.to_string(),
        }
    }
}

/// Those of `tolerations` that mean none of `others`.
pub(crate) fn without(tolerations: &[Value], others: &[Value]) -> Vec<Value> {
    let others: Vec<String> = others.iter().map(toleration_meaning).collect();
    tolerations.iter().filter(|it| !others.contains(&toleration_meaning(it))).cloned().collect()
}
