//! A finding's heading and subject, and its fix.

use crate::{
    api::{About, ChangedKind, FindingKind, Fix, Subject, Tone},
    config::Config,
    objects::Object,
};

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
