//! Whether a Deployment has the config that its Subscription holds: saved is not applied.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::{Container, PodSpec, PodTemplateSpec};
use serde::Serialize;

use crate::{
    config::{Config, Labels, TypedConfig},
    environment::PROXY_VARIABLES,
    json::canonical_of,
    merge::merge,
    objects::{BundleDeployment, Csv, Deployment, Snapshot},
    quantity,
};

const OLM_VARIABLE: &str = "OPERATOR_CONDITION_NAME";
const OLM_VOLUMES: [&str; 2] = ["apiservice-cert", "webhook-cert"];
const OLM_MOUNT_PATHS: [&str; 2] =
    ["/apiserver.local.config/certificates", "/tmp/k8s-webhook-server/serving-certs"];

/// One of a bundle's Deployments, beside the one on the cluster.
#[derive(Clone, Debug)]
pub struct Drift<'a> {
    pub name: &'a str,
    /// `None` where it doesn't exist, or may not be listed.
    pub deployment: Option<&'a Deployment>,
    /// The fields of config that it lacks; `None` where there is nothing to compare.
    pub fields: Option<Vec<&'static str>>,
}

/// Compares each Deployment of `csv` with what OLM would make of it and `config`.
pub fn of_operator<'a>(csv: &'a Csv, config: &Config, snapshot: &'a Snapshot) -> Vec<Drift<'a>> {
    let config = config.typed();
    let drift = |bundle: &'a BundleDeployment| {
        let deployment = snapshot.deployment(&bundle.name);
        let compared =
            || Some(differing_fields(csv, bundle.template.as_ref()?, config.as_ref()?, deployment?));
        Drift { name: &bundle.name, deployment, fields: compared() }
    };
    csv.deployments.iter().map(drift).collect()
}

/// Whether all of them exist, and are known to have the config.
pub fn is_applied(drifts: &[Drift]) -> bool {
    drifts.iter().all(|drift| drift.fields.as_ref().is_some_and(Vec::is_empty))
}

/// The fields that any of them is known to lack.
pub fn unapplied(drifts: &[Drift]) -> BTreeSet<&'static str> {
    drifts.iter().flat_map(|drift| drift.fields.iter().flatten().copied()).collect()
}

/// The config fields in which `deployment` differs from OLM's merge of `config` into `bundle`.
/// What OLM injects itself, and what the API server defaults, doesn't count.
pub fn differing_fields(
    csv: &Csv,
    bundle: &PodTemplateSpec,
    config: &TypedConfig,
    deployment: &Deployment,
) -> Vec<&'static str> {
    let merged = merge(bundle, config);
    let none = PodSpec::default();
    let (wanted, found) =
        (merged.spec.as_ref().unwrap_or(&none), deployment.template.spec.as_ref().unwrap_or(&none));
    let containers = || {
        let counterpart =
            |wanted: &Container| found.containers.iter().find(|found| found.name == wanted.name);
        wanted.containers.iter().filter_map(move |wanted| Some((wanted, counterpart(wanted)?)))
    };
    let sets_proxy = config.env.iter().any(|variable| PROXY_VARIABLES.contains(&variable.name.as_str()));
    let selector = |pod: &PodSpec| pod.node_selector.clone().unwrap_or_default();
    let affinity = |pod: &PodSpec| canonical_of(&pod.affinity.clone().unwrap_or_default());
    let tolerations = |pod: &PodSpec| as_set(pod.tolerations.iter().flatten());
    let volumes = |pod: &PodSpec| {
        as_set(pod.volumes.iter().flatten().filter(|volume| !OLM_VOLUMES.contains(&volume.name.as_str())))
    };
    let differences = [
        ("nodeSelector", selector(wanted) != selector(found)),
        ("tolerations", tolerations(wanted) != tolerations(found)),
        ("affinity", affinity(wanted) != affinity(found)),
        ("env", containers().any(|(a, b)| variables(a, sets_proxy) != variables(b, sets_proxy))),
        ("envFrom", containers().any(|(a, b)| sources(a) != sources(b))),
        ("resources", containers().any(|(a, b)| amounts(a) != amounts(b))),
        ("volumes", volumes(wanted) != volumes(found)),
        ("volumeMounts", containers().any(|(a, b)| mounts(a) != mounts(b))),
        ("annotations", annotations_differ(csv, &merged, deployment)),
    ];
    differences.into_iter().filter_map(|(field, differs)| differs.then_some(field)).collect()
}

fn as_set<T: Serialize>(items: impl Iterator<Item = T>) -> BTreeSet<String> {
    items.map(|item| canonical_of(&item).to_string()).collect()
}

/// OLM injects the cluster's proxy variables unless config sets one of them.
fn variables(container: &Container, config_sets_proxy: bool) -> BTreeMap<&str, serde_json::Value> {
    let is_injected =
        |name: &str| name == OLM_VARIABLE || (!config_sets_proxy && PROXY_VARIABLES.contains(&name));
    let own = container.env.iter().flatten().filter(|variable| !is_injected(&variable.name));
    own.map(|variable| (variable.name.as_str(), canonical_of(variable))).collect()
}

fn sources(container: &Container) -> serde_json::Value {
    canonical_of(&container.env_from.as_deref().unwrap_or_default())
}

fn mounts(container: &Container) -> BTreeSet<String> {
    as_set(container.volume_mounts.iter().flatten().filter(|mount| {
        !OLM_VOLUMES.contains(&mount.name.as_str()) && !OLM_MOUNT_PATHS.contains(&mount.mount_path.as_str())
    }))
}

fn amounts(container: &Container) -> [BTreeMap<String, Option<f64>>; 2] {
    let resources = container.resources.clone().unwrap_or_default();
    [resources.requests, resources.limits].map(|amounts| {
        amounts.into_iter().flatten().map(|(name, amount)| (name, quantity::millis(&amount.0))).collect()
    })
}

fn annotations_differ(csv: &Csv, merged: &PodTemplateSpec, deployment: &Deployment) -> bool {
    let configurable = |template: &PodTemplateSpec| {
        let mut annotations =
            template.metadata.as_ref().and_then(|metadata| metadata.annotations.clone()).unwrap_or_default();
        annotations.retain(|key, _| {
            !csv.annotation_keys.contains(key) && key != "olmcahash" && !key.ends_with("/restartedAt")
        });
        annotations
    };
    let wanted: Labels = configurable(merged)
        .into_iter()
        .map(|(key, value)| (key, Deployment::annotation_digest(&value)))
        .collect();
    wanted != configurable(&deployment.template)
}
