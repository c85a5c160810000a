//! One section's editor, as a form or as YAML.

use leptos::prelude::*;
use shared::editors::Section;

use super::{
    Editors,
    affinity::AffinityEditor,
    annotations::AnnotationsEditor,
    conflicts::Conflicts,
    environment::EnvironmentEditor,
    node_selector::NodeSelectorEditor,
    paste_box::PasteBox,
    resources::ResourcesEditor,
    tolerations::{EverythingAlert, TolerationsEditor},
    volumes::VolumesEditor,
    yaml::YamlEditor,
};
use crate::ui::Toggle;

#[component]
pub fn SectionEditor(
    editors: Editors,
    section: Section,
    #[prop(into)] titled: Signal<bool>,
) -> impl IntoView {
    let Editors { rows, setting, suggestions: (taints, labels), .. } = editors;
    let form = move || match section {
        Section::Environment => {
            view! { <EnvironmentEditor env=rows.variables sources=rows.sources setting /> }.into_any()
        }
        Section::Tolerations => view! { <TolerationsEditor rows=rows.tolerations taints /> }.into_any(),
        Section::NodeSelector => view! { <NodeSelectorEditor rows=rows.selector labels /> }.into_any(),
        Section::Affinity => view! { <AffinityEditor rows=rows.affinity labels /> }.into_any(),
        Section::Resources => {
            view! { <ResourcesEditor rows=rows.resources bundle=editors.bundle_resources.get_value() /> }
                .into_any()
        }
        Section::Volumes => {
            view! { <VolumesEditor volumes=rows.volumes mounts=rows.mounts setting /> }.into_any()
        }
        Section::Annotations => view! { <AnnotationsEditor rows=rows.annotations /> }.into_any(),
    };
    let yaml = YamlEditor::new(editors, section);
    let has_variables = section == Section::Environment;
    let switch = move |at| {
        if has_variables {
            rows.variables.take_pasted();
        }
        if at == 0 { yaml.hide() } else { yaml.show() }
    };
    view! {
        <section class="stack-sm" aria-label=section.title()>
            <div class="editor-title">
                <Show when=move || titled.get()><h2 class="pf-v6-c-title pf-m-lg">{section.title()}</h2></Show>
                <Toggle label=format!("{} as", section.title()) options=&["Form", "YAML"] chosen=Signal::derive(move || usize::from(yaml.is_shown())) on_pick=switch />
            </div>
            {yaml.failure()}
            <Conflicts editors section />
            <Show when=move || yaml.is_shown() fallback=move || view! { <div class="stack">{untrack(form)}</div> }>
                {yaml.view()}
                {has_variables.then(|| view! { <PasteBox variables=rows.variables /> })}
            </Show>
            {(section == Section::Tolerations).then(|| view! { <EverythingAlert rows=rows.tolerations confirmed=editors.confirmed /> })}
        </section>
    }
}
