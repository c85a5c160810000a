use std::{collections::BTreeSet, fmt::Debug, sync::Arc, time::Instant};

use futures::{StreamExt, TryStreamExt, future::BoxFuture, stream};
use k8s_openapi::{NamespaceResourceScope, api::core::v1::Namespace};
use kube::{
    Api, Resource,
    api::{ListParams, ObjectMeta},
    core::ListMeta,
};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json, value::RawValue};
use shared::{
    objects::{self, Snapshot, Subscription},
    write::ChangedKind,
};

use super::{Cluster, ClusterError, Listing, Lists, Selection, kinds::Listed, list::List};

/// As in kubectl. The chunks of one list are all of the same moment, and each has its own timeout.
pub(super) const CHUNK: u32 = 500;
/// A chunk is held whole, and a CSV often has 100 kB.
const SMALL_CHUNK: u32 = 50;
/// Each takes a watch. One watch of all has the API server send every pod's changes.
const FEW_NAMESPACES: usize = 32;
const LISTS_AT_ONCE: usize = 8;

impl Cluster {
    /// The same, taking the bulky kinds from the API server's watch cache. That is several times quicker than etcd,
    /// and as current as a watch is. It is for showing things, and never for planning a write.
    pub fn accepting_cached_lists(&self, accepts_cached_lists: bool) -> Self {
        Self { accepts_cached_lists, ..self.clone() }
    }

    pub async fn list<T: Listed>(&self, namespace: Option<&str>) -> Listing<T> {
        self.select(Selection::of::<T>(namespace)).await
    }

