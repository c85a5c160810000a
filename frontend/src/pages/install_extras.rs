//! The install form's controls that only some operators have, and only on OpenShift.

use leptos::prelude::*;
use shared::{api::Tone, editors::InstallForm, package::Cloud};

use crate::ui::{Alert, Checkbox, Hint, TextInput};

#[component]
pub fn TokenFields(form: RwSignal<InstallForm>) -> impl IntoView {
    let cloud = Memo::new(move |_| form.read().token_auth());
    let field = move |&(name, meaning): &(&'static str, &'static str)| {
        let value =
            Signal::derive(move || form.read().token_variables.get(name).cloned().unwrap_or_default());
        let set = move |text| _ = form.write().token_variables.insert(name, text);
        view! { <div><div>{meaning}" ("<code>{name}</code>")"</div><TextInput label=meaning value on_input=set /></div> }
    };
    let fields = move |cloud: Cloud| {
        view! {
            <fieldset class="stack-sm token-fields">
                <legend>"Cloud credentials"</legend>
                <Hint>
                    "This cluster uses "{cloud.method()}", so the operator needs an identity that you have made for it. "
                    "Manual approval is preselected, since a new version can need more rights."
                </Hint>
                {cloud.variables().iter().map(field).collect_view()}
            </fieldset>
        }
    };
    move || cloud.get().map(fields)
}

#[component]
pub fn ConsolePlugins(form: RwSignal<InstallForm>) -> impl IntoView {
    let plugins = Memo::new(move |_| form.read().channel().console_plugins);
    let enabled = form.read_untracked().package.enabled_plugins.clone();
    let is_trusted = form.read_untracked().package.has_trusted_plugins();
    let switch = move |enabled: &[String], name: String| {
        if enabled.contains(&name) {
            return view! { <p>{name}" is enabled already."</p> }.into_any();
        }
        let (label, name) = (format!("Enable {name}"), StoredValue::new(name));
        let checked = Signal::derive(move || form.read().enables(&name.read_value()));
        let on_change = move |on| _ = form.write().plugin_choices.insert(name.get_value(), on);
        let warning = move || match (checked.get(), is_trusted) {
            (true, true) => None,
            (true, false) => Some(
                "This plugin runs its own code in the OpenShift console, with the rights of each user there. Enable it only if you trust it.",
            ),
            (false, _) => Some("Without its plugin, the operator has no pages in the OpenShift console."),
        };
        view! {
            <Checkbox label checked on_change />
            {move || warning().map(|title| view! { <Alert tone=if checked.get() { Tone::Warning } else { Tone::Info } title /> })}
        }
        .into_any()
    };
    move || {
        let (enabled, plugins) = (enabled.as_ref()?, Some(plugins.get()).filter(|all| !all.is_empty())?);
        let switches = plugins.into_iter().map(|name| switch(enabled, name)).collect_view();
        Some(view! { <fieldset class="stack-sm"><legend>"Console plugin"</legend>{switches}</fieldset> })
    }
}
