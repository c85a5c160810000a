//! Policies that are invalid or not in force, and the policy that would place what is stuck.

use std::{collections::BTreeSet, sync::Arc};

use super::{Survey, finding};
use crate::{
    api::{About, ChangedKind, Finding, FindingKind, PolicyFix},
    config::{Config, Labels, PLACEMENT},
    health::Judge,
    objects::{Demand, Object},
    policy::{ComplianceState, NamespaceMeta, Policies, Policy, Spec},
    policy_save::Operators,
    propagation::{Compliance, compliance},
    text,
};

const MOST_LINES: usize = 10;

pub(super) fn findings(survey: &Survey) -> Vec<Finding> {
    survey.policies.list().iter().flat_map(|policy| of_policy(survey, policy)).collect()
}

fn of_policy(survey: &Survey, policy: &Policy) -> Vec<Finding> {
    let about = || About::new(ChangedKind::SubscriptionPolicy, "", &policy.name, &policy.name);
    if let Some(fault) = policy.fault() {
        let advice = "Correct it. Until then it adds nothing and removes nothing.";
        return vec![finding(FindingKind::PolicyInvalid, about(), fault, advice)];
    }
    // What this user can't check is no finding. The Overview names it as unchecked.
    let can_check = survey.policies.unseen().is_empty();
    let operators = Operators { snapshots: &survey.snapshots, unreadable: &survey.unreadable }
        .compliance(&survey.policies, &policy.name);
    let listing = |kind, state, advice: &str| {
        let found: Vec<&Compliance> = operators.iter().filter(|it| it.state == state).collect();
        let line = |it: &&Compliance| format!("{}/{}: {}", it.namespace, it.name, it.reasons.join(" "));
        let more = found
            .len()
            .checked_sub(MOST_LINES)
            .filter(|more| *more > 0)
            .map(|more| format!("And {more} more, which the policy's page lists."));
        let (_, summary) = policy.readiness(&found.iter().map(|it| it.state).collect());
        let mut listed = finding(kind, about(), summary, advice);
        listed.cause.extend(found.iter().take(MOST_LINES).map(line).chain(more));
        (!found.is_empty()).then_some(listed)
    };
    let held = listing(
        FindingKind::PolicyHeldBack,
        ComplianceState::HeldBack,
        "Fix the cause, or exclude those operators from the policy.",
    );
    let differs = listing(
        FindingKind::PolicyDiffers,
        ComplianceState::WouldChange,
        "Switch the policy to Apply, or make the changes in the Subscriptions' source.",
    );
    held.filter(|_| can_check).into_iter().chain(differs.filter(|_| policy.only_reports())).collect()
}

/// Offered where one placement mends at least two findings.
pub(super) fn fix(survey: &Survey, findings: &[Finding]) -> Option<PolicyFix> {
    const MISPLACED: [FindingKind; 3] =
        [FindingKind::Pending, FindingKind::NotReschedulable, FindingKind::OnGpuNodes];
    let misplaced: Vec<&About> = findings
        .iter()
        .filter(|it| MISPLACED.contains(&it.kind) && it.about.kind == Some(ChangedKind::Subscription))
        .map(|it| &it.about)
        .collect();
    let fleet = survey.fleet_to_predict_on().filter(|_| misplaced.len() > 1)?;
    let group = fleet.suggested_group(&Demand::default(), &[])?;
    let spec = Spec {
        config: Config::default().overlaid(&fleet.pick(group, &[])),
        propagate: Some(PLACEMENT.to_vec()),
        ..Spec::default()
    };
    if survey
        .policies
        .list()
        .iter()
        .flat_map(|it| &it.spec)
        .any(|it| it.config.canonical() == spec.config.canonical())
    {
        return None;
    }
    let stem = if group.title().starts_with("infra") { "infra" } else { "operators" };
    let name = (1..)
        .map(|at| if at == 1 { stem.to_owned() } else { format!("{stem}-{at}") })
        .find(|it| survey.policies.find(it).is_none())?;
    let policies = with_nodes(survey).with_spec(&name, spec.clone());

    let (judge, mut mended, mut operators) = (Judge::new(survey), 0, 0);
    for namespace in misplaced.iter().map(|it| it.namespace.as_str()).collect::<BTreeSet<_>>() {
        let snapshot = survey.snapshots.get(namespace)?;
        let moved = compliance(&policies, &name, snapshot, &survey.unreadable)
            .into_iter()
            .filter(|it| it.state == ComplianceState::WouldChange);
        for subscription in moved.filter_map(|it| snapshot.subscription(&it.name)) {
            let has_finding =
                misplaced.iter().any(|it| it.namespace == namespace && it.name == subscription.name());
            let is_pending = judge.operator(subscription, snapshot).cause(FindingKind::Pending).is_some();
            (mended, operators) =
                (mended + usize::from(has_finding), operators + usize::from(has_finding || is_pending));
        }
    }
    (mended > 1).then(|| PolicyFix {
        label: format!("Run all operators on {} nodes", group.title()),
        name,
        spec,
        operators,
        may_edit: false,
        lacks_crd: false,
    })
}

/// Where there is no policy, the nodes were not read for any.
fn with_nodes(survey: &Survey) -> Policies {
    let meta = |(name, annotations): (&String, &Labels)| {
        (name.clone(), NamespaceMeta { annotations: annotations.clone(), ..Default::default() })
    };
    match survey.policies.list() {
        [] => Policies {
            namespaces: Arc::new(survey.namespaces.iter().map(meta).collect()),
            fleet: survey.fleet.clone().map(Into::into),
            admission: survey.admission.clone(),
            ..survey.policies.clone()
        },
        _ => survey.policies.clone(),
    }
}

impl PolicyFix {
    pub fn sentence(&self) -> String {
        format!(
            "One policy would place {} that are stuck or misplaced, and every operator that is installed later.",
            text::count(self.operators, "operator")
        )
    }
}
