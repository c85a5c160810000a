//! A finding for each cause in an operator's verdict, with what would help.

use std::cmp::Reverse;

use super::{NamespaceOperators, cluster::MEND_CATALOG, finding, operators::to_edit};
use crate::{
    api::{About, ChangedKind, Finding, FindingKind, Severity},
    graph::Id,
    health::{Cause, Health, Judge},
    objects::Object,
    scheduling::DEFAULT_TOLERATIONS,
};

/// Leaves out what `findings` has already: several operators can share one cause.
pub(super) fn add_findings(operators: &NamespaceOperators, judge: &Judge, findings: &mut Vec<Finding>) {
    let mut ids: Vec<Id> = operators.family.graph.ids().collect();
    ids.sort_by_key(|id| Reverse(operators.verdicts[*id].state));
    for id in ids {
        for cause in &operators.verdicts[id].causes {
            add(findings, of_operator(operators, id, cause));
        }
    }
    for csv in operators.snapshot.lone_csvs() {
        let verdict = judge.lone_csv(csv, operators.snapshot);
        let about =
            About::new(ChangedKind::ClusterServiceVersion, operators.namespace, csv.name(), csv.title());
        verdict
            .causes
            .iter()
            .filter(|cause| cause.kind != FindingKind::Unreadable)
            .for_each(|cause| add(findings, Some(of_cause(about.clone(), cause, &verdict))));
    }
}

fn add(findings: &mut Vec<Finding>, new: Option<Finding>) {
    let Some(new) = new else { return };
    let is_same = |known: &&mut Finding| match new.kind {
        // OLM puts these on every Subscription in the namespace.
        FindingKind::ResolutionFailed | FindingKind::UnpackFailed | FindingKind::InstallPlanFailed => {
            known.kind == new.kind && known.about.namespace == new.about.namespace && known.cause == new.cause
        }
        FindingKind::CannotStart => {
            known.about == new.about && [new.kind, FindingKind::MissingReference].contains(&known.kind)
        }
        _ => known.kind == new.kind && known.about == new.about,
    };
    match findings.iter_mut().find(is_same) {
        Some(known) => known.severity = known.severity.max(new.severity),
        None => findings.push(new),
    }
}

fn of_operator(operators: &NamespaceOperators, id: Id, cause: &Cause) -> Option<Finding> {
    let catalog_namespace = &operators.family.graph[id].subscription.spec.source_namespace;
    let about = match cause.kind {
        // These have findings of their own, which know their fixes.
        FindingKind::Pending
        | FindingKind::NotApplied
        | FindingKind::OperatorGroups
        | FindingKind::Unreadable => return None,
        FindingKind::UnpackStuck => About::namespace(catalog_namespace),
        FindingKind::CatalogDown => About::other("CatalogSource", catalog_namespace, &cause.object),
        _ => operators.about(id),
    };
    let edit = |label, fields: &[&str]| Some(operators.fix(id, label, to_edit(fields.iter().copied()), &[]));
    let fix = match cause.kind {
        FindingKind::OutOfMemory => edit("Edit resources", &["resources"]),
        FindingKind::PodRefused if cause.message.contains("quota") => edit("Edit resources", &["resources"]),
        FindingKind::PodRefused if cause.message.contains("tolerations") => {
            edit("Edit tolerations", &["tolerations"])
        }
        FindingKind::CannotStart => edit("Edit variables", &["env", "envFrom"]),
        FindingKind::NotReschedulable => Some(operators.choosing_nodes(id)),
        _ => None,
    };
    Some(Finding { fix, ..of_cause(about, cause, &operators.verdicts[id]) })
}

pub(super) fn of_cause(about: About, cause: &Cause, verdict: &Health) -> Finding {
    let severity = match cause.kind {
        FindingKind::CatalogDown if verdict.causes.len() > 1 => Severity::Warning,
        kind => verdict.severity_of(kind),
    };
    let advice = advice(cause, &about);
    Finding { severity, ..finding(cause.kind, about, &cause.message, advice) }
}

fn advice(cause: &Cause, about: &About) -> String {
    let (namespace, object) = (&about.namespace, &cause.object);
    let retry =
        format!("OLM tries again only once the Job is gone, so delete it: oc get jobs -n {object} lists it.");
    let plain = match cause.kind {
        FindingKind::UnpackStuck => {
            return format!(
                "Unpack Jobs ignore a Subscription's config. Give the namespace {object} default tolerations for your nodes, in its annotation {DEFAULT_TOLERATIONS}. {retry}"
            );
        }
        FindingKind::UnpackFailed => {
            return format!(
                "Check that the bundle's image can be pulled, and that its pod can be scheduled. {retry}"
            );
        }
        FindingKind::CrashLoop if about.kind != Some(ChangedKind::NodePool) => {
            return format!("Its log says why: oc logs --previous -n {namespace} deployment/{object}");
        }
        FindingKind::OutOfMemory => "Raise its memory limit.",
        FindingKind::ImagePull => "Check the image's name, its registry or mirror, and the pull secret.",
        FindingKind::PodRefused => {
            "Change what the message names: a quota, a policy, or what the pod asks for."
        }
        FindingKind::CannotStart => "Create what it refers to, or correct its config.",
        FindingKind::ResolutionFailed => {
            "OLM installs and upgrades nothing in this namespace until that is resolved. Correct or remove what it names."
        }
        FindingKind::InstallPlanFailed => {
            "OLM doesn't retry a failed plan. Remove the cause, then uninstall the operator and install it again."
        }
        FindingKind::RequirementsNotMet => "OLM goes on by itself once that exists.",
        FindingKind::CatalogDown => MEND_CATALOG,
        FindingKind::LeftoverCsv => "Delete it. It blocks a new install of its package.",
        FindingKind::NotReschedulable => {
            "It stays Pending after its next restart, unless its placement or the nodes change first."
        }
        FindingKind::AwaitingApproval => "Review the InstallPlan, and approve it when it suits you.",
        FindingKind::Pending => "It has no Subscription, so place it in its ClusterServiceVersion.",
        FindingKind::BrokenPatch => {
            "HyperShift stops the pool until the annotation is corrected or deleted. Berth leaves it as it is."
        }
        FindingKind::Unchecked => {
            "The annotation may be valid. Berth goes by the pool's conditions and its VMs, and predicts nothing."
        }
        FindingKind::NoVirtHandler => {
            "Have virt-handler tolerate those nodes' taints, in the placement for workloads of the HyperConverged. It would revert an edit of the KubeVirt or CDI resource."
        }
        FindingKind::PoolStopped => "HyperShift adds and replaces no node until that is corrected.",
        _ => "Berth knows no further cause. Its conditions and Events may say why.",
    };
    plain.to_owned()
}
