//! What in the cluster stands in the way of an install, in the OpenShift console's order and words.

use std::{collections::BTreeSet, sync::Arc};

use super::{Install, Site, targets};
use crate::{
    objects::{Csv, Object, OperatorGroup, Subscription},
    package::{ChannelView, InstallMode},
    text,
};

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{detail}")]
pub struct Blocker {
    pub title: String,
    pub detail: String,
    /// The namespace and name of the Subscription that is in the way.
    pub existing: Option<(String, String)>,
}

fn blocker(title: &str, detail: String) -> Blocker {
    Blocker { title: title.to_owned(), detail, existing: None }
}

pub(super) fn not_available(request: &Install, site: &Site) -> Blocker {
    let id = &request.package;
    let detail = format!(
        "The catalog {} in {} doesn't offer {} to the namespace {}.",
        id.catalog, id.catalog_namespace, id.name, site.namespace
    );
    blocker("Operator not available for selected Namespaces", detail)
}

pub(super) fn first(
    request: &Install,
    site: &Site,
    csvs: &[Arc<Csv>],
    channel: &ChannelView,
    mode: InstallMode,
) -> Option<Blocker> {
    let terminating = || {
        blocker(
            "Namespace is being deleted",
            format!("Nothing can be created in {} until it is gone.", site.namespace),
        )
    };
    site.terminating
        .then(terminating)
        .or_else(|| unfit_groups(site, mode))
        .or_else(|| subscribed(request, site, mode))
        .or_else(|| leftover(request, site, csvs))
        .or_else(|| conflict(site, channel, mode))
}

fn unfit_groups(site: &Site, mode: InstallMode) -> Option<Blocker> {
    let namespace = &site.namespace;
    match site.groups_in(namespace).collect::<Vec<_>>()[..] {
        [] => None,
        [only] if only.targets() == [targets(mode, namespace)] => None,
        [only] => {
            let has = match only.targets()[..] {
                [] => "has no target namespaces yet".to_owned(),
                [""] => "targets all namespaces".to_owned(),
                ref names => format!("targets {}", text::list(names)),
            };
            let detail = format!(
                "The OperatorGroup {} in {namespace} {has}. Choose another mode or namespace.",
                only.name()
            );
            Some(blocker("Namespace does not support installation mode", detail))
        }
        ref several => {
            let names = text::list(several.iter().map(|group| group.name()));
            Some(blocker(
                "Namespace has more than one OperatorGroup",
                format!("OLM installs nothing in {namespace} while it has {names}."),
            ))
        }
    }
}

fn subscribed(request: &Install, site: &Site, mode: InstallMode) -> Option<Blocker> {
    let name = &request.package.name;
    let is_in_the_way = |other: &Subscription| match other.namespace() == site.namespace {
        // From whichever catalog: two Subscriptions to one package fail the namespace's resolution.
        true => other.spec.package == *name || other.name() == name,
        false => {
            other.is_to(&request.package)
                && (mode == InstallMode::AllNamespaces
                    || site.groups_in(other.namespace()).any(|group| group.covers(&site.namespace)))
        }
    };
    let other = site.subscriptions.iter().find(|other| is_in_the_way(other))?;
    Some(Blocker {
        title: format!("A Subscription for this Operator already exists in Namespace {}", other.namespace()),
        detail: format!("Uninstall {} first, or edit it instead.", other.name()),
        existing: Some((other.namespace().to_owned(), other.name().to_owned())),
    })
}

/// OLM fails resolution while the package has a CSV that no Subscription accounts for.
fn leftover(request: &Install, site: &Site, csvs: &[Arc<Csv>]) -> Option<Blocker> {
    let csv = csvs.iter().find(|csv| csv.is_of_package(&request.package.name) && !csv.is_being_deleted())?;
    let detail = format!(
        "The ClusterServiceVersion {} in {} has no Subscription, and OLM would refuse to install beside it. Delete it from Installed Operators first.",
        csv.name(),
        site.namespace
    );
    Some(blocker("An earlier install is in the way", detail))
}

fn conflict(site: &Site, channel: &ChannelView, mode: InstallMode) -> Option<Blocker> {
    // An operator for all namespaces overlaps every group.
    let overlaps =
        |group: &OperatorGroup| mode == InstallMode::AllNamespaces || group.covers(&site.namespace);
    site.groups.iter().filter(|group| overlaps(group)).find_map(|group| {
        let taken: BTreeSet<&str> =
            group.provided_apis().filter(|api| channel.api_ids.iter().any(|own| own == api)).collect();
        let detail = format!("An operator in {} already provides {}.", group.namespace(), text::list(&taken));
        (!taken.is_empty()).then(|| blocker("Operator conflicts exist", detail))
    })
}
