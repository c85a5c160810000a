//! How each operator stands to a policy.

use leptos::prelude::*;
use shared::{
    api::{ChangedKind, Compliance, Report},
    policy::ComplianceState,
    text,
};

use super::{Changes, a_few_at_a_time};
use crate::{
    paths,
    ui::{Hint, Label, Status},
};

/// A preview has no links, which would lead away from its form.
#[component]
pub fn PolicyOperators(
    #[prop(into)] operators: Signal<Vec<Compliance>>,
    #[prop(optional)] is_preview: bool,
) -> impl IntoView {
    let row = move |Compliance { namespace, name, title, state, reasons, restarts }| {
        let title = match is_preview {
            true => view! { <span title=name>{title}</span> }.into_any(),
            false => view! { <a href=paths::subscription(&namespace, &name) title=name.clone()>{title}</a> }
                .into_any(),
        };
        view! {
            <li class="compliance">
                <div><strong>{title}</strong><Hint>{namespace}</Hint></div>
                <div class="wrap"><Status badge=state.badge() />{(restarts && is_preview).then(|| view! { <Label text="Restarts" /> })}</div>
                <div>{reasons.into_iter().map(|reason| view! { <p>{reason}</p> }).collect_view()}</div>
            </li>
        }
        .into_any()
    };
    a_few_at_a_time("compliances", if is_preview { 20 } else { 100 }, operators, row)
}

/// One preview for the whole cluster.
#[component]
pub fn PolicyChanges(report: Report) -> impl IntoView {
    let (own, others): (Vec<_>, Vec<_>) =
        report.changes.iter().cloned().partition(|it| it.kind == ChangedKind::SubscriptionPolicy);
    let written =
        text::count(others.iter().filter(|it| it.kind == ChangedKind::Subscription).count(), "Subscription");
    let refused = others.iter().filter(|it| it.reason.is_some()).count();
    let mut operators: Vec<Compliance> =
        report.operators.iter().filter(|it| it.state != ComplianceState::InPlace).cloned().collect();
    operators.sort_by_key(|it| std::cmp::Reverse(it.state));
    view! {
        <p><strong>{report.restart_summary()}</strong></p>
        {(refused > 0).then(|| view! { <p class="field-error">{format!("You may not patch {}. Berth's controller writes those, where one runs.", text::count(refused, "Subscription"))}</p> })}
        <PolicyOperators operators is_preview=true />
        {(!own.is_empty()).then(|| view! { <Changes report=Report { changes: own, ..Report::default() } /> })}
        {(!others.is_empty()).then(|| view! {
            <details><summary>"Show the changes to "{written}</summary><Changes report=Report { changes: others, ..Report::default() } with_namespaces=true /></details>
        })}
    }
}
