//! The anti-affinity term that keeps other hosted clusters' VMs off a node.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    config::{Labels, REQUIRED},
    json::canonical,
    objects::{Demand, Hosting, INFRA_LABEL, Launcher, Object},
};

/// A node on which another hosted cluster has a VM, or a pod that imports a volume.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct Neighbour {
    pub node: String,
    pub cluster: String,
    /// Whether that VM has the term.
    pub isolates: bool,
}

/// The nodes that are closed to a VM. The term works both ways, so it is enough that either VM has it.
pub(super) fn occupied(neighbours: &[Neighbour], has_term: bool) -> Labels {
    neighbours
        .iter()
        .filter(|it| has_term || it.isolates)
        .map(|it| (it.node.clone(), it.cluster.clone()))
        .collect()
}

impl Launcher {
    pub fn isolates(&self) -> bool {
        self.label(INFRA_LABEL).is_some_and(|id| isolates(&self.affinity, id))
    }
}

impl Hosting {
    /// As `namespace/name`, or the infra ID where the user can't see the cluster's pools.
    pub fn cluster_of_vm(&self, vm: &impl Object) -> String {
        let of_pool = self.pools.iter().find(|pool| pool.vm_namespace() == vm.namespace());
        of_pool.map_or_else(
            || vm.label(INFRA_LABEL).unwrap_or(vm.namespace()).to_owned(),
            |pool| pool.cluster_address(),
        )
    }

    /// Those of the cluster whose VMs are in `vm_namespace`; `None` where the user may not list VMs' pods.
    pub fn neighbours_of(&self, vm_namespace: &str) -> Option<Vec<Neighbour>> {
        self.launchers.as_ref()?;
        let mut clusters = BTreeMap::new();
        let neighbour = |it: &Launcher| {
            let cluster =
                clusters.entry(it.namespace().to_owned()).or_insert_with(|| self.cluster_of_vm(it)).clone();
            Some(Neighbour { node: it.pod.node.clone()?, cluster, isolates: it.isolates() })
        };
        let mut all: Vec<_> = self
            .pods_with_infra_id()
            .filter(|it| it.namespace() != vm_namespace)
            .filter_map(neighbour)
            .collect();
        all.sort();
        all.dedup();
        Some(all)
    }

    /// What an unschedulable VM asks of a node, with its own term and its neighbours'.
    pub fn unmet_demand(&self, launcher: &Launcher) -> Option<Demand> {
        let neighbours = self.neighbours_of(launcher.namespace()).unwrap_or_default();
        Some(Demand { occupied: occupied(&neighbours, launcher.isolates()), ..*launcher.pod.unmet.clone()? })
    }
}

pub(super) fn append_path() -> String {
    format!("/spec/template/spec/affinity/podAntiAffinity/{REQUIRED}/-")
}

pub fn isolation_term(infra_id: &str) -> Value {
    json!({
        "labelSelector": {"matchExpressions": [
            {"key": INFRA_LABEL, "operator": "Exists"},
            {"key": INFRA_LABEL, "operator": "NotIn", "values": [infra_id]},
        ]},
        "namespaceSelector": {},
        "topologyKey": "kubernetes.io/hostname",
    })
}

pub(super) fn is_term(term: &Value, infra_id: &str) -> bool {
    let mut term = canonical(term);
    if let Some(Value::Array(expressions)) = term.pointer_mut("/labelSelector/matchExpressions") {
        expressions.sort_by_cached_key(Value::to_string);
    }
    term == isolation_term(infra_id)
}

pub fn isolates(affinity: &Value, infra_id: &str) -> bool {
    affinity["podAntiAffinity"][REQUIRED]
        .as_array()
        .is_some_and(|terms| terms.iter().any(|term| is_term(term, infra_id)))
}

/// Drops the term from an affinity or any part of one, and what only held it.
pub(super) fn without_term(value: &Value, infra_id: &str) -> Value {
    let is_holder = |name: &str| ["affinity", "podAntiAffinity", REQUIRED].contains(&name);
    match value {
        Value::Array(terms) => terms.iter().filter(|term| !is_term(term, infra_id)).cloned().collect(),
        Value::Object(members) => members
            .iter()
            .map(|(name, value)| {
                (name, if is_holder(name) { without_term(value, infra_id) } else { value.clone() })
            })
            .filter(|(name, value)| !is_holder(name) || !crate::json::is_empty(value))
            .collect(),
        scalar => scalar.clone(),
    }
}
