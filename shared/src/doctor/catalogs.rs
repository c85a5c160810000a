//! The fixes for a catalog's pod and for unpack Jobs, which no Subscription places.

use super::{NodeIndex, Survey, component_fixes::moving, components::catalog_fix};
use crate::{
    api::{ChangedKind, Finding, FindingKind, Fix},
    component::ComponentKind,
    config::Config,
    objects::{Object, Pod},
};

pub(super) fn add_fixes(survey: &Survey, node_index: &NodeIndex, findings: &mut [Finding]) {
    for found in findings {
        match found.kind {
            FindingKind::CatalogDown => for_catalog(survey, node_index, found),
            FindingKind::UnpackStuck => for_unpack_job(survey, found),
            FindingKind::UnpackFailed => {
                let subscription = survey
                    .snapshots
                    .get(&found.about.namespace)
                    .and_then(|it| it.subscription(&found.about.name));
                found.fix = subscription.map(|it| retry(&it.spec.source_namespace));
            }
            _ => {}
        }
    }
}

fn for_catalog(survey: &Survey, node_index: &NodeIndex, found: &mut Finding) {
    let (namespace, name) = (found.about.namespace.clone(), found.about.name.clone());
    let Some(catalog) = survey
        .components
        .of_kind(ComponentKind::CATALOG)
        .find(|it| it.id().namespace == namespace && it.id().name == name)
    else {
        return;
    };
    found.fix = catalog_fix(survey, node_index, catalog);
    let mut pods = survey
        .catalog_pods
        .iter()
        .filter(|pod| pod.namespace() == namespace && pod.catalog.as_ref() == Some(&name));
    if let Some((lock, pod)) = catalog.lock().zip(pods.find(|pod| pod.unmet.is_some())) {
        (found.advice, found.fix) = match would_have_a_node(survey, pod) {
            true => (
                format!(
                    "Its namespace's default tolerations now allow a node. Delete the pod {}, and OLM makes a new one.",
                    pod.name()
                ),
                None,
            ),
            false => (lock.reason, default_tolerations(survey, pod)),
        };
    }
}

fn for_unpack_job(survey: &Survey, found: &mut Finding) {
    let namespace = found.about.name.clone();
    let mut pods = survey.unpack_pods.iter().map(|it| &it.pod).filter(|pod| pod.namespace() == namespace);
    let Some(pod) = pods.find(|pod| pod.unmet.is_some()) else { return };
    if would_have_a_node(survey, pod) {
        found.advice = format!(
            "A new pod in {namespace} would find a node, and this one is older than that. OLM makes the Job again once it is deleted."
        );
        found.fix = Some(retry(&namespace));
    } else {
        found.fix = default_tolerations(survey, pod);
    }
}

/// Whether a pod that has none would, if it were made again under the namespace's present defaults.
fn would_have_a_node(survey: &Survey, pod: &Pod) -> bool {
    survey.fleet.as_ref().zip(pod.unmet.as_deref()).is_some_and(|(fleet, demand)| {
        !demand.fits_any(fleet)
            && survey.admission_in(pod.namespace()).applied_to(demand.clone()).fits_any(fleet)
    })
}

fn default_tolerations(survey: &Survey, pod: &Pod) -> Option<Fix> {
    let namespace =
        survey.components.of_kind(ComponentKind::NAMESPACE).find(|it| it.id().name == pod.namespace())?;
    let (fleet, parts) = (survey.fleet.as_ref()?, Vec::from_iter(namespace.placement.parts()));
    let group = fleet.suggested_group(pod.unmet.as_ref()?, &[])?;
    Some(Fix { label: "Add default tolerations".to_owned(), ..moving(namespace, &parts, fleet, group)? })
}

fn retry(namespace: &str) -> Fix {
    Fix::on(ChangedKind::Job, namespace, "", "Retry the Job", Config::default())
}
