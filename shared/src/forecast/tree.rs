//! An operator's pods and its dependents' after an edit, by the planner that a save uses.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, DECIDING, Field, Part},
    graph::{Doubt, Graph, Id, Link, Operator},
    objects::{Demand, Snapshot, Subscription},
    odf,
    propagation::{Family, INHERIT, INHERITED, PROPAGATE},
    save::{self, ConfigEdit},
    scheduling::Workload,
};

/// A namespace's operators, cut down to what decides their nodes, so that a browser can hold them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperatorTree {
    /// The name of the edited Subscription.
    root: String,
    operators: Vec<Linked>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Linked {
    subscription: Subscription,
    doubt: Option<Doubt>,
    children: BTreeMap<Id, Link>,
    deployments: Vec<(String, Demand)>,
}

/// By name, as the bundle has them.
pub(super) fn deployments(operator: &Operator) -> Vec<(String, Demand)> {
    let bundles = operator.csv.into_iter().flat_map(|csv| &csv.deployments);
    bundles
        .filter_map(|it| Some((it.name.clone(), Demand::of_pod(it.template.as_ref()?.spec.as_ref()?))))
        .collect()
}

fn placement_only(stored: &Subscription) -> Subscription {
    let ObjectMeta { name, uid, mut annotations, owner_references, deletion_timestamp, .. } =
        stored.metadata.clone();
    annotations
        .iter_mut()
        .for_each(|all| all.retain(|key, _| [PROPAGATE, INHERIT, INHERITED].contains(&key.as_str())));
    let metadata =
        ObjectMeta { name, uid, annotations, owner_references, deletion_timestamp, ..ObjectMeta::default() };
    let mut subscription = Subscription { metadata, spec: stored.spec.clone(), ..Subscription::default() };
    subscription.spec.config.0.retain(|name, _| DECIDING.contains(&name.as_str()));
    subscription
}

impl OperatorTree {
    /// `None` where the snapshot has no Subscription `name`.
    pub fn of(snapshot: &Snapshot, name: &str) -> Option<Self> {
        let graph = Graph::new(snapshot);
        let linked = |operator: &Operator| Linked {
            subscription: placement_only(operator.subscription),
            doubt: operator.doubt,
            children: operator.children.clone(),
            deployments: deployments(operator),
        };
        graph
            .find(name)
            .map(|_| Self { root: name.to_owned(), operators: graph.operators.iter().map(linked).collect() })
    }

    /// The pods after `changes` to the root's own config. `propagate` is `None` where it stays as it is.
    pub fn workloads(&self, changes: &Config, propagate: Option<&BTreeSet<Field>>) -> Vec<Workload> {
        let is_root = |it: &Linked| it.subscription.metadata.name.as_ref() == Some(&self.root);
        let Some(root) = self.operators.iter().position(is_root) else { return Vec::new() };
        let mut edited = self.operators[root].subscription.clone();
        save::apply::config(
            &mut edited,
            &ConfigEdit { fields: changes.clone(), propagate: propagate.cloned() },
        );

        let operators = self
            .operators
            .iter()
            .map(|it| Operator::unlinked(if is_root(it) { &edited } else { &it.subscription }, it.doubt));
        let link =
            |_: &[Operator], parent: Id, child: Id| self.operators[parent].children.get(&child).copied();
        let family = Family::over(Graph::linked(operators.collect(), link));
        let planned = |id: Id| family.plan(id).after.spec.config;
        let mut workloads = Vec::new();
        for id in family.graph.tree(root).into_iter().map(|branch| branch.id) {
            let mut config = planned(id);
            // Also where odf-operator is above the edited Subscription, and so outside its tree.
            if let Some(odf_operator) = odf::controller_of(&family.graph, id) {
                config.set_values(
                    Part::Tolerations,
                    odf::tolerations_of_child(&config, &planned(odf_operator)),
                );
            }
            workloads.extend(self.operators[id].deployments.iter().map(|(name, bundle)| {
                let (demand, mut replaced) = (bundle.clone().configured(&config), bundle.selector.clone());
                replaced.retain(|key, value| demand.selector.get(key) != Some(value));
                Workload { name: name.clone(), owner: family.graph.name(id).to_owned(), demand, replaced }
            }));
        }
        workloads
    }
}
