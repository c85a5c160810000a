//! The forecast route's list of the operators in a tree.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::tree::{OperatorTree, deployments};
use crate::{
    config::{Config, DECIDING, Part, REQUIRED},
    graph::Id,
    objects::{Demand, Snapshot, Subscription},
    odf,
    policy::Policies,
    propagation::{Family, PROPAGATE, Propagate, SourcedEntries},
};

/// An operator in the edited tree. Berth plans from `tree` alone; the route keeps the other members for its clients.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Heir")]
pub struct TreeMember {
    /// On the first member, which is the edited one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Value>")]
    pub(super) tree: Option<OperatorTree>,
    subscription: String,
    /// By name, as the bundle has them.
    pub(super) deployments: Vec<(String, Demand)>,
    /// Its config where the root has no placement.
    unoffered: Config,
    /// Its config where the root passes on entries with the key `berth.console/probe`.
    probed: Config,
    /// Whether odf-operator gives it the root's tolerations, passed on or not.
    copied: bool,
}

/// `None` where the snapshot has no Subscription `name`.
pub(super) fn members(policies: &Policies, snapshot: &Snapshot, name: &str) -> Option<Vec<TreeMember>> {
    let stored = snapshot.subscription(name)?;
    let snapshots = [false, true].map(|probing| with_root_placement(snapshot, stored, probing));
    let [unoffered, probed] = snapshots.each_ref().map(Family::new);
    let graph = &probed.graph;
    let root = graph.find(name)?;
    let member = |id: Id| {
        let config = |family: &Family| {
            let mut config = family.plan(id).after.spec.config;
            config.0.retain(|name, _| DECIDING.contains(&name.as_str()));
            config
        };
        TreeMember {
            tree: (id == root).then(|| OperatorTree::under(policies, snapshot, name)).flatten(),
            subscription: graph.name(id).to_owned(),
            deployments: deployments(&graph[id]),
            unoffered: config(&unoffered),
            probed: config(&probed),
            copied: odf::controller_of(graph, id) == Some(root),
        }
    };
    Some(graph.tree(root).into_iter().map(|branch| member(branch.id)).collect())
}

/// The parts of config that are passed on and decide nodes.
const PARTS: [Part; 3] = [Part::NodeSelector, Part::Tolerations, Part::NodeAffinity];

/// A valid entry that nobody has.
fn probe(part: Part) -> Value {
    const KEY: &str = "berth.console/probe";
    let requirement = json!({"key": KEY, "operator": "Exists"});
    match part {
        Part::NodeSelector => json!({KEY: "probe"}),
        Part::Tolerations => requirement,
        _ => {
            json!({REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [requirement]}]}})
        }
    }
}

/// The snapshot with `root` offering the probes, or no placement at all.
fn with_root_placement(snapshot: &Snapshot, root: &Subscription, probing: bool) -> Snapshot {
    let (mut snapshot, mut root) = (snapshot.clone(), root.clone());
    let mut entries = SourcedEntries::or_all_own(&root);
    for part in PARTS {
        entries.replace_own(part, probing.then(|| probe(part)).as_slice());
    }
    entries.store_in(&mut root);
    root.set_annotation(PROPAGATE, Some(Propagate::annotation(&PARTS.map(Part::field).into())));
    snapshot.replace(root);
    snapshot
}
