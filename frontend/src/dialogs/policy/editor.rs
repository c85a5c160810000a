//! The form for a whole policy.

use leptos::prelude::*;
use shared::{
    api::{PolicyList, Tone, Undo},
    editors::{PolicyForm, Section},
    fit::{Admission, Forecast},
    forecast::WorkloadSource,
    policy::Spec,
};

use super::inputs::Inputs;
use crate::{
    api::Patch,
    dialogs::{
        save_form::SaveForm,
        saving::Saving,
        subject::{Baseline, Subject},
    },
    ui::{Alert, Hint},
    widgets::{Editors, FitPreview, InstallCrd, NodeFitPanel, SectionEditor},
};

/// `list` is given for a new policy, and `spec` is then what to fill in.
#[component]
pub fn PolicyEditor(
    subject: Subject,
    name: String,
    spec: Spec,
    list: Option<PolicyList>,
    undo: Option<Box<Undo>>,
) -> impl IntoView {
    let (is_new, stored) =
        (list.is_some(), Signal::derive(move || subject.base.read().settings.config.clone()));
    let editors = Editors::new(stored, Signal::default());
    let mut form = PolicyForm::new(&name, &spec);
    editors.load(&spec.config);
    if let Some(undo) = &undo
        && let (Some(from), Some(to)) = (&undo.from.policy, &undo.to.policy)
    {
        editors.load_undo(undo);
        form = PolicyForm::new(&name, to);
        form.rebase(from, &spec);
    }
    let form = RwSignal::new(form);
    let manifest = Memo::new(move |_| {
        form.read().manifest(stored.read().overlaid(&editors.changes().unwrap_or_default()))
    });
    let inputs = Inputs { form, errors: Signal::derive(move || manifest.get().err().unwrap_or_default()) };
    let edit = Signal::derive(move || {
        editors.changes().and(manifest.get().ok()).map(|it| Patch::of_policy(&it, is_new))
    });
    let rebase = Callback::new(move |(old, new): (Baseline, Baseline)| {
        editors.rebase(&old.settings.config, &new.settings.config);
        form.write()
            .rebase(&old.settings.policy.unwrap_or_default(), &new.settings.policy.unwrap_or_default());
    });

    let forecast = Signal::derive(move || {
        Some(Ok(Forecast {
            admission: Admission::Kubernetes,
            prospect: WorkloadSource::Policy(stored.get()),
        }))
    });
    let fit = FitPreview::new(editors, forecast, Signal::default());
    let config_errors = move || {
        let errors = inputs.errors.get().into_iter().filter(|it| it.field.starts_with("spec.config"));
        errors
            .map(|it| view! { <Alert tone=Tone::Danger title=it.field><p>{it.message}</p></Alert> })
            .collect_view()
    };
    let editor = move |section| view! { <SectionEditor editors section titled=true /> };
    let is_narrowed = spec.matching != Default::default() || spec.exclude != Default::default();
    let has_more = undo.is_some()
        || [Section::Affinity, Section::Environment]
            .iter()
            .any(|it| Section::for_fields(&spec.config).contains(it));
    view! {
        <SaveForm saving=Saving::new(subject, edit) confirmed=editors.confirmed on_rebase=rebase fit=Some(fit) aside=move || view! { <NodeFitPanel fit on_pick=|| () /> }>
            {list.filter(|it| !it.installed).map(|it| view! { <InstallCrd may_install=it.may_install /> })}
            {inputs.basics(is_new)}
            <details open=is_narrowed || undo.is_some()><summary>"Match only some operators"</summary>{inputs.matching()}</details>
            {[Section::Tolerations, Section::NodeSelector].map(editor)}
            <details open=has_more>
                <summary>"Affinity and environment variables"</summary>
                <div class="stack">
                    {[Section::Affinity, Section::Environment].map(editor)}
                    <Hint>"Whoever may read a matching Subscription can read these values. A ConfigMap or Secret is looked up in each operator's own namespace, and must be optional."</Hint>
                </div>
            </details>
            {config_errors}
            {inputs.propagate()}
        </SaveForm>
    }
}
