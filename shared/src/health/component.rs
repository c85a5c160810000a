//! What state a component is in, and why.

use super::{Cause, FindingKind, Health, HealthState, Survey, pod_fault};
use crate::{
    component::{Component, Part, Service},
    objects::{ComponentPod, Demand, Object},
    scheduling::{Fleet, NodeGroup},
    text,
};

/// A cause's object is the name of its part.
pub fn component_health(component: &Component, survey: &Survey) -> Health {
    if component.object.is_being_deleted() {
        return Health::new(HealthState::Deleting, Vec::new());
    }
    let mut causes =
        Vec::from_iter(component.fault.as_ref().map(|it| Cause::new(FindingKind::InvalidPlacement, "", it)));
    let (mut has_pods, mut only_jobs, mut is_starting, mut is_down) = (false, true, false, false);
    for part in component.placement.parts() {
        for (workload, pods) in survey.components.workloads_of(component, part) {
            let fault = |pod: &&ComponentPod| pod_fault(pod, part.row.name, survey.clock);
            let faults: Vec<Cause> = pods.iter().filter_map(fault).collect();
            has_pods = true;
            only_jobs &= workload.is_job();
            is_starting |= pods.iter().any(|pod| !pod.is_running());
            is_down |= !faults.is_empty() && !pods.iter().any(|pod| pod.is_running());
            causes.extend(faults);
        }
        causes.extend(missing_node_plugin(component, part, survey));
    }
    let state = match () {
        () if is_down => HealthState::Down,
        () if !causes.is_empty() => HealthState::Degraded,
        () if is_starting => HealthState::Starting,
        // An operator's Jobs come before its lasting pods.
        () if has_pods && only_jobs && component.kind().row.restarts => HealthState::Starting,
        () if has_pods && survey.components.unlisted_namespaces(component).is_empty() => HealthState::Ready,
        () => HealthState::Unknown,
    };
    Health::new(state, causes)
}

fn missing_node_plugin(component: &Component, part: Part, survey: &Survey) -> Option<Cause> {
    let nodes = text::few(nodes_without_plugin(component, part, survey));
    let message = format!("The node plugin doesn't run on {nodes}, so pods there can't mount its volumes.");
    (!nodes.is_empty()).then(|| Cause::new(FindingKind::NoNodePlugin, part.row.name, message))
}

/// For a CSI node plugin: the nodes that run workloads, and lack it.
pub fn nodes_without_plugin<'a>(component: &Component, part: Part, survey: &'a Survey) -> Vec<&'a str> {
    let Some(fleet) = survey.fleet.as_ref().filter(|_| part.row.serves.contains(&Service::MountsVolumes))
    else {
        return Vec::new();
    };
    let reached = reached_nodes(component, part, survey, fleet);
    let nodes = fleet.groups.iter().filter(|group| runs_workloads(group)).flat_map(|group| &group.nodes);
    nodes.map(|node| node.name.as_str()).filter(|name| !reached.contains(name)).collect()
}

/// Berth doesn't list every pod, so any Linux node in service counts, apart from a tainted control plane.
fn runs_workloads(group: &NodeGroup) -> bool {
    let is_control_plane = |key: &str| {
        ["node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"].contains(&key)
    };
    group.is_in_service()
        && group.labels.get("kubernetes.io/os").is_none_or(|system| system == "linux")
        && !group.taints.iter().any(|taint| is_control_plane(&taint.key))
}

/// What a new pod of a part's first workload asks of a node, once it is admitted.
pub fn usual_demand(component: &Component, part: Part, survey: &Survey) -> Demand {
    survey
        .admission_in(&component.placement.pod_namespace)
        .applied_to(part.demand(part.usual_workload(), None))
}

/// Where a part's first DaemonSet has a pod or, for a user who may not list those, where its placement allows one.
pub fn reached_nodes<'a>(
    component: &Component,
    part: Part,
    survey: &'a Survey,
    fleet: &'a Fleet,
) -> std::collections::BTreeSet<&'a str> {
    let name = part.usual_workload().name.replace("{name}", &component.id().name);
    match survey.components.pods_of(component, part) {
        Some(pods) => pods
            .into_iter()
            .filter(|pod| pod.workload().name == name)
            .filter_map(|pod| pod.node.as_deref())
            .collect(),
        None => usual_demand(component, part, survey).allowed_nodes(fleet).into_iter().collect(),
    }
}
