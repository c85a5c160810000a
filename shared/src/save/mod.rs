//! From an edit of one Subscription to every write that it leads to.

pub(crate) mod apply;
mod edit;
mod warnings;

use serde_json::{Value, json};

pub use edit::{Approval, ConfigEdit, Edit, InheritanceEdit, UpdatesEdit};
pub use warnings::{olm_will_be_slow, unstick_unchecked};

pub use crate::validate::tolerance_warning;

use crate::{
    graph::Id,
    objects::{Object, Snapshot, Subscription},
    propagation::{Family, Holdings, INHERIT, Note, PROPAGATE},
    unstick::{self, Stuck},
    validate::FieldError,
    write::{Change, ChangedKind, State, change, etag},
};

/// One patch to one Subscription.
#[derive(Clone, Debug)]
pub struct Write {
    pub before: Subscription,
    pub after: Subscription,
    pub patch: Value,
    /// Its line in the report.
    pub change: Change,
}

impl Write {
    /// `None` where nothing differs.
    pub fn new(title: &str, before: &Subscription, after: Subscription) -> Option<Self> {
        let patch = before.patch_to(&after)?;
        let change =
            change(ChangedKind::Subscription, before, title, state(before, &after), state(&after, before));
        Some(Self { before: before.clone(), after, patch, change })
    }
}

/// The writes that bring a Subscription's dependents in line with it.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    pub writes: Vec<Write>,
    /// Each with the name of the Subscription that it is about.
    pub notes: Vec<(String, Note)>,
    /// The Subscription and its dependents, as far as Berth looks after them.
    pub looked_after: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Save {
    /// To the edited Subscription.
    pub write: Option<Write>,
    pub spread: Spread,
    pub warnings: Vec<String>,
}

/// Plans `edit` on `stored`, which is one of the snapshot's Subscriptions.
pub fn plan(snapshot: &Snapshot, stored: &Subscription, edit: &Edit) -> Result<Save, Vec<FieldError>> {
    let mut edited = snapshot.clone();
    edited.replace(apply::edit(stored, edit, snapshot)?);
    let family = Family::new(&edited);
    let Some(id) = family.graph.find(stored.name()) else { return Ok(Save::default()) };
    let title = family.graph[id].title();
    if let Edit::Updates(_) = edit {
        let write = Write::new(title, stored, family.graph[id].subscription.clone());
        let warnings = write.iter().filter_map(|write| crate::gitops::warning(&write.before)).collect();
        return Ok(Save { write, warnings, ..Save::default() });
    }
    // What it inherits goes in the same patch: dropping an override brings back the parent's entry.
    let write = Write::new(title, stored, family.plan(id).after);
    let spread = spread_from(&family, id);
    let warnings = warnings::of(&family, id, write.as_ref(), &spread);
    Ok(Save { write, spread, warnings })
}

/// Plans the dependents of `name` again, from what is stored.
pub fn spread(snapshot: &Snapshot, name: &str) -> Spread {
    let family = Family::new(snapshot);
    family.graph.find(name).map(|id| spread_from(&family, id)).unwrap_or_default()
}

fn spread_from(family: &Family, root: Id) -> Spread {
    let graph = &family.graph;
    let looked_after = family.looked_after();
    let mut spread = Spread::default();
    for id in [root].into_iter().chain(family.dependents(root)).filter(|id| looked_after.contains(id)) {
        let plan = family.plan(id);
        spread.looked_after.push(graph.name(id).to_owned());
        spread.notes.extend(plan.notes.into_iter().map(|note| (graph.name(id).to_owned(), note)));
        if let Some(mut write) =
            Write::new(graph[id].title(), graph[id].subscription, plan.after).filter(|_| id != root)
        {
            write.change.shared_with =
                family.sharers(root, id).map(|parent| graph.name(parent).to_owned()).collect();
            spread.writes.push(write);
        }
    }
    spread
}

/// Covers own entries and the user's annotations alone, so that neither OLM's status writes
/// nor propagation make a save stale.
pub fn config_etag(subscription: &Subscription) -> String {
    let annotations = [PROPAGATE, INHERIT].map(|key| subscription.annotation(key));
    etag(&json!([subscription.uid(), Holdings::own_config(subscription).canonical(), annotations]))
}

pub fn updates_etag(subscription: &Subscription) -> String {
    etag(&json!([subscription.uid(), subscription.spec.channel, subscription.is_manual()]))
}

/// The tag that guards `edit`.
pub fn etag_for(edit: &Edit, subscription: &Subscription) -> String {
    match edit {
        Edit::Config(_) | Edit::Inheritance(_) => config_etag(subscription),
        Edit::Updates(_) => updates_etag(subscription),
    }
}

/// The report's line for setting a CSV back to `Pending`.
pub fn unstick_change(stuck: &Stuck) -> Change {
    let phase = |phase: &str| State { phase: Some(phase.to_owned()), ..State::default() };
    let title = if stuck.csv.display_name.is_empty() { stuck.csv.name() } else { &stuck.csv.display_name };
    change(
        ChangedKind::ClusterServiceVersion,
        stuck.csv,
        title,
        phase(&stuck.csv.status.phase),
        phase(unstick::PHASE),
    )
}

/// The channel and the approval are listed only where `other` differs in them.
fn state(subscription: &Subscription, other: &Subscription) -> State {
    let (spec, other) = (&subscription.spec, &other.spec);
    State {
        config: subscription.config().clone(),
        propagate: subscription.annotation(PROPAGATE).map(str::to_owned),
        inherit: subscription.annotation(INHERIT).map(str::to_owned),
        channel: spec.channel.clone().filter(|_| spec.channel != other.channel),
        approval: spec
            .install_plan_approval
            .clone()
            .filter(|_| spec.install_plan_approval != other.install_plan_approval),
        ..State::default()
    }
}
