//! "Apply to dependent operators": a dialog starts from the stored value and switches only its own field.

use std::collections::BTreeSet;

use super::{Row, Rows};
use crate::{
    api::{ConfigEdit, SubscriptionView},
    config::{Config, Field},
    propagation::Propagate,
};

/// What a dialog for `field` sends, or `None` while its rows have errors. A field that nobody
/// changed is left out, so that even a stored `{}` stays.
pub fn config_edit<R: Row>(
    base: &SubscriptionView,
    field: Field,
    rows: &Rows<R>,
    pass: bool,
) -> Option<ConfigEdit> {
    let value = rows.value();
    let changed = value != Rows::<R>::new(base.own.get(field.name())).value();
    let fields = Config(changed.then(|| (field.name().to_owned(), value)).into_iter().collect());
    rows.is_valid()
        .then(|| ConfigEdit { fields, propagate: propagate_after(base.propagate.as_ref(), field, pass) })
}

/// Where nothing is stored, placement is passed on and environment is not.
pub fn passes_on(stored: Option<&Propagate>, field: Field) -> bool {
    match stored {
        Some(stored) => stored.fields.contains(&field),
        None => !matches!(field, Field::Env | Field::EnvFrom),
    }
}

/// The `propagate` to send, or `None` to leave the stored value as it is, odd words and all.
pub fn propagate_after(stored: Option<&Propagate>, field: Field, on: bool) -> Option<BTreeSet<Field>> {
    if stored.is_some() && passes_on(stored, field) == on {
        return None;
    }
    let others =
        stored.into_iter().flat_map(|stored| &stored.fields).copied().filter(|other| *other != field);
    Some(others.chain(on.then_some(field)).collect())
}
