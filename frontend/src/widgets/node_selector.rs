use leptos::prelude::*;
use shared::editors::{Rows, SelectorRow};

use super::rows::{Cell, Cursor, RowsEditor, SuggestionList, Suggestions};
use crate::ui::{Hint, TextInput};

/// Edits any node selector. It knows nothing of what that is for.
#[component]
pub fn NodeSelectorEditor(rows: RwSignal<Rows<SelectorRow>>, labels: Suggestions) -> impl IntoView {
    view! {
        <Hint>"Pods run only on nodes that have all of these labels. This replaces any selector that they come with."</Hint>
        <RowsEditor rows noun="Label" columns=&["Key", "Value"] empty="No node selector found" cells />
        <SuggestionList rows title="Labels on this cluster's nodes" suggestions=labels />
    }
}

fn cells(row: Cursor<SelectorRow>) -> AnyView {
    let [key, value] = row.errors(["key", "value"]);
    view! {
        <Cell label="Key">
            <TextInput
                label="Key"
                value=row.read(|row| row.key.clone())
                on_input=row.write(|row, text| row.key = text)
                on_change=row.write(|row, ()| row.split_key())
                error=key
            />
        </Cell>
        <Cell label="Value">
            <TextInput label="Value" value=row.read(|row| row.value.clone()) on_input=row.write(|row, text| row.value = text) error=value />
        </Cell>
    }
    .into_any()
}
