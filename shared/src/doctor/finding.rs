//! A finding's heading and subject, and its fix.

use std::collections::BTreeSet;

use crate::{
    api::{About, ChangedKind, Finding, FindingKind, Fix, Subject},
    config::Config,
    objects::Object,
};

impl About {
    pub(super) fn new(kind: ChangedKind, namespace: &str, name: &str, title: &str) -> Self {
        Self {
            namespace: namespace.to_owned(),
            kind: Some(kind),
            name: name.to_owned(),
            title: title.to_owned(),
            other_kind: None,
        }
    }

    pub(super) fn namespace(name: &str) -> Self {
        Self::new(ChangedKind::Namespace, name, name, name)
    }

    /// For a kind that Berth never writes.
    pub(super) fn other(kind: &str, namespace: &str, name: &str) -> Self {
        let other_kind = Some(kind.to_owned()).filter(|kind| kind != "Deployment");
        Self { kind: None, other_kind, ..Self::new(ChangedKind::Namespace, namespace, name, name) }
    }

    /// What stands beside its title: its namespace, and its kind where the title leaves that unclear.
    pub fn subtitle(&self) -> String {
        match (&self.other_kind, self.kind) {
            (Some(kind), _) if self.namespace.is_empty() => kind.clone(),
            (Some(kind), _) => format!("{kind} in {}", self.namespace),
            (None, Some(kind @ (ChangedKind::Namespace | ChangedKind::SubscriptionPolicy))) => {
                kind.to_string()
            }
            (None, _) => self.namespace.clone(),
        }
    }

    /// Such as "Subscription shop/orders".
    pub fn address(&self) -> String {
        match self.kind {
            Some(kind @ (ChangedKind::Namespace | ChangedKind::SubscriptionPolicy)) => {
                format!("{kind} {}", self.name)
            }
            Some(kind) if self.namespace.is_empty() => format!("{kind} {}", self.name),
            Some(kind) => format!("{kind} {}/{}", self.namespace, self.name),
            None if self.namespace.is_empty() => {
                format!("{} {}", self.other_kind.as_deref().unwrap_or_default(), self.name)
            }
            None => format!(
                "{} {}/{}",
                self.other_kind.as_deref().unwrap_or("Deployment"),
                self.namespace,
                self.name
            ),
        }
    }
}

/// With its kind's usual severity, and no fix.
pub(super) fn finding(
    kind: FindingKind,
    about: About,
    cause: impl Into<String>,
    advice: impl Into<String>,
) -> Finding {
    Finding {
        kind,
        severity: kind.severity(),
        about,
        cause: vec![cause.into()],
        advice: advice.into(),
        fix: None,
        alternatives: Vec::new(),
    }
}

impl Finding {
    pub fn fixes_mut(&mut self) -> impl Iterator<Item = &mut Fix> {
        self.fix.iter_mut().chain(&mut self.alternatives)
    }
}

impl Fix {
    /// With no label to drop, nothing to pass on and no part.
    pub(super) fn on(kind: ChangedKind, namespace: &str, name: &str, label: &str, fields: Config) -> Self {
        Self {
            label: label.to_owned(),
            kind,
            target: Subject { namespace: namespace.to_owned(), name: name.to_owned(), may_edit: false },
            fields,
            dropped_labels: Vec::new(),
            propagate: Vec::new(),
            parts: Vec::new(),
        }
    }

    /// On an object whose own config is `own`.
    pub fn new(label: &str, kind: ChangedKind, object: &impl Object, own: &Config, fields: Config) -> Self {
        let dropped_labels = dropped_labels(own.node_selector().into_keys(), &fields);
        Self { dropped_labels, ..Self::on(kind, object.namespace(), object.name(), label, fields) }
    }

    /// The fields that have something filled in.
    pub fn filled(&self) -> Config {
        Config(self.fields.0.clone().into_iter().filter(|(_, value)| !value.is_null()).collect())
    }
}

/// Those of a present selector's keys that a fix with `fields` does away with.
pub(super) fn dropped_labels(present: impl Iterator<Item = String>, fields: &Config) -> Vec<String> {
    let wanted = fields.node_selector();
    let dropped: BTreeSet<String> =
        present.filter(|key| !wanted.is_empty() && !wanted.contains_key(key)).collect();
    dropped.into_iter().collect()
}
