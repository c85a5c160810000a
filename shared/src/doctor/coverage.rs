//! What was checked and what was not, so that an all-clear claims no more than it knows.

use super::Survey;
use crate::{
    api::{Notice, Overview, Severity, Tone},
    component::{Component, ComponentKind, Group},
    objects::{Object, Subscription},
    propagation::{INHERITED, PROPAGATE_DEFAULT, SourcedEntries, SourcedEntry},
    text,
};

/// An overview with no findings yet.
pub(super) fn of(survey: &Survey) -> Overview {
    let snapshots = || survey.snapshots.values();
    let essential = [
        (snapshots().any(|it| it.csvs.is_none()), "ClusterServiceVersions"),
        (snapshots().any(|it| it.deployments.is_none()), "Deployments"),
        (survey.pods.is_none(), "Pods"),
    ];
    let others = [
        (survey.fleet.is_none(), "Nodes"),
        (survey.groups.is_none(), "OperatorGroups"),
        (
            survey.policies.all.is_none()
                && snapshots().flat_map(|it| &it.subscriptions).any(|it| shows_a_policy(it)),
            "SubscriptionPolicies",
        ),
        (survey.sources.iter().any(|it| it.config_maps.is_none()), "ConfigMaps"),
        (survey.sources.iter().any(|it| it.secrets.is_none()), "Secrets"),
        (!survey.hosting.pools.is_empty() && survey.hosting.clusters.is_none(), "HostedClusters"),
        (!survey.hosting.pools.is_empty() && survey.hosting.launchers.is_none(), "the pods of VMs"),
    ];
    let kinds = essential.into_iter().chain(others).filter(|(unseen, _)| *unseen).map(|(_, kind)| kind);
    let unchecked: Vec<String> = survey
        .unseen
        .iter()
        .copied()
        .chain(kinds)
        .map(str::to_owned)
        .chain(unchecked_components(survey))
        .collect();
    let inconclusive =
        essential.iter().any(|(unseen, _)| *unseen) || survey.unseen.contains(Survey::SUBSCRIPTIONS);
    let tone = if inconclusive { Tone::Warning } else { Tone::Info };
    let notice = Notice::new(
        tone,
        "Not everything could be checked",
        format!("You may not list {}.", text::list(&unchecked)),
    );

    let operators = snapshots().map(|it| it.subscriptions.len() + it.lone_csvs().count()).sum();
    let counts = [
        (survey.catalogs.len(), "catalog"),
        (survey.hosting.pools.len(), "NodePool"),
        (checked_components(survey).count(), "component"),
        (survey.policies.list().len(), "policy"),
    ];
    let mut checked = vec![text::count(operators, "operator")];
    checked.extend(
        counts.into_iter().filter(|(count, _)| *count > 0).map(|(count, noun)| text::count(count, noun)),
    );
    checked.extend(survey.pods.is_some().then(|| "whether any pod is unschedulable".to_owned()));
    Overview {
        notices: (!unchecked.is_empty()).then_some(notice).into_iter().collect(),
        checked,
        unchecked,
        inconclusive,
        ..Overview::default()
    }
}

/// Catalogs and namespaces are counted by themselves.
fn checked_components(survey: &Survey) -> impl Iterator<Item = &Component> {
    survey.components.all.iter().filter(|it| it.kind().row.group != Group::Catalogs)
}

fn unchecked_components(survey: &Survey) -> Vec<String> {
    let inventory = &survey.components;
    let is_named_already = |kind: &&ComponentKind| {
        kind.row.group == Group::Catalogs || kind.name() == ComponentKind::HOSTED_CLUSTER
    };
    let kinds =
        text::few(inventory.forbidden.iter().filter(|kind| !is_named_already(kind)).map(|kind| kind.name()));
    let lacks_pods = |it: &Component| !inventory.unlisted_namespaces(it).is_empty();
    let pods = (survey.pods.is_some() && checked_components(survey).any(lacks_pods))
        .then(|| "the pods of some components".to_owned());
    (!kinds.is_empty()).then(|| format!("some components ({kinds})")).into_iter().chain(pods).collect()
}

/// A refusal to list policies doesn't say whether the cluster has any.
fn shows_a_policy(subscription: &Subscription) -> bool {
    subscription.annotation(PROPAGATE_DEFAULT).is_some()
        || (subscription.annotation(INHERITED).is_some()
            && SourcedEntries::or_all_own(subscription).inherited().any(SourcedEntry::is_from_a_policy))
}

impl Overview {
    /// Where no finding is more than information: its tone and its title.
    pub fn all_clear(&self) -> Option<(Tone, &'static str)> {
        match () {
            () if self.findings.iter().any(|it| it.severity > Severity::Info) => None,
            () if self.inconclusive => {
                Some((Tone::Warning, "Berth can't tell whether anything needs attention"))
            }
            () if !self.unchecked.is_empty() => {
                Some((Tone::Info, "Nothing needs attention in what could be checked"))
            }
            () if !self.findings.is_empty() => Some((Tone::Success, "Nothing is down or misplaced")),
            () => Some((Tone::Success, "Nothing needs attention")),
        }
    }

    pub fn coverage(&self) -> String {
        format!("Checked {}.", text::list(&self.checked))
    }
}
