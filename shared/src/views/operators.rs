use std::collections::BTreeSet;

use super::status::{csv_summary, summary};
use crate::{
    api::{Notice, OperatorRow, Operators, Tone},
    graph::Graph,
    objects::{Object, Snapshot},
};

/// The Installed Operators of these namespaces. A shared child stands under each of its roots.
pub fn operators(namespaces: &[Snapshot]) -> Operators {
    let mut trees: Vec<Vec<OperatorRow>> = Vec::new();
    for snapshot in namespaces {
        let graph = Graph::new(snapshot);
        for root in graph.roots() {
            let rows = graph.tree(root).into_iter();
            trees.push(
                rows.map(|branch| OperatorRow { depth: branch.depth, operator: summary(&graph[branch.id]) })
                    .collect(),
            );
        }
        let subscribed: BTreeSet<_> =
            graph.operators.iter().filter_map(|operator| operator.subscription.csv_name()).collect();
        let alone = snapshot.csvs.iter().flatten().filter(|csv| !subscribed.contains(csv.name()));
        trees.extend(alone.map(|csv| vec![OperatorRow { depth: 0, operator: csv_summary(csv) }]));
    }
    trees.sort_by_cached_key(|tree| tree.first().map(|root| root.operator.title.to_lowercase()));
    let notices = namespaces.iter().any(|snapshot| snapshot.csvs.is_none()).then(csvs_forbidden);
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
        let text = [&operator.title, &operator.package, subscription, &operator.status.text]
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
