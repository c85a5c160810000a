use leptos::prelude::*;
use shared::{
    api::{Badge, SourceKind, Tone},
    editors::{RowId, Rows, SourceRow, ValueKind, VariableRow},
    environment::{Setting, proxy_warning},
    text,
    validate::{FIELD_PATHS, RESOURCES},
};

use super::{
    paste_box::{PasteBox, Variables},
    rows::{Cell, Cursor, RowsEditor},
};
use crate::ui::{
    Alert, Button, Checkbox, Choice, Combo, Glyph, Hint, Select, Status, TextArea, TextInput, Variant,
    self_labelled,
};

/// Edits any container's `env` and `envFrom`. It knows nothing of what they are for.
#[component]
pub fn EnvironmentEditor(
    env: Variables,
    sources: RwSignal<Rows<SourceRow>>,
    /// `None` while it loads.
    #[prop(into)]
    setting: Signal<Option<Setting>>,
) -> impl IntoView {
    let Variables { rows: variables, pasted } = env;
    let unlisted = move || {
        let setting = setting.get()?;
        let kinds = SourceKind::ALL
            .into_iter()
            .filter(|kind| setting.sources.of(*kind).is_none())
            .map(|kind| format!("{}s", kind.name()));
        let kinds = text::list(kinds);
        (!kinds.is_empty()).then(|| view! { <Hint>{format!("You may not list {kinds} in {}, so type their names.", setting.sources.namespace)}</Hint> })
    };
    let setting = Memo::new(move |_| setting.get().unwrap_or_default());
    let proxy = Memo::new(move |_| proxy_warning(variables.read().value().as_array()?));
    let paste = move |after, text| env.paste(after, text);
    let add = move |kind| move || _ = variables.write().add(VariableRow::of_kind(kind));
    view! {
        <section class="stack-sm" aria-label="Single values (env)">
            <h3 class="pf-v6-c-title pf-m-md">"Single values (env)"</h3>
            <Hint>"A value can use an earlier variable as $(NAME). Single values win over those from envFrom."</Hint>
            {unlisted}
            <RowsEditor
                rows=variables
                noun="Variable"
                columns=&["", "Name", "From", "Value"]
                empty="No variables found"
                cells=move |row| variable_cells(row, setting, paste)
            >
                <Button variant=Variant::InlineLink glyph=Glyph::Add on_click=add(ValueKind::Key(SourceKind::ConfigMap))>"Add from ConfigMap or Secret"</Button>
                <Button variant=Variant::InlineLink glyph=Glyph::Add on_click=add(ValueKind::Field)>"Add from a pod field"</Button>
                <Button variant=Variant::InlineLink on_click=move || pasted.update(|text| _ = text.get_or_insert_default())>"Paste a .env file"</Button>
            </RowsEditor>
            <PasteBox variables=env />
            {move || proxy.get().map(|title| view! { <Alert tone=Tone::Warning title /> })}
        </section>
        <section class="stack-sm" aria-label="All values (envFrom)">
            <h3 class="pf-v6-c-title pf-m-md">"All values from existing ConfigMaps or Secrets (envFrom)"</h3>
            <RowsEditor
                rows=sources
                noun="Source"
                columns=&["", "From", "ConfigMap/Secret", "Prefix (optional)"]
                empty="No sources found"
                add_label="Add all from ConfigMap or Secret"
                cells=move |row| source_cells(row, setting)
            />
        </section>
    }
}

/// ConfigMaps, then Secrets.
type Picked = (SourceKind, String);

/// One list of the ConfigMaps and the Secrets, so a pick also says which of the two it is.
#[component]
fn ObjectPicker(
    setting: Memo<Setting>,
    value: Signal<String>,
    on_input: Callback<String>,
    on_pick: Callback<Picked>,
    error: Signal<Option<String>>,
) -> impl IntoView {
    let choices = Signal::derive(move || {
        let setting = setting.read();
        let of = |kind: SourceKind| {
            let all = setting.sources.of(kind).into_iter().flatten();
            all.map(move |it| Choice { text: it.name.clone(), badge: Some(kind.name()) })
        };
        SourceKind::ALL.into_iter().flat_map(of).collect()
    });
    let pick =
        move |Choice { text, badge }| on_pick.run((SourceKind::named(badge.unwrap_or_default()), text));
    view! { <Combo label="ConfigMap or Secret" placeholder="Select a resource" value choices on_input on_pick=pick error /> }
}

pub(super) fn warnings(warnings: impl Fn() -> Vec<String> + Send + Sync + 'static) -> impl IntoView {
    let warnings = Memo::new(move |_| warnings());
    let warning =
        |text| view! { <p class="editor-warning"><Status badge=Badge::new(Tone::Warning, text) /></p> };
    move || warnings.get().into_iter().map(warning).collect_view()
}

