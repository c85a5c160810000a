use std::collections::{BTreeMap, BTreeSet};

use super::{
    health::{state_counts, unreadable_notices},
    status::{csv_summary, summary},
};
use crate::{
    api::{Badge, Notice, OperatorRow, Operators, Tone},
    graph::Graph,
    health::{Judge, Survey},
    objects::{Csv, Object, Snapshot, Subscription},
    scheduling::{Fleet, NodeGroup},
};

/// The Installed Operators of these namespaces. A shared child stands under each of its roots.
pub fn operators(namespaces: &[Snapshot]) -> Operators {
    list(&Judge::new(&Survey::default()), namespaces.iter())
}

pub fn operators_in(survey: &Survey) -> Operators {
    let mut operators = list(&Judge::new(survey), survey.snapshots.values());
    add_nodes(&mut operators.rows, survey);
    let is_unseen = survey.pods.is_none() || survey.snapshots.values().any(|it| it.deployments.is_none());
    if is_unseen && operators.notices.is_empty() && !operators.rows.is_empty() {
        let detail = "The status is OLM's alone, and can miss an operator that is down.";
        operators.notices.push(Notice::new(Tone::Info, "You may not list both Deployments and Pods", detail));
    }
    operators
        .notices
        .extend(unreadable_notices(&survey.unreadable, |it| it.is::<Subscription>() || it.is::<Csv>()));
    operators
}

fn add_nodes(rows: &mut [OperatorRow], survey: &Survey) {
    let (places, groups) = (
        survey.fleet.as_ref().map(Fleet::group_of_each_node).unwrap_or_default(),
        survey.fleet.iter().flat_map(|it| &it.groups),
    );
    let titles: Vec<String> = groups.map(NodeGroup::title).collect();
    let mut by_deployment: BTreeMap<(&str, &str), Vec<&str>> = BTreeMap::new();
    for pod in survey.pods.iter().flatten().filter(|pod| pod.is_live()) {
        if let Some((deployment, node)) = pod.deployment.as_deref().zip(pod.node.as_deref()) {
            by_deployment.entry((pod.namespace(), deployment)).or_default().push(node);
        }
    }
    for OperatorRow { operator, .. } in rows {
        let csv = survey.snapshots.get(&operator.namespace).and_then(|it| it.csv(operator.csv.as_ref()?));
        let deployments = csv
            .into_iter()
            .flat_map(|csv| csv.deployments.iter().map(|it| (csv.namespace(), it.name.as_str())));
        let nodes: BTreeSet<&str> =
            deployments.filter_map(|it| by_deployment.get(&it)).flatten().copied().collect();
        let own_groups: BTreeSet<&String> =
            nodes.iter().filter_map(|node| titles.get(*places.get(node)?)).collect();
        operator.node_groups = own_groups.into_iter().cloned().collect();
        operator.nodes = nodes.into_iter().map(str::to_owned).collect();
    }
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

impl Operators {
    /// A shared dependency has several rows, and counts once.
    pub fn tally(&self) -> Vec<Badge> {
        let operators = self.rows.iter().map(|row| &row.operator);
        let states: BTreeMap<_, _> =
            operators.map(|it| ((&it.namespace, &it.subscription, &it.csv), it.verdict.state)).collect();
        state_counts(states.into_values())
    }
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
