use leptos::prelude::*;
use shared::api::ProvidedApi;

#[component]
pub fn ProvidedApis(apis: Vec<ProvidedApi>) -> impl IntoView {
    let card = |ProvidedApi { title, version, description }| {
        view! {
            <div class="pf-v6-c-card pf-m-compact">
                <div class="pf-v6-c-card__title"><h3 class="pf-v6-c-card__title-text">{title}" "<span class="hint subtle">{version}</span></h3></div>
                <div class="pf-v6-c-card__body subtle">{description}</div>
            </div>
        }
    };
    let cards = match apis.is_empty() {
        true => view! { <p class="subtle">"This operator provides no APIs."</p> }.into_any(),
        false => view! { <div class="cards">{apis.into_iter().map(card).collect_view()}</div> }.into_any(),
    };
    view! { <h2 class="pf-v6-c-title pf-m-h2">"Provided APIs"</h2>{cards} }
}
