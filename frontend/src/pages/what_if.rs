//! The form for a change to nodes, and what that change would do.

use leptos::prelude::*;
use shared::{
    api::{AffectedWorkload, TypedChange, WhatIf},
    fit::UNPREDICTED,
    text,
    validate::FieldError,
    views::{EditFirst, WorkloadList},
};

use super::{finding::fix_button, slice, when_loaded};
use crate::{
    api,
    dialogs::{Dialogs, SavedAlert},
    live, paths,
    ui::{Alert, Checkbox, Hint, Notices, ProblemAlert, Status, TextInput, wrapping},
    widgets::{Copyable, a_few_at_a_time, a_few_then_more},
};

#[component]
pub fn WhatIfPanel(typed: RwSignal<TypedChange>, dialogs: Dialogs) -> impl IntoView {
    let errors: Memo<Vec<FieldError>> = Memo::new(move |_| typed.read().parse().err().unwrap_or_default());
    let input = move |label,
                      placeholder,
                      field: &'static str,
                      member: fn(&mut TypedChange) -> &mut String| {
        let value = Memo::new(move |_| member(&mut typed.get()).clone());
        // What is only missing is said below, in place of the answer.
        let error = Signal::derive(move || {
            let found = errors.read().iter().find(|it| it.field == field)?.message.clone();
            (!value.read().trim().is_empty()).then_some(found)
        });
        view! { <div><strong aria-hidden="true">{label}</strong><TextInput label placeholder value error on_input=move |text| *member(&mut typed.write()) = text /></div> }
    };
    let question = Memo::new(move |_| match typed.read().clone() {
        it if !it.has_nodes() => Err("Choose a group or some nodes."),
        it if !it.has_change() => Err("Type a taint or a label, or try a cordon or a removal."),
        _ if !errors.read().is_empty() => Err("Finish or correct what you have typed to see the answer."),
        it => Ok(format!("{}?{}", api::WHAT_IF, paths::what_if_query(&it))),
    });
    let answer = move || match question.get() {
        Err(missing) => view! { <p class="subtle">{missing}</p> }.into_any(),
        Ok(url) => {
            let failed = |problem| view! { <ProblemAlert problem /> }.into_any();
            when_loaded(live::follow(url), failed, move |answer| {
                view! { <Answer answer dialogs /> }.into_any()
            })
            .into_any()
        }
    };
    view! {
        <section class="stack-sm what-if" aria-label="What if">
            <h2 class="pf-v6-c-title pf-m-h2">"What if"</h2>
            <div class="what-if-inputs">
                {input("Taints", "key=value:NoSchedule, or key- to remove", "taint", |it| &mut it.taint)}
                {input("Labels", "key=value, or key- to remove", "label", |it| &mut it.label)}
                {input("Also these nodes", "Names, with commas between them", "nodes", |it| &mut it.nodes)}
                {input("Also nodes that match", "A label selector", "selector", |it| &mut it.selector)}
            </div>
            <div class="wrap checks">
                <Checkbox label="Cordon the nodes" checked=Signal::derive(move || typed.read().cordon) on_change=move |on| typed.write().cordon = on />
                <Checkbox label="Remove the nodes" checked=Signal::derive(move || typed.read().remove) on_change=move |on| typed.write().remove = on />
            </div>
            <SavedAlert dialogs />
            <section class="stack-sm preview" aria-label="What would happen">{answer}</section>
        </section>
    }
}

#[component]
fn Answer(answer: Memo<WhatIf>, dialogs: Dialogs) -> impl IntoView {
    let (verdict, commands) =
        (slice(answer, |it| (it.verdict(), it.coverage())), slice(answer, |it| it.commands.join("\n")));
    let (edits, without_edit) = (slice(answer, WhatIf::edits), slice(answer, WhatIf::without_edit));
    let edit = move |edit: EditFirst| {
        let (subject, count) = (edit.subject(), text::count(edit.workloads, "workload"));
        let button = fix_button(edit.fix, dialogs)
            .map_or_else(|| view! { <Hint>"You may not edit it."</Hint> }.into_any(), IntoAny::into_any);
        view! { <li><span>{wrapping(&subject)}" "<span class="hint subtle count">"for "{count}</span></span>{button}</li> }.into_any()
    };
    view! {
        {move || {
            let (verdict, coverage) = verdict.get();
            view! { <Alert tone=verdict.tone title=verdict.text><p class="hint">{coverage}" "{UNPREDICTED}</p></Alert> }
        }}
        <Notices notices=slice(answer, |it| it.notices.clone()) />
        {a_few_at_a_time("outcomes", usize::MAX, slice(answer, WhatIf::lists).into(), outcome)}
        <Show when=move || !edits.read().is_empty()>
            <h3 class="pf-v6-c-title pf-m-md">"Make these edits first"</h3>
            {a_few_then_more("edits", 8, 50, edits.into(), edit)}
        </Show>
        {move || without_edit.get().map(|words| view! { <Hint>{words}</Hint> })}
        {move || Some(commands.get()).filter(|it| !it.is_empty()).map(|text| view! {
            <h3 class="pf-v6-c-title pf-m-md">"To make the change"</h3>
            <Copyable label="Commands" text />
        })}
    }
}

fn outcome(WorkloadList { heading, workloads }: WorkloadList) -> AnyView {
    let names = text::few(workloads.iter().map(|it| &it.name));
    let workload = |it: AffectedWorkload| {
        view! {
            <li class="affected">
                <p><strong>{it.name.clone()}</strong>" "<span class="hint subtle">{it.kind.clone()}" in "{it.namespace.clone()}</span></p>
                <p class="hint" title=it.pods.join("\n")>{it.summary()}". "<span class="subtle">{wrapping(&it.reason)}</span></p>
            </li>
        }
        .into_any()
    };
    view! {
        <li>
            <details>
                <summary><strong><Status badge=heading /></strong><span class="hint subtle clip">{names}</span></summary>
                {a_few_at_a_time("affected-list", 50, Signal::stored(workloads), workload)}
            </details>
        </li>
    }
    .into_any()
}
