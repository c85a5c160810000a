//! What `--wait` waits for, a line each. An empty list means that everything runs with its config.

use std::sync::Arc;

use super::{pools::pool, progress::progress, tree::NOT_SAVED};
use crate::{
    api::VmView,
    graph::Branch,
    objects::{Hosting, NodePool, Pod, Snapshot, VirtualMachine},
    propagation::Family,
};

/// Of the Subscription `name` and its dependents; `None` where there is no such Subscription.
pub fn awaited_operators(snapshot: &Snapshot, name: &str, pods: Option<&[Arc<Pod>]>) -> Option<Vec<String>> {
    let family = Family::new(snapshot);
    let line = |Branch { id, .. }| {
        let operator = &family.graph[id];
        let cause = match family.plan(id).after.config() == operator.subscription.config() {
            true => progress(operator, snapshot, pods).awaited?.text,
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
    let is_running = |vm: &VmView| hosting.pod_of(&vm.name).is_some_and(Pod::is_running);
    vm_lines(pool(node_pool, hosting, vms, false).vms.as_deref(), replaced, is_running)
}

pub(super) fn vm_lines(
    vms: Option<&[VmView]>,
    replaced: u32,
    is_running: impl Fn(&VmView) -> bool,
) -> Vec<String> {
    let Some(vms) = vms else { return vec!["Its VMs can't be seen from here".to_owned()] };
    let cause = |vm: &VmView| match vm.current {
        Some(false) => (replaced > 0).then(|| format!("{}: Outdated", vm.name)),
        _ => (!is_running(vm)).then(|| format!("{}: {}", vm.name, vm.state.text)),
    };
    let missing = (vms.len() < replaced as usize).then(|| format!("{} of {replaced} VMs exist", vms.len()));
    vms.iter().filter_map(cause).chain(missing).collect()
}
