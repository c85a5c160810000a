//! ConfigMaps and Secrets. Their values are skipped while reading, so no code can leak one.

use std::{collections::BTreeMap, marker::PhantomData};

use k8s_openapi::{
    api::core::v1::{ConfigMap, Secret},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use serde::{Deserialize, Deserializer, de::IgnoredAny};

use super::{EnvSource, Object, resource};

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, bound = "Kind: Default")]
pub struct Keyed<Kind> {
    #[serde(skip)]
    kind: PhantomData<Kind>,
    #[serde(deserialize_with = "name_only")]
    metadata: ObjectMeta,
    data: BTreeMap<String, IgnoredAny>,
}

pub type ConfigMapKeys = Keyed<ConfigMap>;
pub type SecretKeys = Keyed<Secret>;

resource!(ConfigMapKeys, NamespaceResourceScope, "v1", "", "v1", "ConfigMap", "configmaps");
resource!(SecretKeys, NamespaceResourceScope, "v1", "", "v1", "Secret", "secrets");

impl<Kind> Keyed<Kind>
where
    Self: Object,
{
    pub fn source(&self) -> EnvSource {
        EnvSource { name: self.name().to_owned(), keys: self.data.keys().cloned().collect() }
    }
}

/// `kubectl apply` keeps a copy of the values in an annotation. Nothing else is read either, so that
/// no odd member can make an object that exists look missing.
fn name_only<'de, D: Deserializer<'de>>(from: D) -> Result<ObjectMeta, D::Error> {
    #[derive(Deserialize)]
    struct Named {
        name: Option<String>,
        namespace: Option<String>,
    }
    Named::deserialize(from).map(|Named { name, namespace }| ObjectMeta {
        name,
        namespace,
        ..ObjectMeta::default()
    })
}
