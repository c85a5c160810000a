//! The box for the lines of a .env file. They count as variables from the moment that they can be read.

use leptos::prelude::*;
use shared::editors::{RowId, Rows, VariableRow, parse_dotenv};

use crate::ui::{Button, TextArea, Variant};

/// `env`: its rows, and what is in the box.
#[derive(Clone, Copy, Default)]
pub struct Variables {
    pub rows: RwSignal<Rows<VariableRow>>,
    /// `None` while the box is closed.
    pub pasted: RwSignal<Option<String>>,
}

impl Variables {
    /// Text that can't be read goes into the box, after what is there.
    pub fn paste(self, after: Option<RowId>, text: String) {
        match parse_dotenv(&text) {
            Ok(rows) => self.rows.write().insert(after, rows),
            Err(_) => self.pasted.update(|held| {
                *held = Some(
                    held.take()
                        .filter(|it| !it.is_empty())
                        .map_or(text.clone(), |it| format!("{it}\n{text}")),
                )
            }),
        }
    }

    /// Turns the box's lines into rows, if they can be read.
    pub fn take_pasted(self) {
        let text = self.pasted.write().take();
        text.into_iter().filter(|it| !it.trim().is_empty()).for_each(|text| self.paste(None, text));
    }
}

#[component]
pub fn PasteBox(variables: Variables) -> impl IntoView {
    let pasted = variables.pasted;
    let value = Signal::derive(move || pasted.get().unwrap_or_default());
    let error = Signal::derive(move || {
        parse_dotenv(&value.read())
            .err()
            .filter(|_| !value.read().trim().is_empty())
            .map(|error| error.to_string())
    });
    view! {
        <Show when=move || pasted.read().is_some()>
            <div class="paste stack-sm">
                <TextArea label="Lines to paste" placeholder="KEY=value" least_rows=5 value on_input=move |text| pasted.set(Some(text)) error />
                <div class="wrap">
                    <Button variant=Variant::Secondary on_click=move || variables.take_pasted()>"Add variables"</Button>
                    <Button on_click=move || pasted.set(None)>"Discard"</Button>
                </div>
            </div>
        </Show>
    }
}
