use k8s_openapi::{
    apimachinery::pkg::apis::meta::v1::{ManagedFieldsEntry, ObjectMeta, OwnerReference},
    jiff::Timestamp,
};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Value, json};

use super::{Condition, OLM_GROUP, Object, PackageId, lenient, resource};
use crate::{
    config::{Config, Field},
    json::merge_patch,
};

/// The start of Argo CD's names in `managedFields`.
pub const ARGO_MANAGER: &str = "argocd";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Subscription {
    #[serde(deserialize_with = "slim_metadata")]
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: Spec,
    #[serde(deserialize_with = "lenient")]
    pub status: Status,
}

resource!(Subscription, olm "Subscription", "subscriptions");

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    #[serde(rename = "name", deserialize_with = "lenient")]
    pub package: String,
    #[serde(deserialize_with = "lenient")]
    pub source: String,
    #[serde(deserialize_with = "lenient")]
    pub source_namespace: String,
    #[serde(deserialize_with = "lenient")]
    pub channel: Option<String>,
    #[serde(deserialize_with = "lenient")]
    pub install_plan_approval: Option<String>,
    #[serde(rename = "startingCSV", deserialize_with = "lenient")]
    pub starting_csv: String,
    #[serde(deserialize_with = "lenient")]
    pub config: Config,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    #[serde(rename = "installedCSV")]
    pub installed_csv: String,
    #[serde(rename = "currentCSV")]
    pub current_csv: String,
    pub state: String,
    pub last_updated: Option<String>,
    pub install_plan_ref: Option<Reference>,
    #[serde(deserialize_with = "lenient")]
    pub catalog_health: Vec<CatalogHealth>,
    #[serde(deserialize_with = "lenient")]
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Reference {
    pub name: String,
    pub namespace: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct CatalogHealth {
    pub catalog_source_ref: Reference,
    pub healthy: bool,
}

impl Subscription {
    /// One that has nothing else.
    pub fn with_config(config: &Config) -> Self {
        Self {
            spec: Spec { config: Config::default().overlaid(config), ..Spec::default() },
            ..Self::default()
        }
    }

    pub fn config(&self) -> &Config {
        &self.spec.config
    }

    pub fn is_to(&self, package: &PackageId) -> bool {
        let spec = &self.spec;
        (&spec.package, &spec.source, &spec.source_namespace)
            == (&package.name, &package.catalog, &package.catalog_namespace)
    }

    pub fn csv_name(&self) -> Option<&str> {
        let names = [&self.status.installed_csv, &self.status.current_csv, &self.spec.starting_csv];
        names.into_iter().find(|name| !name.is_empty()).map(String::as_str)
    }

    /// Whether OLM has installed `csv` for it, or is about to. Its `startingCSV` may name somebody else's.
    pub fn has_csv(&self, csv: &str) -> bool {
        self.status.installed_csv == csv || self.status.current_csv == csv
    }

    /// To OLM, any approval but exactly `Manual` is automatic.
    pub fn is_manual(&self) -> bool {
        self.spec.install_plan_approval.as_deref() == Some("Manual")
    }

    /// The condition of this type, where it is true.
    pub fn condition(&self, kind: &str) -> Option<&Condition> {
        self.status.conditions.iter().find(|condition| condition.kind == kind && condition.status == "True")
    }

    /// Whether OLM has chosen a CSV that is not installed yet.
    pub fn has_csv_pending(&self) -> bool {
        !self.status.current_csv.is_empty() && self.status.current_csv != self.status.installed_csv
    }

    /// Whether OLM may be waiting for a bundle to be unpacked.
    pub fn awaits_bundle(&self) -> bool {
        self.status.installed_csv.is_empty()
            || self.has_csv_pending()
            || self.condition("BundleUnpacking").is_some()
    }

    /// The condition alone can linger after its plan is complete.
    pub fn awaits_approval(&self) -> bool {
        self.has_csv_pending()
            && self
                .condition("InstallPlanPending")
                .is_some_and(|pending| pending.reason == "RequiresApproval")
    }

    /// When its config was last written, as far as `managedFields` tell, or else when it was created.
    pub fn config_time(&self) -> Option<Timestamp> {
        let entries =
            self.metadata.managed_fields.iter().flatten().filter(|entry| owned_config(entry).is_some());
        entries.filter_map(|entry| Some(entry.time.as_ref()?.0)).max().max(self.creation_time())
    }

    pub fn reference_to(&self, owner: &Self) -> Option<&OwnerReference> {
        self.metadata.owner_references.iter().flatten().find(|reference| {
            reference.uid == owner.uid()
                && reference.name == owner.name()
                && reference.kind == "Subscription"
                && reference.api_version.starts_with(OLM_GROUP)
        })
    }

    pub fn set_annotation(&mut self, key: &str, value: Option<String>) {
        let mut annotations = self.metadata.annotations.take().unwrap_or_default();
        match value {
            Some(value) => annotations.insert(key.to_owned(), value),
            None => annotations.remove(key),
        };
        self.metadata.annotations = Some(annotations).filter(|annotations| !annotations.is_empty());
    }

    /// The merge patch from this Subscription to `after`, guarded by `resourceVersion`; `None`
    /// where nothing differs. Server-side apply would not do: it treats config's lists as atomic.
    pub fn patch_to(&self, after: &Self) -> Option<Value> {
        let (before, after) = (self.writable(), after.writable());
        (before != after).then(|| {
            let mut patch = merge_patch(&before, &after);
            patch["metadata"]["resourceVersion"] = self.resource_version().into();
            patch
        })
    }

    fn writable(&self) -> Value {
        json!({
            "metadata": {"annotations": self.metadata.annotations.clone().unwrap_or_default()},
            "spec": {
                "channel": self.spec.channel,
                "installPlanApproval": self.spec.install_plan_approval,
                "config": Some(self.config()).filter(|config| !config.is_empty()),
            },
        })
    }

    /// The manager other than `except` that last set one of `fields`, or else any of the config.
    /// Removing a field leaves no trace in `managedFields`, so there may be none.
    pub fn last_config_manager(&self, fields: &[Field], except: &str) -> Option<&str> {
        let entries = self.metadata.managed_fields.iter().flatten();
        let last = entries.filter(|entry| entry.manager.as_deref() != Some(except)).max_by_key(|entry| {
            let owns = |field: &Field| {
                owned_config(entry).is_some_and(|owned| owned.get(format!("f:{}", field.name())).is_some())
            };
            (fields.iter().any(owns), entry.time.clone())
        });
        last?.manager.as_deref()
    }
}

fn owned_config(entry: &ManagedFieldsEntry) -> Option<&Value> {
    entry.fields_v1.as_ref()?.0.pointer("/f:spec/f:config")
}

fn slim_metadata<'de, D: Deserializer<'de>>(from: D) -> Result<ObjectMeta, D::Error> {
    let mut metadata = ObjectMeta::deserialize(from)?;
    if let Some(annotations) = &mut metadata.annotations {
        annotations.remove(super::LAST_APPLIED);
    }
    if let Some(entries) = &mut metadata.managed_fields {
        entries.retain_mut(|entry| {
            let owns_config = owned_config(entry).is_some();
            entry.fields_v1 = entry.fields_v1.take().filter(|_| owns_config);
            owns_config || entry.manager.as_ref().is_some_and(|name| name.starts_with(ARGO_MANAGER))
        });
    }
    Ok(metadata)
}
