//! The form for a component's placement. Its editors hold what the chosen parts share.

use leptos::prelude::*;
use shared::{
    api::{ComponentEdit, ComponentView, PartView, Tone},
    component_save::{PartConfigs, common_placement},
    config::Config,
    editors::Section,
    fit::Forecast,
    views::lines_beside,
};

use super::sources::Sources;
use crate::{
    dialogs::{
        save_form::SaveForm,
        saving::Saving,
        subject::{Baseline, Subject},
    },
    ui::{Alert, Button, Checkbox, Hint, Variant},
    widgets::{Editors, FitPreview, NodeFitPanel, PlacementLines, SectionEditor, UnschedulableAlert},
};

fn shared_by(all: &PartConfigs, chosen: &[String]) -> Config {
    common_placement(&chosen.iter().filter_map(|name| all.get(name).cloned()).collect::<Vec<_>>())
}

/// `parts` are chosen from the start, and none stands for all.
#[component]
pub fn ComponentEditor(
    subject: Subject,
    view: ComponentView,
    parts: Vec<String>,
    filled: Config,
) -> impl IntoView {
    let chosen = RwSignal::new(if parts.is_empty() {
        view.parts.iter().map(|it| it.name.clone()).collect()
    } else {
        parts
    });
    let (is_namespace, row) = (view.id.kind.is_namespace(), view.id.kind.row);
    let parts = StoredValue::new(view.parts);
    let stored = Memo::new(move |_| shared_by(&subject.base.read().settings.parts, &chosen.read()));
    let editors = Editors::new(stored.into(), Signal::default());
    editors.load_fix(&filled);
    let chosen_parts = Memo::new(move |_| {
        parts.get_value().into_iter().filter(|it| chosen.read().contains(&it.name)).collect::<Vec<_>>()
    });
    let no_selector = Memo::new(move |_| {
        let reasons: Option<Vec<String>> =
            chosen_parts.read().iter().map(|it| it.no_selector.clone()).collect();
        reasons?.into_iter().next().filter(|_| stored.read().node_selector().is_empty())
    });
    // "Run on these nodes" and other placements bring a selector, which these parts can't take.
    Effect::new(move || {
        if no_selector.read().is_some() && !editors.values(Section::NodeSelector).is_empty() {
            untrack(|| editors.load(&editors.values(Section::NodeSelector).changes_to(&Config::default())));
        }
    });
    let edit = Signal::derive(move || {
        let part = Some(chosen.get()).filter(|it| !it.is_empty())?;
        // The preview's confirmation tag guards it.
        Some(
            ComponentEdit {
                part,
                fields: editors.changes()?,
                confirm_rollout: true,
                ..ComponentEdit::default()
            }
            .into(),
        )
    });
    let saving = Saving::new(subject, edit);
    let rebase = Callback::new(move |(old, new): (Baseline, Baseline)| {
        let [old, new] = [old, new].map(|it| shared_by(&it.settings.parts, &chosen.read_untracked()));
        editors.rebase(&old, &new);
    });
    // What was typed stays, and what the parts share is exchanged under it.
    let choose = Callback::new(move |names: Vec<String>| {
        let before = stored.get_untracked();
        chosen.set(names);
        editors.rebase(&before, &stored.get_untracked());
    });

    let whole = subject.forecast();
    let forecast = Memo::new(move |_| {
        Some(whole.get()?.map(|it| Forecast { prospect: it.prospect.with_parts(chosen.get()), ..it }))
    });
    let fit = FitPreview::new(editors, forecast.into(), Signal::default());
    let confirmed = Signal::derive(move || editors.confirmed.get() && (is_namespace || fit.is_confirmed()));
    let last = move || {
        let harmless = (!row.restarts).then(|| view! { <Alert tone=Tone::Info title=row.disturbs /> });
        ((!is_namespace).then(|| view! { <UnschedulableAlert fit /> }), harmless)
    };
    let fill = move |placement: Config| {
        let typed = untrack(|| editors.values(Section::Tolerations));
        editors.load(&typed.tolerations_kept_in(&placement));
    };
    let beside = move || {
        let lines = lines_beside(&chosen_parts.read(), &stored.read());
        (!lines.is_empty()).then(|| view! { <div class="stack-sm"><Hint>"These entries also apply, and stay as they are"</Hint><PlacementLines lines /></div> })
    };
    view! {
        <SaveForm saving confirmed on_rebase=rebase last fit=Some(fit) aside=move || view! { <NodeFitPanel fit on_pick=|| () /> }>
            {(!view.exists).then(|| view! { <p>"Saving creates the "{view.object}"."</p> })}
            <PartChoice parts chosen choose />
            <Sources url=subject.url.get_value() on_pick=fill />
            <SectionEditor editors section=Section::Tolerations titled=true />
            <Show when=move || no_selector.read().is_none() fallback=move || view! { <Hint>"There is no node selector to edit. "{no_selector}</Hint> }>
                <SectionEditor editors section=Section::NodeSelector titled=true />
            </Show>
            {beside}
        </SaveForm>
    }
}

#[component]
fn PartChoice(
    parts: StoredValue<Vec<PartView>>,
    chosen: RwSignal<Vec<String>>,
    choose: Callback<Vec<String>>,
) -> impl IntoView {
    let all = parts.get_value();
    if let [only] = all.as_slice() {
        return view! { <p>{only.governs.clone()}". "<span class="hint subtle">"Saved in "{only.field.clone()}"."</span></p> }.into_any();
    }
    let total = all.len();
    let choice = move |PartView { name, governs, .. }| {
        let own = StoredValue::new(name.clone());
        let on_change = move |on: bool| {
            let others = chosen.get_untracked().into_iter().filter(|it| *it != *own.read_value());
            choose.run(others.chain(on.then(|| own.get_value())).collect());
        };
        view! { <Checkbox label=name description=governs checked=Signal::derive(move || chosen.read().contains(&own.read_value())) on_change /> }
    };
    let choose_all = move || choose.run(parts.get_value().into_iter().map(|it| it.name).collect());
    view! {
        <section class="stack-sm" aria-label="Parts">
            <div class="editor-title">
                <h2 class="pf-v6-c-title pf-m-lg">"Parts"</h2>
                <Show when={move || chosen.read().len() < total} fallback=move || view! { <Button variant=Variant::InlineLink on_click=move || choose.run(Vec::new())>"Choose none"</Button> }>
                    <Button variant=Variant::InlineLink on_click=choose_all>"Choose all"</Button>
                </Show>
            </div>
            <div class="part-choices">{all.into_iter().map(choice).collect_view()}</div>
            <Show when=move || chosen.read().is_empty()><p class="field-error">"Choose at least one part."</p></Show>
        </section>
    }
    .into_any()
}
