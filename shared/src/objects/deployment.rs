use std::collections::BTreeSet;

use k8s_openapi::{
    api::{apps::v1 as apps, core::v1::PodTemplateSpec},
    apimachinery::pkg::apis::meta::v1::ObjectMeta,
    jiff::Timestamp,
};
use serde::Deserialize;
use serde_json::Value;

use super::{csv::configurable_part, identity, resource};
use crate::config::FIELDS;

const OWNER_LABEL: &str = "olm.owner";

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(from = "apps::Deployment")]
pub struct Deployment {
    pub metadata: ObjectMeta,
    pub replicas: i32,
    /// By OLM's own test: observed, within its deadline, available, and with no outdated replica.
    pub ready: bool,
    pub template: PodTemplateSpec,
    /// The CSV from which OLM last rendered it.
    pub csv: Option<String>,
    /// The fields of config in which a manager other than OLM has set something.
    pub foreign_fields: BTreeSet<&'static str>,
    pub progress: Progress,
}

/// How far its rollout has come.
#[derive(Clone, Debug, PartialEq)]
pub struct Progress {
    /// Whether its controller has seen the present spec.
    pub observed: bool,
    pub available: i32,
    /// The ReplicaSet that it is rolling out to, while pods of older ones remain.
    pub new_replica_set: Option<String>,
    /// Why a pod can't be created. Such a pod never exists, so nothing else tells of it.
    pub refusal: Option<String>,
    pub past_deadline: bool,
    /// When it last made progress or lost its availability, or got the spec that its controller has not seen.
    pub since: Option<Timestamp>,
}

resource!(Deployment, NamespaceResourceScope, "apps/v1", "apps", "v1", "Deployment", "deployments");

impl From<apps::Deployment> for Deployment {
    fn from(stored: apps::Deployment) -> Self {
        let (spec, status) = (stored.spec.unwrap_or_default(), stored.status.unwrap_or_default());
        let conditions = status.conditions.unwrap_or_default();
        let holds = |kind| conditions.iter().find(|it| it.type_ == kind && it.status == "True");
        let has_outdated = status.replicas.unwrap_or(0) > status.updated_replicas.unwrap_or(0);
        let named = conditions
            .iter()
            .filter(|it| it.type_ == "Progressing")
            .find_map(|it| it.message.as_ref()?.split('"').nth(1));
        let observed = stored.metadata.generation <= status.observed_generation;
        let progress = Progress {
            observed,
            available: status.available_replicas.unwrap_or(0),
            new_replica_set: named.filter(|_| has_outdated).map(str::to_owned),
            refusal: holds("ReplicaFailure").map(|it| it.message.clone().unwrap_or_default()),
            past_deadline: conditions
                .iter()
                .any(|it| it.reason.as_deref() == Some("ProgressDeadlineExceeded")),
            since: match observed {
                true => conditions.iter().filter_map(|it| Some(it.last_update_time.as_ref()?.0)).max(),
                false => spec_time(&stored.metadata),
            },
        };
        let mut template = configurable_part(spec.template);
        // Most are copies of the CSV's annotations, which can be huge.
        for value in template
            .metadata
            .iter_mut()
            .flat_map(|metadata| &mut metadata.annotations)
            .flat_map(|all| all.values_mut())
        {
            *value = Self::annotation_digest(value);
        }
        Self {
            replicas: spec.replicas.unwrap_or(1),
            ready: progress.observed
                && !has_outdated
                && holds("Available").is_some()
                && !progress.past_deadline,
            template,
            csv: stored.metadata.labels.as_ref().and_then(|labels| labels.get(OWNER_LABEL)).cloned(),
            foreign_fields: foreign_fields(&stored.metadata),
            progress,
            metadata: identity(stored.metadata),
        }
    }
}

impl Deployment {
    /// The form in which `template` keeps the value of an annotation.
    pub fn annotation_digest(value: &str) -> String {
        crate::json::digest(&value.into())
    }
}

fn spec_time(metadata: &ObjectMeta) -> Option<Timestamp> {
    let entries = metadata.managed_fields.iter().flatten();
    let of_spec = entries.filter(|entry| entry.subresource.as_deref() != Some("status"));
    of_spec.filter_map(|entry| Some(entry.time.as_ref()?.0)).max()
}

/// OLM is the manager that owns the label with the CSV's name.
fn foreign_fields(metadata: &ObjectMeta) -> BTreeSet<&'static str> {
    let owned =
        metadata.managed_fields.iter().flatten().filter_map(|entry| Some(&entry.fields_v1.as_ref()?.0));
    let foreign =
        owned.filter(|fields| fields["f:metadata"]["f:labels"][format!("f:{OWNER_LABEL}")].is_null());
    let mut holders: Vec<&Value> = Vec::new();
    for template in foreign.map(|fields| &fields["f:spec"]["f:template"]) {
        let containers =
            template["f:spec"]["f:containers"].as_object().into_iter().flat_map(|all| all.values());
        holders.extend([&template["f:metadata"], &template["f:spec"]].into_iter().chain(containers));
    }
    FIELDS
        .into_iter()
        .filter(|field| holders.iter().any(|it| it.get(format!("f:{field}")).is_some()))
        .collect()
}
