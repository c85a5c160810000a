//! An edit of a pool's placement, and the template that it gives.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{EditError, Rendered, RewriteError, Template, rewrite::meanings};
use crate::{
    config::{Config, Field, Part},
    json::without_nulls,
    validate::{self, FieldError, parse_strictly},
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

#[derive(Clone, Debug)]
pub struct Edited {
    pub template: Template,
    pub before: Rendered,
    pub after: Rendered,
    /// The placement that its VMs get.
    pub effective: Config,
}

impl Template {
    /// `natively` is whether the cluster's CRD has a field for tolerations.
    pub fn edit(&self, edit: &PlacementEdit, natively: bool) -> Result<Edited, EditError> {
        let before = self.evaluate().map_err(refusal("annotation"))?;
        let errors = validate::edit(&edit.fields, &before.own, &BTreeSet::new());
        if !errors.is_empty() {
            return Err(EditError::Invalid(errors));
        }
        let given = |field: Field| edit.fields.0.contains_key(field.name());
        let mut template = self.clone();
        if given(Field::NodeSelector) {
            template.node_selector = edit.fields.node_selector();
            template
                .evaluate()
                .map_err(RewriteError::BreaksWithSelector)
                .map_err(refusal(Field::NodeSelector.name()))?;
        }
        let wanted: Vec<Value> = edit.fields.values(Part::Tolerations).iter().map(without_nulls).collect();
        if given(Field::Tolerations)
            && (natively || meanings(&wanted) != meanings(before.own.values(Part::Tolerations)))
        {
            template =
                template.with_tolerations(&wanted, natively).map_err(refusal(Field::Tolerations.name()))?;
        }
        match edit.isolate.filter(|isolate| *isolate != before.isolate) {
            Some(_) if self.infra_id.is_empty() => return Err(EditError::NoInfraId),
            Some(isolate) => template = template.with_isolation(isolate).map_err(refusal("isolate"))?,
            None => {}
        }
        let after = template.evaluate().map_err(refusal("annotation"))?;
        let effective = after.effective.clone().map_err(EditError::Undecodable)?;
        Ok(Edited { template, before, after, effective })
    }
}

fn refusal<E: Into<RewriteError>>(field: &'static str) -> impl Fn(E) -> EditError {
    move |cause| EditError::Refused { field, cause: cause.into() }
}
