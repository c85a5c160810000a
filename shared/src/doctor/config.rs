//! Config that doesn't arrive, or can't work.

use super::{NamespaceOperators, finding, operators::to_edit};
use crate::{
    api::{Finding, FindingKind},
    environment::{Setting, has_references},
    graph::Id,
    health::Grace,
    objects::{Object, Subscription},
    propagation::{Note, NoteKind, Offer, Source, SourcedEntries},
    unstick, validate,
};

/// Kubernetes' limit for all the annotations of one object.
const MOST_ANNOTATION_BYTES: usize = 256 * 1024;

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
    let (verdict, subscription) = (&operators.verdicts[id], operators.family.graph[id].subscription);
    let (cause, fields) = (verdict.cause(FindingKind::NotApplied)?, operators.unapplied(id));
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
            "OLM should have applied it by now. Look at the ClusterServiceVersion's conditions, and at whether OLM runs.".to_owned(),
            None,
        ),
    };

    let fix = label.map(|label| operators.fix(id, label, to_edit(fields), &[]));
    Some(Finding {
        fix,
        severity: verdict.severity_of(cause.kind),
        ..finding(cause.kind, operators.about(id), &cause.message, advice)
    })
}

/// By own entries alone: an inherited one is the parent's finding.
fn missing_references(operators: &NamespaceOperators, id: Id, setting: &Setting) -> Option<Finding> {
    let subscription = operators.family.graph[id].subscription;
    let mut own = has_references(subscription.config()).then(|| SourcedEntries::own_config(subscription))?;
    let mut cause = setting.blockers(&own);
    cause.dedup();
    own.0.retain(|name, value| {
        !setting
            .blockers(&crate::config::Config([(name.clone(), value.clone())].into_iter().collect()))
            .is_empty()
    });
    (!cause.is_empty()).then(|| Finding {
        cause,
        fix: Some(operators.fix(id, "Edit the reference", to_edit(own.0.keys().map(String::as_str)), &[])),
        ..finding(FindingKind::MissingReference, operators.about(id), "", "Create it, or refer to another.")
    })
}

fn disputes(operators: &NamespaceOperators, id: Id) -> Vec<Finding> {
    let (plan, subscription) = (operators.family.plan(id), operators.family.graph[id].subscription);
    let mut findings = Vec::new();
    for note in &plan.notes {
        match note.kind {
            // The policies have a finding of their own.
            NoteKind::Conflict if note.offers.iter().any(|it| Source::policy_in(&it.from).is_some()) => {}
            NoteKind::Conflict => findings.push(conflict(operators, id, note)),
            NoteKind::Hold if operators.family.member_is_faulty(id) => {
                let advice = "Correct the annotation or the entry that it names.";
                findings.push(finding(FindingKind::Held, operators.about(id), &note.message, advice));
            }
            _ => {}
        }
    }
    if plan.after.config() != subscription.config() {
        findings.extend(not_propagated(operators, id, &plan.after));
    }
    findings
}

fn conflict(operators: &NamespaceOperators, id: Id, note: &Note) -> Finding {
    let own = SourcedEntries::own_config(operators.family.graph[id].subscription);
    let mut fixes = note.offers.iter().map(|Offer { from, entry }| {
        let (mut config, name) = (own.clone(), entry.part.field().name());
        let kept = own.values(entry.part).iter().filter(|_| entry.part.is_list());
        config.set_values(entry.part, kept.chain([&entry.value]).cloned().collect());
        config.0.retain(|field, _| field == name);
        operators.fix(id, &format!("Use the value of {from}"), config, &[])
    });
    let advice = "Make the parents agree, or choose a value. It becomes this Subscription's own, which wins.";
    let mut found = finding(FindingKind::Conflict, operators.about(id), &note.message, advice);
    found.cause.extend(note.offers.iter().map(|it| format!("{} has {}", it.from, it.entry.text())));
    Finding { fix: fixes.next(), alternatives: fixes.collect(), ..found }
}

/// For a Subscription that should be `planned`, and is not.
fn not_propagated(operators: &NamespaceOperators, id: Id, planned: &Subscription) -> Option<Finding> {
    let (survey, about) = (operators.survey, operators.about(id));
    if let Some((_, message)) = survey.rivals.iter().rfind(|(uid, _)| uid == planned.uid()) {
        return Some(finding(
            FindingKind::Rival,
            about,
            message,
            "Make the change in that manager's source, or have it ignore the field.",
        ));
    }
    let bytes: usize =
        planned.metadata.annotations.iter().flatten().map(|(key, value)| key.len() + value.len()).sum();
    if bytes > MOST_ANNOTATION_BYTES {
        let cause = format!(
            "The record of what it inherits would take its annotations to {} KiB, and Kubernetes stores at most 256.",
            bytes.div_ceil(1024)
        );
        return Some(finding(
            FindingKind::NotPropagated,
            about,
            cause,
            "Move its parents' long values into a ConfigMap, and pass that on with envFrom.",
        ));
    }
    let changed = operators.snapshot.subscriptions.iter().filter_map(|it| it.config_time()).max();
    survey.clock.is_past(Grace::Creation, changed).then(|| {
        let advice = "Save its parent again, or run Berth's controller. If one runs, this Subscription's Events say what stops it.";
        let (cause, advice) = match operators.family.is_under_a_policy(id) {
            true => ("It doesn't have what its parents and policies give it.", advice.replace("its parent", "its parent or its policy")),
            false => ("It doesn't have what its parents pass on.", advice.to_owned()),
        };
        finding(FindingKind::NotPropagated, about, cause, advice)
    })
}
