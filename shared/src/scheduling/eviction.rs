//! When Kubernetes takes a running pod off its node.

use k8s_openapi::api::core::v1::Taint;

use super::{
    Fleet, Obstacle,
    restriction::{TOLERATED_BY_DEFAULT, exists},
    tolerates,
};
use crate::objects::Demand;

const NO_EXECUTE: &str = "NoExecute";
/// The DaemonSet controller tolerates these as `NoSchedule`, under `node.kubernetes.io`.
const DAEMON_CONDITIONS: [&str; 4] = ["disk-pressure", "memory-pressure", "pid-pressure", "unschedulable"];

impl Demand {
    /// How long a running pod may stay on a node with these taints: 0 for not at all, and `None` for good.
    /// Only the first toleration that matches a taint counts, as in the taint eviction controller.
    pub fn seconds_until_eviction(&self, taints: &[Taint]) -> Option<i64> {
        let seconds = |taint: &Taint| match self.tolerations.iter().find(|it| tolerates(it, taint)) {
            Some(toleration) => toleration.toleration_seconds.map(|seconds| seconds.max(0)),
            None => Some(0),
        };
        taints.iter().filter(|taint| taint.effect == NO_EXECUTE).filter_map(seconds).min()
    }

    /// With the tolerations that the DaemonSet controller adds to a template.
    pub fn into_daemon(mut self) -> Self {
        self.tolerations.extend(TOLERATED_BY_DEFAULT.map(|key| exists(key, NO_EXECUTE, None)));
        self.tolerations.extend(
            DAEMON_CONDITIONS.map(|name| exists(&format!("node.kubernetes.io/{name}"), "NoSchedule", None)),
        );
        Self { is_daemon: true, ..self }
    }

    /// The nodes on which the DaemonSet controller leaves a pod that is running already.
    pub fn nodes_keeping_daemon<'a>(&self, fleet: &'a Fleet) -> Vec<&'a str> {
        self.nodes_despite(fleet, |obstacle| match obstacle {
            Obstacle::Taint(taint) => taint.effect != NO_EXECUTE,
            Obstacle::Label(..) | Obstacle::ImposedLabel(..) | Obstacle::Affinity => false,
            _ => true,
        })
    }
}
