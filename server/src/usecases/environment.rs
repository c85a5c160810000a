//! The ConfigMaps and Secrets that variables can come from.

use serde_json::Value;
use shared::{
    api::EnvSources,
    config::Config,
    environment::{Setting, has_references},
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
    pub(super) async fn environment_warnings(
        &self,
        namespace: &str,
        edited: &Config,
        built_in: Vec<Value>,
    ) -> Vec<String> {
        let sources = match has_references(edited) {
            true => self.env_sources(namespace).await.unwrap_or_default(),
            false => EnvSources::default(),
        };
        Setting { sources, built_in }.warnings(edited)
    }
}
