//! Single reads that fill pickers and the Details tab.

use base64::{Engine, prelude::BASE64_STANDARD};
use shared::{
    api::{Channels, CsvView, Namespaces, NodeTraits},
    objects::{Csv, CsvDetails, Subscription},
    views,
};

use super::{Berth, Error, Result};
use crate::cluster::ClusterError;

pub struct Image {
    pub media_type: String,
    pub bytes: Vec<u8>,
}

impl Berth {
    pub async fn namespaces(&self) -> Result<Namespaces> {
        Ok(Namespaces { names: self.cluster.namespace_names().await? })
    }

    pub async fn node_traits(&self) -> Result<NodeTraits> {
        Ok(views::node_traits(&self.cluster.nodes().await?))
    }

    pub async fn csv(&self, namespace: &str, name: &str) -> Result<CsvView> {
        let (csv, details) = tokio::try_join!(
            self.cluster.get::<Csv>(namespace, name),
            self.cluster.get::<CsvDetails>(namespace, name)
        )?;
        Ok(views::csv(&csv, &details))
    }

    pub async fn icon(&self, namespace: &str, name: &str) -> Result<Image> {
        let details: CsvDetails = self.cluster.get(namespace, name).await?;
        let image = details.spec.icon.into_iter().filter(|icon| icon.is_image()).find_map(|icon| {
            let bytes =
                BASE64_STANDARD.decode(icon.base64data.split_whitespace().collect::<String>()).ok()?;
            Some(Image { media_type: icon.mediatype, bytes })
        });
        image.ok_or_else(|| Error::NotFound(format!("{name} has no icon.")))
    }

    pub async fn channels(&self, namespace: &str, name: &str) -> Result<Channels> {
        let subscription: Subscription = self.cluster.get(namespace, name).await?;
        let (package, catalog) = (&subscription.spec.package, &subscription.spec.source);
        match self.cluster.package_of(&subscription).await {
            Ok(Some(manifest)) => Ok(Channels { channels: manifest.status.channels.clone() }),
            Ok(None) => Err(Error::NotFound(format!("The catalog {catalog} has no package {package}."))),
            Err(ClusterError::NotFound(_)) => {
                Err(Error::NotFound("This cluster has no package server.".to_owned()))
            }
            Err(error) => Err(error.into()),
        }
    }
}
