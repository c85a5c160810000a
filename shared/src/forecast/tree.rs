//! An operator's pods and its dependents' after an edit, by the planner that a save uses.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::ObjectMeta;
use serde::{Deserialize, Serialize};

use crate::{
    config::{Config, DECIDING, Field, Part},
    graph::{Doubt, Graph, Id, Link, Operator},
    objects::{Demand, Object, Snapshot, Subscription},
    odf,
    policy::Policies,
    propagation::{BundlePods, Family, INHERIT, INHERITED, PROPAGATE, PROPAGATE_DEFAULT},
    save::{self, ConfigEdit},
    scheduling::Workload,
};

/// A namespace's operators, cut down to what decides their nodes, so that a browser can hold them.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OperatorTree {
    /// The name of the edited Subscription.
    root: String,
    operators: Vec<Linked>,
    #[serde(default)]
    policies: Policies,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Linked {
    subscription: Subscription,
    doubt: Option<Doubt>,
    children: BTreeMap<Id, Link>,
    deployments: Vec<(String, Demand)>,
    /// Only where there is a policy to check against them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pods: Option<BundlePods>,
}

/// By name, as the bundle has them.
pub(super) fn deployments(operator: &Operator) -> Vec<(String, Demand)> {
    let bundles = operator.csv.into_iter().flat_map(|csv| &csv.deployments);
    bundles
        .filter_map(|it| Some((it.name.clone(), Demand::of_pod(it.template.as_ref()?.spec.as_ref()?))))
        .collect()
}

fn placement_only(stored: &Subscription) -> Subscription {
    let ObjectMeta {
        name,
        namespace,
        uid,
        labels,
        mut annotations,
        owner_references,
        deletion_timestamp,
        ..
    } = stored.metadata.clone();
    annotations.iter_mut().for_each(|all| {
        all.retain(|key, _| [PROPAGATE, PROPAGATE_DEFAULT, INHERIT, INHERITED].contains(&key.as_str()))
    });
    let metadata = ObjectMeta {
        name,
        namespace,
        uid,
        labels,
        annotations,
        owner_references,
        deletion_timestamp,
        ..ObjectMeta::default()
    };
    let mut subscription = Subscription { metadata, spec: stored.spec.clone(), ..Subscription::default() };
    subscription.spec.config.0.retain(|name, _| DECIDING.contains(&name.as_str()));
    subscription
}

impl OperatorTree {
    /// [`Self::under`], where the policies are not known.
    pub fn of(snapshot: &Snapshot, name: &str) -> Option<Self> {
        Self::under(&Policies::default(), snapshot, name)
    }

    /// `None` where the snapshot has no Subscription `name`.
    pub fn under(policies: &Policies, snapshot: &Snapshot, name: &str) -> Option<Self> {
        let (graph, mut policies) =
            (Graph::new(snapshot), policies.within(snapshot.subscription(name)?.namespace()));
        for spec in policies.all.iter_mut().flatten().flat_map(|it| &mut it.spec) {
            spec.config.0.retain(|name, _| DECIDING.contains(&name.as_str()));
        }
        let linked = |operator: &Operator| Linked {
            subscription: placement_only(operator.subscription),
            doubt: operator.doubt,
            children: operator.children.clone(),
            deployments: deployments(operator),
            pods: (!policies.list().is_empty()).then(|| BundlePods::of(operator, snapshot)),
        };
        Some(Self {
            root: name.to_owned(),
            operators: graph.operators.iter().map(linked).collect(),
            policies,
        })
    }

    /// With `edited` in the place of the Subscription `root`.
    fn family<'a>(&'a self, root: Id, edited: &'a Subscription) -> Family<'a> {
        let operators =
            self.operators.iter().enumerate().map(|(id, it)| {
                Operator::unlinked(if id == root { edited } else { &it.subscription }, it.doubt)
            });
        let link =
            |_: &[Operator], parent: Id, child: Id| self.operators[parent].children.get(&child).copied();
        let pods = |_: &Graph, id: Id| self.operators[id].pods.clone().unwrap_or(BundlePods::Unreadable);
        Family::over(Graph::linked(operators.collect(), link), &self.policies, pods)
    }

    /// The pods after `changes` to the root's own config. `propagate` is `None` where it stays as it is.
    pub fn workloads(&self, changes: &Config, propagate: Option<&BTreeSet<Field>>) -> Vec<Workload> {
        let Some(root) = self.operators.iter().position(|it| it.subscription.name() == self.root) else {
            return Vec::new();
        };
        let mut edited = self.operators[root].subscription.clone();
        let by_default = edited
            .annotation(PROPAGATE)
            .is_none()
            .then(|| self.family(root, &edited).passed_by_default(root).cloned());
        save::apply::config(
            &mut edited,
            &ConfigEdit { fields: changes.clone(), propagate: propagate.cloned() },
            by_default.flatten().as_ref(),
        );
        let family = self.family(root, &edited);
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
