//! "Edit tolerations" and "Edit node selector".

use leptos::prelude::*;
use shared::{
    api::{Edit, NodeTrait, NodeTraits, SubscriptionView, Tone},
    config::Field,
    editors::{Row, Rows, config_edit, passes_on},
    text,
};

use super::{save_form::SaveForm, saving::Subject};
use crate::{
    api, paths,
    ui::{Alert, Checkbox, Hint},
    widgets::{NodeSelectorEditor, Suggestions, TolerationsEditor},
};

#[component]
pub fn TolerationsForm(subject: Subject) -> impl IntoView {
    let (field, confirmed) = (Field::Tolerations, RwSignal::new(true));
    let (rows, taints) = (stored_rows(subject, field), suggestions(|traits| traits.taints));
    view! {
        <FieldForm subject field rows confirmed>
            <Hint>"A toleration lets pods onto tainted nodes, and a node selector keeps them there. A whole taint can be pasted as a key."</Hint>
            <TolerationsEditor rows taints confirmed />
        </FieldForm>
    }
}

#[component]
pub fn NodeSelectorForm(subject: Subject) -> impl IntoView {
    let field = Field::NodeSelector;
    let (rows, labels) = (stored_rows(subject, field), suggestions(|traits| traits.labels));
    view! {
        <FieldForm subject field rows confirmed=true>
            <Hint>"Pods run only on nodes that have all of these labels. This replaces the operator's own selector."</Hint>
            <NodeSelectorEditor rows labels />
        </FieldForm>
    }
}

fn stored_rows<R: Row>(subject: Subject, field: Field) -> RwSignal<Rows<R>> {
    RwSignal::new(subject.base.with_untracked(|base| Rows::new(base.own.get(field.name()))))
}

fn suggestions(kind: fn(NodeTraits) -> Vec<NodeTrait>) -> Suggestions {
    let traits = LocalResource::new(|| api::get::<NodeTraits>(api::NODE_TRAITS));
    Signal::derive(move || traits.get().map(|reply| reply.map(kind)))
}

/// An editor for one field of config, with "Apply to dependent operators".
#[component]
fn FieldForm<R: Row>(
    subject: Subject,
    field: Field,
    rows: RwSignal<Rows<R>>,
    #[prop(into)] confirmed: Signal<bool>,
    children: Children,
) -> impl IntoView {
    let base = subject.base.get_untracked();
    let passes = move |view: &SubscriptionView| passes_on(view.propagate.as_ref(), field);
    let pass = RwSignal::new(passes(&base));
    let edit = Signal::derive(move || {
        config_edit(&subject.base.read(), field, &rows.read(), pass.get()).map(Edit::Config)
    });
    let rebase = Callback::new(move |(old, new): (SubscriptionView, SubscriptionView)| {
        rows.write().rebase(old.own.get(field.name()), new.own.get(field.name()));
        if pass.get_untracked() == passes(&old) {
            pass.set(passes(&new));
        }
    });

    let caution = base.cautions.iter().find(|caution| caution.field == field).cloned().map(|caution| {
        let link = paths::subscription(&base.namespace, &caution.parent);
        view! {
            <Alert tone=Tone::Warning title="odf-operator overwrites this field">
                <p>{caution.message}</p>
                <p><a href=link>"Go to "{caution.parent}</a></p>
            </Alert>
        }
    });
    let inherited = base.inherited.iter().filter(|entry| entry.field.field() == field).map(|entry| {
        let (text, from) = (entry.entry().text(), text::list(&entry.from));
        view! { <Hint>"Inherited from "{from}": "<code>{text}</code></Hint> }
    });
    let inherited = inherited.collect_view();
    let dependents = base.dependent_count();
    let description = match dependents {
        0 => "It has none now. Any that appear later get this too.".to_owned(),
        count => {
            format!("It has {count} now. Any that appear later get this too, and each keeps its own entries.")
        }
    };
    let unless_passed = base.unless_passed_on(field);
    view! {
        <SaveForm subject edit confirmed on_rebase=rebase>
            {caution}
            {children()}
            {inherited}
            <Checkbox label="Apply to dependent operators" checked=pass description />
            {move || unless_passed.clone().filter(|_| !pass.get()).map(|title| view! { <Alert tone=Tone::Warning title /> })}
        </SaveForm>
    }
}
