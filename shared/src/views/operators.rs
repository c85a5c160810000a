use super::{
    health::unreadable_notices,
    status::{csv_summary, summary},
};
use crate::{
    api::{Notice, OperatorRow, Operators, Tone},
    graph::Graph,
    health::{Judge, Survey},
    objects::{Csv, Snapshot, Subscription},
};

/// The Installed Operators of these namespaces. A shared child stands under each of its roots.
pub fn operators(namespaces: &[Snapshot]) -> Operators {
    list(&Judge::new(&Survey::default()), namespaces.iter())
}

pub fn operators_in(survey: &Survey) -> Operators {
    let mut operators = list(&Judge::new(survey), survey.snapshots.values());
    let is_unseen = survey.pods.is_none() || survey.snapshots.values().any(|it| it.deployments.is_none());
    if is_unseen && operators.notices.is_empty() && !operators.rows.is_empty() {
        let detail = "The status is OLM's alone, and can miss an operator that is down.";
        operators.notices.push(Notice::new(Tone::Info, "You may not list both Deployments and Pods", detail));
    }
    operators.notices.extend(unreadable_notices(survey, |it| it.is::<Subscription>() || it.is::<Csv>()));
    operators
}

fn list<'a>(judge: &Judge, mut namespaces: impl Iterator<Item = &'a Snapshot> + Clone) -> Operators {
    let mut trees: Vec<Vec<OperatorRow>> = Vec::new();
    for snapshot in namespaces.clone() {
        let graph = Graph::new(snapshot);
        let summaries: Vec<_> =
            graph.operators.iter().map(|it| summary(it, judge.operator(it.subscription, snapshot))).collect();
        for root in graph.roots() {
            let rows = graph.tree(root).into_iter();
            trees.push(
                rows.map(|branch| OperatorRow {
                    depth: branch.depth,
                    operator: summaries[branch.id].clone(),
                })
                .collect(),
            );
        }
        let alone = snapshot.lone_csvs().map(|csv| csv_summary(csv, judge.lone_csv(csv, snapshot)));
        trees.extend(alone.map(|operator| vec![OperatorRow { depth: 0, operator }]));
    }
    trees.sort_by_cached_key(|tree| tree.first().map(|root| root.operator.title.to_lowercase()));
    let notices = namespaces.any(|snapshot| snapshot.csvs.is_none()).then(csvs_forbidden);
    Operators { rows: trees.concat(), notices: notices.into_iter().collect() }
}

pub(super) fn csvs_forbidden() -> Notice {
    let detail = "Versions, status and the dependencies that they record are not shown.";
    Notice::new(Tone::Warning, "You may not list ClusterServiceVersions", detail)
}

/// The rows that have every word of `query`, with their ancestors so that the nesting still reads.
pub fn search<'a>(rows: &'a [OperatorRow], query: &str) -> Vec<&'a OperatorRow> {
    let query = query.to_lowercase();
    let matches = |OperatorRow { operator, .. }: &OperatorRow| {
        let subscription = operator.subscription.as_deref().unwrap_or_default();
        let text = [
            operator.title.as_str(),
            &operator.package,
            subscription,
            &operator.status.text,
            &operator.verdict.badge().text,
            operator.upgrade.as_ref().map_or("", |badge| &badge.text),
        ]
        .join(" ")
        .to_lowercase();
        query.split_whitespace().all(|word| text.contains(word))
    };
    let mut kept: Vec<&OperatorRow> = Vec::new();
    for row in rows.iter().rev() {
        if matches(row) || kept.last().is_some_and(|below| below.depth > row.depth) {
            kept.push(row);
        }
    }
    kept.reverse();
    kept
}
