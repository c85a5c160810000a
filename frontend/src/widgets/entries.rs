use leptos::prelude::*;
use serde::Serialize;
use shared::config::{Config, Entry};

use crate::ui::{Button, Code, Variant};

const NAMES_AT_FIRST: usize = 6;

/// Config to read, an entry on each line.
#[component]
pub fn Entries(config: Config) -> impl IntoView {
    let line = |entry: Entry| view! { <div class="entry"><span class="subtle">{entry.part.label()}</span><Code text=entry.text() /></div> };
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

/// A list that draws `step` items, and that many more on request. `item` makes an `li`.
pub fn a_few_at_a_time<T: Clone + Serialize + Send + Sync + 'static>(
    class: &'static str,
    step: usize,
    items: Signal<Vec<T>>,
    item: impl Fn(T) -> AnyView + Clone + Send + 'static,
) -> impl IntoView {
    a_few_then_more(class, step, step, items, item)
}

/// The same, with only `first` items at the start.
pub fn a_few_then_more<T: Clone + Serialize + Send + Sync + 'static>(
    class: &'static str,
    first: usize,
    step: usize,
    items: Signal<Vec<T>>,
    item: impl Fn(T) -> AnyView + Clone + Send + 'static,
) -> impl IntoView {
    let limit = RwSignal::new(first);
    let shown = move || items.read().iter().take(limit.get()).cloned().collect::<Vec<_>>();
    let left = move || items.read().len().saturating_sub(limit.get());
    view! {
        // By content, so that only what changed is drawn again.
        <ul class=class><For each=shown key=|it| serde_json::to_string(it).unwrap_or_default() children=item /></ul>
        <Show when={move || left() > 0}>
            <div class="more"><Button variant=Variant::InlineLink on_click=move || *limit.write() += step>"Show more ("{left}" left)"</Button></div>
        </Show>
    }
}
