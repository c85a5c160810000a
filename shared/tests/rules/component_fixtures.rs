//! Components as JSON, and saves of them.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{ComponentEdit, ComponentKind},
    component::Component,
    component_save::{Surroundings, plan_edit},
    objects::ComponentPod,
    validate::FieldError,
    write::{Attempt, Plan},
};

use crate::fixtures::{merge_patch, parse};

#[derive(Clone, Debug, PartialEq)]
pub struct Stored {
    pub kind: ComponentKind,
    pub object: Value,
}

impl Stored {
    /// `changes` is a merge patch on an object named "it", in "here" where the kind has namespaces.
    pub fn of(kind: ComponentKind, changes: Value) -> Self {
        let (namespace, name) =
            kind.singletons().first().map_or(("here", "it"), |it| (it.namespace, it.object));
        let metadata = json!({"name": name, "namespace": kind.is_namespaced().then_some(namespace), "resourceVersion": "1"});
        let mut object = json!({"apiVersion": kind.row.api_version, "metadata": metadata, "spec": {}, "status": {"version": "4.20.3"}});
        merge_patch(&mut object, &changes);
        Self { kind, object }
    }

    pub fn new(kind: &str, changes: Value) -> Self {
        Self::of(ComponentKind::named(kind).unwrap(), changes)
    }

    pub fn component(&self) -> Component {
        Component::new(self.kind, Arc::new(parse(self.object.clone())))
    }

    pub fn plan_in(&self, around: &Surroundings, body: Value) -> Result<Plan, Vec<FieldError>> {
        plan_edit(&self.component(), &ComponentEdit::parse(&body)?, around, &Attempt::default())
    }

    pub fn save(&mut self, body: Value) -> Result<Plan, Vec<FieldError>> {
        let plan = self.plan_in(&Surroundings::default(), body)?;
        plan.writes.iter().for_each(|write| merge_patch(&mut self.object, write.body()));
        // As the API server does.
        self.object["metadata"].as_object_mut().unwrap().retain(|_, it| *it != json!({}));
        Ok(plan)
    }

    pub fn undo(&mut self, plan: &Plan) {
        let present =
            self.component().placement.parts().map(|part| (part.row.name.to_owned(), part.own())).collect();
        self.save(json!(ComponentEdit::undoing(plan.undo.as_ref().unwrap(), &present))).unwrap();
    }

    /// The keys of the tolerations at a JSON pointer.
    pub fn keys(&self, pointer: &str) -> Vec<&str> {
        let list = self.object.pointer(&format!("{pointer}/tolerations")).and_then(Value::as_array);
        list.into_iter().flatten().map(|it| it["key"].as_str().unwrap_or_default()).collect()
    }
}

/// A pod of `workload`, given as `Kind/name`. Without a node, it is unschedulable.
pub fn pod(namespace: &str, workload: &str, node: Option<&str>, mut spec: Value) -> Value {
    let (kind, name) = workload.split_once('/').unwrap();
    let owner = match kind {
        "Deployment" => json!({"kind": "ReplicaSet", "name": format!("{name}-1")}),
        _ => json!({"kind": kind, "name": name}),
    };
    let status = match node {
        Some(_) => json!({"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}),
        None => crate::scene::unschedulable()["status"].clone(),
    };
    (spec["nodeName"], spec["containers"]) = (node.into(), json!([{"name": "c"}]));
    let metadata = json!({"name": format!("{name}-{}", node.unwrap_or("x")), "namespace": namespace, "labels": {"pod-template-hash": "1"}, "ownerReferences": [owner]});
    json!({"metadata": metadata, "spec": spec, "status": status})
}

pub fn inventory(stored: &[&Stored], pods: &[Value]) -> shared::component::Inventory {
    let all: Vec<Component> = stored.iter().map(|it| it.component()).collect();
    let pods_in = |namespace: &str| {
        let own = pods.iter().filter(|pod| pod["metadata"]["namespace"] == namespace);
        (namespace.to_owned(), own.map(|pod| Arc::new(parse::<ComponentPod>(pod.clone()))).collect())
    };
    shared::component::Inventory {
        pods: all.iter().flat_map(Component::pod_namespaces).map(pods_in).collect(),
        all,
        ..Default::default()
    }
}

pub fn fleet_of(nodes: &[(&str, &str, &str)]) -> shared::fit::Fleet {
    let node = |&(name, label, taint): &(&str, &str, &str)| {
        let labels =
            json!({"kubernetes.io/os": "linux", label: if label.contains("gpu") { "true" } else { "" }});
        let taints =
            Vec::from_iter((!taint.is_empty()).then(|| json!({"key": taint, "effect": "NoSchedule"})));
        Arc::new(parse(
            json!({"metadata": {"name": name, "labels": labels}, "spec": {"taints": taints}, "status": {"allocatable": {"pods": "250"}}}),
        ))
    };
    shared::fit::Fleet::new(&nodes.iter().map(node).collect::<Vec<_>>())
}

pub const INFRA: &str = "node-role.kubernetes.io/infra";
pub const MASTER: &str = "node-role.kubernetes.io/master";
pub const STORAGE: &str = "node.ocs.openshift.io/storage";

/// A master, two infra nodes and a GPU node, each with a taint.
pub fn tainted_fleet() -> shared::fit::Fleet {
    fleet_of(&[
        ("master", MASTER, MASTER),
        ("infra-0", INFRA, INFRA),
        ("infra-1", INFRA, INFRA),
        ("gpu", "nvidia.com/gpu.present", "nvidia.com/gpu"),
    ])
}
