//! Choosing where two people changed one entry.

use leptos::prelude::*;
use shared::{
    api::Tone,
    editors::{Conflict, Section, Side},
};

use super::Editors;
use crate::ui::{Alert, Button, Code, Variant};

#[component]
pub fn Conflicts(editors: Editors, section: Section) -> impl IntoView {
    let conflicts = Memo::new(move |_| editors.conflicts(section));
    let alert = move |(field, Conflict { row, mine, theirs }): (&'static str, Conflict)| {
        let choice = move |label: &'static str, side, text: String| {
            view! {
                <div class="choice"><Button variant=Variant::Secondary on_click=move || editors.resolve(field, row, side)>{label}</Button><Code text /></div>
            }
        };
        let title =
            if row.is_some() { "Both of you changed this entry" } else { "Both of you changed the order" };
        view! { <Alert tone=Tone::Danger title>{choice("Keep mine", Side::Mine, mine)}{choice("Keep theirs", Side::Theirs, theirs)}</Alert> }
    };
    move || conflicts.get().into_iter().map(alert).collect_view()
}
