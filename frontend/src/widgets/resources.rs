use leptos::prelude::*;
use shared::editors::{ResourceRow, Rows};

use super::rows::{Cell, Cursor, Kept, RowsEditor};
use crate::ui::{Button, Choice, Combo, Glyph, Hint, TextInput, Variant};

/// `bundle` has a line for each of the bundle's containers.
#[component]
pub fn ResourcesEditor(rows: RwSignal<Rows<ResourceRow>>, bundle: Vec<String>) -> impl IntoView {
    let add = move |name: &'static str| {
        let is_there = Signal::derive(move || rows.read().iter().any(|row| row.name.trim() == name));
        view! { <Button variant=Variant::InlineLink glyph=Glyph::Add disabled=is_there on_click=move || _ = rows.write().add(ResourceRow::named(name))>"Add "{name}</Button> }
    };
    view! {
        <div>
            <Hint>"These replace all requests and limits on every container of the operator, also those that you leave empty."</Hint>
            {bundle.into_iter().map(|line| view! { <Hint>"The bundle's "<code>{line}</code></Hint> }).collect_view()}
        </div>
        <RowsEditor rows noun="Resource" columns=&["Resource", "Request", "Limit"] empty="No requests or limits found" cells>
            {add("cpu")}{add("memory")}<span></span>
        </RowsEditor>
    }
}

fn cells(row: Cursor<ResourceRow>) -> AnyView {
    if let Some(text) = untrack(|| row.read_now(|row| row.kept().map(ToString::to_string))) {
        return view! { <Kept text /> }.into_any();
    }
    let [error, request, limit] = row.errors(["name", "request", "limit"]);
    let choices = ResourceRow::COMMON.map(Choice::plain).to_vec();
    view! {
        <Cell label="Resource">
            <Combo label="Resource" placeholder="Resource" value=row.read(|row| row.name.clone()) choices on_input=row.write(|row, text| row.name = text) on_pick=row.write(|row, choice: Choice| row.name = choice.text) error />
        </Cell>
        <Cell label="Request"><TextInput label="Request" placeholder="250m, 2 or 512Mi" value=row.read(|row| row.request.clone()) on_input=row.write(|row, text| row.request = text) error=request /></Cell>
        <Cell label="Limit"><TextInput label="Limit" value=row.read(|row| row.limit.clone()) on_input=row.write(|row, text| row.limit = text) error=limit /></Cell>
    }
    .into_any()
}
