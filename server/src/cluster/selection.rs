//! Which objects of a kind to list or watch.

use std::collections::BTreeSet;

use kube::api::{ListParams, WatchParams};

use super::Listed;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    /// `None` means all namespaces.
    pub namespace: Option<String>,
    pub labels: Option<String>,
    pub fields: Option<String>,
    /// The API server has no selector for a set of namespaces. Each is listed, and a watch drops the others' objects unread.
    pub among: Option<BTreeSet<String>>,
}

impl Selection {
    /// The kind's usual one.
    pub fn of<T: Listed>(namespace: Option<&str>) -> Self {
        Self { labels: T::LABELS.map(str::to_owned), fields: T::fields(), ..Self::all(namespace) }
    }

    pub fn all(namespace: Option<&str>) -> Self {
        Self { namespace: namespace.map(str::to_owned), ..Self::default() }
    }

    /// Of a kind that has no namespace: the object with this name, or all.
    pub fn named(name: Option<&str>) -> Self {
        Self { fields: name.map(|name| format!("metadata.name={name}")), ..Self::default() }
    }

    pub fn labelled(self, selector: &str) -> Self {
        Self { labels: Some(selector.to_owned()), ..self }
    }

    pub fn with_fields(self, selector: &str) -> Self {
        Self { fields: Some(selector.to_owned()), ..self }
    }

    pub(super) fn covers(&self, namespace: &str) -> bool {
        self.among.as_ref().is_none_or(|namespaces| namespaces.contains(namespace))
    }

    pub(super) fn list_params(&self) -> ListParams {
        ListParams {
            label_selector: self.labels.clone(),
            field_selector: self.fields.clone(),
            ..ListParams::default()
        }
    }

    pub(super) fn watch_params(&self) -> WatchParams {
        WatchParams {
            label_selector: self.labels.clone(),
            field_selector: self.fields.clone(),
            ..WatchParams::default()
        }
    }
}
