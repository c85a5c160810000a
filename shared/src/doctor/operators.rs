//! One namespace's operators, with their pods.

use std::collections::{BTreeMap, BTreeSet};

use super::{NodeIndex, Survey, wording::CHOOSE_NODES};
use crate::{
    api::{About, ChangedKind, Fix},
    config::{Config, Field, PLACEMENT},
    drift,
    graph::Id,
    health::{Health, Judge},
    objects::{Demand, Object, Pod, Snapshot},
    propagation::{Family, SourcedEntries},
};

pub(super) struct NamespaceOperators<'a> {
    pub survey: &'a Survey,
    pub namespace: &'a str,
    pub snapshot: &'a Snapshot,
    pub family: Family<'a>,
    /// One for each operator of the family.
    pub verdicts: Vec<Health>,
    /// Under `None`, those that belong to no Subscription.
    pods: BTreeMap<Option<Id>, Vec<&'a Pod>>,
}

impl<'a> NamespaceOperators<'a> {
    pub fn new(judge: &Judge<'a>, namespace: &'a str, snapshot: &'a Snapshot) -> Self {
        let family = Family::under(&judge.survey.policies, snapshot, &judge.survey.unreadable);
        let graph = &family.graph;
        let names = |id: Id| {
            graph[id]
                .csv
                .into_iter()
                .flat_map(|csv| [Some(csv), snapshot.successor_of(csv.name())])
                .flatten()
                .flat_map(|csv| &csv.deployments)
                .map(move |it| (it.name.as_str(), id))
        };
        let owners: BTreeMap<&str, Id> = graph.ids().flat_map(names).collect();
        let mut pods: BTreeMap<_, Vec<&Pod>> = BTreeMap::new();
        for pod in judge
            .pods_in(namespace)
            .iter()
            .filter(|pod| pod.is_live() && snapshot.csvs.is_some() && !snapshot.subscriptions.is_empty())
        {
            let is_an_operand =
                |name| !owners.contains_key(name) && judge.survey.components.placing(pod).is_some();
            if let Some(deployment) = pod.deployment.as_deref().filter(|name| !is_an_operand(*name)) {
                pods.entry(owners.get(deployment).copied()).or_default().push(pod);
            }
        }
        let verdicts = graph.operators.iter().map(|it| judge.operator(it.subscription, snapshot)).collect();
        Self { survey: judge.survey, namespace, snapshot, family, verdicts, pods }
    }

    pub fn pods(&self, id: Option<Id>) -> impl Iterator<Item = &'a Pod> {
        self.pods.get(&id).into_iter().flatten().copied()
    }

    pub fn about(&self, id: Id) -> About {
        let graph = &self.family.graph;
        About::new(ChangedKind::Subscription, self.namespace, graph.name(id), graph[id].title())
    }

    pub fn count_pods_in(&self, node_index: &mut NodeIndex) {
        for (id, pods) in &self.pods {
            for pod in pods {
                node_index.count(
                    id.map_or_else(
                        || {
                            About::other(
                                "Deployment",
                                self.namespace,
                                pod.deployment.as_deref().unwrap_or_default(),
                            )
                        },
                        |id| self.about(id),
                    ),
                    pod,
                );
            }
        }
    }

    /// The fields of its config that its Deployments lack.
    pub fn unapplied(&self, id: Id) -> BTreeSet<&'static str> {
        let operator = &self.family.graph[id];
        let drifts = operator.csv.map(|csv| {
            drift::of_operator(
                self.snapshot.successor_of(csv.name()).unwrap_or(csv),
                operator.subscription.config(),
                self.snapshot,
            )
        });
        drift::unapplied(&drifts.unwrap_or_default())
    }

    /// What one of its pods asks of a node under its present config.
    pub fn demand(&self, id: Id, pod: &Pod) -> Demand {
        let operator = &self.family.graph[id];
        let bundle = operator
            .csv
            .and_then(|csv| csv.deployments.iter().find(|it| Some(&it.name) == pod.deployment.as_ref()));
        let bundle =
            bundle.and_then(|it| it.template.as_ref()?.spec.as_ref()).map(Demand::of_pod).unwrap_or_default();
        self.survey.admission_in(self.namespace).applied_to(bundle.configured(operator.subscription.config()))
    }

    /// Opens the placement editors, and passes what is chosen on.
    pub fn choosing_nodes(&self, id: Id) -> Fix {
        self.fix(id, CHOOSE_NODES, to_edit(PLACEMENT.iter().map(|it| it.name())), PLACEMENT)
    }

    pub fn fix(&self, id: Id, label: &str, fields: Config, propagate: &[Field]) -> Fix {
        subscription_fix(&self.family, id, label, fields, propagate)
    }
}

/// The Subscription passes on `propagate`, beside what it passes on already.
pub(super) fn subscription_fix(
    family: &Family,
    id: Id,
    label: &str,
    fields: Config,
    propagate: &[Field],
) -> Fix {
    let subscription = family.graph[id].subscription;
    let mut passed = family.passed_on(id).filter(|_| !propagate.is_empty()).unwrap_or_default().fields;
    passed.extend(propagate);
    let own = SourcedEntries::own_config(subscription);
    Fix {
        propagate: passed.into_iter().collect(),
        ..Fix::new(label, ChangedKind::Subscription, subscription, &own, fields)
    }
}

/// A fix's fields that only say which editors to open.
pub(super) fn to_edit<'a>(names: impl IntoIterator<Item = &'a str>) -> Config {
    Config(names.into_iter().map(|name| (name.to_owned(), serde_json::Value::Null)).collect())
}
