//! A change in forms that other tools apply.

use k8s_openapi::Resource;
use serde::Deserialize;
use serde_json::{Value, json};

pub use crate::{api::Export, text::shell_command as command};
use crate::{
    component::ComponentKind,
    json::{items, merge_patch, patched, text_at},
    objects::{Console, LAST_APPLIED, Object, Subscription},
    propagation::{INHERITED, PROPAGATE_DEFAULT, SourcedEntries},
    write::ChangedKind,
    yaml,
};

#[derive(Clone)]
pub enum Exported {
    Created(Value),
    /// The object as it is stored, and its merge patch.
    Patched(Value, Value),
}

impl Export {
    /// The edited object comes before its dependents.
    pub fn new(objects: &[Exported]) -> Self {
        let (plugins, objects): (Vec<Exported>, Vec<Exported>) =
            objects.iter().cloned().partition(|it| it.object()["kind"] == Console::KIND);
        let mut export = Self::of_own_objects(&objects);
        for command in plugins.iter().map(Exported::plugin_command) {
            let note = format!("# The console's plugins are a shared list, so add to it with: {command}\n");
            export.manifests += &note;
            export.kustomize += &note;
            export.commands += &(command + "\n");
        }
        export
    }

    fn of_own_objects(objects: &[Exported]) -> Self {
        let verb =
            if objects.iter().any(|it| matches!(it, Exported::Created(_))) { "create" } else { "replace" };
        // The controller writes a child as soon as its parent changes, which would make its own `oc replace` conflict.
        let (edited, dependents) =
            objects.split_at(if verb == "create" { objects.len() } else { objects.len().min(1) });
        let manifests: Vec<String> =
            dependents.iter().chain(edited).map(|it| yaml::write(&it.manifest())).collect();
        Self {
            manifests: format!(
                "# Whole objects, for Git or for: oc {verb} -f FILE\n{}",
                manifests.join("---\n")
            ),
            kustomize: kustomize(edited),
            commands: objects.iter().map(|it| it.command() + "\n").collect(),
        }
    }
}

/// Dependents are left to the controller: they are seldom in Git, and their records hold this cluster's uids.
fn kustomize(edited: &[Exported]) -> String {
    let overlays: Vec<Value> = edited.iter().filter_map(Exported::overlay).collect();
    if overlays.is_empty() && !edited.is_empty() {
        return "# No patch: the object is new. List its manifest under resources.\n".to_owned();
    }
    // Kustomize reads its own JSON as YAML, which refuses or changes these however they were escaped.
    let is_lost = |it: &char| matches!(it, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}');
    if let Some(character) = json!(overlays).to_string().chars().find(is_lost) {
        return format!(
            "# No patch: a value has the character U+{:04X}, which Kustomize refuses or changes. Use the manifests or the commands.\n",
            u32::from(character)
        );
    }
    let patches: Vec<Value> =
        overlays.iter().map(|patch| json!({"patch": yaml::write_without_blocks(patch)})).collect();
    format!(
        "# For a kustomization.yaml that has this object. Berth's controller passes config on.\n{}",
        yaml::write(&json!({"patches": patches}))
    )
}

/// A Subscription as Git should hold it: with its own entries, and no record.
fn without_inherited(object: &Value) -> Value {
    let mut object = object.clone();
    if let Some(subscription) = Subscription::deserialize(&object)
        .ok()
        .filter(|it| [INHERITED, PROPAGATE_DEFAULT].iter().any(|key| it.annotation(key).is_some()))
    {
        let own = Some(SourcedEntries::own_config(&subscription)).filter(|own| !own.is_empty());
        object = patched(
            object,
            &json!({"metadata": {"annotations": {INHERITED: null, PROPAGATE_DEFAULT: null}}, "spec": {"config": null}}),
        );
        object = patched(object, &json!({"spec": {"config": own}}));
    }
    object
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
                "annotations": {LAST_APPLIED: null},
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
        let own_patch = |patch| {
            merge_patch(&without_inherited(object), &without_inherited(&patched(object.clone(), &patch)))
        };
        let mut patch = self.patch().map(own_patch).or_else(|| {
            let own = without_inherited(object);
            let added = json!({"metadata": {"annotations": own["metadata"]["annotations"]}, "spec": {"config": own["spec"]["config"]}});
            (object["kind"] == "Subscription").then(|| crate::json::without_nulls(&added))
        })?;
        (patch["apiVersion"], patch["kind"]) = (object["apiVersion"].clone(), object["kind"].clone());
        for member in ["name", "namespace"].into_iter().filter(|member| !metadata[member].is_null()) {
            patch["metadata"][member] = metadata[member].clone();
        }
        Some(patch)
    }

    /// It appends, since the list can change before the command is run.
    fn plugin_command(&self) -> String {
        let (stored, patch) = (&self.object()["spec"]["plugins"], self.patch().unwrap_or_default());
        let added = items(&patch["spec"]["plugins"]).iter().filter(|it| !items(stored).contains(it));
        let start = [
            json!({"op": "test", "path": "/spec/plugins", "value": null}),
            json!({"op": "add", "path": "/spec/plugins", "value": []}),
        ];
        let start = start.into_iter().filter(|_| stored.is_null());
        let operations: Value = start
            .chain(added.map(|name| json!({"op": "add", "path": "/spec/plugins/-", "value": name})))
            .collect();
        command(&[
            "oc",
            "patch",
            "consoles.operator.openshift.io",
            Console::NAME,
            "--type",
            "json",
            "-p",
            &operations.to_string(),
        ])
    }

    fn command(&self) -> String {
        let (object, metadata) = (self.object(), &self.object()["metadata"]);
        let Some(patch) = self.patch() else {
            return format!("printf '%s' {} | oc create -f -", command(&[self.manifest().to_string()]));
        };
        // With its group, since several APIs have a kind named Subscription.
        let api_version = text_at(object, "apiVersion");
        let component = ComponentKind::versions()
            .find(|it| it.row.api_version == api_version && object["kind"] == it.row.kind);
        // A component's paths can differ between the versions of its API.
        let resource = match (component, api_version.split_once('/')) {
            (Some(kind), Some((group, version))) => format!("{}.{version}.{group}", kind.row.plural),
            (Some(kind), None) => kind.row.plural.to_owned(),
            (None, split) => {
                let plural =
                    ChangedKind::deserialize(&object["kind"]).map(ChangedKind::plural).unwrap_or_default();
                format!("{plural}.{}", split.unwrap_or_default().0)
            }
        };
        let patch = patch.to_string();
        let namespace = metadata["namespace"].as_str().map(|name| vec!["-n", name]).unwrap_or_default();
        command(
            &[
                vec!["oc", "patch", &resource, text_at(metadata, "name")],
                namespace,
                vec!["--type", "merge", "-p", &patch],
            ]
            .concat(),
        )
    }
}
