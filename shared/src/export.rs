//! A change in forms that other tools apply.

use serde_json::{Value, json};

pub use crate::{api::Export, text::shell_command as command};
use crate::{
    json::{patched, text_at},
    yaml,
};

pub enum Exported {
    Created(Value),
    /// The object as it is stored, and its merge patch.
    Patched(Value, Value),
}

impl Export {
    pub fn new(objects: &[Exported]) -> Self {
        let verb =
            if objects.iter().any(|it| matches!(it, Exported::Created(_))) { "create" } else { "replace" };
        let manifests: Vec<String> = objects.iter().map(|it| yaml::write(&it.manifest())).collect();
        let patches: Vec<Value> = objects
            .iter()
            .filter_map(Exported::overlay)
            .map(|patch| json!({"patch": yaml::write(&patch)}))
            .collect();
        Self {
            manifests: format!(
                "# Whole objects, for Git or for: oc {verb} -f FILE\n{}",
                manifests.join("---\n")
            ),
            kustomize: format!(
                "# For a kustomization.yaml whose resources have these objects.\n{}",
                yaml::write(&json!({"patches": patches}))
            ),
            commands: objects.iter().map(|it| it.command() + "\n").collect(),
        }
    }
}

impl Exported {
    fn object(&self) -> &Value {
        let (Self::Created(object) | Self::Patched(object, _)) = self;
        object
    }

    /// Without its guard: OLM's next status write would make an export stale.
    fn patch(&self) -> Option<Value> {
        let Self::Patched(_, patch) = self else { return None };
        let mut patch = patched(patch.clone(), &json!({"metadata": {"resourceVersion": null}}));
        patch.as_object_mut()?.retain(|_, part| !crate::json::is_empty(part));
        Some(patch)
    }

    fn manifest(&self) -> Value {
        let object = patched(self.object().clone(), &self.patch().unwrap_or(json!({})));
        let servers = json!({
            "metadata": {
                "creationTimestamp": null, "generation": null, "managedFields": null, "resourceVersion": null, "uid": null,
                "annotations": {"kubectl.kubernetes.io/last-applied-configuration": null},
            },
            "status": null,
        });
        let mut object = patched(object, &servers);
        object["metadata"]
            .as_object_mut()
            .into_iter()
            .for_each(|metadata| metadata.retain(|_, it| !crate::json::is_empty(it)));
        object
    }

    /// Of an install, only what the form adds to the Subscription.
    fn overlay(&self) -> Option<Value> {
        let (object, metadata) = (self.object(), &self.object()["metadata"]);
        let mut patch = self.patch().or_else(|| {
            let added = json!({"metadata": {"annotations": metadata["annotations"]}, "spec": {"config": object["spec"]["config"]}});
            (object["kind"] == "Subscription").then(|| crate::json::without_nulls(&added))
        })?;
        (patch["apiVersion"], patch["kind"]) = (object["apiVersion"].clone(), object["kind"].clone());
        (patch["metadata"]["name"], patch["metadata"]["namespace"]) =
            (metadata["name"].clone(), metadata["namespace"].clone());
        Some(patch)
    }

    fn command(&self) -> String {
        let (object, metadata) = (self.object(), &self.object()["metadata"]);
        let Some(patch) = self.patch() else {
            return format!("printf '%s' {} | oc create -f -", command(&[self.manifest().to_string()]));
        };
        // With its group, since several APIs have a kind named Subscription.
        let group = text_at(object, "apiVersion").split('/').next().unwrap_or_default();
        let resource = format!("{}s.{group}", text_at(object, "kind").to_lowercase());
        command(&[
            "oc",
            "patch",
            &resource,
            text_at(metadata, "name"),
            "-n",
            text_at(metadata, "namespace"),
            "--type",
            "merge",
            "-p",
            &patch.to_string(),
        ])
    }
}