fn variable_cells(
    row: Cursor<VariableRow>,
    setting: Memo<Setting>,
    paste: impl Fn(Option<RowId>, String) + Copy + Send + Sync + 'static,
) -> AnyView {
    let [name_error, kind_error] = row.errors(["name", "kind"]);
    let kind = row.read(|row| row.kind);
    // Switching between ConfigMap and Secret keeps the inputs, and so the focus.
    let inputs = Memo::new(move |_| std::mem::discriminant(&kind.get()));
    let value = move || {
        inputs.with(|_| ());
        untrack(|| value_inputs(row, kind.get(), setting))
    };
    let on_paste = Callback::new(move |text: String| {
        let makes_rows = text.contains('=');
        if makes_rows {
            paste(Some(row.id), text);
        }
        makes_rows
    });
    let variable = row.read(VariableRow::variable);
    let cautions = move || {
        let name = row.read_now(|row| row.name.trim().to_owned());
        let repeats = row.rows.read().iter().filter(|other| other.name.trim() == name).count();
        setting.read().variable_warnings(&variable.read(), repeats)
    };
    view! {
        <Cell label="Name">
            <TextInput
                label="Name"
                placeholder="Name"
                value=row.read(|row| row.name.clone())
                on_input=row.write(|row, text| row.name = text)
                on_change=row.write(|row, ()| row.settle_name())
                on_paste
                error=name_error
            />
        </Cell>
        <Cell label="From">
            <Select
                label="From"
                options=self_labelled(ValueKind::CHOICES.map(ValueKind::label))
                value=row.read(|row| row.kind.label().to_owned())
                on_change=row.write(|row, label: String| row.set_kind(&label))
                error=kind_error
            />
        </Cell>
        <Cell label="Value">{value}</Cell>
        {warnings(cautions)}
    }
    .into_any()
}

fn value_inputs(row: Cursor<VariableRow>, kind: ValueKind, setting: Memo<Setting>) -> AnyView {
    let [object_error, key_error, error] = row.errors(["object", "key", "path"]);
    let path = |label, known: &[&str], value, set: Callback<String>| {
        let choices: Vec<Choice> = known.iter().copied().map(Choice::plain).collect();
        view! { <Combo label placeholder=label value choices on_input=set on_pick=move |choice: Choice| set.run(choice.text) error /> }.into_any()
    };
    let keys = Signal::derive(move || match row.read_now(|row| (row.kind, row.object.clone())) {
        (ValueKind::Key(kind), object) => {
            setting.read().sources.keys(kind, &object).iter().map(Choice::plain).collect()
        }
        _ => Vec::new(),
    });
    match kind {
        ValueKind::Text => {
            view! { <TextArea label="Value" placeholder="Value" value=row.read(|row| row.text.clone()) on_input=row.write(|row, text| row.text = text) /> }.into_any()
        }
        ValueKind::Field => path("Field path", &FIELD_PATHS, row.read(|row| row.field_path.clone()), row.write(|row, text| row.field_path = text)),
        ValueKind::Resource => path("Resource", &RESOURCES, row.read(|row| row.resource.clone()), row.write(|row, text| row.resource = text)),
        ValueKind::Other => view! { <code>{move || row.read_now(|row| row.variable()["valueFrom"].to_string())}</code> }.into_any(),
        ValueKind::Key(_) => view! {
            <div class="editor-reference">
                <div>
                    <ObjectPicker
                        setting
                        value=row.read(|row| row.object.clone())
                        on_input=row.write(|row, text| row.object = text)
                        on_pick=row.write(|row, (kind, name): Picked| row.pick_object(kind, &name))
                        error=object_error
                    />
                </div>
                <div>
                    <Combo
                        label="Key"
                        placeholder="Select a key"
                        value=row.read(|row| row.key.clone())
                        choices=keys
                        on_input=row.write(|row, text| row.key = text)
                        on_pick=row.write(|row, choice: Choice| row.pick_key(&choice.text))
                        error=key_error
                    />
                </div>
                <Checkbox label="Optional" checked=row.read(|row| row.optional) on_change=row.write(|row, on| row.optional = on) />
            </div>
        }
        .into_any(),
    }
}

fn source_cells(row: Cursor<SourceRow>, setting: Memo<Setting>) -> AnyView {
    let [object_error, prefix_error] = row.errors(["object", "prefix"]);
    view! {
        <Cell label="From">
            <Select
                label="From"
                options=self_labelled(SourceKind::ALL.map(SourceKind::name))
                value=row.read(|row| row.kind.name().to_owned())
                on_change=row.write(|row, name: String| row.kind = SourceKind::named(&name))
            />
        </Cell>
        <Cell label="ConfigMap/Secret">
            <ObjectPicker
                setting
                value=row.read(|row| row.object.clone())
                on_input=row.write(|row, text| row.object = text)
                on_pick=row.write(|row, picked: Picked| (row.kind, row.object) = picked)
                error=object_error
            />
        </Cell>
        <Cell label="Prefix (optional)">
            <div class="editor-reference prefix">
                <div><TextInput label="Prefix" value=row.read(|row| row.prefix.clone()) on_input=row.write(|row, text| row.prefix = text) error=prefix_error /></div>
                <Checkbox label="Optional" checked=row.read(|row| row.optional) on_change=row.write(|row, on| row.optional = on) />
            </div>
        </Cell>
        {warnings(move || setting.read().source_warning(&row.read_now(SourceRow::source)).into_iter().collect())}
    }
    .into_any()
}
