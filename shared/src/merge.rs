//! How OLM merges `spec.config` into a bundle's pod template, quirks included.

use k8s_openapi::api::core::v1::{Affinity, EnvVar, PodTemplateSpec, Volume};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    config::{Labels, TypedConfig},
    json::{canonical_of, items, text_at},
    objects::serving_deployments,
};

/// The volumes that OLM adds to a Deployment that serves a webhook or an API, before it merges config.
pub const CERTIFICATE_VOLUMES: [&str; 2] = ["apiservice-cert", "webhook-cert"];

pub fn merge(bundle: &PodTemplateSpec, config: &TypedConfig) -> PodTemplateSpec {
    let mut template = bundle.clone();
    if !config.annotations.is_empty() {
        let annotations = &mut template.metadata.get_or_insert_default().annotations;
        *annotations = Some(merge_annotations(&annotations.take().unwrap_or_default(), config));
    }
    let pod = template.spec.get_or_insert_default();
    for container in &mut pod.containers {
        override_env(&mut container.env, &config.env);
        append_missing(&mut container.env_from, &config.env_from);
        replace_by_name(&mut container.volume_mounts, &config.volume_mounts, |mount| &mount.name);
        if config.resources.is_some() {
            container.resources.clone_from(&config.resources);
        }
    }
    append_missing(&mut pod.tolerations, &config.tolerations);
    replace_by_name(&mut pod.volumes, &config.volumes, |volume| &volume.name);
    if let Some(selector) = &config.node_selector {
        pod.node_selector = Some(selector.clone()).filter(|selector| !selector.is_empty());
    }
    if let Some(affinity) = &config.affinity {
        pod.affinity = unless_empty(override_affinity(pod.affinity.take(), affinity));
    }
    template
}

/// The Deployments that OLM would make of a whole ClusterServiceVersion.
pub fn deployments(csv: &Value, config: &TypedConfig) -> Vec<Value> {
    let serving =
        serving_deployments(&csv["spec"]["webhookdefinitions"], &csv["spec"]["apiservicedefinitions"]);
    let deployment = |bundle: &Value| {
        let mut spec = Some(bundle["spec"].clone()).filter(Value::is_object)?;
        let mut template = PodTemplateSpec::deserialize(&spec["template"]).ok()?;
        if serving.contains(text_at(bundle, "name")) {
            let volumes =
                CERTIFICATE_VOLUMES.map(|name| Volume { name: name.to_owned(), ..Volume::default() });
            let pod = template.spec.get_or_insert_default();
            pod.volumes.get_or_insert_default().retain(|it| !CERTIFICATE_VOLUMES.contains(&it.name.as_str()));
            pod.volumes.get_or_insert_default().extend(volumes);
        }
        spec["template"] = json!(merge(&template, config));
        let metadata = json!({"name": bundle["name"], "namespace": csv["metadata"]["namespace"]});
        Some(json!({"apiVersion": "apps/v1", "kind": "Deployment", "metadata": metadata, "spec": spec}))
    };
    items(&csv["spec"]["install"]["spec"]["deployments"]).iter().filter_map(deployment).collect()
}

/// For the Deployment and its pod template alike. The bundle's keys win.
pub fn merge_annotations(bundle: &Labels, config: &TypedConfig) -> Labels {
    config.annotations.clone().into_iter().chain(bundle.clone()).collect()
}

fn override_env(bundle: &mut Option<Vec<EnvVar>>, config: &[EnvVar]) {
    let last_named = |name: &str| config.iter().rfind(|variable| variable.name == name).cloned();
    let existing = bundle.take().unwrap_or_default();
    let new = config.iter().filter(|variable| existing.iter().all(|other| other.name != variable.name));
    let merged = existing
        .iter()
        .chain(new)
        .map(|variable| last_named(&variable.name).unwrap_or_else(|| variable.clone()));
    *bundle = unless_empty(merged.collect());
}

/// Only the bundle's items count as duplicates: an item that config repeats is added twice.
fn append_missing<T: Clone + PartialEq + Serialize>(bundle: &mut Option<Vec<T>>, config: &[T]) {
    let mut items = bundle.take().unwrap_or_default();
    let existing: Vec<_> = items.iter().map(canonical_of).collect();
    items.extend(config.iter().filter(|item| !existing.contains(&canonical_of(item))).cloned());
    *bundle = unless_empty(items);
}

fn replace_by_name<T: Clone + PartialEq>(
    bundle: &mut Option<Vec<T>>,
    config: &[T],
    name: impl Fn(&T) -> &String,
) {
    let mut items = bundle.take().unwrap_or_default();
    let from_bundle = items.len();
    for item in config {
        match items[..from_bundle].iter().position(|other| name(other) == name(item)) {
            Some(at) if items.len() == from_bundle => items[at] = item.clone(),
            // OLM's first append copies the list, and later replacements go to the old copy.
            Some(_) => {}
            None => items.push(item.clone()),
        }
    }
    *bundle = unless_empty(items);
}

pub(crate) fn override_affinity(bundle: Option<Affinity>, config: &Affinity) -> Affinity {
    let Some(bundle) = bundle.and_then(unless_empty) else {
        return config.clone();
    };
    // An empty podAntiAffinity erases all three parts, not just its own.
    if *config == Affinity::default() || config.pod_anti_affinity == Some(Default::default()) {
        return Affinity::default();
    }
    Affinity {
        node_affinity: config.node_affinity.clone().map_or(bundle.node_affinity, unless_empty),
        pod_affinity: config.pod_affinity.clone().map_or(bundle.pod_affinity, unless_empty),
        pod_anti_affinity: config.pod_anti_affinity.clone().or(bundle.pod_anti_affinity),
    }
}

fn unless_empty<T: Default + PartialEq>(value: T) -> Option<T> {
    (value != T::default()).then_some(value)
}
