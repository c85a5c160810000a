use leptos::prelude::*;
use shared::api::OperatorSummary;

use crate::{
    api,
    ui::{Glyph, Icon},
};

#[component]
pub fn Logo(operator: OperatorSummary) -> impl IntoView {
    let source = operator
        .csv
        .filter(|_| operator.has_icon)
        .map(|csv| format!("{}/icon", api::csv(&operator.namespace, &csv)));
    let source = RwSignal::new(source);
    let picture = move || match source.get() {
        Some(url) => {
            view! { <img src=url alt="" loading="lazy" on:error=move |_| source.set(None) /> }.into_any()
        }
        None => view! { <Icon glyph=Glyph::Cube /> }.into_any(),
    };
    view! { <span class="logo">{picture}</span> }
}
