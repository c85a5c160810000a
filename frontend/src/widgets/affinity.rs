use leptos::prelude::*;
use shared::{
    editors::{AffinityRow, Requirement, Rows},
    validate::NODE_OPERATORS,
};

use super::rows::{Cell, Cursor, Kept, RowsEditor, Suggestions};
use crate::ui::{Button, Choice, Combo, Glyph, Hint, IconButton, Select, TextInput, Variant, self_labelled};

const REQUIRED: &str = "Required";

#[component]
pub fn AffinityEditor(rows: RwSignal<Rows<AffinityRow>>, labels: Suggestions) -> impl IntoView {
    let keys = Signal::derive(move || {
        let mut keys: Vec<Choice> =
            labels.get().into_iter().flatten().flatten().map(|label| Choice::plain(label.key)).collect();
        keys.dedup();
        keys
    });
    view! {
        <Hint>"A node must meet one of the required rules, with all its conditions. Preferred rules rank the nodes that do. This replaces the bundle's node affinity."</Hint>
        <RowsEditor rows noun="Rule" columns=&["Rule", "Conditions on the node's labels"] empty="No affinity rules found" cells=move |row| cells(row, keys) />
    }
}

fn cells(row: Cursor<AffinityRow>, keys: Signal<Vec<Choice>>) -> AnyView {
    let kept = untrack(|| row.read_now(AffinityRow::kept)).map(|text| view! { <Kept text /> });
    if !untrack(|| row.read_now(AffinityRow::is_term)) {
        return kept.into_any();
    }
    let [error] = row.errors(["weight"]);
    let (required, count) =
        (row.read(|row| row.required), Memo::new(move |_| row.read_now(|row| row.requirements.len())));
    let add = row.write(|row, ()| row.requirements.push(Requirement::default()));
    view! {
        <Cell label="Rule">
            <Select label="Rule" options=self_labelled([REQUIRED, "Preferred"]) value=row.read(|row| if row.required { REQUIRED } else { "Preferred" }.to_owned()) on_change=row.write(|row, label: String| row.required = label == REQUIRED) />
            <Show when=move || !required.get()>
                <div class="editor-seconds">
                    <span class="hint" aria-hidden="true">"Weight, 1 to 100"</span>
                    <TextInput label="Weight" value=row.read(|row| row.weight.clone()) on_input=row.write(|row, text| row.weight = text) error />
                </div>
            </Show>
        </Cell>
        <Cell label="Conditions">
            <div class="stack-sm">
                <For each=move || 0..count.get() key=|at| *at children=move |at| condition(row, at, keys) />
                <div><Button variant=Variant::InlineLink glyph=Glyph::Add on_click=add>"And"</Button></div>
            </div>
        </Cell>
        {kept}
    }
    .into_any()
}

fn condition(row: Cursor<AffinityRow>, at: usize, keys: Signal<Vec<Choice>>) -> impl IntoView {
    let current = Memo::new(move |_| {
        row.rows.read().get(row.id).and_then(|row| row.requirements.get(at).cloned()).unwrap_or_default()
    });
    let read = move |part: fn(Requirement) -> String| Signal::derive(move || part(current.get()));
    let write = move |part: fn(&mut Requirement) -> &mut String| {
        Callback::new(move |text: String| {
            row.rows.write().edit(row.id, |row| {
                row.requirements.get_mut(at).into_iter().for_each(|it| part(it).clone_from(&text))
            })
        })
    };
    let error = move |input: &str| {
        let input = format!("{at}.{input}");
        Signal::derive(move || {
            row.rows
                .read()
                .faults(row.id)
                .into_iter()
                .find(|fault| fault.field == input)
                .map(|fault| fault.message)
        })
    };
    let remove = move || {
        row.rows
            .write()
            .edit(row.id, |row| drop((at < row.requirements.len()).then(|| row.requirements.remove(at))))
    };
    let set_key = write(|it| &mut it.key);
    view! {
        <div class="editor-condition">
            <div><Combo label="Key" placeholder="Key" value=read(|it| it.key) choices=keys on_input=set_key on_pick=move |choice: Choice| set_key.run(choice.text) error=error("key") /></div>
            <div><Select label="Operator" options=self_labelled(NODE_OPERATORS) value=read(|it| it.operator) on_change=write(|it| &mut it.operator) error=error("operator") /></div>
            <div>
                <Show when=move || current.read().takes_values()>
                    <TextInput label="Values" placeholder="a, b" value=read(|it| it.values) on_input=write(|it| &mut it.values) error=error("values") />
                </Show>
            </div>
            <IconButton glyph=Glyph::Close label="Remove condition" on_click=remove />
        </div>
    }
}
