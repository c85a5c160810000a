//! What policies do to the operators of the whole cluster.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    config::Part,
    environment::proxy_warning,
    gitops,
    objects::{Object, Snapshot, Subscription, Unreadable},
    policy::{ComplianceState, Counts, Policies},
    propagation::{Compliance, Family, PropagateDefault, SourcedEntries, compliance},
    save, text, unstick, validate,
    write::{Attempt, Confirmation, Event, Write},
};

/// The operators of every namespace.
#[derive(Clone, Copy)]
pub struct Operators<'a> {
    pub snapshots: &'a BTreeMap<String, Snapshot>,
    pub unreadable: &'a [Unreadable],
}

#[derive(Default)]
pub struct Effects {
    pub writes: Vec<Write>,
    pub reinstalls: Vec<Write>,
    pub findings: Vec<Event>,
    /// The operators that have a node, and would have none.
    stranded: Vec<String>,
    /// Those that lose placement, where that can't be checked.
    unchecked: Vec<String>,
    kept_in_git: Vec<String>,
}

fn address(subscription: &Subscription) -> String {
    format!("{}/{}", subscription.namespace(), subscription.name())
}

impl Operators<'_> {
    /// By namespace and name.
    pub fn compliance(self, policies: &Policies, name: &str) -> Vec<Compliance> {
        self.snapshots
            .values()
            .flat_map(|snapshot| compliance(policies, name, snapshot, self.unreadable))
            .collect()
    }

    /// The writes that the policies `names` have a part in.
    pub fn effects(self, policies: &Policies, names: &[&str], attempt: &Attempt) -> Effects {
        let mut effects = Effects::default();
        let writing = names
            .iter()
            .filter(|name| policies.find(name).is_some_and(|it| it.applied().is_some() || it.is_retracting));
        for snapshot in self.snapshots.values() {
            let family = Family::under(policies, snapshot, self.unreadable);
            for id in writing.clone().flat_map(|name| family.affected_by(name)).collect::<BTreeSet<_>>() {
                let (stored, plan) = (family.graph[id].subscription, family.plan(id));
                let write = save::propagation_write(&family.graph[id], &plan.after);
                let result = save::stored_result(stored, &plan.after, write.as_ref(), attempt);
                effects.findings.extend(save::findings(stored, &plan.notes));
                let stuck = unstick::diagnose(&result, snapshot).filter(|_| !stored.is_being_deleted());
                effects.reinstalls.extend(stuck.map(|stuck| Write::reinstall(&result, &stuck, attempt.now)));

                let loses_placement = stored
                    .config()
                    .entries_missing_from(result.config())
                    .iter()
                    .any(|it| it.part.is_placement());
                match family.is_stranded_by(id, result.config()) {
                    Some(true) => effects.stranded.push(address(stored)),
                    None if loses_placement => effects.unchecked.push(address(stored)),
                    _ => {}
                }
                effects
                    .kept_in_git
                    .extend(gitops::warning(stored).filter(|_| write.is_some()).map(|_| address(stored)));
                effects.writes.extend(write);
            }
        }
        effects
    }

    /// The Subscriptions that hold an entry of the policy `name`, or pass config on because of it.
    pub fn holders(self, name: &str) -> Vec<String> {
        let holds = |it: &Subscription| {
            SourcedEntries::or_all_own(it).inherited().any(|entry| entry.is_from_policy(name))
                || PropagateDefault::of(it).is_ok_and(|default| default.policies().contains(name))
        };
        self.snapshots
            .values()
            .flat_map(|it| &it.subscriptions)
            .filter(|it| holds(it))
            .map(|it| address(it))
            .collect()
    }

    /// What is wrong with the policy `name`, which `operators` stand under.
    pub fn warnings(self, policies: &Policies, name: &str, operators: &[Compliance]) -> Vec<String> {
        let Some(spec) =
            policies.find(name).filter(|it| !it.is_retracting).and_then(|it| it.spec.as_ref().ok())
        else {
            return Vec::new();
        };
        let counts: Counts = operators.iter().map(|it| it.state).collect();
        let held = operators.iter().filter(|it| it.state == ComplianceState::HeldBack).map(|it| &it.title);
        let is_missed = |it: &&Unreadable| it.is::<Subscription>();
        [
            (counts.matched == 0).then(|| format!("The policy {name} matches no Subscription.")),
            (counts.held_back > 0).then(|| format!("The policy {name} is held back on {}.", text::few(held))),
            (spec.config.is_empty() && spec.propagate.is_none())
                .then(|| format!("The policy {name} has no config and no propagate, so it gives nothing.")),
            validate::tolerance_warning(&spec.config.entries()),
            proxy_warning(spec.config.values(Part::Env)),
            self.unreadable.iter().find(is_missed).map(|it| format!("{it} It is left out.")),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

impl Effects {
    pub fn confirmations(&self) -> Vec<Confirmation> {
        let confirmation = |names: &[String], verb: &str, result: &str| {
            (!names.is_empty()).then(|| Confirmation {
                effect: format!("This takes placement away from {}, and {result}.", text::few(names)),
                consent: format!("Yes, {verb} {} without a node", text::count(names.len(), "operator")),
            })
        };
        let certain = confirmation(&self.stranded, "leave", "no node would fit afterwards");
        certain
            .into_iter()
            .chain(confirmation(&self.unchecked, "risk leaving", "Berth can't check that a node is left"))
            .collect()
    }

    pub fn warning(&self) -> Option<String> {
        (!self.kept_in_git.is_empty()).then(|| {
            format!(
                "Argo CD or Flux manages {}, and may undo what a policy adds. Have it ignore those fields.",
                text::few(&self.kept_in_git)
            )
        })
    }
}
