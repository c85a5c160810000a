//! How each operator stands to one policy, by the plans that a save and the controller would make.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Family, Inherit, NoteKind, PROPAGATE, Plan, Propagate, PropagateDefault, Source, SourcedEntries,
    SourcedEntry,
    node_check::Withheld,
    offers::Givers,
    policy_sources::{Applying, is_overwritten},
};
use crate::{
    acm,
    config::{Config, Entry},
    graph::Id,
    objects::{Object, Snapshot, Unreadable},
    policy::{ComplianceState, Policies, Policy, Spec},
    text,
};
use ComplianceState::{HeldBack, InPlace, Overriding, WouldChange};

const ODF_COPIES: &str = "It gets its tolerations from odf-operator, once that runs.";

/// An operator that a policy matches, or that still holds its entries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Compliance {
    pub namespace: String,
    /// The Subscription's.
    pub name: String,
    pub title: String,
    pub state: ComplianceState,
    /// The most pressing first. They never hold a variable's value.
    pub reasons: Vec<String>,
    /// Whether the change replaces its pods.
    pub restarts: bool,
}

type Reason = (ComplianceState, String);

/// Of the operators in one namespace. A policy in `Report` mode is judged as if it applied, and an invalid one not at all.
pub fn compliance(
    policies: &Policies,
    name: &str,
    snapshot: &Snapshot,
    unreadable: &[Unreadable],
) -> Vec<Compliance> {
    let policies = policies.applying(name);
    let Some(policy) = policies.find(name).filter(|it| it.spec.is_ok() || it.is_retracting) else {
        return Vec::new();
    };
    let family = Family::under(&policies, snapshot, unreadable);
    let plans = family.graph.ids().map(|id| family.plan_withholding(id)).collect();
    let check = Check { family: &family, snapshot, policy, plans };
    family.graph.ids().filter_map(|id| check.operator(id)).collect()
}

struct Check<'a> {
    family: &'a Family<'a>,
    snapshot: &'a Snapshot,
    policy: &'a Policy,
    plans: Vec<(Plan, Vec<Withheld>)>,
}

fn has(config: &Config, entry: &Entry) -> bool {
    config
        .values(entry.part)
        .iter()
        .any(|value| Entry { part: entry.part, value: value.clone() }.means_the_same(entry))
}

