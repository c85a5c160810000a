//! The editors for all of config, for any form to show some of.

use leptos::prelude::*;
use serde_json::Value;
use shared::{
    config::Config,
    editors::{Draft, Row, Rows, Section, SelectorRow, SourceRow, TolerationRow, VariableRow, drafted},
    environment::Setting,
};

use super::{
    environment::EnvironmentEditor,
    node_selector::NodeSelectorEditor,
    rows::{Suggestions, node_suggestions},
    tolerations::TolerationsEditor,
};

/// The rows for one field, whatever their type.
trait Slot {
    fn draft(&self, field: &'static str, stored: &Config) -> Draft;
    fn load(&self, field: Option<&Value>, stored: Option<&Value>);
    fn rebase(&self, base: Option<&Value>, theirs: Option<&Value>);
    fn count(&self) -> usize;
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
}

/// Outlives its inputs, so that hiding them loses nothing.
#[derive(Clone, Copy)]
pub struct Editors {
    variables: RwSignal<Rows<VariableRow>>,
    sources: RwSignal<Rows<SourceRow>>,
    tolerations: RwSignal<Rows<TolerationRow>>,
    selector: RwSignal<Rows<SelectorRow>>,
    /// False while the rows tolerate everything and the user has not agreed to it.
    pub confirmed: RwSignal<bool>,
    /// `None` while it loads.
    pub setting: Signal<Option<Setting>>,
    stored: Signal<Config>,
    suggestions: (Suggestions, Suggestions),
}

impl Editors {
    pub fn new(stored: Signal<Config>, setting: Signal<Option<Setting>>) -> Self {
        let editors = Self {
            variables: RwSignal::default(),
            sources: RwSignal::default(),
            tolerations: RwSignal::default(),
            selector: RwSignal::default(),
            confirmed: RwSignal::new(true),
            setting,
            stored,
            suggestions: node_suggestions(),
        };
        editors.load(&stored.get_untracked());
        editors
    }

    fn slots(&self) -> [(&'static str, &dyn Slot); 4] {
        [
            ("env", &self.variables),
            ("envFrom", &self.sources),
            ("tolerations", &self.tolerations),
            ("nodeSelector", &self.selector),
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
    }

    pub fn tolerations(self) -> Vec<Value> {
        self.tolerations.read_untracked().value().as_array().cloned().unwrap_or_default()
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
    let Editors {
        variables,
        sources,
        tolerations,
        selector,
        confirmed,
        setting,
        suggestions: (taints, labels),
        ..
    } = editors;
    let editor = match section {
        Section::Environment => view! { <EnvironmentEditor variables sources setting /> }.into_any(),
        Section::Tolerations => view! { <TolerationsEditor rows=tolerations taints confirmed /> }.into_any(),
        Section::NodeSelector => view! { <NodeSelectorEditor rows=selector labels /> }.into_any(),
    };
    view! {
        <section class="stack" aria-label=section.title()>
            <Show when=move || titled.get()><h2 class="pf-v6-c-title pf-m-lg">{section.title()}</h2></Show>
            {editor}
        </section>
    }
}
