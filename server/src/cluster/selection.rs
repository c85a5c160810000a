//! Which objects of a kind to list or watch.

use std::collections::BTreeSet;

use kube::api::{ListParams, WatchParams};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Listed;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    /// `None` means all namespaces.
    pub namespace: Option<String>,
    pub labels: Option<String>,
    pub fields: Option<String>,
    /// Objects of other namespaces are dropped unread. The API server has no selector for a set of them.
    pub among: Option<BTreeSet<String>>,
}

/// As little of an object as says which one it is.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Identity {
    pub namespace: String,
    pub name: String,
    pub resource_version: String,
}

impl Identity {
    pub fn of(object: &RawValue) -> serde_json::Result<Self> {
        #[derive(Deserialize)]
        struct Object {
            metadata: Identity,
        }
        serde_json::from_str::<Object>(object.get()).map(|it| it.metadata)
    }
}

impl Selection {
    /// The kind's usual one.
    pub fn of<T: Listed>(namespace: Option<&str>) -> Self {
        Self { labels: T::LABELS.map(str::to_owned), fields: T::fields(), ..Self::all(namespace) }
    }

    pub fn all(namespace: Option<&str>) -> Self {
        Self { namespace: namespace.map(str::to_owned), ..Self::default() }
    }

    pub fn labelled(self, selector: &str) -> Self {
        Self { labels: Some(selector.to_owned()), ..self }
    }

    pub fn with_fields(self, selector: &str) -> Self {
        Self { fields: Some(selector.to_owned()), ..self }
    }

    /// `None` for an object that is dropped.
    pub(super) fn read<T: Listed>(&self, object: &RawValue) -> serde_json::Result<Option<T>> {
        match &self.among {
            Some(namespaces) if !namespaces.contains(&Identity::of(object)?.namespace) => Ok(None),
            _ => serde_json::from_str(object.get()).map(Some),
        }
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
