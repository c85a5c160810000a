//! The dialog that edits some sections of a Subscription's config.

use leptos::prelude::*;
use shared::{
    api::{ConfigEdit, Edit, EnvSources, Fix, SubscriptionView, Tone, Undo},
    config::{Config, Field},
    editors::{
        Section, joins_other_placement, passes_on, propagate_after, propagate_after_undo, propagate_at_start,
        with_urged,
    },
    environment::Setting,
    text,
};

use crate::dialogs::{
    save_form::SaveForm,
    saving::Saving,
    subject::{Baseline, Subject},
};
use crate::{
    api, paths,
    ui::{Alert, Checkbox, Code, Hint, ProblemAlert},
    widgets::{Editors, FitPreview, NodeFitPanel, SectionEditor, UnschedulableAlert},
};

/// `fix` or `undo` is filled in from the start.
#[component]
pub fn ConfigForm(
    subject: Subject,
    view: SubscriptionView,
    sections: Vec<Section>,
    fix: Option<Fix>,
    undo: Option<Undo>,
) -> impl IntoView {
    let needs_sources =
        sections.iter().any(|section| [Section::Environment, Section::Volumes].contains(section));
    let (url, built_in) = (api::env_sources(&view.namespace), view.bundle_env.clone());
    let listed = LocalResource::new(move || {
        let url = url.clone();
        async move { if needs_sources { api::get(url).await } else { Ok(EnvSources::default()) } }
    });
    let setting =
        Signal::derive(move || Some(Setting { sources: listed.get()?.ok()?, built_in: built_in.clone() }));
    let stored: Memo<Config> = Memo::new(move |_| subject.base.read().settings.config.clone());
    let editors = Editors::new(stored.into(), setting);

    editors.bundle_resources.set_value(view.bundle_resources.clone());
    let sections = RwSignal::new(sections);
    let fields = Memo::new(move |_| Section::passable(&sections.read()));
    let undone = StoredValue::new(undo.as_ref().map(Undo::propagate));
    let start =
        move |base: &Baseline| propagate_at_start(base.propagate.as_ref(), undone.read_value().as_ref());
    // A policy's default is somebody's decision, and an Undo goes back to exactly what was.
    let may_join = view.propagate.is_some() && undo.is_none();
    let joins = move |base: &Baseline| {
        may_join
            && joins_other_placement(base.propagate.as_ref(), &fields.get_untracked(), &base.settings.config)
    };
    let passes =
        move |base: &Baseline| passes_on(start(base).as_ref(), &fields.get_untracked()) || joins(base);
    let pass = RwSignal::new(passes(&subject.base.read_untracked()));
    undo.iter().for_each(|undo| editors.load_undo(undo));
    editors.load_fix(&fix.as_ref().map(Fix::filled).unwrap_or_default());
    let urged = fix.map(|fix| fix.propagate).unwrap_or_default();
    pass.update(|pass| *pass |= !urged.is_empty());
    let propagate = Memo::new(move |_| {
        let start = start(&subject.base.read());
        if undone.read_value().is_some() {
            return propagate_after_undo(start.as_ref(), &fields.read(), pass.get());
        }
        let changes = with_urged(editors.changes().unwrap_or_default(), &urged);
        // A switch that only started on is no edit by itself.
        let is_idle = joins(&subject.base.read()) && changes.0.is_empty();
        propagate_after(start.as_ref(), &fields.read(), pass.get() && !is_idle, &changes)
    });
    let edit = Signal::derive(move || {
        Some(Edit::Config(ConfigEdit { fields: editors.changes()?, propagate: propagate.get() }).into())
    });
    let fit = FitPreview::new(editors, subject.forecast(), propagate.into());
    let moves_pods = sections.read_untracked().iter().any(|section| section.decides_nodes());
    let confirmed = Signal::derive(move || editors.confirmed.get() && (!moves_pods || fit.is_confirmed()));
    let reveal = move || {
        let missing: Vec<Section> =
            Section::PLACEMENT.iter().copied().filter(|it| !sections.read_untracked().contains(it)).collect();
        sections.write().extend(missing);
    };
    let node_fit = move || match moves_pods {
        true => view! { <NodeFitPanel fit on_pick=reveal /> }.into_any(),
        false => {
            view! { <details><summary>"Show where pods will land"</summary><NodeFitPanel fit /></details> }
                .into_any()
        }
    };
    let last = move || moves_pods.then(|| view! { <UnschedulableAlert fit /> });
    let rebase = Callback::new(move |(old, new): (Baseline, Baseline)| {
        editors.rebase(&old.settings.config, &new.settings.config);
        if pass.get_untracked() == passes(&old) {
            pass.set(passes(&new));
        }
    });

    let description = match view.dependent_count() {
        0 => "This operator has no dependencies now. Any that are installed later get this too.".to_owned(),
        count => format!(
            "This operator has {}. Any that are installed later get this too, and each keeps its own entries.",
            text::count(count, "dependency")
        ),
    };
    let view = StoredValue::new(view);
    let unless_passed = move || view.read_value().unless_passed_on(&fields.read()).filter(|_| !pass.get());
    let titled = Signal::derive(move || sections.read().len() > 1);
    view! {
        <SaveForm saving=Saving::new(subject, edit) confirmed on_rebase=rebase last fit=moves_pods.then_some(fit) aside=node_fit>
            {move || caution(&view.read_value(), &fields.read())}
            {move || listed.get()?.err().map(|problem| view! { <ProblemAlert problem /> })}
            <For each=move || sections.get() key=|section| *section let:section><SectionEditor editors section titled /></For>
            {move || inherited(&view.read_value(), &fields.read())}
            <Show when=move || !fields.read().is_empty()>
                <Checkbox label="Apply to its dependencies" checked=pass on_change=move |on| pass.set(on) description=description.clone() />
            </Show>
            {move || unless_passed().map(|title| view! { <Alert tone=Tone::Warning title /> })}
        </SaveForm>
    }
}

fn caution(view: &SubscriptionView, fields: &[Field]) -> Option<impl IntoView + use<>> {
    let caution = view.cautions.iter().find(|caution| fields.contains(&caution.field))?.clone();
    let link = paths::subscription(&view.namespace, &caution.parent);
    Some(view! {
        <Alert tone=Tone::Warning title="odf-operator overwrites this field">
            <p>{caution.message}</p>
            <p><a href=link>"Go to "{caution.parent}</a></p>
        </Alert>
    })
}

fn inherited(view: &SubscriptionView, fields: &[Field]) -> impl IntoView + use<> {
    let lines = view.inherited.iter().filter(|entry| fields.contains(&entry.field.field())).map(|entry| {
        let (text, from) = (entry.entry().text(), entry.sources());
        view! { <Hint>"Inherited from "{from}": "<Code text /></Hint> }
    });
    lines.collect_view()
}
