//! From editors to what is sent. "Apply to its dependencies" starts from the stored value, and
//! a dialog switches only its own fields.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{DotenvError, Row, Rows, VariableRow, parse_dotenv};
use crate::{
    config::{Config, ENVIRONMENT, Field, PLACEMENT},
    json,
    propagation::{Propagate, PropagateChange},
};

/// What one editor holds.
#[derive(Clone, Debug, PartialEq)]
pub struct Draft {
    pub field: &'static str,
    /// `None` where it says what is stored, which is then left alone even if that is `{}`.
    pub change: Option<Value>,
    pub is_valid: bool,
}

impl<R: Row> Rows<R> {
    pub fn draft(&self, field: &'static str, stored: &Config) -> Draft {
        let change = Some(self.value()).filter(|value| *value != Self::new(stored.get(field)).value());
        Draft { field, change, is_valid: self.is_valid() }
    }
}

impl Rows<VariableRow> {
    /// With the lines that are still in the box for pasting.
    pub fn draft_with_pasted(&self, pasted: &str, stored: &Config) -> Draft {
        let (mut rows, parsed) = (self.clone(), parse_dotenv(pasted));
        let is_read = matches!(parsed, Ok(_) | Err(DotenvError::Empty));
        rows.insert(None, parsed.unwrap_or_default());
        let draft = rows.draft(Field::Env.name(), stored);
        Draft { is_valid: draft.is_valid && is_read, ..draft }
    }
}

/// The changed fields, or `None` while an editor has errors.
pub fn drafted(drafts: &[Draft]) -> Option<Config> {
    let changes = drafts.iter().filter_map(|draft| Some((draft.field.to_owned(), draft.change.clone()?)));
    drafts.iter().all(|draft| draft.is_valid).then(|| Config(changes.collect()))
}

/// Where nothing is stored, placement is passed on and environment is not.
pub fn passes_on(stored: Option<&Propagate>, fields: &[Field]) -> bool {
    fields
        .iter()
        .any(|field| stored.map_or(!ENVIRONMENT.contains(field), |stored| stored.fields.contains(field)))
}

/// Whether `fields` are placement that `own` has none of yet, on a Subscription that passes other placement on.
/// Their switch then starts on, so that a selector follows the tolerations that were saved before it.
pub fn joins_other_placement(stored: Option<&Propagate>, fields: &[Field], own: &Config) -> bool {
    let is_placement = |field: &Field| !ENVIRONMENT.contains(field);
    stored.is_some_and(|it| it.fields.iter().any(is_placement))
        && !fields.is_empty()
        && !passes_on(stored, fields)
        && fields.iter().all(|field| is_placement(field) && own.get(field.name()).is_none())
}

/// The `propagate` to send, or `None` to leave the stored value as it is, odd words and all.
/// While the switch stays on, only fields with `changes` join those that are passed on.
pub fn propagate_after(
    stored: Option<&Propagate>,
    fields: &[Field],
    on: bool,
    changes: &Config,
) -> Option<BTreeSet<Field>> {
    let mut passed = stored.map(|stored| stored.fields.clone()).unwrap_or_default();
    let switched = stored.is_none() || passes_on(stored, fields) != on;
    passed.retain(|field| on || !fields.contains(field));
    passed.extend(fields.iter().filter(|field| on && (switched || changes.0.contains_key(field.name()))));
    Some(passed).filter(|passed| switched || stored.is_some_and(|stored| stored.fields != *passed))
}

/// Where a dialog's switch starts from: what is stored, less any change that it undoes.
pub fn propagate_at_start(stored: Option<&Propagate>, undo: Option<&PropagateChange>) -> Option<Propagate> {
    let undone = undo.and_then(|change| change.applied_to(stored).ok());
    undone.map(|fields| Propagate { fields, fault: None }).or(stored.cloned())
}

/// The `propagate` that an Undo sends. The fields that it changes don't join those that are passed on.
pub fn propagate_after_undo(
    start: Option<&Propagate>,
    fields: &[Field],
    on: bool,
) -> Option<BTreeSet<Field>> {
    propagate_after(start, fields, on, &Config::default()).or(start.map(|it| it.fields.clone()))
}

/// The fields that a fix wants passed on count as changed, so that they join the others.
pub fn with_urged(mut changes: Config, urged: &[Field]) -> Config {
    for field in urged {
        changes.0.entry(field.name()).or_insert(Value::Null);
    }
    changes
}

/// [`passed_on_install`], where a switch that the user has not touched keeps what policies say.
pub fn passed_on_install_under(
    by_default: Option<&BTreeSet<Field>>,
    placement: Option<bool>,
    environment: Option<bool>,
    config: &Config,
) -> Vec<Field> {
    let is_untouched =
        |field: &&Field| if ENVIRONMENT.contains(field) { environment } else { placement }.is_none();
    let chosen =
        passed_on_install(placement.unwrap_or(by_default.is_none()), environment.unwrap_or_default(), config);
    by_default.into_iter().flatten().filter(is_untouched).copied().chain(chosen).collect()
}

/// From the install form's two switches. Affinity goes with placement, where there is any.
pub fn passed_on_install(placement: bool, environment: bool, config: &Config) -> Vec<Field> {
    let has_affinity = config.get(Field::Affinity.name()).is_some_and(|it| !json::is_empty(it));
    let groups =
        [(PLACEMENT, placement), (&[Field::Affinity], placement && has_affinity), (ENVIRONMENT, environment)];
    groups.into_iter().filter(|(_, on)| *on).flat_map(|(fields, _)| fields).copied().collect()
}
