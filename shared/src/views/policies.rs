//! The Policies pages, and what `berth preview` prints.

use std::cmp::Reverse;

use serde::Deserialize;

use crate::{
    api::{Badge, Compliance, Notice, PolicyPreview, PolicySummary, PolicyView, PreviewedPolicy, Tone},
    objects::{Object, Subscription, SubscriptionPolicy, Unreadable},
    policy::{ComplianceState, Counts, Policies, Policy, Spec, Status},
    policy_save::{self, Manifest, Operators},
    text,
    write::Attempt,
    yaml,
};

impl ComplianceState {
    pub fn badge(self) -> Badge {
        match self {
            Self::InPlace => Badge::new(Tone::Success, "In place"),
            Self::Overriding => Badge::new(Tone::Neutral, "Overriding"),
            Self::WouldChange => Badge::new(Tone::Info, "Would change"),
            Self::HeldBack => Badge::new(Tone::Warning, "Held back"),
        }
    }
}

impl Counts {
    /// Such as "12 in place and 1 held back".
    pub fn text(&self) -> String {
        let counted = ComplianceState::ALL.into_iter().filter(|state| self.of(*state) > 0);
        text::list(counted.map(|state| format!("{} {}", self.of(state), state.badge().text.to_lowercase())))
    }
}

/// A preview in a sentence or two. `applies` is false in `Report` mode.
pub fn restart_summary(operators: &[Compliance], applies: bool) -> String {
    let counts: Counts = operators.iter().map(|it| it.state).collect();
    let restarts = text::count(operators.iter().filter(|it| it.restarts).count(), "operator");
    let all = format!("{}: {}.", text::count(operators.len(), "operator"), counts.text());
    match () {
        () if operators.is_empty() => "No operator is affected.".to_owned(),
        () if !applies => format!("{all} Report mode writes to none of them."),
        () if operators.iter().any(|it| it.restarts) => format!("{all} This restarts {restarts}."),
        () => format!("{all} None restarts."),
    }
}

fn summary(policy: &Policy, spec: &Spec, counts: Counts) -> PolicySummary {
    let (reason, message) = policy.readiness(&counts);
    let (tone, text) = match reason {
        "Retracting" => (Tone::Warning, "Being retracted"),
        "Invalid" => (Tone::Danger, "Invalid"),
        "NoMatch" => (Tone::Warning, "Matches nothing"),
        "HeldBack" => (Tone::Warning, "Held back"),
        "Differs" => (Tone::Info, "Differs"),
        Status::IN_PLACE => (Tone::Success, "In place"),
        _ => (Tone::Progress, "Not everywhere yet"),
    };
    PolicySummary {
        name: policy.name.clone(),
        mode: spec.mode,
        priority: spec.priority,
        counts,
        status: Badge::new(tone, text),
        message,
    }
}

/// Without `operators`, which the user may not list, the counts are the controller's.
pub fn policy_summary(stored: &SubscriptionPolicy, operators: Option<&[Compliance]>) -> PolicySummary {
    let (policy, spec) = (Policy::of(stored), Spec::deserialize(&stored.spec).unwrap_or_default());
    let reported = Status::deserialize(&stored.status)
        .ok()
        .filter(|it| Some(it.observed_generation) == stored.metadata.generation);
    match operators.map(|all| all.iter().map(|it| it.state).collect()).or(reported.map(|it| it.counts)) {
        None if policy.spec.is_ok() => PolicySummary {
            status: Badge::new(Tone::Neutral, "Unknown"),
            message: "No controller has reported on it yet.".to_owned(),
            ..summary(&policy, &spec, Counts::default())
        },
        counts => summary(&policy, &spec, counts.unwrap_or_default()),
    }
}

fn most_pressing_first(mut operators: Vec<Compliance>) -> Vec<Compliance> {
    operators.sort_by_key(|it| Reverse(it.state));
    operators
}

/// What the pages leave out.
pub fn policy_notices(
    policies: &Policies,
    operators: Option<Operators>,
    unreadable: &[Unreadable],
) -> Vec<Notice> {
    let unseen = match operators {
        None => Some((
            "You may not list Subscriptions in all namespaces",
            "The counts are those that the controller last reported.".to_owned(),
        )),
        Some(_) => {
            Some(policies.unseen()).filter(|it| !it.is_empty() && !policies.list().is_empty()).map(|kinds| {
                (
                    "Not everything could be checked",
                    format!(
                        "You may not list {}, so more may count as held back than is.",
                        text::list(kinds)
                    ),
                )
            })
        }
    };
    let missed = super::health::unreadable_notices(unreadable, |it| {
        it.is::<Subscription>() || it.is::<SubscriptionPolicy>()
    });
    unseen.map(|(title, detail)| Notice::new(Tone::Info, title, detail)).into_iter().chain(missed).collect()
}

/// It says of no right that the user has it.
pub fn policy(stored: &SubscriptionPolicy, policies: &Policies, operators: Option<Operators>) -> PolicyView {
    let compliance = operators.map(|it| it.compliance(policies, stored.name()));
    let spec = Spec::deserialize(&stored.spec).unwrap_or_default();
    PolicyView {
        summary: policy_summary(stored, compliance.as_deref()),
        etag: policy_save::etag(stored),
        manifest: yaml::write(&Manifest::new(stored.name(), spec.clone()).object()),
        spec,
        errors: Policy::of(stored).spec.err().unwrap_or_default(),
        operators: most_pressing_first(compliance.unwrap_or_default()),
        may_edit: false,
        may_delete: false,
        notices: Vec::new(),
        events: None,
    }
}

/// With all of `manifests` in force together, each in the place of any stored policy with its name.
pub fn policy_preview(stored: &Policies, manifests: &[Manifest], operators: Operators) -> PolicyPreview {
    let given: Vec<Policy> = manifests
        .iter()
        .map(|it| it.policy(stored.find(&it.metadata.name).map_or("", |it| &it.uid)))
        .collect();
    let policies = given.iter().fold(stored.clone(), |all, policy| all.with(policy.clone()));
    let names: Vec<&str> = given.iter().map(|it| it.name.as_str()).collect();
    let effects = operators.effects(&policies, &names, &Attempt::default());
    let mut preview = PolicyPreview::default();
    for (policy, manifest) in given.iter().zip(manifests) {
        let compliance = operators.compliance(&policies, &policy.name);
        preview.warnings.extend(operators.warnings(&policies, &policy.name, &compliance));
        let summary = summary(policy, &manifest.spec, compliance.iter().map(|it| it.state).collect());
        preview.policies.push(PreviewedPolicy { summary, operators: most_pressing_first(compliance) });
    }
    preview.warnings.extend(effects.confirmations().into_iter().map(|it| it.effect).chain(effects.warning()));
    PolicyPreview { changes: effects.writes.into_iter().map(|write| write.change).collect(), ..preview }
}
