//! A save's report in words.

use crate::{
    api::{Change, ChangedKind, Outcome, Report},
    config::{DECIDING, Line},
    grouping::group_by_key,
    policy::{ComplianceState, Mode},
    scheduling, text, validate,
};

impl Report {
    pub fn failures(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.outcome == Outcome::Failed)
    }

    /// Whether it has a change to this object. A component's save changes no other, and may name it differently.
    pub fn changes_object(&self, kind: ChangedKind, name: &str) -> bool {
        self.changes.iter().any(|change| {
            change.kind == kind && (change.name == name || matches!(kind, ChangedKind::Component(_)))
        })
    }

    /// Its changes can then be in any namespace, so a name alone doesn't say which is meant.
    pub fn is_of_a_policy(&self) -> bool {
        self.changes.iter().any(|it| it.kind == ChangedKind::SubscriptionPolicy) || !self.operators.is_empty()
    }

    /// What a policy's save does to the operators, in a sentence or two.
    pub fn restart_summary(&self) -> String {
        let is_in_force = |it: &Change| it.after.policy.as_ref().is_none_or(|spec| spec.mode == Mode::Apply);
        super::restart_summary(&self.operators, self.changes.first().is_some_and(is_in_force))
    }

    /// The CSVs that are set back to `Pending`.
    pub fn reinstalls(&self) -> impl Iterator<Item = &Change> {
        self.updated(ChangedKind::ClusterServiceVersion)
    }

    /// The changes to objects that place pods, those with the same difference together.
    pub fn groups(&self) -> Vec<(Vec<Line>, Vec<&Change>)> {
        let placed = self.changes.iter().filter(|change| change.kind.has_placement());
        group_by_key(placed.map(|change| (change.before.lines_to(&change.after), change)))
    }

    /// What a dry run would do, in a line to stand beside Save.
    pub fn brief(&self) -> String {
        if self.changes.is_empty() {
            return "Nothing changes.".to_owned();
        }
        let writes =
            self.changes.iter().filter(|it| it.kind != ChangedKind::ClusterServiceVersion).map(|change| {
                let verb = match change.outcome {
                    Outcome::Created => "Creates",
                    Outcome::Updated => "Changes",
                    Outcome::Deleted => "Deletes",
                    Outcome::Failed => "Can't change",
                };
                ((verb, change.kind.to_string().replace("SubscriptionPolicy", "policy")), change)
            });
        let writes = group_by_key(writes);
        let replaced = self
            .rollout
            .as_ref()
            .filter(|_| self.updated(ChangedKind::NodePool).count() > 0)
            .map_or(0, |it| it.replaced);
        let held_back = self.operators.iter().filter(|it| it.state == ComplianceState::HeldBack).count();
        let effects = [
            ("Is held back on", held_back, "operator"),
            ("Reinstalls", self.reinstalls().count(), "stuck operator"),
            ("Replaces", replaced as usize, "node"),
            ("Has", self.warnings.len(), "warning"),
        ];
        let all =
            writes.iter().map(|((verb, noun), changes)| (*verb, changes.len(), noun.as_str())).chain(effects);
        let sentence =
            |(verb, count, noun)| (count > 0).then(|| format!("{verb} {}.", text::count(count, noun)));
        all.filter_map(sentence).collect::<Vec<_>>().join(" ")
    }

    /// What was done, in a sentence or two.
    pub fn summary(&self) -> String {
        if let Some(rollout) = &self.rollout {
            let kind = self.changes.first().map_or(ChangedKind::NodePool, |edited| edited.kind);
            return format!("Saved the {kind}. {}", rollout.message);
        }
        if let jobs @ 1.. = self.changes.iter().filter(|it| it.kind == ChangedKind::Job).count() {
            return format!("Deleted {}. OLM makes new ones.", text::count(jobs, "unpack Job"));
        }
        let policy = self.changes.iter().find(|it| it.kind == ChangedKind::SubscriptionPolicy).map(|it| {
            let verb = match it.outcome {
                Outcome::Created => "Created",
                Outcome::Deleted => "Deleted",
                Outcome::Updated | Outcome::Failed => "Saved",
            };
            format!("{verb} the policy {}.", it.name)
        });
        let saved = match self.updated(ChangedKind::Subscription).count() {
            0 if let Some(policy) = policy => policy,
            count if let Some(policy) = policy => {
                format!("{policy} Saved {}.", text::count(count, "Subscription"))
            }
            0 if self.failures().next().is_none() => "Already saved.".to_owned(),
            0 => "Nothing more was saved.".to_owned(),
            count => format!("Saved {}.", text::count(count, "Subscription")),
        };
        match self.reinstalls().count() {
            0 => saved,
            stuck => format!("{saved} Asked OLM to reinstall {}.", text::count(stuck, "stuck operator")),
        }
    }

    /// What a save of a NodePool or a component does to what runs.
    pub fn effects(&self) -> Vec<String> {
        match (&self.rollout, self.confirmations.as_slice()) {
            (None, _) => Vec::new(),
            (Some(rollout), []) => vec![rollout.message.clone()],
            (Some(_), all) => all.iter().map(|it| it.effect.clone()).collect(),
        }
    }

    /// What the console and the command line have the user agree to first.
    pub fn risks(&self) -> Vec<String> {
        let unschedulable: Vec<&str> =
            self.fit.iter().filter(|fit| fit.is_unschedulable()).map(|fit| fit.workload.as_str()).collect();
        let edited = self.changes.first();
        let moves_pods = edited.is_some_and(|it| {
            it.before.isolate != it.after.isolate
                || it.before.parts != it.after.parts
                || DECIDING.iter().any(|name| it.before.config.get(name) != it.after.config.get(name))
        });
        let added = edited.map(|it| it.before.entries_added_by(&it.after)).unwrap_or_default();
        [
            scheduling::unschedulable_warning(&unschedulable).filter(|_| moves_pods),
            validate::tolerance_warning(&added),
        ]
        .into_iter()
        .flatten()
        .chain(self.confirmations.iter().map(|it| it.effect.clone()))
        .collect()
    }

    /// The failures and warnings, a line each.
    pub fn remarks(&self) -> Vec<String> {
        let failure = |change: &Change| {
            let outcome = if self.unanswered.contains(&change.name) {
                "may not have been written"
            } else {
                "was not written"
            };
            let place = if self.is_of_a_policy() { format!("{}/", change.namespace) } else { String::new() };
            format!("{place}{} {outcome}: {}", change.name, change.reason.as_deref().unwrap_or_default())
        };
        self.failures().map(failure).chain(self.warnings.iter().cloned()).collect()
    }

    fn updated(&self, kind: ChangedKind) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.kind == kind && change.outcome == Outcome::Updated)
    }
}
