//! Every operator and NodePool that is stuck or misplaced, with the cause and the fix.

mod config;
mod finding;
mod node_index;
mod olm;
mod operators;
mod placement;
mod pools;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    api::{About, EnvSources, Finding, FindingKind, Notice, Overview, Tone},
    config::Labels,
    objects::{Hosting, OperatorGroup, Pod, Snapshot, UnpackPod, by_namespace},
    scheduling::{Admission, Fleet},
    text,
};
use node_index::NodeIndex;
use operators::NamespaceOperators;

/// The cluster, or one namespace of it. `None` stands for what the user may not list.
#[derive(Default)]
pub struct Survey {
    pub snapshots: BTreeMap<String, Snapshot>,
    pub pods: Option<Vec<Arc<Pod>>>,
    pub groups: Option<Vec<Arc<OperatorGroup>>>,
    pub unpack_pods: Vec<Arc<UnpackPod>>,
    /// Of the namespaces whose Subscriptions refer to any.
    pub sources: Vec<EnvSources>,
    /// A Subscription's uid, and the controller's message.
    pub rivals: Vec<(String, String)>,
    pub hosting: Hosting,
    pub fleet: Option<Fleet>,
    pub admission: Admission,
    /// Each namespace's annotations.
    pub namespaces: BTreeMap<String, Labels>,
    /// The kinds that are left out for want of rights, beyond those that are `None` above.
    pub unseen: BTreeSet<&'static str>,
}

/// No fix says yet that the user may make it.
pub fn overview(survey: &Survey) -> Overview {
    let mut node_index = NodeIndex::new(survey.fleet.as_ref());
    let mut findings = Vec::new();
    let pods = survey.pods.clone().map(by_namespace).unwrap_or_default();
    let groups = survey.groups.clone().map(by_namespace);
    for (namespace, snapshot) in survey.snapshots.iter().filter(|(_, it)| !it.subscriptions.is_empty()) {
        let operators = NamespaceOperators::new(
            survey,
            namespace,
            snapshot,
            pods.get(namespace).map_or(&[], Vec::as_slice),
        );
        operators.count_pods_in(&mut node_index);
        findings.extend(placement::findings(&operators, &node_index));
        findings.extend(config::findings(&operators));
        findings.extend(
            groups
                .as_ref()
                .and_then(|all| olm::groups(namespace, all.get(namespace).map_or(&[], Vec::as_slice))),
        );
    }
    findings.extend(olm::unpacking(survey));
    findings.extend(pools::findings(survey, &mut node_index));
    findings.sort_by(|a, b| (a.kind, &a.about).cmp(&(b.kind, &b.about)));
    Overview {
        findings,
        groups: node_index.into_usage(),
        notices: survey.unchecked_notice().into_iter().collect(),
    }
}

impl Survey {
    fn admission_in(&self, namespace: &str) -> Admission {
        self.admission.in_namespace(self.namespaces.get(namespace))
    }

    fn unchecked_notice(&self) -> Option<Notice> {
        let snapshots = || self.snapshots.values();
        let kinds = [
            (snapshots().any(|it| it.csvs.is_none()), "ClusterServiceVersions"),
            (snapshots().any(|it| it.deployments.is_none()), "Deployments"),
            (self.pods.is_none(), "Pods"),
            (self.fleet.is_none(), "Nodes"),
            (self.groups.is_none(), "OperatorGroups"),
            (self.sources.iter().any(|it| it.config_maps.is_none()), "ConfigMaps"),
            (self.sources.iter().any(|it| it.secrets.is_none()), "Secrets"),
            (!self.hosting.pools.is_empty() && self.hosting.launchers.is_none(), "the pods of VMs"),
        ];
        let kinds = kinds.into_iter().filter(|(unseen, _)| *unseen).map(|(_, kind)| kind);
        let kinds = text::list(self.unseen.iter().copied().chain(kinds));
        (!kinds.is_empty()).then(|| {
            Notice::new(Tone::Info, "Not everything could be checked", format!("You may not list {kinds}."))
        })
    }
}

fn finding(kind: FindingKind, about: About, cause: impl Into<String>, advice: impl Into<String>) -> Finding {
    Finding { kind, about, cause: vec![cause.into()], advice: advice.into(), fix: None }
}
