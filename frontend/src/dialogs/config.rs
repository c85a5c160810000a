//! "Edit tolerations", "Edit node selector" and "Edit environment variables".

use leptos::prelude::*;
use shared::{
    api::{Edit, EnvSources, SubscriptionView, Tone},
    config::{Config, Field},
    editors::{Draft, Row, Rows, config_edit, passes_on},
    environment::Setting,
    text,
};

use super::{save_form::SaveForm, saving::Subject};
use crate::{
    api, paths,
    ui::{Alert, Checkbox, Hint, ProblemAlert},
    widgets::{EnvironmentEditor, NodeSelectorEditor, TolerationsEditor, node_suggestions},
};

#[component]
pub fn TolerationsForm(subject: Subject) -> impl IntoView {
    let ((rows, binding), confirmed) = (bind(subject, Field::Tolerations), RwSignal::new(true));
    let (taints, _) = node_suggestions();
    view! { <ConfigForm subject bindings=vec![binding] confirmed><TolerationsEditor rows taints confirmed /></ConfigForm> }
}

#[component]
pub fn NodeSelectorForm(subject: Subject) -> impl IntoView {
    let ((rows, binding), (_, labels)) = (bind(subject, Field::NodeSelector), node_suggestions());
    view! { <ConfigForm subject bindings=vec![binding] confirmed=true><NodeSelectorEditor rows labels /></ConfigForm> }
}

#[component]
pub fn EnvironmentForm(subject: Subject) -> impl IntoView {
    let ((variables, env), (sources, env_from)) = (bind(subject, Field::Env), bind(subject, Field::EnvFrom));
    let SubscriptionView { namespace, bundle_env, .. } = subject.base.get_untracked();
    let listed = LocalResource::new(move || api::get::<EnvSources>(api::env_sources(&namespace)));
    let setting =
        Signal::derive(move || Some(Setting { sources: listed.get()?.ok()?, built_in: bundle_env.clone() }));
    view! {
        <ConfigForm subject bindings=vec![env, env_from] confirmed=true>
            {move || listed.get()?.err().map(|problem| view! { <ProblemAlert problem /> })}
            <EnvironmentEditor variables sources setting />
        </ConfigForm>
    }
}

/// Ties an editor's rows to one field of the Subscription's own config.
#[derive(Clone, Copy)]
struct Binding {
    field: Field,
    draft: Signal<Draft>,
    rebase: Callback<(Config, Config)>,
}

fn bind<R: Row>(subject: Subject, field: Field) -> (RwSignal<Rows<R>>, Binding) {
    let rows = RwSignal::new(Rows::new(subject.base.read_untracked().own.get(field.name())));
    let draft = Signal::derive(move || rows.read().draft(field, &subject.base.read().own));
    let rebase = Callback::new(move |(old, new): (Config, Config)| {
        rows.write().rebase(old.get(field.name()), new.get(field.name()))
    });
    (rows, Binding { field, draft, rebase })
}

/// Editors for some fields of config, with "Apply to dependent operators".
#[component]
fn ConfigForm(
    subject: Subject,
    bindings: Vec<Binding>,
    #[prop(into)] confirmed: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let base = subject.base.get_untracked();
    let fields: Vec<Field> = bindings.iter().map(|binding| binding.field).collect();
    let (bindings, own_fields) = (StoredValue::new(bindings), StoredValue::new(fields.clone()));
    let passes = move |view: &SubscriptionView| passes_on(view.propagate.as_ref(), &own_fields.read_value());
    let pass = RwSignal::new(passes(&base));
    let edit = Signal::derive(move || {
        let drafts: Vec<Draft> = bindings.read_value().iter().map(|binding| binding.draft.get()).collect();
        config_edit(&subject.base.read(), &drafts, pass.get()).map(Edit::Config)
    });
    let rebase = Callback::new(move |(old, new): (SubscriptionView, SubscriptionView)| {
        bindings
            .read_value()
            .iter()
            .for_each(|binding| binding.rebase.run((old.own.clone(), new.own.clone())));
        if pass.get_untracked() == passes(&old) {
            pass.set(passes(&new));
        }
    });

    let caution =
        base.cautions.iter().find(|caution| fields.contains(&caution.field)).cloned().map(|caution| {
            let link = paths::subscription(&base.namespace, &caution.parent);
            view! {
                <Alert tone=Tone::Warning title="odf-operator overwrites this field">
                    <p>{caution.message}</p>
                    <p><a href=link>"Go to "{caution.parent}</a></p>
                </Alert>
            }
        });
    let inherited =
        base.inherited.iter().filter(|entry| fields.contains(&entry.field.field())).map(|entry| {
            let (text, from) = (entry.entry().text(), text::list(&entry.from));
            view! { <Hint>"Inherited from "{from}": "<code>{text}</code></Hint> }
        });
    let inherited = inherited.collect_view();
    let description = match base.dependent_count() {
        0 => "It has none now. Any that appear later get this too.".to_owned(),
        count => {
            format!("It has {count} now. Any that appear later get this too, and each keeps its own entries.")
        }
    };
    let unless_passed = base.unless_passed_on(&fields);
    view! {
        <SaveForm subject edit confirmed on_rebase=rebase>
            {caution}
            {children()}
            {inherited}
            <Checkbox label="Apply to dependent operators" checked=pass on_change=move |on| pass.set(on) description />
            {move || unless_passed.clone().filter(|_| !pass.get()).map(|title| view! { <Alert tone=Tone::Warning title /> })}
        </SaveForm>
    }
}
