use leptos::prelude::*;
use shared::api::{Badge, Tone};

use super::{Glyph, Icon};

/// Each tone has a shape as well as a colour.
pub(super) fn look(tone: Tone) -> (Glyph, &'static str) {
    match tone {
        Tone::Neutral => (Glyph::Dash, "custom"),
        Tone::Success => (Glyph::Success, "success"),
        Tone::Progress => (Glyph::Progress, "info"),
        Tone::Info => (Glyph::Info, "info"),
        Tone::Warning => (Glyph::Warning, "warning"),
        Tone::Danger => (Glyph::Danger, "danger"),
    }
}

#[component]
pub fn Status(badge: Badge) -> impl IntoView {
    let (glyph, tone) = look(badge.tone);
    view! { <span class=format!("with-icon status status-{tone}")><Icon glyph /><span>{badge.text}</span></span> }
}

#[component]
pub fn Label(#[prop(into)] text: String, #[prop(default = "outline")] colour: &'static str) -> impl IntoView {
    view! {
        <span class=format!("pf-v6-c-label pf-m-compact pf-m-{colour}")>
            <span class="pf-v6-c-label__content"><span class="pf-v6-c-label__text">{text}</span></span>
        </span>
    }
}

/// A page's answer in a line, such as how many operators are down.
#[component]
pub fn Tally(#[prop(into)] badges: Signal<Vec<Badge>>) -> impl IntoView {
    let badges = move || {
        badges.get().into_iter().map(|badge| view! { <strong><Status badge /></strong> }).collect_view()
    };
    view! { <p class="wrap summary" role="status">{badges}</p> }
}
