//! "Use the placement of…".

use leptos::prelude::*;
use shared::{
    api::{PlacementSource, PlacementSources},
    config::Config,
};

use crate::{
    api,
    ui::{Button, Variant},
};

/// Shows nothing where no operator or policy has a placement that the user may read.
#[component]
pub fn Sources(url: String, #[prop(into)] on_pick: Callback<(Config,)>) -> impl IntoView {
    let sources = LocalResource::new(move || api::get::<PlacementSources>(api::below(&url, "sources")));
    let button = move |PlacementSource { title, placement }| {
        view! { <Button variant=Variant::Secondary on_click=move || on_pick.run((placement.clone(),))>{title}</Button> }
    };
    move || {
        let sources = Some(sources.get()?.ok()?.sources).filter(|all| !all.is_empty())?;
        Some(view! {
            <div class="wrap" role="group" aria-label="Use the placement of">
                <span>"Use the placement of…"</span>
                {sources.into_iter().map(button).collect_view()}
            </div>
        })
    }
}
