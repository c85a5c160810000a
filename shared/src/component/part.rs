//! A component's parts: what each holds, and what its pods then ask of a node.

use std::collections::BTreeSet;

use k8s_openapi::api::core::v1::{Affinity, Toleration};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::{
    ComponentId,
    row::{BuiltIn, Merge, PartRow, Selector, Storage},
};
use crate::{
    config::{self, Config, Labels, REQUIRED, without},
    json::{canonical, items},
    objects::{Demand, WorkloadName},
};

/// All that decides where a component's pods go.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ComponentPlacement")]
pub struct Placement {
    pub id: ComponentId,
    pub api_version: String,
    pub pod_namespace: String,
    /// What the paths of its parts begin in: the spec, or the content of its annotation or its YAML.
    pub document: Value,
}

#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub row: &'static PartRow,
    placement: &'a Placement,
}

impl Placement {
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let rows = self.id.kind.in_version(&self.api_version).row.parts.iter();
        rows.map(|row| self.part_of(row)).filter(|part| {
            part.row.only_in.is_none_or(|name| name == self.id.name)
                && (!part.row.only_if_present || part.member().is_object())
        })
    }

    pub fn part_of(&self, row: &'static PartRow) -> Part<'_> {
        Part { row, placement: self }
    }

    pub fn part(&self, name: &str) -> Option<Part<'_>> {
        self.parts().find(|part| part.row.name == name)
    }
}

impl PartRow {
    pub fn steps(&self) -> Vec<&'static str> {
        self.path.split('.').filter(|step| !step.is_empty()).collect()
    }

    pub fn selector_steps(&self) -> Vec<&'static str> {
        let within = (self.selector == Selector::MatchLabels).then_some("matchLabels");
        self.steps().into_iter().chain(["nodeSelector"]).chain(within).collect()
    }

    pub fn takes_selector(&self) -> bool {
        !matches!(self.selector, Selector::Never(_))
    }

    /// Whether `workload` is one of its own, in the component `name`.
    pub fn places(&self, name: &str, workload: WorkloadName) -> bool {
        matches_any(self.workloads, name, workload)
    }
}

fn matches_any(patterns: &[&str], name: &str, workload: WorkloadName) -> bool {
    let matches = |pattern: &str| {
        let pattern = pattern.strip_prefix(workload.kind)?.strip_prefix('/')?;
        let (rest, pattern) = match pattern.split_once("{name}") {
            Some((before, after)) => (workload.name.strip_prefix(before)?.strip_prefix(name)?, after),
            None => (workload.name, pattern),
        };
        Some(match pattern.split_once('*') {
            Some((start, end)) => rest.strip_prefix(start)?.ends_with(end),
            None => rest == pattern,
        })
    };
    patterns.iter().any(|pattern| matches(pattern) == Some(true))
}

