use leptos::prelude::*;
use shared::{
    api::Tone,
    editors::{Rows, TolerationRow},
    validate::{EFFECTS, OPERATORS},
};

use super::rows::{Cell, Cursor, RowsEditor, SuggestionList, Suggestions};
use crate::ui::{Alert, Button, Checkbox, Hint, Select, TextInput, Variant, self_labelled};

/// Edits any list of tolerations. It knows nothing of what they are for.
#[component]
pub fn TolerationsEditor(rows: RwSignal<Rows<TolerationRow>>, taints: Suggestions) -> impl IntoView {
    view! {
        <Hint>"A toleration lets pods onto tainted nodes, and a node selector keeps them there. A whole taint can be pasted as a key."</Hint>
        <RowsEditor rows noun="Toleration" columns=&["Key", "Operator", "Value", "Effect"] empty="No Tolerations found" cells>
            <Button variant=Variant::InlineLink on_click=move || rows.write().fill(TolerationRow::everything())>"Tolerate every taint"</Button>
        </RowsEditor>
        <SuggestionList rows title="Taints on this cluster's nodes" suggestions=taints />
    }
}

/// Keeps `confirmed` true unless the rows begin to tolerate everything and the user has not agreed to it.
#[component]
pub fn EverythingAlert(rows: RwSignal<Rows<TolerationRow>>, confirmed: RwSignal<bool>) -> impl IntoView {
    let needs_confirmation = Memo::new(move |_| rows.with(Rows::needs_confirmation));
    Effect::new(move || confirmed.set(!needs_confirmation.get()));
    view! {
        <Show when=move || needs_confirmation.get()>
            <Alert tone=Tone::Warning title="A toleration without a key tolerates every taint">
                <p>"Pods could then land on any node, GPU and control-plane nodes included."</p>
                <Checkbox label="Yes, tolerate every taint" checked=confirmed on_change=move |on| confirmed.set(on) />
            </Alert>
        </Show>
    }
}

fn cells(row: Cursor<TolerationRow>) -> AnyView {
    let [key, operator, value, effect, seconds] =
        row.errors(["key", "operator", "value", "effect", "tolerationSeconds"]);
    let effects = [vec![(String::new(), "All Effects".to_owned())], self_labelled(EFFECTS)].concat();
    let shows_seconds = row.read(TolerationRow::shows_seconds);
    view! {
        <Cell label="Key">
            <TextInput
                label="Key"
                value=row.read(|row| row.key.clone())
                on_input=row.write(|row, text: String| row.set_key(&text))
                on_change=row.write(|row, ()| row.split_key())
                error=key
            />
        </Cell>
        <Cell label="Operator">
            <Select
                label="Operator"
                options=self_labelled(OPERATORS)
                value=row.read(|row| row.operator.clone())
                on_change=row.write(|row, text: String| row.set_operator(&text))
                error=operator
            />
        </Cell>
        <Cell label="Value">
            <TextInput
                label="Value"
                value=row.read(|row| row.value.clone())
                on_input=row.write(|row, text| row.value = text)
                read_only=row.read(|row| !row.takes_value() && row.value.is_empty())
                error=value
            />
        </Cell>
        <Cell label="Effect">
            <Select
                label="Effect"
                options=effects
                value=row.read(|row| row.effect.clone())
                on_change=row.write(|row, text: String| row.set_effect(&text))
                error=effect
            />
            <Show when=move || shows_seconds.get()>
                <div class="editor-seconds">
                    <span class="hint" aria-hidden="true">"Toleration seconds"</span>
                    <TextInput
                        label="Toleration seconds"
                        placeholder="For ever"
                        value=row.read(|row| row.seconds.clone())
                        on_input=row.write(|row, text| row.seconds = text)
                        error=seconds
                    />
                </div>
            </Show>
        </Cell>
    }
    .into_any()
}
