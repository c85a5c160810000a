//! What `--wait` waits for, a line each. An empty list means that everything runs with its config.

use std::sync::Arc;

use super::{pools::pool_in, progress::progress, tree::NOT_SAVED};
use crate::{
    api::{Change, VmView},
    component::{Component, Part},
    config::Config,
    graph::Branch,
    health::{HealthState, Judge, Survey},
    objects::{ComponentPod, Demand, Hosting, NodePool, Object, Pod, Snapshot, VirtualMachine},
    propagation::Family,
    text,
};

/// Of the Subscription `name` and its dependents; `None` where there is no such Subscription.
pub fn awaited_operators(snapshot: &Snapshot, name: &str, pods: Option<&[Arc<Pod>]>) -> Option<Vec<String>> {
    awaited_in(&Survey { pods: pods.map(<[_]>::to_vec), ..Survey::default() }, snapshot, name)
}

/// `snapshot` is the survey's, of the Subscription's namespace.
pub fn awaited_in(survey: &Survey, snapshot: &Snapshot, name: &str) -> Option<Vec<String>> {
    let (family, judge) = (Family::under(&survey.policies, snapshot, &survey.unreadable), Judge::new(survey));
    let line = |Branch { id, .. }| {
        let operator = &family.graph[id];
        let cause = match family.plan(id).after.config() == operator.subscription.config() {
            true => {
                progress(operator, snapshot, &judge.operator(operator.subscription, snapshot), survey)
                    .awaited?
                    .text
            }
            false => NOT_SAVED.to_owned(),
        };
        Some(format!("{}: {cause}", operator.title()))
    };
    Some(family.graph.tree(family.graph.find(name)?).into_iter().filter_map(line).collect())
}

/// Of a pool's VMs. Outdated ones count only where they are being `replaced`.
pub fn awaited_vms(
    node_pool: &NodePool,
    hosting: &Hosting,
    vms: Option<&[Arc<VirtualMachine>]>,
    replaced: u32,
) -> Vec<String> {
    awaited_vms_in(&Survey { hosting: hosting.clone(), ..Survey::default() }, node_pool, vms, replaced)
}

pub fn awaited_vms_in(
    survey: &Survey,
    pool: &NodePool,
    vms: Option<&[Arc<VirtualMachine>]>,
    replaced: u32,
) -> Vec<String> {
    let (view, is_running) = (pool_in(survey, pool, vms, false), |vm: &VmView| {
        survey.hosting.pod_of(&vm.name).is_some_and(Pod::is_running)
    });
    let verdict = &view.summary.verdict;
    let stop = verdict.causes.first().filter(|_| verdict.state > HealthState::Degraded);
    let stop =
        stop.map(|cause| format!("{}: {}. {}", view.summary.name, view.summary.health.text, cause.message));
    vm_lines(view.vms.as_deref(), replaced, is_running).into_iter().chain(stop).collect()
}

pub(super) fn vm_lines(
    vms: Option<&[VmView]>,
    replaced: u32,
    is_running: impl Fn(&VmView) -> bool,
) -> Vec<String> {
    let Some(vms) = vms else { return vec!["its VMs, which can't be seen from here".to_owned()] };
    let cause = |vm: &VmView| match vm.current {
        Some(false) => (replaced > 0).then(|| format!("{}: Outdated", vm.name)),
        _ => (!is_running(vm)).then(|| format!("{}: {}", vm.name, vm.state.text)),
    };
    let missing = (vms.len() < replaced as usize).then(|| format!("{} of {replaced} VMs exist", vms.len()));
    vms.iter().filter_map(cause).chain(missing).collect()
}

/// Of a component's pods. `change` is what was saved, if anything was.
pub fn awaited_pods(survey: &Survey, component: &Component, change: Option<&Change>) -> Vec<String> {
    let mut lines = Vec::new();
    let changed = |part: &Part| change.is_none_or(|it| it.after.parts.contains_key(part.row.name));
    let parts: Vec<Part> = component.placement.parts().filter(changed).collect();
    let mut has_pods = false;
    for part in parts.iter().filter(|_| component.kind().row.restarts) {
        let Some(pods) = survey.components.pods_of(component, *part) else {
            return vec!["its pods, which you may not list".to_owned()];
        };
        let before = change.and_then(|it| it.before.parts.get(part.row.name)).cloned().unwrap_or_default();
        for pod in pods {
            has_pods |= !pod.workload().is_job();
            let is_outdated = !part.is_applied_to(&pod.demand) || has_removed_entry(pod, *part, &before);
            let state = if is_outdated {
                Some("Outdated".to_owned())
            } else {
                (!pod.is_running()).then(|| pod.state.clone())
            };
            lines.extend(state.map(|state| format!("{}: {state}", pod.name())));
        }
    }
    let expects_pods =
        component.kind().row.restarts && parts.iter().any(|part| !part.row.workloads.is_empty());
    lines.extend((expects_pods && !has_pods).then(|| "its first pod".to_owned()));
    let unlisted = survey.components.unlisted_namespaces(component);
    lines.extend(
        (expects_pods && !unlisted.is_empty())
            .then(|| format!("its pods in {}, which you may not list", text::list(&unlisted))),
    );
    lines
}

fn has_removed_entry(pod: &ComponentPod, part: Part, before: &Config) -> bool {
    let now = part.demand(pod.workload(), None);
    let old = Demand::default().configured(before);
    old.tolerations.iter().any(|it| !now.has_toleration(it) && pod.demand.tolerations.contains(it))
        || old.selector.iter().any(|(key, value)| {
            key != "kubernetes.io/os"
                && !now.selector.contains_key(key)
                && pod.demand.selector.get(key) == Some(value)
        })
}
