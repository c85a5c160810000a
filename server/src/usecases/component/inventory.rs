//! Listing components and their pods. A kind that is absent, forbidden or failing spoils no other.

use std::{collections::BTreeSet, sync::Arc};

use futures::future::{join_all, try_join_all};
use shared::{
    component::{Component, ComponentKind, Inventory, PodsByNamespace, Storage},
    objects::{ComponentObject, ComponentPod, Namespace, Object, by_namespace},
};

use crate::{
    cluster::{ClusterError, Selection, optional},
    usecases::{Berth, Result, survey::names},
};

type Found = std::result::Result<Vec<Component>, ClusterError>;

impl Berth {
    /// Every component in `scope`, with its pods. `None` means all namespaces, and the kinds that have none.
    pub(in crate::usecases) async fn all_components(&self, scope: Option<&str>) -> Result<Inventory> {
        self.with_pods(self.all_components_without_pods(scope).await?).await
    }

    pub(in crate::usecases) async fn all_components_without_pods(
        &self,
        scope: Option<&str>,
    ) -> Result<Inventory> {
        let kinds: Vec<_> =
            ComponentKind::all().into_iter().filter(|it| it.row.storage == Storage::Spec).collect();
        let (mut inventory, (namespaces, singletons)) =
            tokio::try_join!(self.components_of(&kinds, scope), self.namespaces_and_singletons(scope))?;
        let with_catalogs: BTreeSet<String> =
            inventory.of_kind(ComponentKind::CATALOG).map(|it| it.id().namespace.clone()).collect();
        inventory.all.extend(ComponentKind::named(ComponentKind::NAMESPACE).iter().flat_map(|kind| {
            let Storage::Annotation(key) = kind.row.storage else { return Vec::new() };
            let shown = namespaces
                .iter()
                .filter(|it| it.annotation(key).is_some() || with_catalogs.contains(it.name()));
            let object = |it: &Arc<Namespace>| ComponentObject {
                metadata: it.metadata.clone(),
                ..ComponentObject::default()
            };
            shown.map(|it| Component::new(*kind, object(it).into())).collect()
        }));
        for (kind, found) in singletons {
            add(&mut inventory, kind, found)?;
        }
        Ok(inventory)
    }

    /// Without their pods.
    pub(in crate::usecases) async fn components_of(
        &self,
        kinds: &[ComponentKind],
        scope: Option<&str>,
    ) -> Result<Inventory> {
        let kinds: Vec<_> =
            kinds.iter().copied().filter(|kind| scope.is_none() || kind.is_namespaced()).collect();
        let versions = self.cluster.possible_versions(&kinds).await?;
        let lists = versions.chunk_by(PartialEq::eq).map(|versions| self.list_first_served(versions, scope));
        let mut inventory = Inventory::default();
        for (kind, found) in join_all(lists.collect::<Vec<_>>()).await.into_iter().flatten() {
            add(&mut inventory, kind, found)?;
        }
        Ok(inventory)
    }

    /// Discovery is asked only about a list that fails, since RBAC refuses a kind whether or not the cluster has it.
    async fn list_first_served(
        &self,
        versions: &[ComponentKind],
        scope: Option<&str>,
    ) -> Option<(ComponentKind, Found)> {
        for kind in versions.iter().copied() {
            let found = self.list_components(kind, scope, None).await;
            match &found {
                Err(ClusterError::NotFound(_)) => {}
                Err(_) if self.cluster.serves_version(kind).await == Ok(false) => {}
                _ => return Some((kind, found)),
            }
        }
        None
    }

    /// A singleton counts wherever its namespace exists, and for a user who can't tell that, wherever it does itself.
    async fn namespaces_and_singletons(
        &self,
        scope: Option<&str>,
    ) -> Result<(Vec<Arc<Namespace>>, Vec<(ComponentKind, Found)>)> {
        let namespaces = optional(self.cluster.select::<Namespace>(Selection::named(scope)).await)?;
        let mut lists = Vec::new();
        for (kind, singleton) in ComponentKind::all()
            .into_iter()
            .flat_map(|kind| kind.singletons().iter().map(move |it| (kind, it)))
            .collect::<Vec<_>>()
        {
            let has_namespace =
                namespaces.as_ref().map(|all| all.iter().any(|it| it.name() == singleton.namespace));
            if has_namespace != Some(false) && scope.is_none_or(|name| name == singleton.namespace) {
                lists.push(async move {
                    let found = match self
                        .list_components(kind, Some(singleton.namespace), Some(singleton.object))
                        .await
                    {
                        Ok(all) if all.is_empty() && has_namespace.is_some() => {
                            Ok(vec![Component::absent(kind, singleton)])
                        }
                        Err(ClusterError::Forbidden(_)) if has_namespace.is_none() => Ok(Vec::new()),
                        found => found,
                    };
                    (kind, found)
                });
            }
        }
        Ok((namespaces.unwrap_or_default(), join_all(lists).await))
    }

    pub(super) async fn list_components(
        &self,
        kind: ComponentKind,
        namespace: Option<&str>,
        name: Option<&str>,
    ) -> Found {
        let objects = self.cluster.select(Selection::of_component(kind, namespace, name)).await?;
        Ok(objects.into_iter().map(|object| Component::new(kind, object)).collect())
    }

    pub(in crate::usecases) async fn with_pods(&self, inventory: Inventory) -> Result<Inventory> {
        let namespaces = names(inventory.all.iter().flat_map(Component::pod_namespaces));
        let pods = match optional(self.cluster.list_among::<ComponentPod>(&namespaces).await)? {
            Some(pods) => {
                let mut found = by_namespace(pods);
                namespaces
                    .into_iter()
                    .map(|name| (name.clone(), found.remove(&name).unwrap_or_default()))
                    .collect()
            }
            None => self.pods_where_allowed(namespaces).await?,
        };
        Ok(Inventory { pods, ..inventory })
    }

    async fn pods_where_allowed(&self, namespaces: BTreeSet<String>) -> Result<PodsByNamespace> {
        let lists = namespaces.into_iter().map(|name| async move {
            optional(self.cluster.list(Some(&name)).await).map(|pods| Some((name, pods?)))
        });
        Ok(try_join_all(lists.collect::<Vec<_>>()).await?.into_iter().flatten().collect())
    }
}

fn add(inventory: &mut Inventory, kind: ComponentKind, found: Found) -> Result<()> {
    match found {
        Ok(components) => inventory.all.extend(components),
        Err(ClusterError::Forbidden(_)) => _ = inventory.forbidden.insert(kind),
        Err(error @ ClusterError::Unauthenticated) => return Err(error.into()),
        Err(error) => inventory.failed.push((kind, error.to_string())),
    }
    Ok(())
}
