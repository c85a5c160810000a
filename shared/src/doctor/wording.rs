//! What findings say alike of operators, pools and components.

use crate::{scheduling::NodeGroup, text};

pub(super) const CHOOSE_NODES: &str = "Choose nodes";
pub(super) const NODES_MAY_BE_FULL: &str = "Its tolerations and selector allow some nodes, which may be full. Free up resources there, or allow other nodes.";
pub(super) const KEEP_OFF_GPUS: &str =
    "Give it a node selector for other nodes. If it belongs there, select the GPU nodes.";

pub(super) fn run_on(group: &NodeGroup) -> String {
    format!("Run on {} nodes", group.title())
}

pub(super) fn unschedulable<T: AsRef<str>>(pods: usize, names: impl IntoIterator<Item = T>) -> String {
    format!("{} can't be scheduled: {}.", text::count(pods, "pod"), text::few(names))
}

pub(super) fn on_gpu_node(workload: &str, node: &str) -> String {
    format!("{workload} runs on {node}, and asks for no GPU.")
}
