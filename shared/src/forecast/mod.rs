//! All that it takes to say which pods there will be after an edit, so that the browser can work it
//! out on each keystroke without asking the server.

mod member;
mod tree;

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use member::TreeMember;
pub use tree::OperatorTree;

use crate::{
    component_save::{ComponentEdit, ComponentForecast},
    config::{Config, Field},
    nodepool::{PlacementEdit, Template},
    objects::{Demand, Snapshot, Subscription},
    policy::Policies,
    propagation::{NewSubscription, Propagate, SourcedEntries},
    scheduling::{Admission, Workload},
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Forecast {
    pub admission: Admission,
    /// What the pods are made from.
    pub prospect: WorkloadSource,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "Prospect")]
pub enum WorkloadSource {
    /// The edited Subscription's own config, and its tree with itself first.
    Operators {
        own: Config,
        propagate: BTreeSet<Field>,
        heirs: Vec<TreeMember>,
    },
    Pool {
        name: String,
        template: Box<Template>,
    },
    /// An operator that is not installed yet. Catalogs don't show its pods.
    Package(String),
    /// The same, with what policies add to its config.
    UnderPolicies {
        title: String,
        #[schemars(with = "serde_json::Value")]
        subscription: Box<NewSubscription>,
    },
    /// Any operator that gets the edited policy, which has this config stored.
    Policy(Config),
    /// A component, and the parts that are edited; none stands for all.
    Component {
        component: Box<ComponentForecast>,
        parts: Vec<String>,
    },
}

impl WorkloadSource {
    /// [`Self::of_tree_under`], where the policies are not known.
    pub fn of_tree(snapshot: &Snapshot, name: &str) -> Option<Self> {
        Self::of_tree_under(&Policies::default(), snapshot, name)
    }

    pub fn of_tree_under(policies: &Policies, snapshot: &Snapshot, name: &str) -> Option<Self> {
        let stored = snapshot.subscription(name)?;
        Some(Self::Operators {
            own: SourcedEntries::own_config(stored),
            propagate: Propagate::of(stored).unwrap_or_default().fields,
            heirs: member::members(policies, snapshot, name)?,
        })
    }

    /// The same with a pool's isolation turned on or off, where that edit can be made.
    pub fn with_isolation(mut self, isolate: Option<bool>) -> Self {
        if let Self::Pool { template, .. } = &mut self
            && let Ok(edited) = template.edit(&PlacementEdit { isolate, ..PlacementEdit::default() }, false)
        {
            **template = edited.template;
        }
        self
    }

    /// The same, for these parts of a component.
    pub fn with_parts(mut self, chosen: Vec<String>) -> Self {
        if let Self::Component { parts, .. } = &mut self {
            *parts = chosen;
        }
        self
    }

    /// The pods after `changes` to the own config. `propagate` is `None` where it stays as it is.
    pub fn workloads(&self, changes: &Config, propagate: Option<&BTreeSet<Field>>) -> Vec<Workload> {
        match self {
            Self::Operators { heirs: members, .. } => members
                .iter()
                .flat_map(|it| &it.tree)
                .flat_map(|tree| tree.workloads(changes, propagate))
                .collect(),
            Self::Pool { name, template } => {
                let edit = PlacementEdit { fields: changes.clone(), ..PlacementEdit::default() };
                let edited = template.edit(&edit, false);
                edited.iter().map(|it| Workload::alone(name, template.demand(&it.effective))).collect()
            }
            Self::Package(name) => unknown_pod(name, changes),
            Self::UnderPolicies { title, subscription } => unknown_pod(
                title,
                subscription.once_installed(&Subscription::with_config(changes)).after.config(),
            ),
            Self::Component { component, parts } => component.workloads(&ComponentEdit {
                part: parts.clone(),
                fields: changes.clone(),
                ..ComponentEdit::default()
            }),
            Self::Policy(stored) => unknown_pod("An operator", &stored.overlaid(changes)),
        }
    }
}

fn unknown_pod(name: &str, config: &Config) -> Vec<Workload> {
    let unknown = Demand { containers: vec![Default::default()], ..Demand::default() };
    vec![Workload::alone(name, unknown.configured(config))]
}

impl Forecast {
    /// [`WorkloadSource::workloads`], with what admission adds to them.
    pub fn workloads(&self, changes: &Config, propagate: Option<&BTreeSet<Field>>) -> Vec<Workload> {
        self.admission.admit(self.prospect.workloads(changes, propagate))
    }

    /// What it leaves out, beyond what node fit never predicts.
    pub fn caveats(&self) -> Vec<String> {
        let unknown = match &self.prospect {
            WorkloadSource::Package(_) => {
                Some("Catalogs don't show an operator's pods, so only this config is counted.".to_owned())
            }
            WorkloadSource::UnderPolicies { .. } => {
                Some("Catalogs don't show an operator's pods, so only this config and what policies add are counted.".to_owned())
            }
            WorkloadSource::Policy(_) => {
                Some("This is for a pod with only the policy's placement. The preview checks each operator's own pods.".to_owned())
            }
            WorkloadSource::Component { component, .. } => component.workloads.is_empty().then(|| {
                "None of its pods is known, so only its placement is counted.".to_owned()
            }),
            WorkloadSource::Pool { template, .. } => template.neighbours.is_none().then(|| {
                "You may not list the pods of other hosted clusters, so isolation is not counted.".to_owned()
            }),
            WorkloadSource::Operators { heirs: members, .. } => {
                let all_unknown = members.iter().all(|it| it.deployments.is_empty());
                all_unknown.then(|| {
                    "Its pods are not known: it has no ClusterServiceVersion that you may read.".to_owned()
                })
            }
        };
        unknown.into_iter().chain(self.admission.caveat().map(str::to_owned)).collect()
    }
}
