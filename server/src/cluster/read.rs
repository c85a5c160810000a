use std::{collections::BTreeSet, fmt::Debug, sync::Arc};

use k8s_openapi::{NamespaceResourceScope, api::core::v1::Namespace};
use kube::{
    Api, Resource,
    api::{ListParams, ObjectMeta},
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shared::{objects::Snapshot, write::ChangedKind};

use super::{
    Cluster, ClusterError, Listing, Lists,
    kinds::{Listed, Scope},
    optional,
};

/// As in kubectl. The chunks of one list are all of the same moment, and each has its own timeout.
const CHUNK: u32 = 500;

impl Cluster {
    pub async fn list<T: Listed>(&self, namespace: Option<&str>) -> Listing<T> {
        if let Some(watching) = &self.watching {
            return self.mirrored(watching, namespace).await;
        }
        let filter = ListParams {
            label_selector: T::LABELS.map(str::to_owned),
            field_selector: T::fields(),
            ..ListParams::default()
        };
        self.fetch(namespace, filter).await.map_err(|error| T::list_error(error, namespace))
    }

    pub(super) async fn fetch<T>(&self, namespace: Option<&str>, filter: ListParams) -> Listing<T>
    where
        T: Resource<DynamicType = (), Scope: Scope> + Clone + Debug + DeserializeOwned,
    {
        let (api, mut filter, mut all) = (self.api::<T>(namespace), filter.limit(CHUNK), Vec::new());
        loop {
            let mut chunk = self.call(|| api.list(&filter)).await?;
            filter.continue_token = chunk.metadata.continue_.take().filter(|token| !token.is_empty());
            all.extend(chunk.into_iter().map(Arc::new));
            if filter.continue_token.is_none() {
                return Ok(all);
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
        self.snapshot_of(Some(namespace)).await
    }

    /// `None` means all namespaces.
    pub async fn snapshot_of(&self, scope: Option<&str>) -> Result<Snapshot, ClusterError> {
        let (subscriptions, csvs, install_plans, deployments) =
            tokio::join!(self.list(scope), self.list(scope), self.list(scope), self.list(scope));
        Lists { subscriptions, csvs, install_plans, deployments }.into_snapshot()
    }

    pub async fn namespace_names(&self) -> Result<Vec<String>, ClusterError> {
        let (api, everything) = (Api::<Namespace>::all(self.client.clone()), ListParams::default());
        let namespaces = self.call(|| api.list_metadata(&everything)).await?;
        Ok(namespaces.into_iter().filter_map(|namespace| namespace.metadata.name).collect())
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

    /// From those of these namespaces in which the user may list.
    pub async fn list_across<T: Listed>(&self, namespaces: &BTreeSet<String>) -> Listing<T> {
        let lists = futures::future::try_join_all(
            namespaces.iter().map(async |name| optional(self.list(Some(name)).await)),
        );
        Ok(lists.await?.into_iter().flatten().flatten().collect())
    }

    /// The API server's, such as "linux/amd64".
    pub async fn platform(&self) -> Result<String, ClusterError> {
        Ok(self.call(|| self.client.apiserver_version()).await?.platform)
    }
}
