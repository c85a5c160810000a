use leptos::{ev, html::Button, prelude::*};
use shared::editors::{Row, RowId, Rows};

use crate::ui::{Glyph, Icon};

/// Moves its row: by dragging, or with the arrow keys.
#[component]
pub fn Handle<R: Row>(rows: RwSignal<Rows<R>>, id: RowId) -> impl IntoView {
    let handle = NodeRef::<Button>::new();
    let position = move || rows.read_untracked().position(id).unwrap_or_default();
    let move_to = move |target: usize| {
        if target != position() {
            rows.write().move_to(id, target);
            // An element that is moved loses the focus.
            request_animation_frame(move || {
                drop(handle.try_get_untracked().flatten().map(|handle| handle.focus()))
            });
        }
    };
    let on_key = move |event: ev::KeyboardEvent| {
        match event.key().as_str() {
            "ArrowUp" => move_to(position().saturating_sub(1)),
            "ArrowDown" => move_to(position() + 1),
            _ => return,
        }
        event.prevent_default();
    };

    // On the window, because a row that is moved also loses the pointer's capture.
    let dragging = RwSignal::new(false);
    let place_under = move |pointer: f64| {
        let (own, list) = handle
            .get_untracked()
            .and_then(|handle| handle.closest(".editor-row").ok()?)
            .and_then(|row| Some((row.clone(), row.parent_element()?)))?;
        let others =
            std::iter::successors(list.first_element_child(), web_sys::Element::next_element_sibling)
                .filter(|row| *row != own);
        Some(
            others
                .map(|row| row.get_bounding_client_rect())
                .filter(|area| area.top() + area.height() / 2.0 < pointer)
                .count(),
        )
    };
    let listeners = [
        window_event_listener(ev::pointermove, move |event| {
            dragging
                .get_untracked()
                .then(|| place_under(f64::from(event.client_y())))
                .flatten()
                .into_iter()
                .for_each(move_to);
        }),
        window_event_listener(ev::pointerup, move |_| dragging.set(false)),
        window_event_listener(ev::pointercancel, move |_| dragging.set(false)),
    ];
    on_cleanup(move || listeners.into_iter().for_each(|listener| listener.remove()));
    view! {
        <button
            type="button"
            class="pf-v6-c-button pf-m-plain editor-handle"
            class:dragging=dragging
            class:idle=move || rows.read().ids().len() < 2
            aria-label="Reorder"
            title="Drag, or press the up and down arrow keys"
            node_ref=handle
            on:keydown=on_key
            on:pointerdown=move |_| dragging.set(true)
        >
            <span class="pf-v6-c-button__icon"><Icon glyph=Glyph::Grip /></span>
        </button>
    }
}
