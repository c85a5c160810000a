//! The install form's required controls.

use leptos::prelude::*;
use shared::{
    api::{Approval, InstallMode, InstallSite, Notice, Tone},
    editors::InstallForm,
};

use super::{
    install_extras::{ConsolePlugins, TokenFields},
    package::{ChannelSelect, Deprecations, VersionSelect},
};
use crate::{
    api,
    ui::{Alert, Checkbox, Choice, Combo, Radio},
};

/// `site` is `None` until the chosen namespace has been looked up.
#[component]
pub fn Controls(form: RwSignal<InstallForm>, site: Signal<Option<InstallSite>>) -> impl IntoView {
    let modes = Memo::new(move |_| form.read().channel().modes);
    let mode = move |mode, label, description| {
        let supported = modes.read().contains(&mode);
        let description = if supported { description } else { "This mode is not supported by this Operator" };
        let checked = Signal::derive(move || form.read().mode() == mode);
        view! { <Radio group="mode" label description checked disabled=!supported on_pick=move || form.write().set_mode(mode) /> }
    };
    let known_site = move || site.get().unwrap_or_default();
    let forced = Memo::new(move |_| form.read().forced_manual(&known_site()));
    let approval = Memo::new(move |_| form.read().effective_approval(&known_site()));
    let strategy = move |strategy: Approval| {
        let checked = Signal::derive(move || approval.get() == strategy);
        let disabled = Signal::derive(move || strategy == Approval::Automatic && forced.read().is_some());
        view! { <Radio group="approval" label=strategy.name() description="" checked disabled on_pick=move || form.write().approval = strategy /> }
    };
    let manual_note = move || {
        let cause = forced.get().map(|cause| view! { <p>{cause}</p> });
        (approval.get() == Approval::Manual).then(|| view! { <Alert tone=Tone::Info title="Manual approval applies to all operators in a namespace">{cause}</Alert> })
    };
    view! {
        <div class="stack controls">
            <fieldset><legend>"Update channel"</legend><ChannelSelect label="Update channel" form /></fieldset>
            <fieldset><legend>"Version"</legend><VersionSelect form /></fieldset>
            <Deprecations form />
            <TokenFields form />
            <fieldset class="stack-sm">
                <legend>"Installation mode"</legend>
                {move || mode(InstallMode::AllNamespaces, "All namespaces on the cluster (default)", "The Operator is available in all Namespaces.")}
                {move || mode(InstallMode::OwnNamespace, "A specific namespace on the cluster", "The Operator is available in one Namespace only.")}
            </fieldset>
            <NamespaceControl form site />
            <fieldset class="stack-sm">
                <legend>"Update approval"</legend>
                {strategy(Approval::Automatic)}
                {strategy(Approval::Manual)}
                {manual_note}
            </fieldset>
            <ConsolePlugins form />
        </div>
    }
}

#[component]
fn NamespaceControl(form: RwSignal<InstallForm>, site: Signal<Option<InstallSite>>) -> impl IntoView {
    let suggested = Memo::new(move |_| form.read().suggested_namespace());
    let on_suggested = Memo::new(move |_| form.read().is_on_suggested());
    let radios = move || {
        let label = format!("Operator recommended Namespace: {}", suggested.get()?);
        let radio = |label: String, recommended: bool| {
            let checked = Signal::derive(move || on_suggested.get() == recommended);
            view! { <Radio group="namespace" label description="" checked on_pick=move || form.write().use_suggested = recommended /> }
        };
        Some((radio(label, true), radio("Select a Namespace".to_owned(), false)))
    };
    let listed = LocalResource::new(api::known_namespaces);
    let choices = Signal::derive(move || {
        listed.get().unwrap_or_default().names.into_iter().map(Choice::plain).collect()
    });
    let typed = Signal::derive(move || form.read().typed_namespace.clone());
    let error = Signal::derive(move || {
        form.read()
            .namespace()
            .err()
            .filter(|_| !typed.read().trim().is_empty())
            .map(|error| error.to_string())
    });
    let set = move |name| form.write().typed_namespace = name;
    let placeholder = if form.read_untracked().package.may_create_namespace {
        "Select Namespace, or type a new one"
    } else {
        "Select Namespace"
    };

    let notice = Memo::new(move |_| form.read().namespace_notice(&site.get()?));
    let note = move || {
        notice.get().map(|Notice { tone, title, detail }| view! { <Alert tone title><p>{detail}</p></Alert> })
    };
    view! {
        <fieldset class="stack-sm">
            <legend>"Installed Namespace"</legend>
            {radios}
            <Show when=move || !on_suggested.get()>
                <div><Combo label="Installed Namespace" placeholder value=typed choices on_input=set on_pick=move |choice: Choice| set(choice.text) error /></div>
            </Show>
            {note}
            <Show when=move || site.get().is_some_and(|site| form.read().offers_monitoring(&site))>
                <Checkbox
                    label="Enable Operator recommended cluster monitoring on this Namespace"
                    checked=Signal::derive(move || form.read().monitoring)
                    on_change=move |on| form.write().monitoring = on
                />
            </Show>
        </fieldset>
    }
}
