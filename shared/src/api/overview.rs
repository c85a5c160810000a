use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ChangedKind, Notice, Subject, Tone};
use crate::{
    config::{Config, Field},
    objects::Object,
};

/// What runs where, and what needs attention.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Overview {
    pub findings: Vec<Finding>,
    pub groups: Vec<Residence>,
    /// What could not be checked.
    pub notices: Vec<Notice>,
}

/// A group of nodes, and what runs on it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Residence {
    pub title: String,
    pub nodes: Vec<String>,
    pub taints: Vec<String>,
    pub residents: Vec<Resident>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Resident {
    pub about: About,
    /// Pods, or VMs for a NodePool.
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct About {
    pub namespace: String,
    /// `None` for a Deployment that no Subscription reaches.
    pub kind: Option<ChangedKind>,
    pub name: String,
    pub title: String,
}

impl About {
    /// Such as "Subscription shop/orders".
    pub fn address(&self) -> String {
        match self.kind {
            Some(ChangedKind::Namespace) => format!("Namespace {}", self.name),
            Some(kind) => format!("{kind} {}/{}", self.namespace, self.name),
            None => format!("Deployment {}/{}", self.namespace, self.name),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Finding {
    pub kind: FindingKind,
    pub about: About,
    pub cause: Vec<String>,
    pub advice: String,
    pub fix: Option<Fix>,
}

/// The most pressing first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum FindingKind {
    Pending,
    BrokenPatch,
    NoVirtHandler,
    OperatorGroups,
    UnpackStuck,
    MissingReference,
    NotApplied,
    Unreached,
    OnGpuNodes,
    UnlikeParent,
    Conflict,
    Rival,
    Held,
}

impl FindingKind {
    pub fn heading(self) -> &'static str {
        match self {
            Self::Pending => "Pending",
            Self::BrokenPatch => "Broken patch annotation",
            Self::NoVirtHandler => "No virt-handler on its nodes",
            Self::OperatorGroups => "Not exactly one OperatorGroup",
            Self::UnpackStuck => "No node takes an unpack Job",
            Self::MissingReference => "Missing ConfigMap or Secret",
            Self::NotApplied => "Saved but not applied",
            Self::Unreached => "Pending, and no Subscription reaches it",
            Self::OnGpuNodes => "On GPU nodes",
            Self::UnlikeParent => "Placed unlike its parent",
            Self::Conflict => "Parents disagree",
            Self::Rival => "Rival manager",
            Self::Held => "Propagation on hold",
        }
    }

    /// Danger where something is down, rather than only misplaced.
    pub fn tone(self) -> Tone {
        if self <= Self::MissingReference { Tone::Danger } else { Tone::Warning }
    }
}

/// An editor to open, and what to fill in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fix {
    pub label: String,
    /// A Subscription or a NodePool.
    pub kind: ChangedKind,
    pub target: Subject,
    /// A field that is null is one to edit, with nothing to fill in.
    pub fields: Config,
    /// The keys of its present node selector that go.
    pub dropped_labels: Vec<String>,
    /// All that it is to pass on; empty to leave that as it is.
    pub propagate: Vec<Field>,
}

impl Fix {
    /// On an object whose own config is `own`.
    pub fn new(label: &str, kind: ChangedKind, object: &impl Object, own: &Config, fields: Config) -> Self {
        let wanted = fields.node_selector();
        Self {
            label: label.to_owned(),
            kind,
            target: Subject {
                namespace: object.namespace().to_owned(),
                name: object.name().to_owned(),
                may_edit: false,
            },
            dropped_labels: own
                .node_selector()
                .into_keys()
                .filter(|key| !wanted.is_empty() && !wanted.contains_key(key))
                .collect(),
            fields,
            propagate: Vec::new(),
        }
    }

    /// The fields that have something filled in.
    pub fn filled(&self) -> Config {
        Config(self.fields.0.clone().into_iter().filter(|(_, value)| !value.is_null()).collect())
    }
}
