//! The pods that a component will have after an edit.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{ComponentEdit, edit::chosen_parts, rewrite};
use crate::{
    component::{Component, Inventory, Placement},
    objects::{ComponentPod, Demand, Object, WorkloadName},
    scheduling::Workload,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct ComponentForecast {
    /// Without the settings that place nothing.
    pub placement: Placement,
    pub workloads: Vec<PartWorkload>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct PartWorkload {
    pub part: String,
    pub kind: String,
    pub name: String,
    /// Of its newest pod.
    pub demand: Demand,
}

impl ComponentForecast {
    pub fn new(component: &Component, inventory: &Inventory) -> Self {
        let mut placement = Placement { document: json!({}), ..component.placement.clone() };
        let mut workloads = Vec::new();
        for part in component.placement.parts() {
            if let Some(member) = part.member().as_object() {
                let fields = ["tolerations", "nodeSelector", "affinity", "nodeAffinity"];
                let placing: Value =
                    member.clone().into_iter().filter(|(key, _)| fields.contains(&key.as_str())).collect();
                match part.row.steps().as_slice() {
                    [] => placement.document = placing,
                    steps => rewrite::set(&mut placement.document, steps, Some(placing)),
                }
            }
            workloads.extend(inventory.workloads_of(component, part).into_iter().filter_map(
                |(workload, pods)| {
                    let demand = newest(&pods)?.demand.as_ref().clone();
                    Some(PartWorkload {
                        part: part.row.name.to_owned(),
                        kind: workload.kind.to_owned(),
                        name: workload.name.to_owned(),
                        demand,
                    })
                },
            ));
        }
        Self { placement, workloads }
    }

    /// Of the parts that `edit` is for. Where none of those has a pod, each part stands for its pods.
    pub fn workloads(&self, edit: &ComponentEdit) -> Vec<Workload> {
        let names = [edit.part.clone(), edit.parts.keys().cloned().collect()].concat();
        let (Ok(chosen), Ok(wanted)) = (chosen_parts(&self.placement, &names), edit.wanted(&self.placement))
        else {
            return Vec::new();
        };
        let mut edited = self.placement.clone();
        for part in &chosen {
            wanted.get(part.row.name).into_iter().for_each(|own| rewrite::place(&mut edited, part.row, own));
        }
        let parts: BTreeMap<&str, _> =
            chosen.iter().map(|it| (it.row.name, edited.part_of(it.row))).collect();
        let known = self.workloads.iter().filter_map(|it| {
            let workload = WorkloadName { kind: &it.kind, name: &it.name };
            Some(Workload::alone(&it.name, parts.get(it.part.as_str())?.demand(workload, Some(&it.demand))))
        });
        match known.collect::<Vec<_>>() {
            known if known.is_empty() => {
                let name = |part: &str| format!("the pods of {part}");
                parts
                    .values()
                    .map(|part| {
                        Workload::alone(&name(part.row.name), part.demand(part.usual_workload(), None))
                    })
                    .collect()
            }
            known => known,
        }
    }
}

pub(super) fn newest<'a>(pods: &[&'a ComponentPod]) -> Option<&'a ComponentPod> {
    pods.iter().copied().max_by_key(|pod| pod.creation_time())
}
