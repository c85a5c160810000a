//! Whether a Deployment has the config that its Subscription holds: saved is not applied.

mod defaults;

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{Container, PodSpec, PodTemplateSpec};
use serde::Serialize;
use serde_json::json;

use crate::{
    config::{Config, Labels, TypedConfig, toleration_meaning},
    environment::PROXY_VARIABLES,
    merge::merge,
    objects::{BundleDeployment, Csv, Deployment, Object, Snapshot},
};
use defaults::meaning;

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
        // During an upgrade the other CSV may have rendered it, from another bundle.
        let own = deployment.filter(|it| {
            it.csv.as_ref().is_none_or(|owner| owner == csv.name() || snapshot.csv(owner).is_none())
        });
        let compared = || Some(differing_fields(csv, bundle.template.as_ref()?, config.as_ref()?, own?));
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
/// What OLM injects, what the API server defaults and what other managers add doesn't count.
pub fn differing_fields(
    csv: &Csv,
    bundle: &PodTemplateSpec,
    config: &TypedConfig,
    deployment: &Deployment,
) -> Vec<&'static str> {
    let merged = merge(bundle, config);
    let mut blank = PodSpec::default();
    let names = merged.spec.iter().flat_map(|pod| &pod.containers).map(|it| it.name.clone());
    let found = deployment.template.spec.clone().unwrap_or_default();
    blank.containers = names
        .filter(|name| found.containers.iter().any(|it| it.name == *name))
        .map(|name| Container { name, ..Container::default() })
        .collect();
    let of_config =
        merge(&PodTemplateSpec { metadata: None, spec: Some(blank) }, config).spec.unwrap_or_default();

    let sets_proxy = config.env.iter().any(|variable| PROXY_VARIABLES.contains(&variable.name.as_str()));
    let read = |pod: &PodSpec| entries(pod, &of_config.containers, sets_proxy);
    let wanted = merged.spec.as_ref().map(read).unwrap_or_default();

    let compared = wanted.into_iter().zip(read(&found)).zip(read(&of_config));
    let mut fields = Vec::new();
    for (((field, wanted), (_, found)), (_, own)) in compared {
        let is_applied = match deployment.foreign_fields.contains(field) {
            true => own.iter().all(|entry| found.contains(entry)),
            // Later sources win, so their order counts.
            false if field == "envFrom" => wanted == found,
            false => BTreeSet::from_iter(wanted) == BTreeSet::from_iter(found),
        };
        fields.extend((!is_applied).then_some(field));
    }
    fields.extend(annotations_differ(csv, &merged, config, deployment).then_some("annotations"));
    fields
}

/// Each field's entries in `pod` and in those of its containers that `named` has, spelt by meaning.
fn entries(pod: &PodSpec, named: &[Container], config_sets_proxy: bool) -> Vec<(&'static str, Vec<String>)> {
    fn spelt<T: Serialize>(items: impl IntoIterator<Item = T>) -> Vec<String> {
        items.into_iter().map(|item| meaning(&json!(item)).to_string()).collect()
    }
    let each = |read: &dyn Fn(&Container) -> Vec<String>| -> Vec<String> {
        let containers = named.iter().filter_map(|it| pod.containers.iter().find(|own| own.name == it.name));
        containers
            .flat_map(|it| read(it).into_iter().map(move |entry| format!("{} {entry}", it.name)))
            .collect()
    };
    // OLM injects the cluster's proxy variables unless config sets one of them.
    let is_injected =
        |name: &str| name == OLM_VARIABLE || (!config_sets_proxy && PROXY_VARIABLES.contains(&name));
    let is_olms = |volume: &str| OLM_VOLUMES.contains(&volume);
    let amounts = |container: &Container| {
        let resources = container.resources.clone().unwrap_or_default();
        let sides = [("requests", resources.requests), ("limits", resources.limits)];
        spelt(sides.into_iter().flat_map(|(side, all)| {
            all.into_iter().flatten().map(move |(name, amount)| json!({side: {name: amount}}))
        }))
    };
    let mounts = |container: &Container| {
        spelt(
            container
                .volume_mounts
                .iter()
                .flatten()
                .filter(|it| !is_olms(&it.name) && !OLM_MOUNT_PATHS.contains(&it.mount_path.as_str())),
        )
    };
    let affinity = json!(pod.affinity);
    vec![
        ("nodeSelector", spelt(pod.node_selector.iter().flatten())),
        ("tolerations", pod.tolerations.iter().flatten().map(|it| toleration_meaning(&json!(it))).collect()),
        ("affinity", spelt(affinity.as_object().into_iter().flatten())),
        ("env", each(&|it| spelt(it.env.iter().flatten().filter(|variable| !is_injected(&variable.name))))),
        ("envFrom", each(&|it| spelt(it.env_from.iter().flatten()))),
        ("resources", each(&amounts)),
        (
            "volumes",
            pod.volumes
                .iter()
                .flatten()
                .filter(|it| !is_olms(&it.name))
                .map(defaults::volume_meaning)
                .collect(),
        ),
        ("volumeMounts", each(&mounts)),
    ]
}

/// OLM leaves an annotation that another tool has added. One that config has dropped stays only
/// while the Deployment is unready, so only then does an extra one count.
fn annotations_differ(
    csv: &Csv,
    merged: &PodTemplateSpec,
    config: &TypedConfig,
    deployment: &Deployment,
) -> bool {
    let configurable = |template: &PodTemplateSpec| -> Labels {
        let mut annotations =
            template.metadata.as_ref().and_then(|metadata| metadata.annotations.clone()).unwrap_or_default();
        annotations.retain(|key, _| {
            !csv.annotation_keys.contains(key) && key != "olmcahash" && !key.ends_with("/restartedAt")
        });
        annotations
    };
    let (wanted, found) = (configurable(merged), configurable(&deployment.template));
    let lacks_one = config
        .annotations
        .keys()
        .any(|key| wanted.get(key).map(|it| Deployment::annotation_digest(it)).as_ref() != found.get(key));
    let may_be_left_over = !deployment.ready && !deployment.foreign_fields.contains("annotations");
    lacks_one || (may_be_left_over && found.keys().any(|key| !wanted.contains_key(key)))
}
