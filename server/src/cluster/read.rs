use std::{fmt::Debug, sync::Arc};

use k8s_openapi::{NamespaceResourceScope, api::core::v1::Namespace};
use kube::{Api, Resource, api::ListParams};
use serde::de::DeserializeOwned;
use shared::objects::{Node, PackageManifest, Snapshot, Subscription};

use super::{Cluster, ClusterError, Listing, Lists, call, kinds::Listed};

impl Cluster {
    pub async fn list<T: Listed>(&self, namespace: Option<&str>) -> Listing<T> {
        let filter = ListParams {
            label_selector: T::LABELS.map(str::to_owned),
            field_selector: T::fields(),
            ..ListParams::default()
        };
        list(self.api(namespace), filter).await.map_err(|error| T::list_error(error, namespace))
    }

    pub async fn get<T>(&self, namespace: &str, name: &str) -> Result<T, ClusterError>
    where
        T: Resource<DynamicType = (), Scope = NamespaceResourceScope> + Clone + Debug + DeserializeOwned,
    {
        let api = self.api::<T>(Some(namespace));
        call(|| api.get(name)).await
    }

    pub async fn snapshot(&self, namespace: &str) -> Result<Snapshot, ClusterError> {
        let scope = Some(namespace);
        let (subscriptions, csvs, install_plans, deployments) =
            tokio::join!(self.list(scope), self.list(scope), self.list(scope), self.list(scope));
        Lists { subscriptions, csvs, install_plans, deployments }.into_snapshot()
    }

    pub async fn nodes(&self) -> Listing<Node> {
        list(Api::all(self.client.clone()), ListParams::default().match_any()).await
    }

    pub async fn namespace_names(&self) -> Result<Vec<String>, ClusterError> {
        let (api, everything) = (Api::<Namespace>::all(self.client.clone()), ListParams::default());
        let namespaces = call(|| api.list_metadata(&everything)).await?;
        Ok(namespaces.into_iter().filter_map(|namespace| namespace.metadata.name).collect())
    }

    /// One name stands once in each catalog, and a plain get would return any of them.
    pub async fn package_of(
        &self,
        subscription: &Subscription,
    ) -> Result<Option<Arc<PackageManifest>>, ClusterError> {
        let spec = &subscription.spec;
        let filter = ListParams::default()
            .labels(&format!("catalog={},catalog-namespace={}", spec.source, spec.source_namespace))
            .fields(&format!("metadata.name={}", spec.package));
        let found =
            list::<PackageManifest>(self.api(subscription.metadata.namespace.as_deref()), filter).await?;
        Ok(found.into_iter().find(|package| package.metadata.name.as_ref() == Some(&spec.package)))
    }

    pub async fn ping(&self) -> Result<(), ClusterError> {
        call(|| self.client.apiserver_version()).await.map(drop)
    }
}

async fn list<T: Clone + Debug + DeserializeOwned>(api: Api<T>, filter: ListParams) -> Listing<T> {
    Ok(call(|| api.list(&filter)).await?.into_iter().map(Arc::new).collect())
}
