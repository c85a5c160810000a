//! A what-if in words, the same on the Nodes page and on the command line.

use serde::Serialize;

use crate::{
    api::{AffectedWorkload, Badge, ChangedKind, Fix, Tone, WhatIf},
    grouping::group_by_key,
    text,
};

/// The workloads that share an outcome.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WorkloadList {
    pub heading: Badge,
    pub workloads: Vec<AffectedWorkload>,
}

/// One edit, and how many of the affected workloads it is for.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct EditFirst {
    pub fix: Fix,
    pub command: Option<String>,
    pub workloads: usize,
}

impl WhatIf {
    /// The answer in a sentence.
    pub fn verdict(&self) -> Badge {
        let evicted = self.stranded.iter().filter(|it| it.evicted).count();
        let (tone, words) = match self.stranded.len() {
            0 if self.inconclusive => {
                (Tone::Warning, "Berth can't tell whether a workload would lose its last node.".to_owned())
            }
            0 if self.commands.is_empty() => {
                (Tone::Info, "This would change nothing on these nodes.".to_owned())
            }
            0 => {
                let is_harmless = [&self.uncovered, &self.rescheduled, &self.already_unschedulable]
                    .iter()
                    .all(|it| it.is_empty());
                (
                    if is_harmless { Tone::Success } else { Tone::Info },
                    "No workload would lose its last node.".to_owned(),
                )
            }
            count => {
                let when = match evicted {
                    0 => "None would be evicted at once.".to_owned(),
                    1 if count == 1 => "It would be evicted at once.".to_owned(),
                    _ if evicted == count => "All would be evicted at once.".to_owned(),
                    _ => format!("{evicted} would be evicted at once."),
                };
                (
                    Tone::Danger,
                    format!("{} would be left without a node. {when}", text::count(count, "workload")),
                )
            }
        };
        let daemons = (!self.uncovered.is_empty())
            .then(|| format!(" {} would lose nodes.", text::count(self.uncovered.len(), "DaemonSet")));
        Badge::new(tone, words + &daemons.unwrap_or_default())
    }

    pub fn coverage(&self) -> String {
        format!(
            "Checked {} against a change to {}.",
            text::count(self.checked, "workload"),
            text::few(&self.nodes)
        )
    }

    /// The most pressing first, and none that is empty.
    pub fn lists(&self) -> Vec<WorkloadList> {
        let stranded = |test: fn(&AffectedWorkload) -> bool| {
            self.stranded.iter().filter(|it| test(it)).cloned().collect()
        };
        let lists: [(Tone, &str, Vec<AffectedWorkload>); 6] = [
            (Tone::Danger, "Evicted at once, with no node to go to", stranded(|it| it.evicted)),
            (
                Tone::Danger,
                "Evicted later, with no node to go to",
                stranded(|it| it.evicted_after_seconds.is_some()),
            ),
            (
                Tone::Warning,
                "Running until the next restart, then unschedulable",
                stranded(|it| !it.evicted && it.evicted_after_seconds.is_none()),
            ),
            (Tone::Warning, "DaemonSets that lose nodes", self.uncovered.clone()),
            (Tone::Info, "Evicted, and scheduled again", self.rescheduled.clone()),
            (
                Tone::Info,
                "Unschedulable after a restart even without this change",
                self.already_unschedulable.clone(),
            ),
        ];
        let list = |(tone, title, workloads): (Tone, &str, Vec<_>)| WorkloadList {
            heading: Badge::new(tone, format!("{title} ({})", workloads.len())),
            workloads,
        };
        lists.into_iter().filter(|(.., workloads)| !workloads.is_empty()).map(list).collect()
    }

    /// Each once.
    pub fn edits(&self) -> Vec<EditFirst> {
        let fixes = self
            .stranded
            .iter()
            .chain(&self.uncovered)
            .filter_map(|it| Some(((it.fix.as_ref()?, &it.command), it)));
        let edit = |((fix, command), all): ((&Fix, &Option<String>), Vec<_>)| EditFirst {
            fix: fix.clone(),
            command: command.clone(),
            workloads: all.len(),
        };
        let mut edits: Vec<EditFirst> = group_by_key(fixes).into_iter().map(edit).collect();
        edits.sort_by_key(|it| std::cmp::Reverse(it.workloads));
        edits
    }

    /// Says which of the stranded workloads no edit is for.
    pub fn without_edit(&self) -> Option<String> {
        let names = text::few(self.stranded.iter().filter(|it| it.fix.is_none()).map(|it| &it.name));
        (!names.is_empty())
            .then(|| format!("Berth has no edit for {names}. Change the placement where each is defined."))
    }
}

impl EditFirst {
    /// Such as "Subscription shop/orders".
    pub fn subject(&self) -> String {
        let Fix { kind, target, parts, .. } = &self.fix;
        let place =
            if target.namespace.is_empty() { String::new() } else { format!("{}/", target.namespace) };
        let names_parts = matches!(kind, ChangedKind::Component(it) if it.row.parts.len() > 1);
        let parts = if names_parts { format!(" ({})", text::few(parts)) } else { String::new() };
        format!("{kind} {place}{}{parts}", target.name)
    }
}

impl AffectedWorkload {
    /// Such as "2 pods on infra-0 and infra-1, evicted after 300 s".
    pub fn summary(&self) -> String {
        let when = match self.evicted_after_seconds {
            Some(seconds) => format!(", evicted after {seconds} s"),
            None if self.evicted => ", evicted at once".to_owned(),
            None => String::new(),
        };
        match (self.pods.len(), text::few(&self.nodes)) {
            (0, nodes) if nodes.is_empty() => "No pod at the moment".to_owned(),
            (0, nodes) => format!("No pod yet on {nodes}"),
            (pods, nodes) => format!("{} on {nodes}{when}", text::count(pods, "pod")),
        }
    }
}
