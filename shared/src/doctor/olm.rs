//! What keeps OLM from installing anything.

use std::{collections::BTreeMap, sync::Arc};

use super::{NodeIndex, Survey, finding};
use crate::{
    api::{About, ChangedKind, Finding, FindingKind},
    install::{UNPACK_JOBS, group_fault},
    objects::{Object, OperatorGroup},
};

fn about_namespace(name: &str) -> About {
    About {
        namespace: name.to_owned(),
        kind: Some(ChangedKind::Namespace),
        name: name.to_owned(),
        title: name.to_owned(),
    }
}

pub(super) fn groups(namespace: &str, groups: &[Arc<OperatorGroup>]) -> Option<Finding> {
    let advice = if groups.is_empty() { "Create an OperatorGroup." } else { "Delete all but one." };
    Some(finding(
        FindingKind::OperatorGroups,
        about_namespace(namespace),
        group_fault(namespace, groups)?.detail,
        advice,
    ))
}

/// One for each catalog's namespace: its Jobs all have the same tolerations.
pub(super) fn unpacking(survey: &Survey) -> Vec<Finding> {
    let subscriptions = survey.snapshots.values().flat_map(|snapshot| &snapshot.subscriptions);
    let catalogs: Vec<&str> =
        subscriptions.filter(|it| it.awaits_bundle()).map(|it| it.spec.source_namespace.as_str()).collect();
    let stuck =
        survey.unpack_pods.iter().filter(|it| it.pod.unmet.is_some() && catalogs.contains(&it.namespace()));
    let stuck: BTreeMap<&str, _> = stuck.map(|it| (it.namespace(), &it.pod)).collect();
    let found = |(namespace, pod): (&str, &crate::objects::Pod)| {
        let advice =
            format!("{UNPACK_JOBS} Give them a node: one without taints, or with only the master taint.");
        let mut found = finding(
            FindingKind::UnpackStuck,
            about_namespace(namespace),
            format!("The pod {} is Pending.", pod.name()),
            advice,
        );
        found.cause.extend(NodeIndex::new(survey.fleet.as_ref()).why_pending(pod));
        found
    };
    stuck.into_iter().map(found).collect()
}
