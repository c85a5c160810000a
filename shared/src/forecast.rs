//! All that it takes to say where pods will land after an edit, so that the browser can work it
//! out on each keystroke without asking the server.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{
    config::{Config, DECIDING, Field, Labels, Part, REQUIRED},
    graph::Id,
    json,
    nodepool::{PlacementEdit, Template},
    objects::{Demand, Snapshot, Subscription},
    odf,
    propagation::{Family, Holdings, PROPAGATE, Propagate},
    scheduling::{Admission, Workload},
};

/// The parts of config that are passed on and decide nodes.
const PARTS: [Part; 3] = [Part::NodeSelector, Part::Tolerations, Part::NodeAffinity];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    pub admission: Admission,
    pub prospect: Prospect,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Prospect {
    /// The edited Subscription's own config, and its tree with itself first.
    Operators {
        own: Config,
        propagate: BTreeSet<Field>,
        heirs: Vec<Heir>,
    },
    Pool {
        name: String,
        template: Box<Template>,
    },
    /// An operator that is not installed yet. Catalogs don't show its pods.
    Package(String),
}

/// An operator in the edited tree. What its other parents, opt-outs and overrides make of an offer
/// is found by planning twice, so that no rule of propagation is written again here.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Heir {
    subscription: String,
    /// By name, as the bundle has them.
    deployments: Vec<(String, Demand)>,
    /// Its config where the root has no placement.
    unoffered: Config,
    /// Its config where the root offers [`probe`].
    probed: Config,
    /// Whether odf-operator gives it the root's tolerations, passed on or not.
    copied: bool,
}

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
fn rehearsal(snapshot: &Snapshot, root: &Subscription, probing: bool) -> Snapshot {
    let (mut snapshot, mut root) = (snapshot.clone(), root.clone());
    let mut holdings = Holdings::or_all_own(&root);
    for part in PARTS {
        holdings.replace_own(part, probing.then(|| probe(part)).as_slice());
    }
    holdings.store_in(&mut root);
    root.set_annotation(PROPAGATE, Some(Propagate::annotation(&PARTS.map(Part::field).into())));
    snapshot.replace(root);
    snapshot
}

impl Prospect {
    pub fn of_tree(snapshot: &Snapshot, name: &str) -> Option<Self> {
        let stored = snapshot.subscription(name)?;
        let rehearsals = [false, true].map(|probing| rehearsal(snapshot, stored, probing));
        let [unoffered, probed] = rehearsals.each_ref().map(Family::new);
        let graph = &probed.graph;
        let root = graph.find(name)?;
        let heir = |id: Id| {
            let config = |family: &Family| {
                let mut config = family.plan(id).after.spec.config;
                config.0.retain(|name, _| DECIDING.contains(&name.as_str()));
                config
            };
            let bundles = graph[id].csv.into_iter().flat_map(|csv| &csv.deployments);
            Heir {
                subscription: graph.name(id).to_owned(),
                deployments: bundles
                    .filter_map(|it| {
                        Some((it.name.clone(), Demand::of_pod(it.template.as_ref()?.spec.as_ref()?)))
                    })
                    .collect(),
                unoffered: config(&unoffered),
                probed: config(&probed),
                copied: odf::controller_of(graph, id) == Some(root),
            }
        };
        Some(Self::Operators {
            own: Holdings::own_config(stored),
            propagate: Propagate::of(stored).unwrap_or_default().fields,
            heirs: graph.tree(root).into_iter().map(|branch| heir(branch.id)).collect(),
        })
    }
}

impl Heir {
    fn config(&self, own: &Config, passed: &BTreeSet<Field>) -> Config {
        let mut config = self.unoffered.clone();
        for part in PARTS {
            let offered: Vec<Value> =
                own.values(part).iter().filter(|it| !json::is_empty(it)).cloned().collect();
            let (without, probed) = (self.unoffered.values(part), self.probed.values(part));
            let takes = probed.contains(&probe(part));
            let values = match part {
                Part::Tolerations if self.copied => without
                    .iter()
                    .filter(|it| it["key"] == odf::STORAGE_TAINT)
                    .cloned()
                    .chain(offered)
                    .collect(),
                _ if offered.is_empty() || !passed.contains(&part.field()) => continue,
                Part::Tolerations if takes => [without, &offered].concat(),
                _ if takes || offered == without => offered,
                _ => probed.to_vec(),
            };
            config.set_values(part, values);
        }
        config
    }

    /// The root's own fields win over what it inherits.
    fn root_config(&self, own: &Config) -> Config {
        let mut config = own.clone();
        for part in PARTS.into_iter().filter(|part| part.field() != Field::Affinity || !own.erases_affinity())
        {
            if part.is_list() || own.values(part).is_empty() {
                config.set_values(part, [self.unoffered.values(part), own.values(part)].concat());
            }
        }
        config
    }
}

impl Forecast {
    /// The pods after `changes` to the own config. `propagate` is `None` where it stays as it is.
    pub fn workloads(&self, changes: &Config, propagate: Option<&BTreeSet<Field>>) -> Vec<Workload> {
        let alone = |name: &str, demand| Workload {
            name: name.to_owned(),
            owner: name.to_owned(),
            demand,
            replaced: Labels::new(),
        };
        let mut workloads = match &self.prospect {
            Prospect::Package(name) => {
                let unknown = Demand { containers: vec![Default::default()], ..Demand::default() };
                vec![alone(name, unknown.configured(changes))]
            }
            Prospect::Pool { name, template } => {
                let edited = template
                    .edited(&PlacementEdit { fields: changes.clone(), ..PlacementEdit::default() }, false);
                edited.map(|(.., effective)| alone(name, template.demand(&effective))).into_iter().collect()
            }
            Prospect::Operators { own, propagate: stored, heirs } => {
                let (own, mut workloads) = (own.overlaid(changes), Vec::new());
                for (at, heir) in heirs.iter().enumerate() {
                    let config = if at == 0 {
                        heir.root_config(&own)
                    } else {
                        heir.config(&own, propagate.unwrap_or(stored))
                    };
                    workloads.extend(heir.deployments.iter().map(|(name, bundle)| {
                        let (demand, mut replaced) =
                            (bundle.clone().configured(&config), bundle.selector.clone());
                        replaced.retain(|key, value| demand.selector.get(key) != Some(value));
                        Workload { name: name.clone(), owner: heir.subscription.clone(), demand, replaced }
                    }));
                }
                workloads
            }
        };
        let imposed = self.admission.imposed();
        workloads.iter_mut().for_each(|workload| workload.demand.imposed.clone_from(&imposed));
        workloads
    }

    /// What it leaves out, beyond [`super::UNPREDICTED`].
    pub fn caveats(&self) -> Vec<String> {
        let unknown = match &self.prospect {
            Prospect::Package(_) => {
                Some("Catalogs don't show an operator's pods, so only this config is counted.".to_owned())
            }
            Prospect::Pool { .. } => None,
            Prospect::Operators { heirs, .. } => {
                let all_unknown = heirs.iter().all(|heir| heir.deployments.is_empty());
                all_unknown.then(|| {
                    "Its pods are not known: it has no ClusterServiceVersion that you may read.".to_owned()
                })
            }
        };
        unknown.into_iter().chain(self.admission.caveat().map(str::to_owned)).collect()
    }
}
