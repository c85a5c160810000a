//! One policy: what it says, and every operator that it matches.

use leptos::prelude::*;
use shared::{
    api::{ChangedKind, PolicyView},
    policy::Spec,
    text,
};

use super::{
    operator::{failed, for_object},
    slice, when_loaded,
};
use crate::{
    api,
    dialogs::{DialogHost, Dialogs, PolicyDialog, SavedAlert},
    live, paths,
    ui::{Button, Fact, Facts, Notices, Status, Variant, set_title},
    widgets::{Entries, PolicyOperators, RecentEvents},
};

#[component]
pub fn PolicyPage() -> impl IntoView {
    for_object(("Policies", |_| paths::POLICIES.to_owned()), "Policy details", |_, name| {
        set_title(&name);
        let live = live::follow::<PolicyView>(api::of_kind(ChangedKind::SubscriptionPolicy, "", &name));
        let dialogs = Dialogs::default();
        // The way back from a deletion stays in sight once the policy is gone.
        let failed = move |problem| {
            view! { <div class="section"><SavedAlert dialogs /></div>{failed(problem)} }.into_any()
        };
        view! { {when_loaded(live, failed, move |view| view! { <Policy view dialogs /> }.into_any())}<DialogHost dialogs /> }.into_any()
    })
}

#[component]
fn Policy(view: Memo<PolicyView>, dialogs: Dialogs) -> impl IntoView {
    let (summary, spec) = (slice(view, |it| it.summary.clone()), slice(view, |it| it.spec.clone()));
    let open = move |dialog: PolicyDialog| dialogs.open(dialog, "", &summary.read_untracked().name);
    let counts = move || {
        let counts = summary.read().counts;
        (counts.matched > 0)
            .then(|| format!("{}: {}.", text::count(counts.matched as usize, "operator"), counts.text()))
    };
    view! {
        <header class="section heading">
            <h1 class="pf-v6-c-title pf-m-h1">{summary.get_untracked().name}</h1>
            {move || view! { <Status badge=summary.get().status /> }}
            <div class="heading-action wrap">
                <Show when=move || view.read().may_delete><Button on_click=move || open(PolicyDialog::Delete)>"Delete policy"</Button></Show>
                <Show when=move || view.read().may_edit><Button variant=Variant::Primary on_click=move || open(PolicyDialog::Edit(None))>"Edit policy"</Button></Show>
            </div>
        </header>
        <section class="section stack">
            <SavedAlert dialogs />
            <Notices notices=slice(view, |view| view.notices.clone()) />
            <p class="policy-message">{move || summary.get().message}</p>
            {move || facts(spec.get())}
            <details class="manifest">
                <summary>"Show the manifest"</summary>
                <pre class="export" tabindex="0" role="region" aria-label="Manifest">{move || view.read().manifest.clone()}</pre>
            </details>
        </section>
        <section class="section stack-sm" aria-label="Operators">
            <h2 class="pf-v6-c-title pf-m-h2">"Operators"</h2>
            <p class="subtle">{move || counts().unwrap_or_else(|| "None.".to_owned())}</p>
            <PolicyOperators operators=slice(view, |view| view.operators.clone()) />
        </section>
        <section class="section stack"><RecentEvents events=slice(view, |view| view.events.clone()) /></section>
    }
}

fn facts(spec: Spec) -> impl IntoView {
    let settings = spec
        .settings()
        .into_iter()
        .filter_map(|(term, text)| text.map(|text| view! { <Fact term>{text}</Fact> }));
    let propagate = spec.propagate.map(|fields| {
        if fields.is_empty() { "Nothing".to_owned() } else { text::list(fields.iter().map(|it| it.name())) }
    });
    view! {
        <div class="columns">
            <Facts>
                <Fact term="Config"><Entries config=spec.config /></Fact>
                {propagate.map(|fields| view! { <Fact term="What operators pass on by default">{fields}</Fact> })}
            </Facts>
            <Facts>{settings.collect_view()}</Facts>
        </div>
    }
}
