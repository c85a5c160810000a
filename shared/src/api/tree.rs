use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Badge, Tone};
use crate::{
    config::{Entry, Part},
    graph::Link,
    propagation::Note,
    text,
};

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
    pub(crate) const PARKED: &str = "Scaled to zero";
    pub(crate) const NO_DEPLOYMENT: &str = "No Deployment";

    /// The first stage that it has yet to pass.
    pub(super) fn awaited(&self) -> Option<&Badge> {
        let is_open = |badge: &&Badge| {
            badge.tone != Tone::Success && ![Self::PARKED, Self::NO_DEPLOYMENT].contains(&badge.text.as_str())
        };
        let pod = self.pods.iter().find(|pod| !matches!(pod.state.tone, Tone::Success | Tone::Neutral));
        [&self.saved, &self.applied]
            .into_iter()
            .find(is_open)
            .or(pod.map(|pod| &pod.state))
            .or(Some(&self.running).filter(is_open))
    }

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
