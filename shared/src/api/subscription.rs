use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Approval, Badge, Notice, OperatorSummary, PlacedEntry, State, Tone, TreeRow};
use crate::{
    config::{Config, Field, Labels},
    editors::ENVIRONMENT,
    objects::Condition,
    odf,
    propagation::Propagate,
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
        let cause = |row: &TreeRow| Some(format!("{}: {}", row.title, row.awaited()?.text));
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

impl Updates {
    /// Why it would function as manual although its own strategy is `approval`.
    pub fn manual_anyway(&self, approval: Approval) -> Option<String> {
        (approval == Approval::Automatic && !self.manual_neighbours.is_empty()).then(|| {
            let neighbours = text::list(&self.manual_neighbours);
            format!("Updates in this namespace still wait for approval, because of {neighbours}.")
        })
    }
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
