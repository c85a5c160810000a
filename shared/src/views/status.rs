//! An operator's status, in the OpenShift console's words.

use crate::{
    api::{Badge, FindingKind, Health, HealthState, OperatorSummary, Tone},
    graph::Operator,
    objects::{Csv, Object, Subscription},
    text,
};

pub(super) fn summary(operator: &Operator, verdict: Health) -> OperatorSummary {
    let subscription = operator.subscription;
    let upgrade = Some(upgrade(subscription, &verdict));
    let base = match operator.csv {
        Some(csv) => csv_summary(csv, verdict),
        None => OperatorSummary {
            namespace: subscription.namespace().to_owned(),
            status: match verdict.state {
                HealthState::Failed => Badge::new(Tone::Danger, "Failed"),
                _ if subscription.status.installed_csv.is_empty() => Badge::new(Tone::Progress, "Pending"),
                _ => Badge::new(Tone::Neutral, "Unknown"),
            },
            status_detail: verdict.causes.first().map(|cause| cause.message.clone()),
            last_updated: subscription.status.last_updated.clone(),
            verdict,
            ..OperatorSummary::default()
        },
    };
    OperatorSummary {
        subscription: Some(subscription.name().to_owned()),
        package: subscription.spec.package.clone(),
        title: operator.title().to_owned(),
        upgrade,
        ..base
    }
}

pub(super) fn csv_summary(csv: &Csv, verdict: Health) -> OperatorSummary {
    let phase = match csv.status.phase.as_str() {
        _ if csv.is_being_deleted() => "Deleting",
        // OLM passes through it on every rollout.
        "Failed" if !verdict.state.is_fault() => "Installing",
        phase => phase,
    };
    OperatorSummary {
        namespace: csv.namespace().to_owned(),
        csv: Some(csv.name().to_owned()),
        title: csv.title().to_owned(),
        version: csv.version.clone(),
        provider: csv.provider.clone(),
        has_icon: csv.has_icon,
        verdict,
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
pub(super) fn catalog(subscription: &Subscription, verdict: &Health) -> Catalog {
    let (spec, all) = (&subscription.spec, &subscription.status.catalog_health);
    let own = all.iter().find(|it| {
        it.catalog_source_ref.name == spec.source && it.catalog_source_ref.namespace == spec.source_namespace
    });
    match own {
        None if !all.is_empty() => Catalog::Missing,
        _ if verdict.cause(FindingKind::CatalogDown).is_some() => Catalog::Unhealthy,
        Some(_) => Catalog::Healthy,
        None => Catalog::Unknown,
    }
}

/// A Subscription says `AtLatestKnown` of an install that has failed, and of a catalog that is down.
fn upgrade(subscription: &Subscription, verdict: &Health) -> Badge {
    let has = |kind| verdict.cause(kind).is_some();
    match (verdict.state, subscription.status.state.as_str()) {
        (HealthState::Failed | HealthState::Blocked | HealthState::WaitingForApproval, _) => {
            Badge::new(Tone::Neutral, "Not installed")
        }
        (HealthState::UpgradeStuck, _) => Badge::new(Tone::Warning, "Upgrade stuck"),
        (HealthState::Upgrading, _) => Badge::new(Tone::Progress, "Upgrading"),
        _ if has(FindingKind::CatalogDown) || verdict.causes.iter().any(|it| it.kind.is_olm_failure()) => {
            Badge::new(Tone::Warning, "Cannot update")
        }
        (_, state) if has(FindingKind::AwaitingApproval) || state == "UpgradeAvailable" => {
            Badge::new(Tone::Info, "Upgrade available")
        }
        (_, "UpgradePending") if subscription.status.installed_csv.is_empty() => {
            Badge::new(Tone::Progress, "Installing")
        }
        (_, "UpgradePending") => Badge::new(Tone::Progress, "Upgrading"),
        (_, "AtLatestKnown") => Badge::new(Tone::Success, "Up to date"),
        (_, "") => Badge::new(Tone::Neutral, "Waiting for OLM"),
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
