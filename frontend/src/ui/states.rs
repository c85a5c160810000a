//! What stands in for content that isn't there.

use leptos::prelude::*;
use shared::api::Problem;

use super::{Glyph, Icon};

#[component]
pub fn Loading() -> impl IntoView {
    view! {
        <div class="loading">
            <svg class="pf-v6-c-spinner pf-m-lg" role="progressbar" viewBox="0 0 100 100" aria-label="Loading">
                <circle class="pf-v6-c-spinner__path" cx="50" cy="50" r="45" fill="none" />
            </svg>
        </div>
    }
}

#[component]
pub fn EmptyState(glyph: Glyph, #[prop(into)] title: String, children: Children) -> impl IntoView {
    view! {
        <div class="pf-v6-c-empty-state pf-m-lg">
            <div class="pf-v6-c-empty-state__content">
                <div class="pf-v6-c-empty-state__header">
                    <div class="pf-v6-c-empty-state__icon"><Icon glyph /></div>
                    <div class="pf-v6-c-empty-state__title"><h2 class="pf-v6-c-empty-state__title-text">{title}</h2></div>
                </div>
                <div class="pf-v6-c-empty-state__body stack-sm">{children()}</div>
            </div>
        </div>
    }
}

#[component]
pub fn ProblemState(problem: Problem, #[prop(optional)] children: Option<Children>) -> impl IntoView {
    let glyph = match problem.status {
        401 | 403 => Glyph::Lock,
        404 => Glyph::Search,
        _ => Glyph::Danger,
    };
    view! { <EmptyState glyph title=problem.title><p>{problem.detail}</p>{children.map(|children| children())}</EmptyState> }
}
