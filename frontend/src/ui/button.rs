use leptos::prelude::*;

use super::{Glyph, Icon};

#[derive(Clone, Copy, Default)]
pub enum Variant {
    Primary,
    Secondary,
    Danger,
    #[default]
    Link,
    InlineLink,
}

#[component]
pub fn Button(
    #[prop(optional)] variant: Variant,
    #[prop(optional)] glyph: Option<Glyph>,
    #[prop(optional, into)] disabled: Signal<bool>,
    #[prop(into)] on_click: Callback<()>,
    children: Children,
) -> impl IntoView {
    let class = match variant {
        Variant::Secondary => "pf-v6-c-button pf-m-secondary pf-m-small",
        Variant::Primary => "pf-v6-c-button pf-m-primary",
        Variant::Danger => "pf-v6-c-button pf-m-danger",
        Variant::Link => "pf-v6-c-button pf-m-link",
        Variant::InlineLink => "pf-v6-c-button pf-m-link pf-m-inline",
    };
    view! {
        <button type="button" class=class disabled=disabled on:click=move |_| on_click.run(())>
            {glyph.map(|glyph| view! { <span class="pf-v6-c-button__icon pf-m-start"><Icon glyph /></span> })}
            <span class="pf-v6-c-button__text">{children()}</span>
        </button>
    }
}

#[component]
pub fn IconButton(glyph: Glyph, label: &'static str, #[prop(into)] on_click: Callback<()>) -> impl IntoView {
    view! {
        <button type="button" class="pf-v6-c-button pf-m-plain" aria-label=label title=label on:click=move |_| on_click.run(())>
            <span class="pf-v6-c-button__icon"><Icon glyph /></span>
        </button>
    }
}

/// A value with a pencil, or plain text for a user who may not change it.
#[component]
pub fn EditLink(
    #[prop(into)] text: Signal<String>,
    /// What pressing it does, for screen readers.
    action: String,
    #[prop(into)] allowed: Signal<bool>,
    #[prop(into)] on_click: Callback<()>,
) -> impl IntoView {
    view! {
        <Show when=move || allowed.get() fallback=move || text>
            <button type="button" class="pf-v6-c-button pf-m-link pf-m-inline" title=action.clone() on:click=move |_| on_click.run(())>
                <span class="pf-v6-c-button__text">{text}</span>
                <span class="pf-v6-c-button__icon pf-m-end"><Icon glyph=Glyph::Pencil /></span>
            </button>
        </Show>
    }
}

/// A few buttons, of which one is pressed.
#[component]
pub fn Toggle(
    #[prop(into)] label: String,
    options: &'static [&'static str],
    #[prop(into)] chosen: Signal<usize>,
    #[prop(into)] on_pick: Callback<usize>,
) -> impl IntoView {
    let option = move |(at, text): (usize, &&'static str)| {
        view! { <button type="button" aria-pressed=move || (chosen.get() == at).to_string() on:click=move |_| on_pick.run(at)>{*text}</button> }
    };
    view! { <div class="toggle" role="group" aria-label=label>{options.iter().enumerate().map(option).collect_view()}</div> }
}
