//! Pods that no node takes, and that belong to no operator, catalog, NodePool or component.

use std::collections::{BTreeMap, BTreeSet};

use super::{NodeIndex, Survey, finding, wording};
use crate::{
    api::{About, Finding, FindingKind},
    component::ComponentKind,
    health::Grace,
    objects::{Object, Pod},
    odf,
};

/// `known` are the findings so far.
pub(super) fn findings(survey: &Survey, node_index: &NodeIndex, known: &[Finding]) -> Vec<Finding> {
    let is_reported = |pod: &&Pod| {
        known.iter().any(|it| it.kind == FindingKind::UnpackStuck && it.about.name == pod.namespace())
    };
    let of_jobs = survey.unpack_pods.iter().map(|it| &it.pod).filter(is_reported);
    let of_pools = survey
        .hosting
        .launchers()
        .filter(|it| survey.hosting.pools.iter().any(|pool| pool.has(*it)))
        .map(|it| &it.pod);
    let of_catalogs = survey
        .catalog_pods
        .iter()
        .map(AsRef::as_ref)
        .filter(|pod| survey.catalogs.iter().any(|it| pod.catalog.as_deref() == Some(it.name())));
    let mut seen: BTreeSet<(&str, &str)> =
        of_pools.chain(of_catalogs).chain(of_jobs).map(|pod| (pod.namespace(), pod.name())).collect();

    let mut by_owner: BTreeMap<About, Vec<&Pod>> = BTreeMap::new();
    for pod in survey.pods.iter().flatten().chain(&survey.unscheduled_pods).filter(|pod| pod.unmet.is_some())
    {
        if seen.insert((pod.namespace(), pod.name()))
            && !is_an_operators(pod, survey)
            && !is_a_components(pod, survey)
            && !is_passing(pod, survey)
        {
            by_owner.entry(owner(pod)).or_default().push(pod);
        }
    }
    let found = |(about, pods): (About, Vec<&Pod>)| {
        let is_beside_operators = about.other_kind.is_none()
            && survey
                .snapshots
                .get(&about.namespace)
                .is_some_and(|it| !it.subscriptions.is_empty() && it.csvs.is_some());
        let advice = match about.name.as_str() {
            odf::UX_BACKEND => {
                "odf-operator creates it, with its own tolerations and no node selector. Place odf-operator, and it follows."
            }
            _ => {
                "Berth can't place it. Give it a node selector and tolerations in its own spec, or in the resource that it is made from."
            }
        };
        let kind = if is_beside_operators { FindingKind::Unreached } else { FindingKind::Unschedulable };
        let summary = wording::unschedulable(pods.len(), pods.iter().map(|pod| pod.name()));
        let mut found = finding(kind, about, summary, advice);
        found.cause.extend(pods.first().into_iter().flat_map(|pod| node_index.why_pending(pod)));
        found
    };
    by_owner.into_iter().map(found).collect()
}

fn owner(pod: &Pod) -> About {
    About::other(pod.workload().kind, pod.namespace(), pod.workload().name)
}

/// A component's verdict covers those of its pods that were listed with it.
fn is_a_components(pod: &Pod, survey: &Survey) -> bool {
    let mut listed = survey.components.pods.get(pod.namespace()).into_iter().flatten();
    survey.components.placing(pod).is_some_and(|it| it.kind().name() != ComponentKind::CATALOG)
        && listed.any(|it| it.name() == pod.name() && it.unmet.is_some())
}

/// An operator's verdict covers its own pods.
fn is_an_operators(pod: &Pod, survey: &Survey) -> bool {
    let mut csvs = survey
        .snapshots
        .get(pod.namespace())
        .into_iter()
        .flat_map(|it| it.csvs.iter().flatten().filter(|_| it.deployments.is_some()));
    csvs.any(|csv| csv.deployments.iter().any(|it| Some(&it.name) == pod.deployment.as_ref()))
}

/// A new pod can wait a moment for a volume, and an old one stays until the pod that replaces it is ready.
fn is_passing(pod: &Pod, survey: &Survey) -> bool {
    let has_no_node =
        survey.fleet.as_ref().zip(pod.unmet.as_ref()).is_some_and(|(fleet, demand)| !demand.fits_any(fleet));
    let is_its_successor = |other: &Pod| {
        (other.namespace(), &other.deployment) == (pod.namespace(), &pod.deployment)
            && other.owner != pod.owner
            && other.node.is_some()
            && other.is_live()
            && other.creation_time() >= pod.creation_time()
            && survey.clock.is_within(Grace::Pod, other.creation_time())
            && !other.ready
    };
    (!has_no_node && survey.clock.is_within(Grace::Reaction, pod.creation_time()))
        || (pod.deployment.is_some() && survey.pods.iter().flatten().any(|other| is_its_successor(other)))
}
