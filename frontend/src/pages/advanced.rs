//! The install form's advanced config options.

use std::collections::BTreeSet;

use leptos::prelude::*;
use shared::{
    api::EnvSources,
    config::Field,
    editors::{ENVIRONMENT, PLACEMENT, Section, passed_on_install_under},
    environment::Setting,
    text,
};

use crate::{
    api,
    debounced::Debounced,
    ui::{Checkbox, Glyph, Icon, Label},
    widgets::{Editors, SectionEditor},
};

#[derive(Clone, Copy)]
pub struct Advanced {
    pub open: RwSignal<bool>,
    pub editors: Editors,
    /// `None` until the user has touched it.
    pass_placement: RwSignal<Option<bool>>,
    pass_environment: RwSignal<Option<bool>>,
    /// What policies have the operator pass on.
    by_default: Signal<Option<BTreeSet<Field>>>,
}

impl Advanced {
    /// The pickers and warnings follow `namespace`.
    pub fn new(namespace: Memo<Option<String>>, by_default: Signal<Option<BTreeSet<Field>>>) -> Self {
        let listed = Debounced::new(
            move || namespace.get(),
            |namespace: String| api::get::<EnvSources>(api::env_sources(&namespace)),
        );
        let setting =
            Signal::derive(move || Some(Setting { sources: listed.current()?.ok()?, built_in: Vec::new() }));
        Self {
            open: RwSignal::new(false),
            editors: Editors::new(Signal::default(), setting),
            pass_placement: RwSignal::default(),
            pass_environment: RwSignal::default(),
            by_default,
        }
    }

    pub fn passed_on(self) -> Vec<Field> {
        passed_on_install_under(
            self.by_default.read().as_ref(),
            self.pass_placement.get(),
            self.pass_environment.get(),
            &self.editors.values(Section::Affinity),
        )
    }

    pub fn is_ready(self) -> bool {
        self.editors.confirmed.get() && self.editors.changes().is_some()
    }
}

#[component]
pub fn AdvancedOptions(advanced: Advanced) -> impl IntoView {
    let Advanced { open, editors, pass_placement, pass_environment, .. } = advanced;
    let badges = move || {
        let warnings = editors
            .changes()
            .zip(editors.setting.get())
            .map_or(0, |(config, setting)| setting.warnings(&config).len());
        let counted = |count, noun, colour| {
            (count > 0).then(|| view! { <Label text=text::count(count, noun) colour /> })
        };
        let error = (!advanced.is_ready()).then(|| view! { <Label text="Needs attention" colour="red" /> });
        (!open.get()).then(|| {
            (counted(editors.count(), "setting", "blue"), counted(warnings, "warning", "yellow"), error)
        })
    };
    let editor = move |section| view! { <SectionEditor editors section titled=true /> };
    let pass = |chosen: RwSignal<Option<bool>>, fields: &'static [Field], description: &'static str| {
        let checked = Signal::derive(move || advanced.passed_on().iter().any(|field| fields.contains(field)));
        view! { <Checkbox label="Apply to its dependencies" description checked on_change=move |on| chosen.set(Some(on)) /> }
    };
    view! {
        <div class="wrap">
            <button type="button" class="pf-v6-c-button pf-m-link pf-m-inline expander" aria-expanded=move || open.get().to_string() on:click=move |_| open.update(|open| *open = !*open)>
                <span class="pf-v6-c-button__icon pf-m-start"><Icon glyph=Glyph::Chevron /></span>
                {move || if open.get() { "Hide advanced config options" } else { "Show advanced config options" }}
            </button>
            {badges}
        </div>
        <div class="advanced stack" hidden=move || !open.get()>
            <section class="stack" aria-label="Environment">
                {editor(Section::Environment)}
                {pass(pass_environment, ENVIRONMENT, "They get these variables too, and with them whatever the Secrets hold.")}
            </section>
            <section class="stack" aria-label="Placement">
                {[Section::Tolerations, Section::NodeSelector, Section::Affinity].map(editor)}
                {pass(pass_placement, PLACEMENT, "The operators that OLM installs with it get this placement. Catalogs don't list them beforehand.")}
            </section>
            {[Section::Resources, Section::Volumes, Section::Annotations].map(editor)}
        </div>
    }
}
