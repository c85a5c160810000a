//! A component's parts in words, for pages and commands.

use std::collections::BTreeSet;

use crate::{
    api::{Badge, ComponentView, PartPod, PartView, Tone},
    component::Group,
    component_save::PartConfigs,
    config::{self, Config, Entry},
    grouping::group_by_key,
    text,
};

impl Group {
    pub fn title(self) -> &'static str {
        match self {
            Self::Storage => "Storage",
            Self::Virtualization => "Virtualization",
            Self::HostedControlPlanes => "Hosted control planes",
            Self::Catalogs => "Catalogs",
            Self::Platform => "Platform",
            Self::AddOns => "Add-ons",
        }
    }
}

impl ComponentView {
    pub fn own_by_part(&self) -> PartConfigs {
        self.parts.iter().map(|it| (it.name.clone(), it.own.clone())).collect()
    }

    /// Parts with the same placement stand together.
    pub fn parts_alike(&self) -> Vec<Vec<&PartView>> {
        group_by_key(self.parts.iter().map(|part| (part.lines(), part)))
            .into_iter()
            .map(|(_, parts)| parts)
            .collect()
    }
}

/// One entry of a part's placement, in words.
#[derive(Clone, Debug, PartialEq)]
pub struct PlacementLine {
    pub label: String,
    pub text: String,
    pub origin: EntryOrigin,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EntryOrigin {
    Own,
    BuiltIn,
    /// A built-in selector.
    Default,
    /// Built in, and replaced by the part's own list.
    Lost,
}

impl EntryOrigin {
    pub fn remark(self) -> Option<&'static str> {
        match self {
            Self::Own => None,
            Self::BuiltIn => Some("built in"),
            Self::Default => Some("built in, until one is set"),
            Self::Lost => Some("built in, and dropped by this list"),
        }
    }
}

/// What `parts` have beside the `shared` placement, each line with the parts that have it where not all do.
pub fn lines_beside(parts: &[PartView], shared: &Config) -> Vec<PlacementLine> {
    let mut all = Vec::new();
    for part in parts {
        let apart = PartView { own: Config::default(), pods: None, ..part.clone() };
        let own = part.own.entries_missing_from(shared).into_iter();
        let own = own.map(|it| PlacementLine {
            label: it.part.label().to_owned(),
            text: it.text(),
            origin: EntryOrigin::Own,
        });
        all.extend(own.chain(apart.lines()).map(|line| (line, part.name.as_str())));
    }
    let named = |(line, names): (PlacementLine, Vec<&str>)| match names.len() < parts.len() {
        true => PlacementLine { label: format!("{} of {}", line.label, text::few(names)), ..line },
        false => line,
    };
    group_by_key(all).into_iter().map(named).collect()
}

impl PartView {
    pub fn lines(&self) -> Vec<PlacementLine> {
        let line = |entry: Entry, origin| PlacementLine {
            label: entry.part.label().to_owned(),
            text: entry.text(),
            origin,
        };
        let tolerations = |all: &[serde_json::Value], origin| -> Vec<PlacementLine> {
            all.iter()
                .map(|it| line(Entry { part: config::Part::Tolerations, value: it.clone() }, origin))
                .collect()
        };
        let mut lines: Vec<_> = self.own.entries().into_iter().map(|it| line(it, EntryOrigin::Own)).collect();
        let selector =
            Entry { part: config::Part::NodeSelector, value: serde_json::json!(self.default_selector) };
        lines.extend((!self.default_selector.is_empty()).then(|| line(selector, EntryOrigin::Default)));
        [lines, tolerations(&self.built_in, EntryOrigin::BuiltIn), tolerations(&self.lost, EntryOrigin::Lost)]
            .concat()
    }

    /// Each workload's name, with such words as "2 running on infra-0 and infra-1".
    pub fn workloads(&self) -> Vec<(String, Badge)> {
        let pods = || self.pods.iter().flatten();
        let summary = |name: &str| {
            let own: Vec<&PartPod> = pods().filter(|pod| pod.workload == name).collect();
            let running: Vec<&&PartPod> = own.iter().filter(|pod| pod.running).collect();
            let nodes =
                text::few(running.iter().filter_map(|pod| pod.node.as_deref()).collect::<BTreeSet<_>>());
            let badge = match own.iter().find(|pod| !pod.running) {
                None => Badge::new(Tone::Success, format!("{} running on {nodes}", own.len())),
                Some(pod) if running.is_empty() => {
                    Badge::new(pod.state.tone, format!("{} {}", own.len(), pod.state.text))
                }
                Some(pod) => Badge::new(
                    Tone::Warning,
                    format!("{} of {} running on {nodes}; {}", running.len(), own.len(), pod.state.text),
                ),
            };
            (name.to_owned(), badge)
        };
        pods().map(|pod| pod.workload.as_str()).collect::<BTreeSet<_>>().into_iter().map(summary).collect()
    }
}
