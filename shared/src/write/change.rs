//! What one write changes, as a report lists it.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::ChangedKind;
use crate::{
    config::{Config, Entry, Line, entry_lines, order_lines, other_field_lines},
    grouping::group_by_key,
    objects::Object,
    policy::Spec,
    propagation::Propagate,
    text,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Change {
    pub kind: ChangedKind,
    pub namespace: String,
    pub name: String,
    /// The operator's display name.
    pub title: String,
    pub before: State,
    pub after: State,
    pub outcome: Outcome,
    /// Why it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Subscriptions outside the edited one's tree that also require this one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub shared_with: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ObjectId {
    pub kind: ChangedKind,
    /// Empty for a kind that has none.
    pub namespace: String,
    pub name: String,
}

impl Change {
    /// What a change amounts to when it neither adds nor removes anything.
    pub fn without_lines(&self) -> &'static str {
        match self.before == self.after {
            true => "Only the record of what is inherited changes.",
            false => "Only the order or spelling of entries changes.",
        }
    }

    /// The object that it is made to.
    pub fn object(&self) -> ObjectId {
        ObjectId { kind: self.kind, namespace: self.namespace.clone(), name: self.name.clone() }
    }

    /// Such as "Namespace shop".
    pub fn subject(&self) -> String {
        format!("{} {}", self.kind, self.name)
    }

    pub fn fail(&mut self, reason: impl ToString) {
        self.outcome = Outcome::Failed;
        self.reason = Some(reason.to_string());
    }

    /// What it does, for an Event or a log. Never holds the value of a variable.
    pub fn summary(&self) -> String {
        let (before, after) = (&self.before, &self.after);
        let mentions =
            |a: &State, b: &State| b.entries_added_by(a).iter().map(Entry::mention).collect::<Vec<_>>();
        let set = mentions(after, before);
        let removed = mentions(before, after).into_iter().filter(|mention| !set.contains(mention)).collect();
        let mut changed: Vec<String> =
            before.other_lines_to(after).into_iter().map(|line| line.label.to_lowercase()).collect();
        changed.dedup();
        let clauses = [("Set", set), ("Removed", removed), ("Changed", changed)]
            .into_iter()
            .filter(|(_, items)| !items.is_empty());
        let sentences: Vec<String> =
            clauses.map(|(verb, items)| format!("{verb}: {}.", items.join(", "))).collect();
        match sentences.is_empty() {
            true => self.without_lines().to_owned(),
            false => sentences.join(" "),
        }
    }
}

pub(crate) fn change(
    kind: ChangedKind,
    object: &impl Object,
    title: &str,
    before: State,
    after: State,
) -> Change {
    Change {
        kind,
        namespace: object.namespace().to_owned(),
        name: object.name().to_owned(),
        title: title.to_owned(),
        before,
        after,
        outcome: Outcome::Updated,
        reason: None,
        shared_with: Vec::new(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Created,
    Updated,
    Failed,
    Deleted,
}

/// One side of a change: the fields of `spec.config`, beside whatever else a save can write.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct State {
    #[serde(flatten)]
    pub config: Config,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub propagate: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub inherit: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub channel: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub approval: Option<String>,
    /// Of a NodePool.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub isolate: Option<bool>,
    /// Of a ClusterServiceVersion, or of a policy that is being retracted.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
    /// Of the OpenShift console.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub plugins: Option<Vec<String>>,
    /// A policy's whole spec, for as long as the policy exists.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub policy: Option<Box<Spec>>,
    /// Of a component: the placement of each part that changes.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub parts: BTreeMap<String, Config>,
}

impl State {
    pub fn of_policy(spec: Spec) -> Self {
        Self {
            config: spec.config.clone(),
            propagate: spec
                .propagate
                .as_ref()
                .map(|fields| Propagate::annotation(&fields.iter().copied().collect())),
            policy: Some(spec.into()),
            ..Self::default()
        }
    }

    pub fn lines_to(&self, after: &Self) -> Vec<Line> {
        [entry_lines(&self.config, &after.config), self.part_lines_to(after), self.other_lines_to(after)]
            .concat()
    }

    /// The entries that `after` has and this lacks, in its config or in any part.
    pub fn entries_added_by(&self, after: &Self) -> Vec<Entry> {
        let mut added = after.config.entries_missing_from(&self.config);
        for (name, config) in &after.parts {
            for entry in config.entries_missing_from(self.parts.get(name).unwrap_or(&Config::default())) {
                added.extend((!added.contains(&entry)).then_some(entry));
            }
        }
        added
    }

    /// Each line once, with the parts that it holds for.
    fn part_lines_to(&self, after: &Self) -> Vec<Line> {
        let lines = after.parts.iter().flat_map(|(name, config)| {
            let lines = entry_lines(self.parts.get(name).unwrap_or(&Config::default()), config);
            lines.into_iter().map(move |line| (line, name))
        });
        group_by_key(lines)
            .into_iter()
            .map(|(line, parts)| Line { label: format!("{} of {}", line.label, text::list(parts)), ..line })
            .collect()
    }

    /// The difference in all but the content of the entries that can be propagated.
    pub fn other_lines_to(&self, after: &Self) -> Vec<Line> {
        let [isolated, to_be_isolated] = [self, after]
            .map(|state| state.isolate.filter(|on| *on).map(|_| "from other hosted clusters".to_owned()));
        let settings = [
            ("Isolation", &isolated, &to_be_isolated),
            ("Propagation", &self.propagate, &after.propagate),
            ("Inheritance", &self.inherit, &after.inherit),
            ("Channel", &self.channel, &after.channel),
            ("Approval", &self.approval, &after.approval),
            ("Phase", &self.phase, &after.phase),
        ];
        let settings = settings
            .into_iter()
            .flat_map(|(label, before, after)| Line::between(label, before.clone(), after.clone()));
        let order = order_lines(&self.config, &after.config);
        let of_policy = Spec::lines_between(self.policy.as_deref(), after.policy.as_deref());
        order
            .into_iter()
            .chain(other_field_lines(&self.config, &after.config))
            .chain(settings)
            .chain(of_policy)
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rollout {
    /// How many nodes are replaced with no further step. Any takes a confirmation.
    pub replaced: u32,
    pub message: String,
}
