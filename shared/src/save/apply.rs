//! Checking an edit and making it on one Subscription.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Approval, ConfigEdit, Edit, InheritanceEdit, UpdatesEdit};
use crate::{
    config::{Config, Entry, Field},
    json,
    merge::CERTIFICATE_VOLUMES,
    objects::{Object, Snapshot, Subscription},
    propagation::{INHERIT, Inherit, PROPAGATE, PROPAGATE_DEFAULT, Propagate, SourcedEntries, SourcedEntry},
    validate::{self, FieldError},
};

/// What policies have a Subscription pass on, where they say so.
pub(crate) type ByDefault<'a> = Option<&'a BTreeSet<Field>>;

pub(crate) fn edit(
    stored: &Subscription,
    edit: &Edit,
    snapshot: &Snapshot,
    by_default: ByDefault,
) -> Result<Subscription, Vec<FieldError>> {
    let mut subscription = stored.clone();
    match edit {
        Edit::Config(edit) => {
            let errors = validate::edit(
                &edit.fields,
                &SourcedEntries::own_config(stored),
                &bundle_volumes(stored, snapshot),
            );
            if !errors.is_empty() {
                return Err(errors);
            }
            config(&mut subscription, edit, by_default);
        }
        Edit::Inheritance(edit) => inheritance(&mut subscription, edit, by_default),
        Edit::Updates(edit) => updates(&mut subscription, edit)?,
    }
    Ok(subscription)
}

/// Checks nothing.
pub(crate) fn config(
    subscription: &mut Subscription,
    ConfigEdit { fields, propagate }: &ConfigEdit,
    by_default: ByDefault,
) {
    let own = SourcedEntries::own_config(subscription);
    let mut entries = SourcedEntries::or_all_own(subscription);
    for (name, value) in &fields.0 {
        let mut edited = Config::default();
        edited.set(name, tidied(name, value, &own));
        let meaning = |config: &Config| json::canonical(&json!({name: config.get(name)}));
        if !edited.is_empty() && meaning(&edited) == meaning(&own) {
            continue;
        }
        // Removes a stored `{}` too, which has no entries to replace.
        if edited.is_empty() || Field::named(name).is_none() {
            subscription.spec.config.set(name, edited.get(name).cloned().unwrap_or_default());
        }
        for part in Field::named(name).into_iter().flat_map(Field::parts) {
            entries.replace_own(part, edited.values(part));
        }
    }
    entries.store_in(subscription);

    let stored = Propagate::of(subscription)
        .or(by_default.map(|fields| Propagate { fields: fields.clone(), fault: None }));
    match propagate {
        Some(fields) if stored.is_none_or(|stored| stored.fault.is_some() || stored.fields != *fields) => {
            subscription.set_annotation(PROPAGATE, Some(Propagate::annotation(fields)));
        }
        _ => look_after(subscription, by_default),
    }
}

/// Whatever is empty in an edit means "remove it". Stored, it would erase the bundle's value.
/// A kind of affinity that is stored so already stays.
fn tidied(name: &str, value: &Value, stored: &Config) -> Value {
    let mut value = json::without_nulls(value);
    match (Field::named(name), &mut value) {
        (Some(Field::Affinity), Value::Object(parts)) => {
            parts.retain(|key, part| {
                !json::is_hollow(part) || stored.get(name).and_then(|it| it.get(key)) == Some(part)
            });
        }
        (_, value) if json::is_hollow(value) => *value = Value::Null,
        _ => {}
    }
    value
}

fn inheritance(subscription: &mut Subscription, edit: &InheritanceEdit, by_default: ByDefault) {
    match (edit.inherit, Inherit::of(subscription)) {
        (None, _) | (Some(true), Inherit::Yes) | (Some(false), Inherit::No) => {}
        (Some(inherit), _) => subscription.set_annotation(INHERIT, (!inherit).then(|| "false".to_owned())),
    }
    let among = |entries: &[Entry], sourced: &SourcedEntry| {
        entries.iter().any(|entry| entry.means_the_same(&sourced.entry))
    };
    let mut entries = SourcedEntries::or_all_own(subscription);
    for sourced in entries.0.iter_mut().filter(|sourced| among(&edit.keep, sourced)) {
        sourced.from.clear();
    }
    for SourcedEntry { entry, from } in &edit.restore {
        if let Some(own) = entries.0.iter_mut().find(|it| it.is_own() && it.entry.means_the_same(entry)) {
            own.from.clone_from(from);
        }
    }
    entries.0.retain(|sourced| sourced.is_own() || !among(&edit.drop, sourced));
    entries.store_in(subscription);
    if !edit.drop.is_empty() {
        look_after(subscription, by_default);
    }
}

/// The controller unsticks only Subscriptions that carry one of Berth's annotations, or that a policy matches.
fn look_after(subscription: &mut Subscription, by_default: ByDefault) {
    if by_default.is_none()
        && [PROPAGATE, PROPAGATE_DEFAULT].iter().all(|key| subscription.annotation(key).is_none())
    {
        subscription.set_annotation(PROPAGATE, Some(Propagate::annotation(&BTreeSet::new())));
    }
}

fn updates(subscription: &mut Subscription, edit: &UpdatesEdit) -> Result<(), Vec<FieldError>> {
    if let Some(channel) = edit.channel.as_deref().map(str::trim) {
        if channel.len() > 253 || channel.contains(char::is_control) {
            return Err(vec![FieldError::new("channel", "A channel is one line of at most 253 characters.")]);
        }
        subscription.spec.channel = Some(channel.to_owned()).filter(|channel| !channel.is_empty());
    }
    if let Some(approval) =
        edit.approval.filter(|approval| (*approval == Approval::Manual) != subscription.is_manual())
    {
        subscription.spec.install_plan_approval = Some(approval.name().to_owned());
    }
    Ok(())
}

/// The volumes that every one of the bundle's Deployments has: config's mounts go on them all.
/// Of an operator that has no CSV yet, only those that OLM may add are known.
fn bundle_volumes<'a>(subscription: &Subscription, snapshot: &'a Snapshot) -> BTreeSet<&'a str> {
    let Some(csv) = subscription.csv_name().and_then(|name| snapshot.csv(name)) else {
        return CERTIFICATE_VOLUMES.into();
    };
    let names = csv.deployments.iter().filter_map(|deployment| {
        let own = deployment.template.as_ref()?.spec.as_ref()?.volumes.iter().flatten();
        let added =
            CERTIFICATE_VOLUMES.into_iter().filter(|_| csv.serving_deployments.contains(&deployment.name));
        Some(own.map(|volume| volume.name.as_str()).chain(added).collect::<BTreeSet<_>>())
    });
    names.reduce(|common, names| &common & &names).unwrap_or_default()
}
