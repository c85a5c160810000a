//! A save's report.

use leptos::prelude::*;
use shared::{
    api::{Change, Report, Tone},
    config::{Line, Sign},
    text,
};

use crate::ui::{Alert, Code, Label};

#[component]
pub fn Lines(lines: Vec<Line>) -> impl IntoView {
    let line = |Line { sign, label, text }| {
        let (class, mark, word) = match sign {
            Sign::Added => ("added", "+", "Add "),
            Sign::Removed => ("removed", "−", "Remove "),
        };
        view! {
            <li class=class>
                <span aria-hidden="true">{mark}</span>
                <span><span class="pf-v6-screen-reader">{word}</span>{label}" "<Code text /></span>
            </li>
        }
    };
    view! { <ul class="lines">{lines.into_iter().map(line).collect_view()}</ul> }
}

#[component]
pub fn Warnings(warnings: Vec<String>) -> impl IntoView {
    let title = text::count(warnings.len(), "warning");
    (!warnings.is_empty()).then(|| {
        view! { <Alert tone=Tone::Warning title>{warnings.into_iter().map(|warning| view! { <p>{warning}</p> }).collect_view()}</Alert> }
    })
}

/// Subscriptions that change alike stand together.
#[component]
pub fn Changes(report: Report, #[prop(optional)] with_namespaces: bool) -> impl IntoView {
    let groups = report.groups().into_iter().map(|(lines, changes)| {
        let fallback = changes
            .first()
            .filter(|_| lines.is_empty())
            .map(|change| view! { <p class="subtle">{change.without_lines()}</p> });
        view! {
            <div class="change-group">
                <div><Lines lines />{fallback}</div>
                <ul class="change-subjects">{changes.into_iter().map(|it| subject(it, with_namespaces)).collect_view()}</ul>
            </div>
        }
    });
    let stuck: Vec<&str> = report.reinstalls().map(|change| change.title.as_str()).collect();
    let reinstall = (!stuck.is_empty()).then(|| {
        let names = text::list(&stuck);
        view! { <p class="change-group">{format!("OLM ignores config while an operator is stuck, so Berth asks it to reinstall {names}.")}</p> }
    });
    view! { <div class="changes">{groups.collect_view()}{reinstall}</div> }
}

fn subject(change: &Change, with_namespace: bool) -> impl IntoView + use<> {
    let name =
        if with_namespace { format!("{}/{}", change.namespace, change.name) } else { change.name.clone() };
    let shared =
        (!change.shared_with.is_empty()).then(|| format!("Shared with {}", text::list(&change.shared_with)));
    view! {
        <li>
            <span class="change-subject">
                <span>{change.title.clone()}</span>
                <span class="hint subtle clip" title=name.clone()>{(name != change.title).then(|| name.clone())}</span>
            </span>
            {shared.map(|text| view! { <Label text colour="purple" /> })}
            {change.reason.clone().map(|reason| view! { <p class="field-error">{reason}</p> })}
        </li>
    }
}
