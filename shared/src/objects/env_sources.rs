use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The names and keys of a namespace's ConfigMaps and Secrets, and never their values.
/// A list is `None` where the user may not read it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EnvSources {
    pub namespace: String,
    pub config_maps: Option<Vec<EnvSource>>,
    pub secrets: Option<Vec<EnvSource>>,
}

impl EnvSources {
    pub fn of(&self, kind: SourceKind) -> Option<&[EnvSource]> {
        match kind {
            SourceKind::ConfigMap => self.config_maps.as_deref(),
            SourceKind::Secret => self.secrets.as_deref(),
        }
    }

    pub fn keys(&self, kind: SourceKind, name: &str) -> &[String] {
        self.of(kind)
            .and_then(|all| all.iter().find(|source| source.name == name.trim()))
            .map_or(&[], |source| &source.keys)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct EnvSource {
    pub name: String,
    pub keys: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SourceKind {
    #[default]
    ConfigMap,
    Secret,
}

impl SourceKind {
    pub const ALL: [Self; 2] = [Self::ConfigMap, Self::Secret];

    pub fn name(self) -> &'static str {
        match self {
            Self::ConfigMap => "ConfigMap",
            Self::Secret => "Secret",
        }
    }

    pub fn named(name: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.name() == name).unwrap_or_default()
    }

    /// Its member in a variable's `valueFrom`.
    pub fn key_member(self) -> &'static str {
        match self {
            Self::ConfigMap => "configMapKeyRef",
            Self::Secret => "secretKeyRef",
        }
    }

    /// Its member in a volume, and the member of that which holds its name.
    pub fn volume_members(self) -> (&'static str, &'static str) {
        match self {
            Self::ConfigMap => ("configMap", "name"),
            Self::Secret => ("secret", "secretName"),
        }
    }

    /// Its member in an `envFrom` entry.
    pub fn whole_member(self) -> &'static str {
        match self {
            Self::ConfigMap => "configMapRef",
            Self::Secret => "secretRef",
        }
    }
}
