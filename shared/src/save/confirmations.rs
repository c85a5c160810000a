//! What a save of a Subscription does that its user may not have meant.

use super::planned::Planned;
use crate::{
    config::{ENVIRONMENT, Entry},
    objects::Object,
    propagation::{Propagate, PropagateDefault},
    text,
    write::Confirmation,
};

pub(super) fn of(edited: &Planned, dependents: &[Planned]) -> Vec<Confirmation> {
    let mut confirmations = Confirmation::of_sizes(edited.before.config(), edited.after.config());
    confirmations.extend(retraction(edited, dependents));
    confirmations
}

/// Where dependents lose placement that the edit doesn't itself remove, because it is no longer passed on.
fn retraction(edited: &Planned, dependents: &[Planned]) -> Option<Confirmation> {
    let by_default = |it| PropagateDefault::of(it).unwrap_or_default().by_field.into_keys().collect();
    let passed = |it| Propagate::of(it).map_or_else(|| by_default(it), |own| own.fields);
    let mut stopped = &passed(edited.before) - &passed(&edited.after);
    stopped.retain(|field| !ENVIRONMENT.contains(field));

    let lost = |planned: &Planned| {
        let missing = planned.before.config().entries_missing_from(planned.after.config());
        missing.into_iter().filter(|entry| stopped.contains(&entry.part.field())).collect::<Vec<Entry>>()
    };
    let names: Vec<&str> =
        dependents.iter().filter(|it| !lost(it).is_empty()).map(|it| it.before.name()).collect();
    let fields = stopped
        .iter()
        .filter(|field| dependents.iter().flat_map(lost).any(|entry| entry.part.field() == **field));
    (!names.is_empty()).then(|| Confirmation {
        effect: format!(
            "This takes {} away from {}. Their pods restart, and may find no node.",
            text::list(fields.map(|it| it.name())),
            text::list(&names)
        ),
        consent: format!("Yes, take placement away from {}", text::count(names.len(), "operator")),
    })
}
