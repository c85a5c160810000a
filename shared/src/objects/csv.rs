use std::collections::BTreeSet;

use k8s_openapi::{
    api::core::v1::{Container, PodSpec, PodTemplateSpec},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Bundle, Condition, Definitions, Object, identity, lenient, resource};
use crate::{
    config::Config,
    json::{canonical_of, items, text_at},
};

/// What placing and listing an operator take from a ClusterServiceVersion: a few kB of an
/// object that often has a hundred.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "StoredCsv")]
pub struct Csv {
    pub metadata: ObjectMeta,
    pub display_name: String,
    pub version: String,
    pub provider: String,
    pub has_icon: bool,
    pub replaces: String,
    /// `None` until an OperatorGroup covers it; one empty name means all namespaces.
    pub target_namespaces: Option<Vec<String>>,
    pub provided_apis: Vec<String>,
    /// OLM copies a CSV's annotations to its pods.
    pub annotation_keys: BTreeSet<String>,
    /// `None` where the recorded requirements can't be read.
    pub bundle: Option<Bundle>,
    pub deployments: Vec<BundleDeployment>,
    /// The Deployments that serve a webhook or an API, and so get certificates from OLM.
    pub serving_deployments: BTreeSet<String>,
    pub uninstall_message: String,
    pub console_plugins: Vec<String>,
    pub status: Status,
}

resource!(Csv, olm "ClusterServiceVersion", "clusterserviceversions");

