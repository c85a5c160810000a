//! Faults that belong to no one operator: of OperatorGroups, catalogs, Berth's controller and unreadable objects.

use super::{Survey, finding};
use crate::{
    api::{About, Finding, FindingKind},
    health::{catalog_fault, group_fault},
    objects::Object,
};

pub(super) const MEND_CATALOG: &str = "Its operators keep running, but none can be installed or upgraded from it. Look at its image or address, and at the placement in its spec.grpcPodConfig.";

pub(super) fn findings(survey: &Survey) -> Vec<Finding> {
    let subscribed = survey.snapshots.iter().filter(|(_, it)| !it.subscriptions.is_empty());
    let groups = subscribed.filter_map(|(namespace, _)| {
        let cause = group_fault(namespace, survey.groups_knowing(namespace)?)?;
        let advice = if cause.object.is_empty() { "Create an OperatorGroup." } else { "Delete all but one." };
        Some(finding(cause.kind, About::namespace(namespace), cause.message, advice))
    });
    let catalogs = survey.catalogs.iter().filter_map(|catalog| {
        let cause = catalog_fault(catalog, survey)?;
        Some(finding(
            cause.kind,
            About::other("CatalogSource", catalog.namespace(), catalog.name()),
            cause.message,
            MEND_CATALOG,
        ))
    });
    let controllers = survey.controller_faults.iter().map(|(namespace, fault)| {
        let advice = "Give its service account the ClusterRole from Berth's chart.";
        finding(FindingKind::ControllerRights, About::namespace(namespace), fault, advice)
    });
    let unreadable = survey.unreadable.iter().map(|object| {
    let advice = "Correct or delete it. Until then Berth removes no entry that may have come from it, and can't judge what depends on it.";
    finding(FindingKind::Unreadable, About::other(&object.kind, &object.namespace, &object.name), object.to_string(), advice)
});
    groups.chain(catalogs).chain(controllers).chain(unreadable).collect()
}
