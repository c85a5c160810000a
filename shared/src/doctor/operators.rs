//! One namespace's operators, with their pods.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{NodeIndex, Survey};
use crate::{
    api::{About, ChangedKind, Fix},
    config::{Config, Field},
    drift,
    graph::Id,
    objects::{Demand, Object, Pod, Snapshot},
    propagation::{Family, Propagate, SourcedEntries},
};

pub(super) struct NamespaceOperators<'a> {
    pub survey: &'a Survey,
    pub namespace: &'a str,
    pub snapshot: &'a Snapshot,
    pub family: Family<'a>,
    /// Under `None`, those that no Subscription reaches.
    pods: BTreeMap<Option<Id>, Vec<&'a Pod>>,
}

impl<'a> NamespaceOperators<'a> {
    pub fn new(survey: &'a Survey, namespace: &'a str, snapshot: &'a Snapshot, all: &'a [Arc<Pod>]) -> Self {
        let family = Family::new(snapshot);
        let graph = &family.graph;
        let names = |id: Id| {
            graph[id].csv.into_iter().flat_map(|csv| &csv.deployments).map(move |it| (it.name.as_str(), id))
        };
        let owners: BTreeMap<&str, Id> = graph.ids().flat_map(names).collect();
        let mut pods: BTreeMap<_, Vec<&Pod>> = BTreeMap::new();
        for pod in
            all.iter().filter(|pod| !pod.finished && !pod.is_being_deleted() && snapshot.csvs.is_some())
        {
            if let Some(deployment) = pod.deployment.as_deref() {
                pods.entry(owners.get(deployment).copied()).or_default().push(pod);
            }
        }
        Self { survey, namespace, snapshot, family, pods }
    }

    pub fn pods(&self, id: Option<Id>) -> impl Iterator<Item = &'a Pod> {
        self.pods.get(&id).into_iter().flatten().copied()
    }

    pub fn about(&self, id: Id) -> About {
        let graph = &self.family.graph;
        About {
            namespace: self.namespace.to_owned(),
            kind: Some(ChangedKind::Subscription),
            name: graph.name(id).to_owned(),
            title: graph[id].title().to_owned(),
        }
    }

    pub fn about_unreached(&self, pod: &Pod) -> About {
        let name = pod.deployment.clone().unwrap_or_default();
        About { namespace: self.namespace.to_owned(), kind: None, title: name.clone(), name }
    }

    pub fn count_pods_in(&self, node_index: &mut NodeIndex) {
        for (id, pods) in &self.pods {
            for pod in pods {
                node_index.count(id.map_or_else(|| self.about_unreached(pod), |id| self.about(id)), pod);
            }
        }
    }

    /// The fields of its config that its Deployments lack.
    pub fn unapplied(&self, id: Id) -> BTreeSet<&'static str> {
        let operator = &self.family.graph[id];
        let drifts =
            operator.csv.map(|csv| drift::of_operator(csv, operator.subscription.config(), self.snapshot));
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
        Demand {
            imposed: self.survey.admission_in(self.namespace).imposed(),
            ..bundle.configured(operator.subscription.config())
        }
    }

    pub fn fix(&self, id: Id, label: &str, fields: Config, propagate: &[Field]) -> Fix {
        let subscription = self.family.graph[id].subscription;
        let mut passed =
            Propagate::of(subscription).filter(|_| !propagate.is_empty()).unwrap_or_default().fields;
        passed.extend(propagate);
        Fix {
            propagate: passed.into_iter().collect(),
            ..Fix::new(
                label,
                ChangedKind::Subscription,
                subscription,
                &SourcedEntries::own_config(subscription),
                fields,
            )
        }
    }
}

/// A fix's fields that only say which editors to open.
pub(super) fn to_edit<'a>(names: impl IntoIterator<Item = &'a str>) -> Config {
    Config(names.into_iter().map(|name| (name.to_owned(), serde_json::Value::Null)).collect())
}