impl<'a> Part<'a> {
    fn at(self, steps: &[&str]) -> &'a Value {
        steps.iter().fold(&self.placement.document, |value, step| &value[step])
    }

    /// What holds its fields. Null where that is absent.
    pub fn member(self) -> &'a Value {
        self.at(&self.row.steps())
    }

    /// Where it is in the object, such as "spec.placement.mds".
    pub fn field(self) -> String {
        match self.placement.id.kind.row.storage {
            Storage::Spec => [vec!["spec"], self.row.steps()].concat().join("."),
            Storage::Annotation(key) => format!("the annotation {key}"),
            Storage::Yaml(key) => format!("{} in {key}", self.row.path),
        }
    }

    /// Whether `workload`, in `namespace`, is one of its own.
    pub fn places(self, namespace: &str, workload: WorkloadName) -> bool {
        let (row, name) = (self.row, &self.placement.id.name);
        (namespace == self.placement.pod_namespace && row.places(name, workload))
            || row.elsewhere.iter().any(|(at, all)| *at == namespace && matches_any(all, name, workload))
    }

    pub fn pod_namespaces(self) -> BTreeSet<&'a str> {
        let others = self.row.elsewhere.iter().map(|(namespace, _)| *namespace);
        others.chain([self.placement.pod_namespace.as_str()]).collect()
    }

    pub fn listed(self) -> &'a [Value] {
        items(&self.member()["tolerations"])
    }

    pub fn selector(self) -> Labels {
        Labels::deserialize(self.at(&self.row.selector_steps())).unwrap_or_default()
    }

    pub fn built_in(self) -> Vec<Value> {
        let toleration = |BuiltIn { key, value, operator, effect }: &BuiltIn| {
            let value = value.replace("{namespace}", &self.placement.pod_namespace);
            canonical(&json!({"key": key, "operator": operator, "value": value, "effect": effect}))
        };
        self.row.built_in.iter().map(toleration).collect()
    }

    /// Those that must stand in its list beside its own.
    pub fn to_repeat(self) -> Vec<Value> {
        if self.row.merge == Merge::Kept { Vec::new() } else { self.built_in() }
    }

    fn replaces_built_in(self) -> bool {
        match self.row.merge {
            Merge::Kept | Merge::KeptByLaterBuilds => false,
            Merge::Lost => !self.listed().is_empty(),
            Merge::LostWithAnyField => self.member().is_object(),
        }
    }

    /// The built-in tolerations that somebody's edit has dropped.
    pub fn lost(self) -> Vec<Value> {
        without(&self.built_in(), self.listed()).into_iter().filter(|_| self.replaces_built_in()).collect()
    }

    pub fn built_in_in_force(self) -> Vec<Value> {
        without(&self.built_in(), &self.lost())
    }

    /// What an editor shows and changes.
    pub fn own(self) -> Config {
        self.config_with(without(self.listed(), &self.to_repeat()))
    }

    /// With the built-in tolerations that are in force.
    pub fn effective(self) -> Config {
        self.config_with([without(&self.built_in_in_force(), self.listed()), self.listed().to_vec()].concat())
    }

    fn config_with(self, tolerations: Vec<Value>) -> Config {
        Config::placement_in(&json!({"nodeSelector": self.selector(), "tolerations": tolerations}))
    }

    /// What a new pod of `workload` asks of a node. `present` is one of today's, with what Berth can't know otherwise.
    pub fn demand(self, workload: WorkloadName, present: Option<&Demand>) -> Demand {
        let (row, member) = (self.row, self.member());
        let has_defaults =
            row.defaults_for.is_empty() || matches_any(row.defaults_for, &self.placement.id.name, workload);
        let tolerations =
            if has_defaults { self.effective() } else { self.config_with(self.listed().to_vec()) };
        let mut selector = self.selector();
        if selector.is_empty() && has_defaults {
            selector = row
                .default_selector
                .iter()
                .map(|(key, value)| ((*key).to_owned(), (*value).to_owned()))
                .collect();
        }
        let own_affinity = match &member["nodeAffinity"] {
            Value::Null => member["affinity"].clone(),
            node => json!({"nodeAffinity": node}),
        };
        let has_default_labels =
            has_defaults && !(row.merge == Merge::LostWithAnyField && member.is_object());
        let affinity = match present {
            Some(pod) if !pod.is_daemon && row.merge != Merge::LostWithAnyField => pod.affinity.clone(),
            _ => Affinity::deserialize(&own_affinity)
                .ok()
                .or(any_label(row.default_labels).filter(|_| has_default_labels)),
        };
        let typed = tolerations
            .values(config::Part::Tolerations)
            .iter()
            .filter_map(|it| Toleration::deserialize(it).ok());
        Demand {
            selector,
            affinity,
            tolerations: typed.collect(),
            is_daemon: workload.kind == "DaemonSet",
            ..present.cloned().unwrap_or_default()
        }
    }

    /// Stands for its pods where none is known.
    pub fn usual_workload(self) -> WorkloadName<'static> {
        let (kind, name) = self.row.workloads.first().and_then(|it| it.split_once('/')).unwrap_or_default();
        WorkloadName { kind, name }
    }

    /// Whether a pod that asks this was made with all that the part holds now.
    pub fn is_applied_to(self, pod: &Demand) -> bool {
        let has = |wanted: &Value| {
            let Ok(wanted) = Toleration::deserialize(wanted) else { return true };
            wanted.key.as_ref().is_some_and(|key| key.starts_with("node.kubernetes.io/"))
                || pod.has_toleration(&wanted)
        };
        self.own().values(config::Part::Tolerations).iter().all(has)
            && self.selector().iter().all(|(key, value)| pod.selector.get(key) == Some(value))
    }
}

fn any_label(keys: &[&str]) -> Option<Affinity> {
    let terms: Vec<Value> =
        keys.iter().map(|key| json!({"matchExpressions": [{"key": key, "operator": "Exists"}]})).collect();
    Affinity::deserialize(json!({"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": terms}}}))
        .ok()
        .filter(|_| !keys.is_empty())
}

/// Whether both have the same selector and tolerations, in any order.
pub fn same_placement(a: &Config, b: &Config) -> bool {
    let [first, second] = [a, b].map(|it| it.values(config::Part::Tolerations));
    a.node_selector() == b.node_selector()
        && without(first, second).is_empty()
        && without(second, first).is_empty()
}
