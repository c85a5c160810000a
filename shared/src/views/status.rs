//! An operator's status, in the OpenShift console's words.

use crate::{
    api::{Badge, OperatorSummary, Tone},
    graph::Operator,
    objects::{Csv, Object, Subscription},
    text,
};

pub(super) fn summary(operator: &Operator) -> OperatorSummary {
    let subscription = operator.subscription;
    let base = operator.csv.map(csv_summary).unwrap_or_else(|| OperatorSummary {
        namespace: subscription.namespace().to_owned(),
        status: match subscription.condition("ResolutionFailed") {
            Some(_) => Badge::new(Tone::Danger, "Failed"),
            None if subscription.status.installed_csv.is_empty() => Badge::new(Tone::Progress, "Pending"),
            None => Badge::new(Tone::Neutral, "Unknown"),
        },
        status_detail: subscription.condition("ResolutionFailed").map(|failure| failure.message.clone()),
        last_updated: subscription.status.last_updated.clone(),
        ..OperatorSummary::default()
    });
    OperatorSummary {
        subscription: Some(subscription.name().to_owned()),
        package: subscription.spec.package.clone(),
        title: operator.title().to_owned(),
        upgrade: Some(upgrade(subscription)),
        ..base
    }
}

pub(super) fn csv_summary(csv: &Csv) -> OperatorSummary {
    let phase = if csv.is_being_deleted() { "Deleting" } else { &csv.status.phase };
    OperatorSummary {
        namespace: csv.namespace().to_owned(),
        csv: Some(csv.name().to_owned()),
        title: if csv.display_name.is_empty() { csv.name() } else { &csv.display_name }.to_owned(),
        version: csv.version.clone(),
        provider: csv.provider.clone(),
        has_icon: csv.has_icon,
        status: match phase {
            "Succeeded" => Badge::new(Tone::Success, phase),
            "Failed" => Badge::new(Tone::Danger, phase),
            "" | "Unknown" => Badge::new(Tone::Neutral, "Unknown"),
            _ => Badge::new(Tone::Progress, phase),
        },
        status_detail: Some(csv.status.message.clone())
            .filter(|message| phase != "Succeeded" && !message.is_empty()),
        managed_namespaces: match csv.target_namespaces.as_deref() {
            None => "None".to_owned(),
            Some([only]) if only.is_empty() => "All Namespaces".to_owned(),
            Some([only]) => only.clone(),
            Some(several) => text::count(several.len(), "Namespace"),
        },
        provided_apis: csv.provided_apis.clone(),
        last_updated: csv.status.last_update_time.clone(),
        ..OperatorSummary::default()
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Catalog {
    Healthy,
    Unhealthy,
    Missing,
    Unknown,
}

/// OLM lists every catalog that a Subscription can see, so one that isn't there is gone.
pub(super) fn catalog(subscription: &Subscription) -> Catalog {
    let (spec, all) = (&subscription.spec, &subscription.status.catalog_health);
    let own = all.iter().find(|it| {
        it.catalog_source_ref.name == spec.source && it.catalog_source_ref.namespace == spec.source_namespace
    });
    match own {
        Some(own) if own.healthy => Catalog::Healthy,
        Some(_) => Catalog::Unhealthy,
        None if all.is_empty() => Catalog::Unknown,
        None => Catalog::Missing,
    }
}

fn upgrade(subscription: &Subscription) -> Badge {
    match subscription.status.state.as_str() {
        _ if catalog(subscription) == Catalog::Missing => Badge::new(Tone::Warning, "Cannot update"),
        _ if subscription.awaits_approval() => Badge::new(Tone::Info, "Upgrade available"),
        "UpgradeAvailable" => Badge::new(Tone::Info, "Upgrade available"),
        "UpgradePending" => Badge::new(Tone::Progress, "Upgrading"),
        "AtLatestKnown" => Badge::new(Tone::Success, "Up to date"),
        "" if subscription.condition("ResolutionFailed").is_none() => {
            Badge::new(Tone::Neutral, "Waiting for OLM")
        }
        _ => Badge::new(Tone::Warning, "Unknown failure"),
    }
}

impl OperatorSummary {
    /// The line under its name.
    pub fn byline(&self) -> String {
        match self.provider.as_str() {
            "" => self.version.clone(),
            provider => format!("{} provided by {provider}", self.version),
        }
    }
}
