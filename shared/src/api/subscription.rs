use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Approval, Badge, Notice, OperatorSummary, State, Tone};
use crate::{
    config::{Config, Entry, Field, Labels, Part},
    editors::ENVIRONMENT,
    graph::Link,
    objects::Condition,
    odf,
    propagation::{Note, Propagate},
    text,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionView {
    pub namespace: String,
    pub name: String,
    /// As in the `ETag` header.
    pub etag: String,
    /// `spec.config` without what is inherited.
    pub own: Config,
    pub inherited: Vec<PlacedEntry>,
    /// `None` where the annotation is absent.
    pub propagate: Option<Propagate>,
    pub inherit: bool,
    pub may_edit: bool,
    pub may_uninstall: bool,
    /// The variables that the bundle gives its containers.
    pub bundle_env: Vec<Value>,
    /// The requests and limits of the bundle's containers, a line for each.
    pub bundle_resources: Vec<String>,
    pub operator: OperatorSummary,
    pub updates: Updates,
    pub details: SubscriptionDetails,
    pub notices: Vec<Notice>,
    pub cautions: Vec<Caution>,
    /// Fields that the operator itself copies to its children, whatever `propagate` says.
    pub copies: Vec<Field>,
    /// This Subscription, then its descendants in tree order.
    pub tree: Vec<TreeRow>,
}

impl SubscriptionView {
    pub fn dependent_count(&self) -> usize {
        self.tree.iter().filter(|row| row.link.is_some()).count()
    }

    /// What becomes of its dependent operators if `fields` are not passed on.
    pub fn unless_passed_on(&self, fields: &[Field]) -> Option<String> {
        match self.dependent_count() {
            0 => None,
            // Keeping environment to itself is the usual thing.
            _ if fields.iter().all(|field| ENVIRONMENT.contains(field)) => None,
            _ if fields.iter().any(|field| self.copies.contains(field)) => {
                Some(odf::COPIES_ANYWAY.to_owned())
            }
            count => Some(format!("{} will not get this", text::count(count, "dependent operator"))),
        }
    }

    /// What keeps its operators from running with their config. Empty once they all do.
    pub fn awaited(&self) -> Vec<String> {
        let cause = |row: &TreeRow| {
            let pod = row.pods.iter().find(|pod| !matches!(pod.state.tone, Tone::Success | Tone::Neutral));
            let is_open = |badge: &&Badge| {
                badge.tone != Tone::Success
                    && !["Scaled to zero", "No Deployment"].contains(&badge.text.as_str())
            };
            let stage = [&row.saved, &row.applied]
                .into_iter()
                .find(is_open)
                .or(pod.map(|pod| &pod.state))
                .or(Some(&row.running).filter(is_open))?;
            Some(format!("{}: {}", row.title, stage.text))
        };
        self.tree.iter().filter(|row| row.depth == 0 || row.link.is_some()).filter_map(cause).collect()
    }

    /// All that the two ETags cover, to show what made a save stale.
    pub fn settings(&self) -> State {
        State {
            config: self.own.clone(),
            propagate: self.propagate.as_ref().map(|stored| Propagate::annotation(&stored.fields)),
            inherit: (!self.inherit).then(|| false.to_string()),
            channel: self.updates.channel.clone(),
            approval: Some(self.updates.approval.name().to_owned()),
            ..State::default()
        }
    }

    /// The tree in a few sentences.
    pub fn progress(&self) -> String {
        let mut sentences = vec![match self.dependent_count() {
            0 => "No dependent operators.".to_owned(),
            count => format!("{}.", text::count(count, "dependent operator")),
        }];
        let passed = self.propagate.iter().flat_map(|stored| &stored.fields).map(|field| field.name());
        sentences.push(match text::list(passed) {
            fields if fields.is_empty() => "Nothing is passed on.".to_owned(),
            fields => format!("Passing on {fields}."),
        });
        let pods: Vec<_> = self.tree.iter().flat_map(|row| &row.pods).collect();
        if !pods.is_empty() {
            let running = pods.iter().filter(|pod| pod.state.tone == Tone::Success).count();
            sentences.push(format!("{running} of {} running.", text::count(pods.len(), "pod")));
        }
        sentences.join(" ")
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Updates {
    /// For `If-Match` on the `updates` route.
    pub etag: String,
    pub channel: Option<String>,
    pub approval: Approval,
    /// Other Subscriptions in the namespace with manual approval, which holds for all of them.
    pub manual_neighbours: Vec<String>,
    pub installed: String,
    pub installing: String,
    /// Whether `installing` counts anything.
    pub in_progress: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SubscriptionDetails {
    pub labels: Labels,
    pub created_at: Option<String>,
    pub owners: Vec<Owner>,
    pub installed_version: Option<String>,
    pub starting_version: Option<String>,
    pub catalog: String,
    pub catalog_health: Badge,
    pub install_plan: Option<String>,
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Owner {
    pub kind: String,
    pub name: String,
}

/// A field that another manager is known to overwrite.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Caution {
    pub field: Field,
    pub message: String,
    /// The Subscription to edit instead.
    pub parent: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct TreeRow {
    pub name: String,
    pub title: String,
    pub depth: usize,
    /// Why it is the child of the row that it stands under.
    pub link: Option<Link>,
    /// Its parents other than that row.
    pub other_parents: Vec<Relative>,
    pub etag: String,
    pub inherit: bool,
    pub may_edit: bool,
    pub entries: Vec<PlacedEntry>,
    pub notes: Vec<Note>,
    /// Whether the Subscription holds all that it should inherit.
    pub saved: Badge,
    /// Whether its Deployments have what it holds.
    pub applied: Badge,
    pub running: Badge,
    pub pods: Vec<PodView>,
}

impl TreeRow {
    /// Why it stands where it does, and who else depends on it.
    pub fn kinship(&self) -> String {
        let place = match self.link {
            None if self.depth == 0 => "",
            None => "No longer linked.",
            Some(Link::Owner) => "",
            Some(Link::Package) => "Required package.",
            Some(Link::Crd | Link::ApiService | Link::Gvk) => "Provides a required API.",
            Some(Link::Constraint) => "Meets a constraint.",
        };
        let others = match text::list(self.other_parents.iter().map(|parent| &parent.title)) {
            names if names.is_empty() => names,
            names if place.is_empty() => format!("Required by {names}."),
            names => format!("Also required by {names}."),
        };
        format!("{place} {others}").trim().to_owned()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Relative {
    pub name: String,
    pub title: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PlacedEntry {
    pub field: Part,
    pub value: Value,
    pub origin: Origin,
    /// The Subscriptions that it came from.
    pub from: Vec<String>,
}

impl PlacedEntry {
    pub fn provenance(&self) -> String {
        let from = text::list(&self.from);
        match self.origin {
            Origin::Own => "Own".to_owned(),
            Origin::Inherited => format!("From {from}"),
            Origin::Copied => format!("Set by {from}"),
            Origin::Orphaned => format!("Orphaned, from {from}"),
        }
    }

    pub fn entry(&self) -> Entry {
        Entry { part: self.field, value: self.value.clone() }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Origin {
    Own,
    Inherited,
    Orphaned,
    /// Own as far as Berth's record goes, but put there by odf-operator.
    Copied,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PodView {
    pub name: String,
    pub deployment: String,
    pub node: Option<String>,
    pub state: Badge,
    pub message: Option<String>,
}