impl Check<'_> {
    fn operator(&self, id: Id) -> Option<Compliance> {
        let (operator, name) = (&self.family.graph[id], self.policy.name.as_str());
        let subscription = operator.subscription;
        let matches = self
            .policy
            .applied()
            .map_or(Some(false), |spec| self.family.policies.matches(spec, subscription));
        let applying = self.family.member(id).policies.iter().find(|it| it.source.policy() == Some(name));
        let mut reasons = self.retractions(id, applying);
        reasons.extend(self.passed_on(id));
        if subscription.is_being_deleted() || (matches == Some(false) && reasons.is_empty()) {
            return None;
        }
        match (matches, applying) {
            (None, _) => reasons.push((HeldBack, "The labels of its namespace can't be read.".to_owned())),
            (Some(false), _) => reasons.push((InPlace, "The policy no longer applies to it.".to_owned())),
            _ if Inherit::of(subscription) == Inherit::No => {
                reasons.push((Overriding, "It has opted out of inheriting.".to_owned()))
            }
            (_, Some(applying)) if self.family.member(id).entries.is_ok() => {
                reasons.extend(self.offered(id, applying));
                reasons.extend(self.propagate(id, applying.spec));
            }
            _ => reasons.extend(self.plans[id].0.notes.iter().map(|note| (HeldBack, note.message.clone()))),
        }
        reasons.sort_by_key(|(state, _)| std::cmp::Reverse(*state));
        reasons.dedup();
        let state = reasons.first().map_or(InPlace, |(state, _)| *state);
        let mut deployments = operator.csv.into_iter().flat_map(|csv| &csv.deployments);
        let has_pods =
            deployments.any(|it| self.snapshot.deployment(&it.name).is_none_or(|it| it.replicas > 0));
        let changes = reasons.iter().any(|(_, it)| it == ODF_COPIES)
            || self.plans[id].0.after.config() != subscription.config();
        Some(Compliance {
            namespace: subscription.namespace().to_owned(),
            name: subscription.name().to_owned(),
            title: operator.title().to_owned(),
            restarts: has_pods && changes,
            state,
            reasons: reasons.into_iter().map(|(_, text)| text).collect(),
        })
    }

    fn offered(&self, id: Id, applying: &Applying) -> Vec<Reason> {
        let (stored, after) = (self.family.graph[id].subscription.config(), self.plans[id].0.after.config());
        let (mut reasons, mut gained) = (Vec::new(), Vec::new());
        for (_, entry) in
            applying.offers.iter().filter(|(_, entry)| !(has(stored, entry) && has(after, entry)))
        {
            match () {
                () if has(after, entry) => gained.push(format!("the {}", entry.mention())),
                () if is_overwritten(&self.family.graph, id, entry.part.field()) => {
                    reasons.push(self.left_to_writer(id, entry, applying.spec))
                }
                () => reasons.push(self.not_given(id, entry, applying)),
            }
        }
        reasons.splice(
            ..0,
            (!gained.is_empty()).then(|| (WouldChange, format!("It gets {}.", text::few(gained)))),
        );
        reasons
    }

    fn not_given(&self, id: Id, entry: &Entry, applying: &Applying) -> Reason {
        let ((plan, withheld), key, what) = (&self.plans[id], entry.key(), entry.mention());
        let entries = SourcedEntries::or_all_own(&plan.after);
        if entries.own().any(|own| own.key() == key)
            || (plan.after.config().erases_affinity() && entry.part.sub_field().is_some())
        {
            return (Overriding, format!("Its own {what} wins."));
        }
        let givers = Givers { family: self.family, child: id };
        let offers = givers.offers_by_key(&mut Vec::new());
        let winners: Vec<Source> = offers
            .get(&key)
            .into_iter()
            .flat_map(|it| givers.winners(it))
            .map(|(giver, _)| givers.source(giver))
            .collect();
        if !winners.is_empty() && !winners.contains(&applying.source) {
            return (
                Overriding,
                format!("The {what} of {} wins.", text::list(winners.iter().map(Source::mention))),
            );
        }
        if let Some(withheld) = withheld.iter().find(|it| it.change.entry.key() == key) {
            return (if withheld.only_waits { WouldChange } else { HeldBack }, withheld.message());
        }
        let note = plan.notes.iter().find(|note| {
            note.entry.iter().chain(note.offers.iter().map(|it| &it.entry)).any(|it| it.key() == key)
        });
        let holders = entries.inherited().filter(|it| it.entry.key() == key).flat_map(|it| &it.from);
        (
            HeldBack,
            match note {
                Some(note) if note.kind == NoteKind::Orphan => {
                    format!("{} It stays until it is dropped.", note.message)
                }
                Some(note) => note.message.clone(),
                None => format!("The {what} of {} stays for now.", text::list(holders.map(Source::mention))),
            },
        )
    }

    /// Berth places the operator that writes this config, and lets that pass the entry on.
    fn left_to_writer(&self, id: Id, entry: &Entry, spec: &Spec) -> Reason {
        let (subscription, what) = (self.family.graph[id].subscription, entry.mention());
        if !acm::is_managed(subscription) {
            return match self.family.planned_for_odf(id).is_some_and(|config| has(&config, entry)) {
                true => (WouldChange, ODF_COPIES.to_owned()),
                false => (
                    HeldBack,
                    format!("odf-operator overwrites its tolerations with its own, which lack the {what}."),
                ),
            };
        }
        let matches_hub = |package: &&str| {
            self.family.policies.matches_package(spec, acm::hub_namespace(subscription), package)
                == Some(true)
        };
        match (acm::passes_on(entry), acm::HUB_PACKAGES.iter().any(matches_hub)) {
            (true, true) => {
                (WouldChange, "ACM's hub writes its config, and passes on what its own pod has.".to_owned())
            }
            (true, false) => {
                (HeldBack, "ACM's hub writes its config, and the policy doesn't match the hub.".to_owned())
            }
            (false, _) => (HeldBack, format!("ACM's hub writes its config, and doesn't pass on the {what}.")),
        }
    }

    /// Of what it has from the policy, and the policy no longer offers.
    fn retractions(&self, id: Id, applying: Option<&Applying>) -> Vec<Reason> {
        let ((plan, withheld), name) = (&self.plans[id], self.policy.name.as_str());
        let is_offered =
            |entry: &Entry| applying.iter().flat_map(|it| &it.offers).any(|(key, _)| *key == entry.key());
        let stored = self.family.member(id).entries.iter().flat_map(SourcedEntries::inherited);
        let dropped =
            stored.filter(|it| it.is_from_policy(name) && !is_offered(&it.entry)).map(|it| &it.entry);
        let lost: Vec<String> = dropped
            .filter(|entry| !has(plan.after.config(), entry))
            .map(|entry| format!("the {}", entry.mention()))
            .collect();
        let kept = withheld.iter().filter(|it| it.is_removal && it.change.is_from_policy(name));
        let mut reasons: Vec<Reason> = kept.map(|it| (HeldBack, it.message())).collect();
        reasons.extend((!lost.is_empty()).then(|| (WouldChange, format!("It loses {}.", text::few(lost)))));

        let [before, after] = [self.family.graph[id].subscription, &plan.after]
            .map(|it| PropagateDefault::of(it).unwrap_or_default().fields_of(name));
        let own = SourcedEntries::own_config(self.family.graph[id].subscription);
        let stopped =
            before.difference(&after).map(|field| field.name()).filter(|name| own.get(name).is_some());
        if let Some(fields) = Some(text::list(stopped))
            .filter(|it| !it.is_empty() && !self.family.graph[id].descendants.is_empty())
        {
            reasons.push((WouldChange, format!("The policy no longer has it pass on its own {fields}.")));
        }
        reasons
    }

    /// Of the entries that the policy has it pass to its dependencies.
    fn passed_on(&self, id: Id) -> Vec<Reason> {
        let (graph, fields) =
            (&self.family.graph, self.family.propagate_default(id).fields_of(&self.policy.name));
        let is_its = |it: &SourcedEntry| {
            fields.contains(&it.entry.part.field())
                && it.from.iter().any(|source| source.name == graph.name(id))
        };
        let (mut reasons, mut open) = (Vec::new(), Vec::new());
        for &child in graph[id].descendants.iter().filter(|_| !fields.is_empty()) {
            let (plan, withheld) = &self.plans[child];
            let held = withheld.iter().filter(|it| is_its(&it.change));
            reasons
                .extend(held.map(|it| (HeldBack, format!("On {}: {}", graph[child].title(), it.message()))));
            let planned = SourcedEntries::or_all_own(&plan.after);
            if planned.inherited().any(|it| is_its(it) && !has(graph[child].subscription.config(), &it.entry))
            {
                open.push(graph[child].title());
            }
        }
        reasons.extend(
            (!open.is_empty()).then(|| (WouldChange, format!("Its config is to reach {}.", text::few(open)))),
        );
        reasons
    }

    /// Whether the policy's `propagate` decides, where that matters.
    fn propagate(&self, id: Id, spec: &Spec) -> Option<Reason> {
        let (operator, member) = (&self.family.graph[id], self.family.member(id));
        let wanted = spec.propagate.as_ref().filter(|_| !operator.descendants.is_empty())?;
        if let Some(own) = Propagate::of(operator.subscription) {
            return own
                .fields
                .iter()
                .ne(wanted)
                .then(|| (Overriding, format!("Its own annotation {PROPAGATE} wins.")));
        }
        let higher = member
            .policies
            .iter()
            .rfind(|it| it.spec.priority > spec.priority && it.spec.propagate.is_some());
        match higher {
            Some(other) => (other.spec.propagate != spec.propagate)
                .then(|| (Overriding, format!("The propagate of {} wins.", other.source.mention()))),
            None => Some((HeldBack, member.defaults.conflict.clone()?)),
        }
    }
}