    /// Boxed, since a survey joins dozens of these, and would not fit a thread's stack.
    pub fn select<T: Listed>(&self, selection: Selection) -> BoxFuture<'_, Listing<T>> {
        Box::pin(async move {
            match &self.watching {
                Some(watching) => self.mirrored(watching, selection).await,
                None => Ok(self.readable(self.list_now(&selection).await?)),
            }
        })
    }

    pub(super) fn readable<T>(&self, list: List<T>) -> Vec<Arc<T>> {
        self.note(list.unreadable);
        list.objects
    }

    pub(super) async fn list_now<T: Listed>(&self, selection: &Selection) -> Result<List<T>, ClusterError> {
        let from_cache = self.accepts_cached_lists && T::IS_BULKY && selection.among.is_none();
        let selection = &Selection { from_cache, ..selection.clone() };
        let namespace = selection.namespace.as_deref();
        let start = Instant::now();
        let decoder = T::FROM_PROTOBUF.filter(|_| from_cache);
        let list = match (namespace, &selection.among) {
            (Some(_), _) if decoder.is_some() => self.stream_list(selection, decoder).await,
            (Some(_), _) => self.fetch(selection, CHUNK).await,
            (None, Some(namespaces)) => self.fetch_each(selection, namespaces.clone()).await,
            // A page lists some twenty kinds of component, each too small to be worth a parser's thread.
            (None, None) if selection.resource.is_some() => self.fetch(selection, CHUNK).await,
            (None, None) => match self.stream_list(selection, decoder).await {
                // Too large for the API server to answer in one piece.
                Err(_) if start.elapsed() >= self.timeout => {
                    self.fetch(&Selection { from_cache: false, ..selection.clone() }, SMALL_CHUNK).await
                }
                list => list,
            },
        };
        let mut list: List<T> = list.map_err(|error| match (error, selection.refusal()) {
            (ClusterError::Forbidden(_), Some(refusal)) => ClusterError::Forbidden(refusal),
            (error, _) => T::list_error(error, namespace),
        })?;
        list.unreadable.iter_mut().for_each(|it| selection.name_kind_of(it));
        Ok(list)
    }

    /// Spares the API server the objects of all other namespaces. The version is from before the
    /// first list, so that one watch from there misses no change in any of them.
    async fn fetch_each<T: Listed>(
        &self,
        selection: &Selection,
        namespaces: BTreeSet<String>,
    ) -> Result<List<T>, ClusterError> {
        let (api, any_one) = (self.api::<T>(None), ListParams::default().limit(1));
        let start = self.call(|| api.list_metadata(&any_one)).await?.metadata.resource_version;
        let mut lists = stream::iter(namespaces)
            .map(|name| async {
                let one = Selection { namespace: Some(name), among: None, ..selection.clone() };
                self.fetch::<T>(&one, CHUNK).await
            })
            .buffered(LISTS_AT_ONCE);
        let mut all = List { resource_version: start.unwrap_or_default(), ..List::default() };
        while let Some(list) = lists.try_next().await? {
            all.objects.extend(list.objects);
            all.unreadable.extend(list.unreadable);
        }
        Ok(all)
    }

    pub(super) async fn fetch<T: Listed>(
        &self,
        selection: &Selection,
        chunk: u32,
    ) -> Result<List<T>, ClusterError> {
        #[derive(Deserialize)]
        struct Chunk<'a> {
            #[serde(default)]
            metadata: ListMeta,
            #[serde(borrow)]
            items: Option<Vec<&'a RawValue>>,
        }

        let collection = self.collection::<T>(selection);
        let (mut filter, mut list) = (selection.list_params(), List::default());
        // The cache has no pages.
        filter.limit = Some(chunk).filter(|_| !selection.from_cache);
        loop {
            let request = || collection.list(&filter).map_err(kube::Error::BuildRequest);
            let text = self.call(|| async { self.client.request_text(request()?).await }).await?;
            let Chunk { metadata, items } = serde_json::from_str(&text).map_err(kube::Error::SerdeError)?;
            items.into_iter().flatten().for_each(|item| list.push(item));
            filter.continue_token = metadata.continue_.filter(|token| !token.is_empty());
            if filter.continue_token.is_none() {
                return Ok(List { resource_version: metadata.resource_version.unwrap_or_default(), ..list });
            }
        }
    }

    pub async fn get<T>(&self, namespace: &str, name: &str) -> Result<T, ClusterError>
    where
        T: Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + Debug + DeserializeOwned,
    {
        let api = self.api::<T>(Some(namespace));
        self.call(|| api.get(name)).await
    }

    /// The whole object, as it is stored.
    pub async fn whole(&self, kind: ChangedKind, namespace: &str, name: &str) -> Result<Value, ClusterError> {
        let api = self.dynamic(kind, namespace);
        Ok(json!(self.call(|| api.get(name)).await?))
    }

    pub async fn snapshot(&self, namespace: &str) -> Result<Snapshot, ClusterError> {
        self.snapshot_with(Some(namespace), self.list(Some(namespace))).await
    }

    /// `None` means all namespaces.
    pub async fn snapshot_with(
        &self,
        scope: Option<&str>,
        subscriptions: impl Future<Output = Listing<Subscription>>,
    ) -> Result<Snapshot, ClusterError> {
        let (subscriptions, csvs, install_plans, deployments) =
            tokio::join!(subscriptions, self.list(scope), self.list(scope), self.list(scope));
        Lists { subscriptions, csvs, install_plans, deployments }.into_snapshot()
    }

    pub async fn namespace_names(&self) -> Result<Vec<String>, ClusterError> {
        let list = self.list_now::<objects::Namespace>(&Selection::all(None)).await?;
        let readable = list.objects.iter().filter_map(|it| it.metadata.name.clone());
        Ok(readable.chain(list.unreadable.into_iter().map(|it| it.name)).collect())
    }

    pub async fn namespace(&self, name: &str) -> Result<ObjectMeta, ClusterError> {
        let api = Api::<Namespace>::all(self.client.clone());
        Ok(self.call(|| api.get_metadata(name)).await?.metadata)
    }

    /// In all namespaces or, for a user who may not, in this one.
    pub async fn list_widely<T: Listed>(&self, namespace: &str) -> Listing<T> {
        match self.list(None).await {
            Err(ClusterError::Forbidden(_)) => self.list(Some(namespace)).await,
            listing => listing,
        }
    }

    /// From each of these namespaces. Beyond a few, one watch of all costs less than one for each.
    pub async fn select_among<T: Listed>(
        &self,
        selection: Selection,
        namespaces: &BTreeSet<String>,
    ) -> Listing<T> {
        if namespaces.len() > FEW_NAMESPACES {
            match self.select(Selection { among: Some(namespaces.clone()), ..selection.clone() }).await {
                Err(ClusterError::Forbidden(_)) => {}
                listing => return listing,
            }
        }
        let lists = namespaces
            .iter()
            .map(|name| self.select(Selection { namespace: Some(name.clone()), ..selection.clone() }));
        Ok(futures::future::try_join_all(lists).await?.concat())
    }

    pub async fn list_among<T: Listed>(&self, namespaces: &BTreeSet<String>) -> Listing<T> {
        self.select_among(Selection::of::<T>(None), namespaces).await
    }

    /// RBAC refuses a call before anything looks for its API, so a refusal doesn't say this.
    pub async fn serves<T: Listed>(&self) -> Result<bool, ClusterError> {
        let version = T::api_version(&());
        match self.call(|| self.client.list_api_group_resources(&version)).await {
            Err(ClusterError::NotFound(_)) => Ok(false),
            Err(ClusterError::Forbidden(_)) => Ok(true),
            found => Ok(found?.resources.iter().any(|it| it.kind == T::kind(&()))),
        }
    }

    /// The API server's, such as "linux/amd64".
    pub async fn platform(&self) -> Result<String, ClusterError> {
        Ok(self.call(|| self.client.apiserver_version()).await?.platform)
    }
}
