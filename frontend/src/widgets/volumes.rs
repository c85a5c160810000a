use leptos::prelude::*;
use shared::{
    editors::{MountRow, Rows, VolumeKind, VolumeRow, trusted_ca},
    environment::Setting,
};

use super::{
    environment::warnings,
    rows::{Cell, Cursor, Kept, RowsEditor},
};
use crate::ui::{Button, Checkbox, Choice, Combo, Glyph, Hint, Select, TextInput, Variant, self_labelled};

#[component]
pub fn VolumesEditor(
    volumes: RwSignal<Rows<VolumeRow>>,
    mounts: RwSignal<Rows<MountRow>>,
    setting: Signal<Option<Setting>>,
) -> impl IntoView {
    let setting = Memo::new(move |_| setting.get().unwrap_or_default());
    let add_ca = move || {
        let (volume, mount) = trusted_ca(&setting.read_untracked().sources);
        volumes.write().fill(volume);
        mounts.write().fill(mount);
    };
    view! {
        <section class="stack-sm" aria-label="Sources">
            <h3 class="pf-v6-c-title pf-m-md">"Sources"</h3>
            <Hint>"A volume replaces the bundle's of the same name."</Hint>
            <RowsEditor rows=volumes noun="Volume" columns=&["Name", "Type", "Source"] empty="No volumes found" cells=move |row| volume_cells(row, setting)>
                <Button variant=Variant::InlineLink glyph=Glyph::Add on_click=add_ca>"Mount a trusted CA bundle"</Button>
            </RowsEditor>
        </section>
        <section class="stack-sm" aria-label="Mounts">
            <h3 class="pf-v6-c-title pf-m-md">"Mounts"</h3>
            <Hint>"They go in every container of the operator."</Hint>
            <RowsEditor rows=mounts noun="Mount" columns=&["Volume", "Mount path", "Sub-path (optional)"] empty="No mounts found" cells=move |row| mount_cells(row, volumes) />
        </section>
    }
}

fn volume_cells(row: Cursor<VolumeRow>, setting: Memo<Setting>) -> AnyView {
    let [name_error, error] = row.errors(["name", "source"]);
    let kind = Memo::new(move |_| row.read_now(|row| row.kind));
    let (value, set) = (row.read(|row| row.source.clone()), row.write(|row, text| row.source = text));
    let choices = Signal::derive(move || {
        let setting = setting.read();
        kind.get()
            .source_kind()
            .and_then(|kind| setting.sources.of(kind))
            .into_iter()
            .flatten()
            .map(|it| Choice::plain(&it.name))
            .collect()
    });
    let source = move || {
        match kind.get() {
        VolumeKind::Other => ().into_any(),
        VolumeKind::EmptyDir => view! { <TextInput label="Size limit" placeholder="Size limit (optional)" value on_input=set error /> }.into_any(),
        VolumeKind::Claim => view! { <TextInput label="Claim" placeholder="PersistentVolumeClaim" value on_input=set error /> }.into_any(),
        _ => view! { <Combo label="Source" placeholder="Select a resource" value choices on_input=set on_pick=move |choice: Choice| set.run(choice.text) error /> }.into_any(),
    }
    };
    view! {
        <Cell label="Name"><TextInput label="Name" value=row.read(|row| row.name.clone()) on_input=row.write(|row, text| row.name = text) error=name_error /></Cell>
        <Cell label="Type">
            <Select label="Type" options=self_labelled(VolumeKind::CHOICES.map(VolumeKind::label)) value=row.read(|row| row.kind.label().to_owned()) on_change=row.write(|row, label: String| row.set_kind(&label)) />
        </Cell>
        <Cell label="Source">{source}</Cell>
        {move || row.read_now(VolumeRow::kept).map(|text| view! { <Kept text /> })}
        {warnings(move || setting.read().volume_warning(&row.read_now(VolumeRow::volume)).into_iter().collect())}
    }
    .into_any()
}

fn mount_cells(row: Cursor<MountRow>, volumes: RwSignal<Rows<VolumeRow>>) -> AnyView {
    let [error, path, sub_path] = row.errors(["name", "mountPath", "subPath"]);
    let choices = Signal::derive(move || {
        volumes
            .read()
            .iter()
            .map(|it| it.name.trim())
            .filter(|name| !name.is_empty())
            .map(Choice::plain)
            .collect()
    });
    view! {
        <Cell label="Volume">
            <Combo label="Volume" placeholder="Select a volume" value=row.read(|row| row.name.clone()) choices on_input=row.write(|row, text| row.name = text) on_pick=row.write(|row, choice: Choice| row.name = choice.text) error />
        </Cell>
        <Cell label="Mount path"><TextInput label="Mount path" value=row.read(|row| row.path.clone()) on_input=row.write(|row, text| row.path = text) error=path /></Cell>
        <Cell label="Sub-path (optional)">
            <div class="editor-reference prefix">
                <div><TextInput label="Sub-path" value=row.read(|row| row.sub_path.clone()) on_input=row.write(|row, text| row.sub_path = text) error=sub_path /></div>
                <Checkbox label="Read-only" checked=row.read(|row| row.read_only) on_change=row.write(|row, on| row.read_only = on) />
            </div>
        </Cell>
    }
    .into_any()
}