#[derive(Clone, Debug, PartialEq)]
pub struct BundleDeployment {
    pub name: String,
    /// `None` where it can't be read.
    pub template: Option<PodTemplateSpec>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Status {
    pub phase: String,
    pub reason: String,
    pub message: String,
    pub last_update_time: Option<String>,
    pub last_transition_time: Option<String>,
    /// Only those that are not met.
    #[serde(rename = "requirementStatus", deserialize_with = "unmet")]
    pub unmet_requirements: Vec<Requirement>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Requirement {
    pub kind: String,
    pub name: String,
    pub status: String,
    pub message: String,
}

fn unmet<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Vec<Requirement>, D::Error> {
    let all: Vec<Requirement> = lenient(from)?;
    Ok(all.into_iter().filter(|it| !["Present", "Satisfied"].contains(&it.status.as_str())).collect())
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredCsv {
    metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    spec: StoredSpec,
    #[serde(deserialize_with = "lenient")]
    status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct StoredSpec {
    #[serde(deserialize_with = "lenient")]
    display_name: String,
    #[serde(deserialize_with = "lenient")]
    version: String,
    #[serde(deserialize_with = "lenient")]
    provider: Contact,
    #[serde(deserialize_with = "lenient")]
    icon: Vec<Icon>,
    #[serde(deserialize_with = "lenient")]
    replaces: String,
    customresourcedefinitions: Value,
    apiservicedefinitions: Value,
    webhookdefinitions: Value,
    #[serde(deserialize_with = "lenient")]
    install: Nested<Strategy>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Nested<T> {
    spec: T,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Strategy {
    #[serde(deserialize_with = "lenient")]
    deployments: Vec<StoredDeployment>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct StoredDeployment {
    name: String,
    spec: TemplateHolder,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct TemplateHolder {
    #[serde(deserialize_with = "lenient")]
    template: Option<PodTemplateSpec>,
}

impl From<StoredCsv> for Csv {
    fn from(StoredCsv { mut metadata, spec, status }: StoredCsv) -> Self {
        let annotations = metadata.annotations.take().unwrap_or_default();
        let definitions =
            |stored: &Value| Option::<Definitions>::deserialize(stored).ok().map(Option::unwrap_or_default);
        let apis = definitions(&spec.customresourcedefinitions).zip(definitions(&spec.apiservicedefinitions));
        let properties = annotations.get("operatorframework.io/properties").map(String::as_str);
        let owned = apis.iter().flat_map(|(crds, services)| crds.owned.iter().chain(&services.owned));
        let mut provided_apis: Vec<String> = owned.map(|api| api.title().to_owned()).collect();
        provided_apis.dedup();
        let deployments = spec.install.spec.deployments.into_iter().map(|deployment| BundleDeployment {
            name: deployment.name,
            template: deployment.spec.template.map(configurable_part),
        });
        Self {
            metadata: identity(metadata),
            display_name: spec.display_name,
            version: spec.version,
            provider: spec.provider.name,
            has_icon: spec.icon.iter().any(Icon::is_image),
            replaces: spec.replaces,
            target_namespaces: annotations
                .get("olm.targetNamespaces")
                .map(|names| names.split(',').map(str::to_owned).collect()),
            provided_apis,
            bundle: apis.and_then(|(crds, services)| Bundle::read(properties, &crds, &services)),
            serving_deployments: serving_deployments(&spec.webhookdefinitions, &spec.apiservicedefinitions),
            uninstall_message: annotations
                .get("operator.openshift.io/uninstall-message")
                .cloned()
                .unwrap_or_default(),
            console_plugins: annotations
                .get(super::CONSOLE_PLUGINS)
                .and_then(|list| serde_json::from_str(list).ok())
                .unwrap_or_default(),
            annotation_keys: annotations.into_keys().collect(),
            deployments: deployments.collect(),
            status,
        }
    }
}

pub(crate) fn serving_deployments(webhooks: &Value, api_services: &Value) -> BTreeSet<String> {
    items(webhooks)
        .iter()
        .chain(items(&api_services["owned"]))
        .map(|it| text_at(it, "deploymentName").to_owned())
        .collect()
}

impl Csv {
    /// The name that an admin knows it by.
    pub fn title(&self) -> &str {
        if self.display_name.is_empty() { self.name() } else { &self.display_name }
    }

    /// By its recorded properties or, without them, by the usual form of a CSV's name.
    pub fn package(&self) -> &str {
        let named = || self.name().split_once(".v").map(|(package, _)| package);
        self.bundle.as_ref().and_then(Bundle::package).or_else(named).unwrap_or_default()
    }

    pub fn is_of_package(&self, package: &str) -> bool {
        !package.is_empty() && self.package() == package
    }

    /// The requests and limits of the bundle's containers, a line for each.
    pub fn resource_lines(&self) -> Vec<String> {
        let line = |container: &Container| {
            let items = Config(Map::from_iter([(
                "resources".to_owned(),
                canonical_of(&container.resources.clone().unwrap_or_default()),
            )]))
            .other_items();
            let amounts: Vec<String> = items
                .into_iter()
                .filter(|(_, text)| text.contains('='))
                .map(|(label, text)| format!("{} {text}", label.to_lowercase()))
                .collect();
            format!(
                "{}: {}",
                container.name,
                if amounts.is_empty() { "none".to_owned() } else { amounts.join(", ") }
            )
        };
        self.containers().map(line).collect()
    }

    fn containers(&self) -> impl Iterator<Item = &Container> {
        self.deployments
            .iter()
            .filter_map(|deployment| deployment.template.as_ref()?.spec.as_ref())
            .flat_map(|pod| &pod.containers)
    }

    /// The variables that the bundle gives its containers.
    pub fn variables(&self) -> Vec<Value> {
        self.containers().flat_map(|container| container.env.iter().flatten()).map(canonical_of).collect()
    }
}

/// The part of a pod template that `spec.config` can change, or that decides its nodes.
pub(super) fn configurable_part(template: PodTemplateSpec) -> PodTemplateSpec {
    let pod = template.spec.unwrap_or_default();
    let containers = pod.containers.into_iter().map(|container| Container {
        name: container.name,
        env: container.env,
        env_from: container.env_from,
        resources: container.resources,
        volume_mounts: container.volume_mounts,
        ..Container::default()
    });
    PodTemplateSpec {
        metadata: template
            .metadata
            .map(|metadata| ObjectMeta { annotations: metadata.annotations, ..ObjectMeta::default() }),
        spec: Some(PodSpec {
            containers: containers.collect(),
            init_containers: pod.init_containers.map(|all| {
                all.into_iter()
                    .map(|it| Container {
                        resources: it.resources,
                        restart_policy: it.restart_policy,
                        ..Container::default()
                    })
                    .collect()
            }),
            affinity: pod.affinity,
            node_selector: pod.node_selector,
            tolerations: pod.tolerations,
            volumes: pod.volumes,
            ..PodSpec::default()
        }),
    }
}

/// The descriptive parts of a ClusterServiceVersion, read one at a time.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct CsvDetails {
    pub metadata: ObjectMeta,
    #[serde(deserialize_with = "lenient")]
    pub spec: DetailsSpec,
    #[serde(deserialize_with = "lenient")]
    pub status: History,
}

resource!(CsvDetails, olm "ClusterServiceVersion", "clusterserviceversions");

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct DetailsSpec {
    #[serde(deserialize_with = "lenient")]
    pub description: String,
    #[serde(deserialize_with = "lenient")]
    pub icon: Vec<Icon>,
    #[serde(deserialize_with = "lenient")]
    pub links: Vec<Contact>,
    #[serde(deserialize_with = "lenient")]
    pub maintainers: Vec<Contact>,
    #[serde(deserialize_with = "lenient")]
    pub customresourcedefinitions: Definitions,
    #[serde(deserialize_with = "lenient")]
    pub apiservicedefinitions: Definitions,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct History {
    pub conditions: Vec<Condition>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contact {
    pub name: String,
    pub url: String,
    pub email: String,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Icon {
    pub base64data: String,
    pub mediatype: String,
}

impl Icon {
    pub fn is_image(&self) -> bool {
        let known = ["image/svg+xml", "image/png", "image/jpeg", "image/gif"];
        !self.base64data.is_empty() && known.contains(&self.mediatype.as_str())
    }
}
