use leptos::prelude::*;
use shared::config::{Config, Entry};

use crate::ui::{Button, Variant};

const NAMES_AT_FIRST: usize = 6;

/// Config to read, an entry on each line.
#[component]
pub fn Entries(config: Config) -> impl IntoView {
    let line = |entry: Entry| view! { <div class="entry"><span class="subtle">{entry.part.label()}</span><code>{entry.text()}</code></div> };
    match config.entries() {
        entries if entries.is_empty() => view! { <span class="subtle">"None"</span> }.into_any(),
        entries => {
            view! { <div class="entries">{entries.into_iter().map(line).collect_view()}</div> }.into_any()
        }
    }
}

/// A list that can have thousands of names.
#[component]
pub fn Names(names: Vec<String>) -> impl IntoView {
    let (total, shown) = (names.len(), RwSignal::new(NAMES_AT_FIRST));
    view! {
        <span class="names">{move || names[..shown.get().min(total)].join(", ")}</span>
        <Show when={move || total > shown.get()}>
            " "<Button variant=Variant::InlineLink on_click=move || shown.set(total)>"and "{total - NAMES_AT_FIRST}" more"</Button>
        </Show>
    }
}
