//! Which objects of a kind to list or watch.

use std::collections::BTreeSet;

use kube::{
    Resource,
    api::{ApiResource, DynamicObject, GroupVersionKind, ListParams, WatchParams},
    core::Request,
};

use shared::{component::ComponentKind, objects::Unreadable};

use super::{Cluster, Listed, kinds::Scope};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Selection {
    /// `None` means all namespaces.
    pub namespace: Option<String>,
    pub labels: Option<String>,
    pub fields: Option<String>,
    /// The API server has no selector for a set of namespaces. Each is listed, and a watch drops the others' objects unread.
    pub among: Option<BTreeSet<String>>,
    /// The API version, the kind and the plural, for a type that stands for several kinds.
    pub resource: Option<[&'static str; 3]>,
    /// See [`Cluster::accepting_cached_lists`].
    pub from_cache: bool,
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

    pub fn of_component(kind: ComponentKind, namespace: Option<&str>, name: Option<&str>) -> Self {
        Self {
            namespace: namespace.filter(|_| kind.is_namespaced()).map(str::to_owned),
            resource: Some([kind.row.api_version, kind.row.kind, kind.row.plural]),
            ..Self::named(name)
        }
    }

    pub fn labelled(self, selector: &str) -> Self {
        Self { labels: Some(selector.to_owned()), ..self }
    }

    pub fn with_fields(self, selector: &str) -> Self {
        Self { fields: Some(selector.to_owned()), ..self }
    }

    /// Its type can't, where that stands for several kinds.
    pub(super) fn name_kind_of(&self, object: &mut Unreadable) {
        if let Some([_, kind, _]) = self.resource {
            kind.clone_into(&mut object.kind);
        }
    }

    /// In the place of the API server's words, which quote the user and the API group.
    pub(super) fn refusal(&self) -> Option<String> {
        let [_, _, plural] = self.resource?;
        let place = self.namespace.as_ref().map(|name| format!(" in the namespace {name}"));
        Some(format!("You may not list {plural}{}.", place.unwrap_or_default()))
    }

    pub(super) fn covers(&self, namespace: &str) -> bool {
        self.among.as_ref().is_none_or(|namespaces| namespaces.contains(namespace))
    }

    pub(super) fn list_params(&self) -> ListParams {
        ListParams {
            label_selector: self.labels.clone(),
            field_selector: self.fields.clone(),
            resource_version: self.from_cache.then(|| "0".to_owned()),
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

impl Cluster {
    /// Where a selection is listed and watched.
    pub(super) fn collection<T: Resource<DynamicType = (), Scope: Scope>>(
        &self,
        selection: &Selection,
    ) -> Request {
        let namespace = selection.namespace.as_deref();
        let Some([api_version, kind, plural]) = selection.resource else {
            return Request::new(self.api::<T>(namespace).resource_url());
        };
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let resource =
            ApiResource::from_gvk_with_plural(&GroupVersionKind::gvk(group, version, kind), plural);
        Request::new(DynamicObject::url_path(&resource, namespace))
    }
}
