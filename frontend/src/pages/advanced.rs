//! The install form's advanced config options.

use leptos::prelude::*;
use shared::{
    api::EnvSources,
    config::{Config, Field},
    editors::{
        ENVIRONMENT, PLACEMENT, Rows, SelectorRow, SourceRow, TolerationRow, VariableRow, drafted, passes_on,
    },
    environment::Setting,
    text,
};

use crate::{
    api,
    settled::Settled,
    ui::{Checkbox, Glyph, Icon, Label},
    widgets::{EnvironmentEditor, NodeSelectorEditor, TolerationsEditor, node_suggestions},
};

/// Outlives its inputs, so that collapsing them loses nothing.
#[derive(Clone, Copy)]
pub struct Advanced {
    pub open: RwSignal<bool>,
    variables: RwSignal<Rows<VariableRow>>,
    sources: RwSignal<Rows<SourceRow>>,
    tolerations: RwSignal<Rows<TolerationRow>>,
    selector: RwSignal<Rows<SelectorRow>>,
    confirmed: RwSignal<bool>,
    pass_placement: RwSignal<bool>,
    pass_environment: RwSignal<bool>,
    setting: Signal<Option<Setting>>,
}

impl Advanced {
    /// The pickers and warnings follow `namespace`.
    pub fn new(namespace: Memo<Option<String>>) -> Self {
        let listed = Settled::new(
            move || namespace.get(),
            |namespace: String| api::get::<EnvSources>(api::env_sources(&namespace)),
        );
        Self {
            open: RwSignal::new(false),
            variables: RwSignal::default(),
            sources: RwSignal::default(),
            tolerations: RwSignal::default(),
            selector: RwSignal::default(),
            confirmed: RwSignal::new(true),
            pass_placement: RwSignal::new(passes_on(None, PLACEMENT)),
            pass_environment: RwSignal::new(passes_on(None, ENVIRONMENT)),
            setting: Signal::derive(move || {
                Some(Setting { sources: listed.current()?.ok()?, built_in: Vec::new() })
            }),
        }
    }

    /// `None` while an editor has errors.
    pub fn config(self) -> Option<Config> {
        let nothing = Config::default();
        drafted(&[
            self.variables.read().draft(Field::Env, &nothing),
            self.sources.read().draft(Field::EnvFrom, &nothing),
            self.tolerations.read().draft(Field::Tolerations, &nothing),
            self.selector.read().draft(Field::NodeSelector, &nothing),
        ])
    }

    pub fn passed_on(self) -> Vec<Field> {
        let groups = [(PLACEMENT, self.pass_placement), (ENVIRONMENT, self.pass_environment)];
        groups.into_iter().filter(|(_, on)| on.get()).flat_map(|(fields, _)| fields).copied().collect()
    }

    pub fn is_ready(self) -> bool {
        self.confirmed.get() && self.config().is_some()
    }

    fn count(self) -> usize {
        self.variables.read().count()
            + self.sources.read().count()
            + self.tolerations.read().count()
            + self.selector.read().count()
    }
}

#[component]
pub fn AdvancedOptions(advanced: Advanced) -> impl IntoView {
    let Advanced {
        open,
        variables,
        sources,
        tolerations,
        selector,
        confirmed,
        pass_placement,
        pass_environment,
        setting,
    } = advanced;
    let (taints, labels) = node_suggestions();
    let badges = move || {
        let warnings = advanced
            .config()
            .zip(setting.get())
            .map_or(0, |(config, setting)| setting.warnings(&config).len());
        let counted = |count, noun, colour| {
            (count > 0).then(|| view! { <Label text=text::count(count, noun) colour /> })
        };
        let error = (!advanced.is_ready()).then(|| view! { <Label text="Needs attention" colour="red" /> });
        (!open.get()).then(|| {
            (counted(advanced.count(), "setting", "blue"), counted(warnings, "warning", "yellow"), error)
        })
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
            <section class="stack" aria-label="Environment variables">
                <h2 class="pf-v6-c-title pf-m-h2">"Environment variables"</h2>
                <EnvironmentEditor variables sources setting />
                <Checkbox
                    label="Apply to dependent operators"
                    description="They get these variables too, and with them whatever the Secrets hold."
                    checked=pass_environment
                    on_change=move |on| pass_environment.set(on)
                />
            </section>
            <section class="stack" aria-label="Tolerations">
                <h2 class="pf-v6-c-title pf-m-h2">"Tolerations"</h2>
                <TolerationsEditor rows=tolerations taints confirmed />
            </section>
            <section class="stack" aria-label="Node selector">
                <h2 class="pf-v6-c-title pf-m-h2">"Node selector"</h2>
                <NodeSelectorEditor rows=selector labels />
                <Checkbox
                    label="Apply to dependent operators"
                    description="The operators that OLM installs with it get the tolerations and the node selector. Catalogs don't list them beforehand."
                    checked=pass_placement
                    on_change=move |on| pass_placement.set(on)
                />
            </section>
        </div>
    }
}
