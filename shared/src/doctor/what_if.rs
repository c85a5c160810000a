//! The answer to a what-if: each affected workload, with the edit to make first.

use super::what_if_fixes::Fixes;
use crate::{
    api::{AffectedWorkload, Notice, Tone, WhatIf},
    objects::Object,
    text,
    views::workload_notices,
    what_if::{Consequence, NodeChange, NodeChoiceError, WorkloadSurvey, impacts},
};

/// No fix says yet that the user may make it.
pub fn what_if(cluster: &WorkloadSurvey, change: &NodeChange) -> Result<WhatIf, NodeChoiceError> {
    let (changed, workloads) = (change.applied_to(&cluster.nodes, &cluster.fleet)?, cluster.workloads());
    let unreadable = &cluster.survey.unreadable;
    let mut answer = WhatIf {
        nodes: changed.before.keys().cloned().collect(),
        commands: change.commands(&changed),
        checked: workloads.len(),
        notices: workload_notices(cluster),
        inconclusive: unreadable.iter().any(WorkloadSurvey::depends_on),
        ..WhatIf::default()
    };
    let unmatched = change.unmatched_removals(&changed);
    answer.notices.extend((!unmatched.is_empty()).then(|| {
        Notice::new(
            Tone::Warning,
            "There is nothing to remove",
            format!("None of these nodes has {}.", text::list(unmatched)),
        )
    }));

    let impacts = impacts(cluster, workloads, &changed);
    let fixes = Fixes::new(cluster, change, &changed.fleet, &impacts);
    for impact in &impacts {
        let (fix, command) = fixes.of(impact).unzip();
        let list = match impact.consequence {
            Consequence::Stranded => &mut answer.stranded,
            Consequence::Rescheduled => &mut answer.rescheduled,
            Consequence::Uncovered => &mut answer.uncovered,
            Consequence::AlreadyUnschedulable => &mut answer.already_unschedulable,
        };
        list.push(AffectedWorkload {
            kind: impact.workload.name.kind.to_owned(),
            namespace: impact.workload.namespace.to_owned(),
            name: impact.workload.name.name.to_owned(),
            evicted: impact.seconds_until_eviction == Some(0),
            evicted_after_seconds: impact.seconds_until_eviction.filter(|seconds| *seconds > 0),
            pods: impact.pods.iter().map(|pod| pod.name().to_owned()).collect(),
            nodes: impact.nodes.iter().cloned().collect(),
            reason: impact.reason.clone(),
            fix,
            command: command.flatten(),
        });
    }
    Ok(answer)
}
