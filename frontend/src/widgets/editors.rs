//! The editors for all of config, for any form to show some of.

use std::collections::BTreeSet;

use leptos::prelude::*;
use serde_json::Value;
use shared::{
    config::Config,
    editors::{
        AffinityRow, AnnotationRow, Draft, MountRow, ResourceRow, Row, Rows, Section, SelectorRow, SourceRow,
        TolerationRow, VariableRow, VolumeRow, drafted,
    },
    environment::Setting,
};

use super::{
    affinity::AffinityEditor,
    annotations::AnnotationsEditor,
    environment::EnvironmentEditor,
    node_selector::NodeSelectorEditor,
    resources::ResourcesEditor,
    rows::{Suggestions, node_suggestions},
    tolerations::{EverythingAlert, TolerationsEditor},
    volumes::VolumesEditor,
    yaml::YamlFace,
};
use crate::ui::Toggle;

/// The rows for one field, whatever their type.
trait Slot {
    fn draft(&self, field: &'static str, stored: &Config) -> Draft;
    fn load(&self, field: Option<&Value>, stored: Option<&Value>);
    fn rebase(&self, base: Option<&Value>, theirs: Option<&Value>);
    fn count(&self) -> usize;
    fn value(&self) -> Value;
}

impl<R: Row> Slot for RwSignal<Rows<R>> {
    fn draft(&self, field: &'static str, stored: &Config) -> Draft {
        self.read().draft(field, stored)
    }

    fn load(&self, field: Option<&Value>, stored: Option<&Value>) {
        self.write().load(field, stored);
    }

    fn rebase(&self, base: Option<&Value>, theirs: Option<&Value>) {
        self.write().rebase(base, theirs);
    }

    fn count(&self) -> usize {
        self.read().count()
    }

    fn value(&self) -> Value {
        self.read().value()
    }
}

/// Outlives its inputs, so that hiding them loses nothing.
#[derive(Clone, Copy)]
pub struct Editors {
    variables: RwSignal<Rows<VariableRow>>,
    sources: RwSignal<Rows<SourceRow>>,
    tolerations: RwSignal<Rows<TolerationRow>>,
    selector: RwSignal<Rows<SelectorRow>>,
    affinity: RwSignal<Rows<AffinityRow>>,
    resources: RwSignal<Rows<ResourceRow>>,
    volumes: RwSignal<Rows<VolumeRow>>,
    mounts: RwSignal<Rows<MountRow>>,
    annotations: RwSignal<Rows<AnnotationRow>>,
    /// The sections whose YAML says something that their rows don't have yet.
    unread: RwSignal<BTreeSet<Section>>,
    /// The requests and limits of the bundle's containers.
    pub bundle_resources: StoredValue<Vec<String>>,
    /// False while the rows tolerate everything and the user has not agreed to it.
    pub confirmed: RwSignal<bool>,
    /// `None` while it loads.
    pub setting: Signal<Option<Setting>>,
    pub(super) stored: Signal<Config>,
    suggestions: (Suggestions, Suggestions),
}

impl Editors {
    pub fn new(stored: Signal<Config>, setting: Signal<Option<Setting>>) -> Self {
        let editors = Self {
            variables: RwSignal::default(),
            sources: RwSignal::default(),
            tolerations: RwSignal::default(),
            selector: RwSignal::default(),
            affinity: RwSignal::default(),
            resources: RwSignal::default(),
            volumes: RwSignal::default(),
            mounts: RwSignal::default(),
            annotations: RwSignal::default(),
            unread: RwSignal::default(),
            bundle_resources: StoredValue::default(),
            confirmed: RwSignal::new(true),
            setting,
            stored,
            suggestions: node_suggestions(),
        };
        editors.load(&stored.get_untracked());
        editors
    }

    fn slots(&self) -> [(&'static str, &dyn Slot); 9] {
        [
            ("env", &self.variables),
            ("envFrom", &self.sources),
            ("tolerations", &self.tolerations),
            ("nodeSelector", &self.selector),
            ("affinity", &self.affinity),
            ("resources", &self.resources),
            ("volumes", &self.volumes),
            ("volumeMounts", &self.mounts),
            ("annotations", &self.annotations),
        ]
    }

    /// Replaces the rows of each field that `config` names.
    pub fn load(self, config: &Config) {
        let stored = self.stored.get_untracked();
        for (field, slot) in self.slots().into_iter().filter(|(field, _)| config.0.contains_key(*field)) {
            slot.load(config.get(field), stored.get(field));
        }
    }

    /// The fields that differ from what is stored, or `None` while an editor has errors.
    pub fn changes(self) -> Option<Config> {
        drafted(&self.slots().map(|(field, slot)| slot.draft(field, &self.stored.read())))
            .filter(|_| self.unread.read().is_empty())
    }

    /// What a section's rows hold, valid or not.
    pub fn values(self, section: Section) -> Config {
        let mut config = Config::default();
        self.slots()
            .into_iter()
            .filter(|(field, _)| section.fields().contains(field))
            .for_each(|(field, slot)| config.set(field, slot.value()));
        config
    }

    pub(super) fn set_unread(self, section: Section, is_unread: bool) {
        self.unread.maybe_update(|all| if is_unread { all.insert(section) } else { all.remove(&section) });
    }

    /// Takes in somebody else's change.
    pub fn rebase(self, base: &Config, theirs: &Config) {
        self.slots().into_iter().for_each(|(field, slot)| slot.rebase(base.get(field), theirs.get(field)));
    }

    pub fn count(self) -> usize {
        self.slots().into_iter().map(|(_, slot)| slot.count()).sum()
    }
}

#[component]
pub fn SectionEditor(
    editors: Editors,
    section: Section,
    #[prop(into)] titled: Signal<bool>,
) -> impl IntoView {
    let Editors { setting, suggestions: (taints, labels), .. } = editors;
    let form = move || match section {
        Section::Environment => {
            view! { <EnvironmentEditor variables=editors.variables sources=editors.sources setting /> }
                .into_any()
        }
        Section::Tolerations => view! { <TolerationsEditor rows=editors.tolerations taints /> }.into_any(),
        Section::NodeSelector => view! { <NodeSelectorEditor rows=editors.selector labels /> }.into_any(),
        Section::Affinity => view! { <AffinityEditor rows=editors.affinity labels /> }.into_any(),
        Section::Resources => {
            view! { <ResourcesEditor rows=editors.resources bundle=editors.bundle_resources.get_value() /> }
                .into_any()
        }
        Section::Volumes => {
            view! { <VolumesEditor volumes=editors.volumes mounts=editors.mounts setting /> }.into_any()
        }
        Section::Annotations => view! { <AnnotationsEditor rows=editors.annotations /> }.into_any(),
    };
    let yaml = YamlFace::new(editors, section);
    let switch = move |at| if at == 0 { yaml.hide() } else { yaml.show() };
    view! {
        <section class="stack-sm" aria-label=section.title()>
            <div class="editor-title">
                <Show when=move || titled.get()><h2 class="pf-v6-c-title pf-m-lg">{section.title()}</h2></Show>
                <Toggle label=format!("{} as", section.title()) options=&["Form", "YAML"] chosen=Signal::derive(move || usize::from(yaml.is_shown())) on_pick=switch />
            </div>
            {yaml.failure()}
            <Show when=move || yaml.is_shown() fallback=move || view! { <div class="stack">{untrack(form)}</div> }>{yaml.view()}</Show>
            {(section == Section::Tolerations).then(|| view! { <EverythingAlert rows=editors.tolerations confirmed=editors.confirmed /> })}
        </section>
    }
}
