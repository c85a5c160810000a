use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    config::{Config, Entry, Field},
    propagation::{Propagate, SourcedEntry},
    validate::{FieldError, parse_strictly},
};

/// The body of a PATCH on one of a Subscription's three editable parts.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Edit {
    Config(ConfigEdit),
    Inheritance(InheritanceEdit),
    Updates(UpdatesEdit),
}

impl Edit {
    /// The last segment of its route.
    pub fn route(&self) -> &'static str {
        match self {
            Self::Config(_) => "config",
            Self::Inheritance(_) => "inheritance",
            Self::Updates(_) => "updates",
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, JsonSchema)]
pub struct ConfigEdit {
    /// Each field given replaces the Subscription's own entries in it.
    #[serde(flatten)]
    pub fields: Config,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub propagate: Option<BTreeSet<Field>>,
}

impl ConfigEdit {
    /// Reads the body's shape. Its entries are checked later, against those already stored.
    pub fn parse(body: &Value) -> Result<Self, Vec<FieldError>> {
        #[derive(Deserialize)]
        struct Body {
            propagate: Option<Vec<String>>,
            #[serde(flatten)]
            fields: Config,
        }
        let Body { propagate, fields } = parse_strictly(body)?;
        let words: Vec<&str> = propagate.iter().flatten().map(String::as_str).collect();
        match Propagate::from_words(&words) {
            Propagate { fault: Some(fault), .. } => Err(vec![FieldError::new("propagate", fault)]),
            Propagate { fields: passed, .. } => {
                Ok(Self { fields, propagate: body.get("propagate").map(|_| passed) })
            }
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct InheritanceEdit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub inherit: Option<bool>,
    /// Inherited entries that become the Subscription's own.
    pub keep: Vec<Entry>,
    /// Orphaned entries to remove.
    pub drop: Vec<Entry>,
    /// Own entries that are recorded as inherited again, to undo a `keep`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub restore: Vec<SourcedEntry>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct UpdatesEdit {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub approval: Option<Approval>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub enum Approval {
    Automatic,
    Manual,
}

impl Approval {
    pub fn name(self) -> &'static str {
        match self {
            Self::Automatic => "Automatic",
            Self::Manual => "Manual",
        }
    }
}

impl From<ConfigEdit> for Edit {
    fn from(edit: ConfigEdit) -> Self {
        Self::Config(edit)
    }
}

impl From<InheritanceEdit> for Edit {
    fn from(edit: InheritanceEdit) -> Self {
        Self::Inheritance(edit)
    }
}

impl From<UpdatesEdit> for Edit {
    fn from(edit: UpdatesEdit) -> Self {
        Self::Updates(edit)
    }
}
