use leptos::prelude::*;
use shared::views::{EntryOrigin, PlacementLine};

use crate::ui::{Code, Label};

/// A part's placement to read, with what is built in marked.
#[component]
pub fn PlacementLines(lines: Vec<PlacementLine>) -> impl IntoView {
    let line = |PlacementLine { label, text, origin }| {
        let colour = if origin == EntryOrigin::Lost { "orange" } else { "outline" };
        let mark = origin.remark().map(|text| view! { <Label text colour /> });
        view! { <div class="entry"><span class="subtle">{label}</span><Code text />{mark}</div> }
    };
    match lines.is_empty() {
        true => view! { <span class="subtle">"None"</span> }.into_any(),
        false => view! { <div class="entries">{lines.into_iter().map(line).collect_view()}</div> }.into_any(),
    }
}
