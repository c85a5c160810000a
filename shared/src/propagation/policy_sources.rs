//! Which policies apply to one Subscription, and where those that once did stand now.

use std::collections::{BTreeMap, BTreeSet};

use super::{Inherit, PROPAGATE, PROPAGATE_DEFAULT, PropagateDefault, Source};
use crate::{
    acm,
    config::{Entry, EntryKey, Field},
    graph::{Graph, Id},
    objects::{Object, Subscription},
    odf,
    policy::{Mode, Policies, Policy, Spec},
    text,
};

/// Where a source named in a record stands on an entry that it once gave.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Standing {
    /// What it offers now is what counts.
    Present,
    /// A policy that only reports, or that this user can't see. That is no fault, and its entries stay.
    Paused,
    Unclear(String),
    Gone(&'static str),
}

/// A policy that writes to a Subscription.
pub(super) struct Applying<'a> {
    pub source: Source,
    pub spec: &'a Spec,
    /// One for each key.
    pub offers: Vec<(EntryKey, Entry)>,
}

/// The lowest priority first.
pub(super) fn applying<'a>(policies: &'a Policies, subscription: &Subscription) -> Vec<Applying<'a>> {
    let takes_any = Inherit::of(subscription) == Inherit::Yes && !subscription.is_being_deleted();
    let applies = |policy: &'a Policy| {
        let spec = policy
            .applied()
            .filter(|spec| takes_any && policies.matches(spec, subscription) == Some(true))?;
        let mut offers = Vec::new();
        spec.config.entries().into_iter().for_each(|entry| add_offer(&mut offers, entry));
        Some(Applying { source: Source::of_policy(&policy.name, &policy.uid), spec, offers })
    };
    let mut all: Vec<_> = policies.list().iter().filter_map(applies).collect();
    all.sort_by(|a, b| (a.spec.priority, &a.source).cmp(&(b.spec.priority, &b.source)));
    all
}

pub(super) fn add_offer(offers: &mut Vec<(EntryKey, Entry)>, entry: Entry) {
    let key = entry.key();
    match offers.iter_mut().find(|(offered, _)| *offered == key) {
        // Of two variables with one name, OLM takes the later.
        Some((_, earlier)) => *earlier = entry,
        None => offers.push((key, entry)),
    }
}

/// `takes_over` is whether a policy of that name offers something in the entry's place.
pub(super) fn standing(
    policies: &Policies,
    source: &Source,
    subscription: &Subscription,
    takes_over: bool,
) -> Standing {
    let name = source.policy().unwrap_or_default();
    if policies.unreadable.iter().any(|it| it == name) {
        return Standing::Unclear(format!("the policy {name} can't be read"));
    }
    match policies.find(name) {
        None if policies.all.is_none() => Standing::Paused,
        Some(policy) if policy.is_retracting => Standing::Present,
        Some(policy) if policy.uid == source.uid || takes_over => match &policy.spec {
            Err(_) => Standing::Unclear(format!("the policy {name} is invalid")),
            Ok(spec) if spec.mode == Mode::Report || policies.matches(spec, subscription).is_none() => {
                Standing::Paused
            }
            Ok(_) => Standing::Present,
        },
        _ => Standing::Gone("was deleted"),
    }
}

/// Whether another operator overwrites this field of the Subscription's config.
pub(super) fn is_overwritten(graph: &Graph, id: Id, field: Field) -> bool {
    acm::is_managed(graph[id].subscription)
        || (field == Field::Tolerations && odf::controller_of(graph, id).is_some())
}

/// What policies make of a Subscription's `propagate`.
#[derive(Default)]
pub(super) struct Defaults {
    /// What to record on the Subscription.
    pub record: PropagateDefault,
    /// `None` where no policy says what it passes on.
    pub passed: Option<BTreeSet<Field>>,
    /// The recorded fields that are neither passed on nor taken back, and why.
    pub lapsed: BTreeMap<Field, Standing>,
    pub conflict: Option<String>,
}

impl Defaults {
    pub fn new(policies: &Policies, applying: &[Applying], graph: &Graph, id: Id) -> Self {
        let (subscription, mut defaults) = (graph[id].subscription, Self::default());
        if subscription.annotation(PROPAGATE).is_some() || Inherit::of(subscription) == Inherit::No {
            return defaults;
        }
        let Ok(PropagateDefault { by_field: mut stored }) = PropagateDefault::of(subscription) else {
            let cause = format!("{PROPAGATE_DEFAULT} on {} is damaged", subscription.name());
            return Self {
                lapsed: Field::ALL.map(|field| (field, Standing::Unclear(cause.clone()))).into(),
                ..defaults
            };
        };
        let naming = applying.iter().filter(|it| it.spec.propagate.is_some());
        let highest = naming.clone().map(|it| it.spec.priority).max();
        let winners: Vec<&Applying> = naming.filter(|it| Some(it.spec.priority) == highest).collect();
        defaults.passed = highest.map(|_| BTreeSet::new());

        // What another operator has written is not the Subscription's to pass on.
        for field in Field::ALL.into_iter().filter(|field| !is_overwritten(graph, id, *field)) {
            let votes = winners
                .iter()
                .filter(|it| it.spec.propagate.iter().flatten().any(|named| *named == field))
                .count();
            if votes > 0 && votes < winners.len() {
                let names = text::list(winners.iter().filter_map(|it| it.source.policy()));
                defaults.conflict =
                    Some(format!("The policies {names} disagree about propagate, so that stays as it is."));
            }
            let sources = match stored.remove(&field) {
                _ if votes > 0 && votes == winners.len() => {
                    winners.iter().map(|it| it.source.clone()).collect()
                }
                Some(sources) if votes > 0 || policies.all.is_none() => sources,
                Some(sources) => {
                    defaults.keep_lapsed(field, sources, policies, subscription);
                    continue;
                }
                None => continue,
            };
            defaults.passed.get_or_insert_default().insert(field);
            defaults.record.by_field.insert(field, sources);
        }
        defaults
    }

    fn keep_lapsed(
        &mut self,
        field: Field,
        mut sources: Vec<Source>,
        policies: &Policies,
        subscription: &Subscription,
    ) {
        let standing = |source: &Source| match Inherit::of(subscription) {
            Inherit::Unclear => Standing::Paused,
            _ => standing(policies, source, subscription, false),
        };
        sources.retain(|source| standing(source) != Standing::Present);
        if let Some(first) = sources.first() {
            let standing = match standing(first) {
                Standing::Gone(_) => Standing::Gone("passed it on under a policy that was deleted"),
                other => other,
            };
            self.lapsed.insert(field, standing);
            self.record.by_field.insert(field, sources);
        }
    }
}
