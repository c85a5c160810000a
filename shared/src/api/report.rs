use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rollout;
use crate::{
    config::{Config, DECIDING, Line, entry_lines, other_field_lines},
    export::Export,
    text,
};

/// What a save did or, for a dry run, would do.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub changes: Vec<Change>,
    pub warnings: Vec<String>,
    pub fit: Vec<Fit>,
    /// What a change to a NodePool does to its nodes.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rollout: Option<Rollout>,
    /// Where a dry run asks for it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub export: Option<Export>,
}

impl Report {
    pub fn failures(&self) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(|change| change.outcome == Outcome::Failed)
    }

    /// The CSVs that are set back to `Pending`.
    pub fn reinstalls(&self) -> impl Iterator<Item = &Change> {
        self.updated(ChangedKind::ClusterServiceVersion)
    }

    /// The changes to Subscriptions or a NodePool, those with the same difference together.
    pub fn groups(&self) -> Vec<(Vec<Line>, Vec<&Change>)> {
        let mut groups: Vec<(Vec<Line>, Vec<&Change>)> = Vec::new();
        for change in self
            .changes
            .iter()
            .filter(|change| matches!(change.kind, ChangedKind::Subscription | ChangedKind::NodePool))
        {
            let lines = change.before.lines_to(&change.after);
            match groups.iter_mut().find(|(other, _)| *other == lines) {
                Some((_, alike)) => alike.push(change),
                None => groups.push((lines, vec![change])),
            }
        }
        groups
    }

    /// What was done, in a sentence or two.
    pub fn summary(&self) -> String {
        if let Some(rollout) = &self.rollout {
            return format!("Saved the NodePool. {}", rollout.message);
        }
        let saved = format!(
            "Saved {}.",
            text::count(self.updated(ChangedKind::Subscription).count(), "Subscription")
        );
        match self.reinstalls().count() {
            0 => saved,
            stuck => format!("{saved} Asked OLM to reinstall {}.", text::count(stuck, "stuck operator")),
        }
    }

    /// What the console and the command line have the user agree to first.
    pub fn risks(&self) -> Vec<String> {
        let homeless: Vec<&str> =
            self.fit.iter().filter(|fit| fit.is_homeless()).map(|fit| fit.workload.as_str()).collect();
        let edited = self.changes.first();
        let moves_pods = edited.is_some_and(|it| {
            DECIDING.iter().any(|name| it.before.config.get(name) != it.after.config.get(name))
        });
        let added =
            edited.map(|it| it.after.config.entries_missing_from(&it.before.config)).unwrap_or_default();
        [
            crate::fit::homeless_warning(&homeless).filter(|_| moves_pods),
            crate::save::tolerance_warning(&added),
            self.rollout.as_ref().filter(|it| it.replaced > 0).map(|it| it.message.clone()),
        ]
        .into_iter()
        .flatten()
        .collect()
    }

    /// The failures and warnings, a line each.
    pub fn remarks(&self) -> Vec<String> {
        let failure = |change: &Change| {
            format!("{} was not written: {}", change.name, change.reason.as_deref().unwrap_or_default())
        };
        self.failures().map(failure).chain(self.warnings.iter().cloned()).collect()
    }

    fn updated(&self, kind: ChangedKind) -> impl Iterator<Item = &Change> {
        self.changes.iter().filter(move |change| change.kind == kind && change.outcome == Outcome::Updated)
    }
}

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

impl Change {
    /// What a change amounts to when it neither adds nor removes anything.
    pub fn without_lines(&self) -> &'static str {
        match self.before == self.after {
            true => "Only the record of what is inherited changes.",
            false => "Only the order or spelling of entries changes.",
        }
    }

    /// Such as "Namespace shop".
    pub fn subject(&self) -> String {
        format!("{} {}", self.kind, self.name)
    }

    pub fn fail(&mut self, reason: impl ToString) {
        self.outcome = Outcome::Failed;
        self.reason = Some(reason.to_string());
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub enum ChangedKind {
    Subscription,
    ClusterServiceVersion,
    NodePool,
    Namespace,
    OperatorGroup,
    Role,
    RoleBinding,
}

impl ChangedKind {
    pub fn api_version(self) -> &'static str {
        match self {
            Self::Subscription | Self::ClusterServiceVersion => "operators.coreos.com/v1alpha1",
            Self::OperatorGroup => "operators.coreos.com/v1",
            Self::NodePool => "hypershift.openshift.io/v1beta1",
            Self::Namespace => "v1",
            Self::Role | Self::RoleBinding => "rbac.authorization.k8s.io/v1",
        }
    }
}

impl std::fmt::Display for ChangedKind {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "{self:?}")
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Outcome {
    Created,
    Updated,
    Failed,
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
    /// Of a ClusterServiceVersion.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub phase: Option<String>,
}

impl State {
    pub fn lines_to(&self, after: &Self) -> Vec<Line> {
        [entry_lines(&self.config, &after.config), self.other_lines_to(after)].concat()
    }

    /// The difference in all but the entries that can be propagated.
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
        other_field_lines(&self.config, &after.config).into_iter().chain(settings).collect()
    }
}

/// The nodes that can take a workload.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Fit {
    pub workload: String,
    pub nodes: Vec<String>,
    pub rejected: Vec<Rejection>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Rejection {
    pub node: String,
    pub reason: String,
}
