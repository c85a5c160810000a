//! OLM's package server, which can only be listed.

use std::sync::Arc;

use axum::http::{Request, header};
use kube::client::Body;
use shared::{
    api::PackageId,
    objects::{Object, PackageManifest},
};

use super::{Cluster, ClusterError, Listing, Selection, read::CHUNK};

pub struct Image {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl Cluster {
    /// From one namespace, its own catalogs and the global ones; from all, each catalog once.
    pub async fn packages(&self, namespace: Option<&str>) -> Listing<PackageManifest> {
        Ok(self.readable(self.fetch(&Selection::all(namespace), CHUNK).await.map_err(explain)?))
    }

    /// One name stands once in each catalog, and a plain get would return any of them.
    pub async fn package(
        &self,
        namespace: &str,
        id: &PackageId,
    ) -> Result<Option<Arc<PackageManifest>>, ClusterError> {
        let selection = Selection::all(Some(namespace))
            .labelled(&format!("catalog={},catalog-namespace={}", id.catalog, id.catalog_namespace))
            .with_fields(&format!("metadata.name={}", id.name));
        let found = self.fetch::<PackageManifest>(&selection, CHUNK).await.map_err(explain)?;
        if let Some(unreadable) = found.unreadable.iter().find(|it| it.name == id.name) {
            return Err(ClusterError::Failed(unreadable.to_string()));
        }
        Ok(found.objects.into_iter().find(|package| package.name() == id.name))
    }

    pub async fn package_icon(&self, namespace: &str, name: &str) -> Result<Option<Image>, ClusterError> {
        let url = format!("{}/{name}/icon", self.api::<PackageManifest>(Some(namespace)).resource_url());
        self.call(|| async {
            let response = self
                .client
                .send(Request::get(&url).body(Body::empty()).map_err(kube::Error::HttpError)?)
                .await?;
            let media_type = response
                .headers()
                .get(header::CONTENT_TYPE)
                .and_then(|value| value.to_str().ok())
                .map(str::to_owned);
            match media_type
                .filter(|media_type| response.status().is_success() && media_type.starts_with("image/"))
            {
                Some(media_type) => {
                    Ok(Some(Image { media_type, bytes: response.into_body().collect_bytes().await?.into() }))
                }
                None => Ok(None),
            }
        })
        .await
    }
}

fn explain(error: ClusterError) -> ClusterError {
    match error {
        ClusterError::NotFound(_) => {
            ClusterError::NotFound("This cluster has no package server, which is part of OLM.".to_owned())
        }
        ClusterError::Forbidden(_) => {
            ClusterError::Forbidden("You may not list PackageManifests here.".to_owned())
        }
        other => other,
    }
}
