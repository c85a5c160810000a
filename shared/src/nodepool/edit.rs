use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    config::{Config, Field},
    validate::{FieldError, parse_strictly},
};

/// The body of a PATCH on a NodePool's placement.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct PlacementEdit {
    /// `tolerations` and `nodeSelector`. Each one given replaces the pool's own.
    #[serde(flatten)]
    pub fields: Config,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub isolate: Option<bool>,
    #[serde(default)]
    pub confirm_rollout: bool,
}

impl PlacementEdit {
    pub fn parse(body: &Value) -> Result<Self, Vec<FieldError>> {
        let edit: Self = parse_strictly(body)?;
        let unknown = edit
            .fields
            .0
            .keys()
            .filter(|name| !matches!(Field::named(name), Some(Field::Tolerations | Field::NodeSelector)));
        let message =
            "Unknown field. A NodePool takes tolerations, nodeSelector, isolate and confirmRollout.";
        let errors: Vec<_> = unknown.map(|name| FieldError::new(name, message)).collect();
        if errors.is_empty() { Ok(edit) } else { Err(errors) }
    }
}
