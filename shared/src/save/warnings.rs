//! What an admin should know about a save, beyond what it writes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Spread, Write};
use crate::{
    config::{Field, Part},
    gitops,
    graph::Id,
    objects::Object,
    odf,
    propagation::{Family, Holdings, Propagate},
    text, validate,
};

pub(super) fn of(family: &Family, root: Id, write: Option<&Write>, spread: &Spread) -> Vec<String> {
    let graph = &family.graph;
    let mut warnings = Vec::new();

    let added = write.map(|write| write.after.config().entries_missing_from(write.before.config()));
    warnings.extend(validate::tolerance_warning(&added.unwrap_or_default()));
    for entry in
        Holdings::or_all_own(graph[root].subscription).own().filter(|entry| !validate::is_valid(entry))
    {
        warnings.push(format!(
            "The stored {} is kept, but no pod can have it, so OLM can't apply this config.",
            entry.mention()
        ));
    }

    let passes_tolerations =
        Propagate::of(graph[root].subscription).is_some_and(|it| it.fields.contains(&Field::Tolerations));
    let changes_tolerations = write
        .into_iter()
        .chain(&spread.writes)
        .any(|write| changed_fields(write).contains(&Field::Tolerations));
    if changes_tolerations && !passes_tolerations && odf::copies_tolerations(graph, root) {
        warnings.push(odf::COPIES_ANYWAY.to_owned());
    }

    for write in write.into_iter().chain(&spread.writes) {
        let Some(id) = graph.find(write.before.name()) else { continue };
        warnings.extend(gitops::warning(&write.before));
        // What comes from odf-operator's own Subscription is what it would write itself.
        if odf::controller_of(graph, id).is_some_and(|odf| odf != root) {
            warnings.extend(
                changed_fields(write)
                    .into_iter()
                    .filter_map(|field| odf::overwrite_warning(graph, id, field)),
            );
        }
        if !write.change.shared_with.is_empty() {
            let others = text::list(&write.change.shared_with);
            warnings.push(format!("{} is shared: it is also required by {others}.", write.change.name));
        }
    }

    let mut subjects: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (name, note) in &spread.notes {
        subjects.entry(&note.message).or_default().push(name);
    }
    warnings.extend(subjects.into_iter().map(|(message, names)| format!("{}: {message}", text::list(names))));
    warnings
}

fn changed_fields(write: &Write) -> BTreeSet<Field> {
    let changed = |part: &Part| write.before.config().values(*part) != write.after.config().values(*part);
    Part::ALL.into_iter().filter(changed).map(Part::field).collect()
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
