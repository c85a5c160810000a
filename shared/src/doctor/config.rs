//! Config that doesn't arrive, or can't work.

use super::{NamespaceOperators, finding, operators::to_edit};
use crate::{
    api::{Finding, FindingKind},
    environment::Setting,
    graph::Id,
    objects::Object,
    propagation::{NoteKind, SourcedEntries},
    text, unstick, validate,
};

pub(super) fn findings(operators: &NamespaceOperators) -> Vec<Finding> {
    let looked_after = operators.family.looked_after();
    let sources = operators.survey.sources.iter().find(|it| it.namespace == operators.namespace);
    let setting = Setting { sources: sources.cloned().unwrap_or_default(), ..Setting::default() };
    let mut findings = Vec::new();
    for id in operators.family.graph.ids() {
        findings.extend(not_applied(operators, id, looked_after.contains(&id)));
        findings.extend(missing_references(operators, id, &setting));
        findings.extend(looked_after.contains(&id).then(|| disputes(operators, id)).into_iter().flatten());
    }
    findings
}

fn not_applied(operators: &NamespaceOperators, id: Id, looked_after: bool) -> Option<Finding> {
    let (fields, subscription) = (operators.unapplied(id), operators.family.graph[id].subscription);
    if fields.is_empty() {
        return None;
    }
    let invalid = subscription.config().entries().into_iter().find(|entry| !validate::is_valid(entry));
    let (advice, label) = match invalid {
        Some(entry) => (
            format!("No pod can have its {}, so OLM can't apply any of it.", entry.mention()),
            Some("Edit config"),
        ),
        None if unstick::diagnose(subscription, operators.snapshot).is_some() => {
            let who = if looked_after {
                "Berth's controller does that; so does saving it again."
            } else {
                "Saving it in Berth does that."
            };
            (
                format!(
                    "OLM ignores config while a Deployment is unready, until it is asked to reinstall. {who}"
                ),
                Some("Apply it now"),
            )
        }
        None if fields.contains("envFrom") => (
            "OLM before 0.28 accepts envFrom and never applies it. Use single variables.".to_owned(),
            Some("Edit config"),
        ),
        None => (
            "OLM takes a moment. If this stays, look at the ClusterServiceVersion's conditions.".to_owned(),
            None,
        ),
    };
    let cause = format!("Its Deployment differs from the Subscription in {}.", text::list(&fields));
    let fix = label.map(|label| operators.fix(id, label, to_edit(fields), &[]));
    Some(Finding { fix, ..finding(FindingKind::NotApplied, operators.about(id), cause, advice) })
}

/// By own entries alone: an inherited one is the parent's finding.
fn missing_references(operators: &NamespaceOperators, id: Id, setting: &Setting) -> Option<Finding> {
    let mut own = SourcedEntries::own_config(operators.family.graph[id].subscription);
    let mut cause = setting.blockers(&own);
    cause.dedup();
    own.0.retain(|name, value| {
        !setting
            .blockers(&crate::config::Config([(name.clone(), value.clone())].into_iter().collect()))
            .is_empty()
    });
    (!cause.is_empty()).then(|| Finding {
        kind: FindingKind::MissingReference,
        about: operators.about(id),
        cause,
        advice: "Create it, or refer to another.".to_owned(),
        fix: Some(operators.fix(id, "Edit the reference", to_edit(own.0.keys().map(String::as_str)), &[])),
    })
}

fn disputes(operators: &NamespaceOperators, id: Id) -> Vec<Finding> {
    let (plan, subscription) = (operators.family.plan(id), operators.family.graph[id].subscription);
    let mut findings = Vec::new();
    for note in plan.notes {
        match (note.kind, &note.disputed) {
            (NoteKind::Conflict, field) => findings.push(Finding {
                fix: field.map(|field| operators.fix(id, "Give it its own", to_edit([field.name()]), &[])),
                ..finding(
                    FindingKind::Conflict,
                    operators.about(id),
                    note.message,
                    "Make the parents agree, or give it an entry of its own, which wins.",
                )
            }),
            (NoteKind::Hold, _) if operators.family.member_is_faulty(id) => {
                findings.push(finding(
                    FindingKind::Held,
                    operators.about(id),
                    note.message,
                    "Correct the annotation or the entry that it names.",
                ));
            }
            _ => {}
        }
    }
    let rival = operators.survey.rivals.iter().rfind(|(uid, _)| uid == subscription.uid());
    findings.extend(rival.filter(|_| plan.after.config() != subscription.config()).map(|(_, message)| {
        finding(
            FindingKind::Rival,
            operators.about(id),
            message,
            "Make the change in that manager's source, or have it ignore the field.",
        )
    }));
    findings
}
