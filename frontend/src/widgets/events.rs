use leptos::prelude::*;
use shared::api::{Badge, RecentEvent, Tone};

use crate::ui::{Status, Table, Timestamp, table_row};

const COLUMNS: [&str; 4] = ["Time", "Reason", "From", "Message"];

/// An object's Events, under their heading.
#[component]
pub fn RecentEvents(events: Memo<Option<Vec<RecentEvent>>>) -> impl IntoView {
    let row = |RecentEvent { at, is_warning, reason, message, source }| {
        let reason = if is_warning {
            view! { <Status badge=Badge::new(Tone::Warning, reason) /> }.into_any()
        } else {
            reason.into_any()
        };
        table_row(
            COLUMNS,
            [view! { <Timestamp at /> }.into_any(), reason, source.into_any(), message.into_any()],
        )
    };
    let content = move || {
        match events.get() {
        None => view! { <p class="subtle">"Its Events can't be listed. You may lack the right."</p> }.into_any(),
        Some(events) if events.is_empty() => view! { <p class="subtle">"No recent Events. The cluster keeps them for a few hours at most."</p> }.into_any(),
        Some(events) => view! { <Table label="Events" columns=&COLUMNS class="events">{events.into_iter().map(row).collect_view()}</Table> }.into_any(),
    }
    };
    view! { <h2 class="pf-v6-c-title pf-m-h2">"Events"</h2>{content} }
}
