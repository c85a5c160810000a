use leptos::prelude::*;

use crate::ui::{Glyph, Icon};

/// A cube stands in where there is no picture, or it doesn't load.
#[component]
pub fn Logo(url: Option<String>) -> impl IntoView {
    let url = RwSignal::new(url);
    let node_fit = move || match url.get() {
        Some(source) => {
            view! { <img loading="lazy" src=source alt="" on:error=move |_| _ = url.try_set(None) /> }
                .into_any()
        }
        None => view! { <Icon glyph=Glyph::Cube /> }.into_any(),
    };
    view! { <span class="logo">{node_fit}</span> }
}
