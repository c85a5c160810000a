//! The ConfigMaps and Secrets that variables can come from.

use shared::{
    api::EnvSources,
    config::Config,
    environment::has_references,
    objects::{ConfigMapKeys, SecretKeys},
};

use super::{Berth, Result};
use crate::cluster::optional;

impl Berth {
    pub async fn env_sources(&self, namespace: &str) -> Result<EnvSources> {
        let scope = Some(namespace);
        let (config_maps, secrets) =
            tokio::join!(self.cluster.list::<ConfigMapKeys>(scope), self.cluster.list::<SecretKeys>(scope));
        Ok(EnvSources {
            namespace: namespace.to_owned(),
            config_maps: optional(config_maps)?.map(|all| all.iter().map(|it| it.source()).collect()),
            secrets: optional(secrets)?.map(|all| all.iter().map(|it| it.source()).collect()),
        })
    }

    /// References that can't be checked get no warning, and stop nothing.
    pub(super) async fn env_sources_for(&self, namespace: &str, edited: &Config) -> EnvSources {
        match has_references(edited) {
            true => self.env_sources(namespace).await.unwrap_or_default(),
            false => EnvSources::default(),
        }
    }
}
