//! The inputs for what only a policy has.

use leptos::prelude::*;
use shared::{config::Field, editors::PolicyForm, policy::Mode, validate::FieldError};

use crate::ui::{Checkbox, Hint, Radio, TextInput};

#[derive(Clone, Copy)]
pub struct Inputs {
    pub form: RwSignal<PolicyForm>,
    pub errors: Signal<Vec<FieldError>>,
}

impl Inputs {
    /// `path` is that of its field in the manifest.
    fn text(
        self,
        label: &'static str,
        path: &'static str,
        hint: &'static str,
        member: fn(&mut PolicyForm) -> &mut String,
    ) -> impl IntoView {
        let value = Memo::new(move |_| member(&mut self.form.get()).clone());
        let error = Signal::derive(move || {
            Some(self.errors.read().iter().find(|it| it.field.starts_with(path))?.message.clone())
        });
        view! {
            <div>
                <strong aria-hidden="true">{label}</strong>
                <TextInput label value on_input=move |typed| *member(&mut self.form.write()) = typed error />
                <Hint>{hint}</Hint>
            </div>
        }
    }

    pub fn basics(self, is_new: bool) -> impl IntoView {
        let mode = move |mode: Mode, description: &'static str| {
            let checked = Signal::derive(move || self.form.read().mode == mode);
            view! { <Radio group="mode" label=mode.name() description checked on_pick=move || self.form.write().mode = mode /> }
        };
        view! {
            <div class="policy-inputs">
                {is_new.then(|| self.text("Name", "metadata.name", "It can't be changed later.", |it| &mut it.name))}
                {self.text("Priority", "spec.priority", "Where policies disagree, the higher wins.", |it| &mut it.priority)}
                <fieldset class="stack-sm">
                    <legend><strong>"Mode"</strong></legend>
                    {mode(Mode::Apply, "Writes to the Subscriptions.")}
                    {mode(Mode::Report, "Only lists what differs.")}
                </fieldset>
            </div>
        }
    }

    pub fn matching(self) -> impl IntoView {
        view! {
            <div class="columns">
                {self.text("Namespace selector", "spec.match.namespaceSelector", "Such as team=a, tier in (gold, silver). Empty matches every namespace.", |it| &mut it.namespace_selector)}
                {self.text("Packages", "spec.match.packages", "Names, with commas between them. Empty matches every package.", |it| &mut it.packages)}
                {self.text("Excluded namespaces", "spec.exclude.namespaces", "Names, with commas between them.", |it| &mut it.excluded_namespaces)}
                {self.text("Excluded packages", "spec.exclude.packages", "Names, with commas between them.", |it| &mut it.excluded_packages)}
            </div>
        }
    }

    pub fn propagate(self) -> impl IntoView {
        let field = move |field: Field| {
            let checked =
                Signal::derive(move || self.form.read().propagate.iter().any(|it| it.contains(&field)));
            view! { <Checkbox label=field.name() checked on_change=move |on| self.form.write().pass_on(field, on) /> }
        };
        view! {
            <fieldset>
                <legend><strong>"Have each operator pass its own config on to its dependencies"</strong></legend>
                <div class="wrap checks">{Field::ALL.map(field)}</div>
                <Hint>"This holds for Subscriptions without the annotation berth.console/propagate."</Hint>
            </fieldset>
        }
    }
}
