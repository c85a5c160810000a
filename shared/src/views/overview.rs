//! The Overview in a few words.

use std::collections::{BTreeMap, BTreeSet};

use crate::api::{About, Badge, Finding, FindingKind, Overview, Severity};

const WITHOUT_NODE: [FindingKind; 5] = [
    FindingKind::Pending,
    FindingKind::NoVirtHandler,
    FindingKind::UnpackStuck,
    FindingKind::Unreached,
    FindingKind::Unschedulable,
];

impl Overview {
    /// How many findings there are of each severity, the worst first.
    pub fn tally(&self) -> Vec<Badge> {
        let words = [
            (Severity::Critical, "critical", ""),
            (Severity::Warning, "warning", "s"),
            (Severity::Info, "for information", ""),
        ];
        let badge = |(severity, word, plural): (Severity, &str, &str)| {
            let count = self.findings.iter().filter(|it| it.severity == severity).count();
            (count > 0).then(|| {
                Badge::new(severity.tone(), format!("{count} {word}{}", if count == 1 { "" } else { plural }))
            })
        };
        words.into_iter().filter_map(badge).collect()
    }

    /// What has pods that no node can run, each once.
    pub fn unschedulable(&self) -> Vec<About> {
        let mut all: Vec<About> = Vec::new();
        // A catalog has a fix only where its pod is unschedulable.
        let has_no_node = |it: &&Finding| {
            WITHOUT_NODE.contains(&it.kind) || (it.kind == FindingKind::CatalogDown && it.fix.is_some())
        };
        for finding in self.findings.iter().filter(has_no_node) {
            all.extend((!all.contains(&finding.about)).then(|| finding.about.clone()));
        }
        all
    }

    /// The titles that stand for something in more than one namespace.
    pub fn ambiguous_titles(&self) -> Vec<String> {
        let placed = self.groups.iter().flat_map(|group| &group.residents).map(|it| &it.about);
        let mut namespaces: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
        for about in placed.chain(self.findings.iter().map(|it| &it.about)) {
            namespaces.entry(&about.title).or_default().insert(&about.namespace);
        }
        namespaces.into_iter().filter(|(_, all)| all.len() > 1).map(|(title, _)| title.to_owned()).collect()
    }
}
