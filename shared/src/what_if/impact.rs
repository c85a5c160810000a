//! What becomes of each workload when some nodes change.

use std::{collections::BTreeSet, sync::Arc};

use super::{
    ChangedNodes, ClusterWorkload, WorkloadSurvey,
    fit_cache::{FitCache, Verdict},
};
use crate::{
    objects::{BARE_POD, DAEMON_SET, Demand, WorkloadPod},
    scheduling::Fleet,
};

const NEVER_RECREATED: &str = "It has no controller, so nothing creates it again.";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Consequence {
    /// It has a node today, and would have none.
    Stranded,
    /// Its pods are evicted, and new ones would find a node.
    Rescheduled,
    /// A DaemonSet that would lose nodes.
    Uncovered,
    /// It runs on a changed node, and a new pod of it has no node with or without the change.
    AlreadyUnschedulable,
}

#[derive(Debug)]
pub struct Impact<'a> {
    pub workload: ClusterWorkload<'a>,
    pub consequence: Consequence,
    /// Until its first pod is evicted: 0 for at once, and `None` where all may stay.
    pub seconds_until_eviction: Option<i64>,
    /// Those that the consequence is about.
    pub pods: Vec<&'a WorkloadPod>,
    /// The nodes of those pods, or the ones that a DaemonSet loses.
    pub nodes: BTreeSet<String>,
    pub reason: String,
    /// What a new pod asks, where that keeps it from the nodes.
    pub unmet: Option<Arc<Demand>>,
}

/// For those of `workloads` that the change touches.
pub fn impacts<'a>(
    cluster: &WorkloadSurvey,
    workloads: Vec<ClusterWorkload<'a>>,
    changed: &ChangedNodes,
) -> Vec<Impact<'a>> {
    let [before, after] =
        [&changed.before, &changed.after].map(|nodes| Fleet::new(&Vec::from_iter(nodes.values().cloned())));
    let mut check = Check { cluster, changed, before, after, fits: FitCache::new(cluster, &changed.fleet) };
    let impact = |workload: ClusterWorkload<'a>| match workload.name.kind {
        DAEMON_SET => check.daemon_set(workload),
        _ => check.scheduled(workload),
    };
    workloads.into_iter().filter_map(impact).collect()
}

struct Check<'c> {
    cluster: &'c WorkloadSurvey,
    changed: &'c ChangedNodes,
    /// Of the changed nodes alone.
    before: Fleet,
    after: Fleet,
    fits: FitCache<'c>,
}

impl Check<'_> {
    /// `None` also for an eviction that is due as soon without the change.
    fn seconds_until_eviction(&self, pod: &WorkloadPod) -> Option<i64> {
        let name = pod.node.as_ref()?;
        let before = self.changed.before.get(name)?;
        let Some(after) = self.changed.after.get(name) else { return Some(0) };
        let is_sooner = |seconds: &i64| {
            pod.demand.seconds_until_eviction(&before.taints).is_none_or(|due| *seconds < due)
        };
        pod.demand.seconds_until_eviction(&after.taints).filter(is_sooner)
    }

    fn first_eviction(&self, workload: &ClusterWorkload) -> Option<i64> {
        workload.pods.iter().filter_map(|pod| self.seconds_until_eviction(pod)).min()
    }

    fn scheduled<'a>(&mut self, workload: ClusterWorkload<'a>) -> Option<Impact<'a>> {
        let seconds = self.first_eviction(&workload);
        let verdicts =
            workload.demands().into_iter().map(|it| self.fits.verdict(workload.pod_namespace(), it));
        let worst = verdicts.min_by_key(|verdict| match verdict {
            Verdict::LosesLastNode(..) => 0,
            Verdict::HasNoNodeEitherWay(..) => 1,
            Verdict::Fits => 2,
        })?;
        let is_on_changed_node =
            |pod: &&WorkloadPod| pod.node.as_ref().is_some_and(|it| self.changed.before.contains_key(it));
        let (consequence, unmet, mut reason) = match (worst, seconds) {
            (Verdict::LosesLastNode(unmet, reason), _)
            | (Verdict::HasNoNodeEitherWay(unmet, reason), Some(_)) => {
                (Consequence::Stranded, Some(unmet), reason)
            }
            (Verdict::HasNoNodeEitherWay(_, reason), None)
                if workload.pods.iter().any(is_on_changed_node) =>
            {
                (Consequence::AlreadyUnschedulable, None, reason)
            }
            (_, None) => return None,
            _ if workload.name.kind == BARE_POD => (Consequence::Stranded, None, String::new()),
            _ => (Consequence::Rescheduled, None, String::new()),
        };
        if workload.name.kind == BARE_POD && seconds.is_some() {
            reason = format!("{NEVER_RECREATED} {reason}").trim_end().to_owned();
        }
        Some(self.impact(workload, consequence, reason, unmet))
    }

    fn impact<'a>(
        &self,
        workload: ClusterWorkload<'a>,
        consequence: Consequence,
        reason: String,
        unmet: Option<Arc<Demand>>,
    ) -> Impact<'a> {
        let mut pods = workload.pods.clone();
        pods.retain(|pod| {
            consequence != Consequence::Rescheduled || self.seconds_until_eviction(pod).is_some()
        });
        let nodes = pods.iter().filter_map(|pod| pod.node.clone()).collect();
        Impact {
            seconds_until_eviction: self.first_eviction(&workload),
            workload,
            consequence,
            pods,
            nodes,
            reason,
            unmet,
        }
    }

    /// Its controller goes by the template alone, and so ignores a namespace's default tolerations.
    fn daemon_set<'a>(&self, workload: ClusterWorkload<'a>) -> Option<Impact<'a>> {
        let demand = Demand {
            imposed: self.cluster.survey.admission_in(workload.namespace).imposed(),
            ..Demand::clone(workload.demands().first()?).into_daemon()
        };
        let [kept_before, kept_after] =
            [&self.before, &self.after].map(|fleet| BTreeSet::from_iter(demand.nodes_keeping_daemon(fleet)));
        let is_evicted = |pod: &&&WorkloadPod| {
            let node = pod.node.as_deref().unwrap_or_default();
            self.seconds_until_eviction(pod) == Some(0)
                || (kept_before.contains(node) && !kept_after.contains(node))
        };
        let evicted: Vec<&str> =
            workload.pods.iter().filter(is_evicted).filter_map(|it| it.node.as_deref()).collect();
        let open_after = BTreeSet::from_iter(demand.nodes_in(&self.after));
        let closed = demand.nodes_in(&self.before).into_iter().filter(|node| !open_after.contains(node));
        let nodes: BTreeSet<String> = closed.chain(evicted.iter().copied()).map(str::to_owned).collect();
        let seconds = (!evicted.is_empty()).then_some(0).or(self.first_eviction(&workload));
        let Some(lost) = nodes.first() else {
            return seconds.map(|_| self.impact(workload, Consequence::Rescheduled, String::new(), None));
        };
        let reason = demand.reason_on(&self.after, lost).unwrap_or_else(|| "The node is removed.".to_owned());
        let mut pods = workload.pods.clone();
        pods.retain(|pod| pod.node.as_ref().is_some_and(|node| nodes.contains(node)));
        Some(Impact {
            consequence: Consequence::Uncovered,
            seconds_until_eviction: seconds,
            workload,
            pods,
            nodes,
            reason,
            unmet: Some(demand.into()),
        })
    }
}
