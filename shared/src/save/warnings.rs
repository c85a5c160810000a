//! What an admin should know about a save, beyond what it writes.

use std::collections::{BTreeMap, BTreeSet};

use super::planned::Planned;
use crate::{
    config::Field,
    gitops,
    objects::{Snapshot, Subscription},
    odf,
    propagation::{Family, NoteKind, SourcedEntries},
    text, unstick, validate,
};

pub(super) fn of(family: &Family, edited: &Planned, dependents: &[Planned]) -> Vec<String> {
    let (graph, root) = (&family.graph, edited.id);
    let all = || [edited].into_iter().chain(dependents);
    let mut warnings = Vec::new();

    warnings.extend(validate::tolerance_warning(
        &edited.after.config().entries_missing_from(edited.before.config()),
    ));
    for entry in
        SourcedEntries::or_all_own(graph[root].subscription).own().filter(|entry| !validate::is_valid(entry))
    {
        warnings.push(format!(
            "The stored {} is kept, but no pod can have it, so OLM can't apply this config.",
            entry.mention()
        ));
    }

    let passes_tolerations = family.passed_on(root).is_some_and(|it| it.fields.contains(&Field::Tolerations));
    let changes_tolerations = all().any(|planned| planned.changed_fields().contains(&Field::Tolerations));
    if changes_tolerations && !passes_tolerations && odf::copies_tolerations(graph, root) {
        warnings.push(odf::COPIES_ANYWAY.to_owned());
    }

    for (planned, write) in all().filter_map(|planned| Some((planned, planned.write.as_ref()?))) {
        warnings.extend(gitops::warning(planned.before));
        // What comes from odf-operator's own Subscription is what it would write itself.
        if odf::controller_of(graph, planned.id).is_some_and(|odf| odf != root) {
            let fields = planned.changed_fields().into_iter();
            warnings.extend(fields.filter_map(|field| odf::overwrite_warning(graph, planned.id, field)));
        }
        if !write.change.shared_with.is_empty() {
            let others = text::list(&write.change.shared_with);
            warnings.push(format!("{} is shared: it is also required by {others}.", write.change.name));
        }
    }

    let looked_after = family.looked_after();
    let mut subjects: BTreeMap<(NoteKind, &str), Vec<&str>> = BTreeMap::new();
    for planned in all().filter(|planned| looked_after.contains(&planned.id)) {
        for note in &planned.notes {
            subjects.entry((note.kind, &note.message)).or_default().push(graph.name(planned.id));
        }
    }
    let orphans = subjects.iter().filter(|((kind, _), _)| *kind == NoteKind::Orphan);
    let summary = (orphans.clone().count() > 1).then(|| {
        let holders: BTreeSet<&str> = orphans.flat_map(|(_, names)| names.iter().copied()).collect();
        format!(
            "{}: Orphaned entries stay as they are. The Subscription tab lists them, to keep or drop.",
            text::few(holders)
        )
    });
    subjects.retain(|(kind, _), _| summary.is_none() || *kind != NoteKind::Orphan);
    warnings.extend(
        subjects.into_iter().map(|((_, message), names)| format!("{}: {message}", text::list(names))),
    );
    warnings.extend(summary);
    warnings
}

/// For a change of channel or approval.
pub(super) fn of_updates(family: &Family, edited: &Planned) -> Vec<String> {
    let changes_channel = edited.before.spec.channel != edited.after.spec.channel;
    let of_odf = odf::channel_warning(&family.graph, edited.id).filter(|_| changes_channel);
    gitops::warning(edited.before).filter(|_| edited.write.is_some()).into_iter().chain(of_odf).collect()
}

/// Where the user's rights hide whether one of `subscriptions` is stuck.
pub(super) fn of_unsticking(snapshot: &Snapshot, subscriptions: &[Subscription]) -> Option<String> {
    let may_be_stuck = subscriptions
        .iter()
        .any(|it| snapshot.csvs.is_none() || unstick::csv_ignoring_config(it, snapshot).is_some());
    (may_be_stuck && (snapshot.deployments.is_none() || snapshot.csvs.is_none())).then(unstick_unchecked)
}

const SLOW: &str = "OLM will be slow: while a Deployment is unready it takes up to five minutes to apply new config, \
                    and after ten minutes it stops. A Berth controller that has the right does it for you.";

pub fn olm_will_be_slow(stuck: usize) -> String {
    format!(
        "You may not update the status of ClusterServiceVersions, so Berth can't unstick {}. {SLOW}",
        text::count(stuck, "operator")
    )
}

pub fn unstick_unchecked() -> String {
    format!(
        "You may not list both ClusterServiceVersions and Deployments, so Berth can't tell whether an operator needs unsticking. If one does, {SLOW}"
    )
}
