use leptos::{ev::SubmitEvent, html::Div, prelude::*};
use shared::api::{Report, Tone};

use super::{saving::Saving, subject::Baseline};
use crate::{
    api,
    ui::{Alert, Button, Hint, ProblemAlert, Variant},
    widgets::{
        Changes, FitHeadline, FitPreview, Lines, OutcomeAlert, PolicyChanges, Warnings, export_panel,
        ignore_enter,
    },
};

/// A dialog's inputs beside its preview. What must be confirmed, the verdict and Save stay in view below both.
#[component]
pub fn SaveForm(
    saving: Saving,
    #[prop(into, default = true.into())] confirmed: Signal<bool>,
    /// Takes somebody else's change, from the first view to the second, into the inputs.
    #[prop(optional, into)]
    on_rebase: Option<Callback<(Baseline, Baseline)>>,
    /// For the verdict beside Save.
    #[prop(optional_no_strip)]
    fit: Option<FitPreview>,
    /// Where pods will land, above the preview.
    #[prop(optional, into)]
    aside: ViewFn,
    /// What must be confirmed.
    #[prop(optional, into)]
    last: ViewFn,
    children: Children,
) -> impl IntoView {
    let subject = saving.subject;
    let confirmed = Signal::derive(move || confirmed.get() && saving.confirmations.are_given());
    let failure = Signal::derive(move || saving.last.get()?.err());
    let can_save = move || saving.is_ready() && confirmed.get();
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        if can_save() {
            saving.save();
        }
    };
    let stale = move || {
        let (base, newer) = (subject.base.get_untracked(), saving.newer.get()?);
        let lines = base.settings.lines_to(&newer.settings);
        let is_in_doubt = failure.read().as_ref().is_some_and(|it| it.outcome_unknown);
        let proceed = move || {
            on_rebase.into_iter().for_each(|rebase| rebase.run((base.clone(), newer.clone())));
            saving.accept_newer();
        };
        Some(view! {
            <Alert tone=Tone::Warning title=format!("This {} changed while you were editing", subject.kind)>
                <p>{(!is_in_doubt).then_some("Nothing was saved. ")}"What you typed is still here."{(!lines.is_empty()).then_some(if is_in_doubt { " It has changed like this, perhaps by your own save:" } else { " The other change was:" })}</p>
                <Lines lines />
                <div><Button variant=Variant::Secondary on_click=proceed>{if on_rebase.is_some() { "Keep both and continue" } else { "Continue" }}</Button></div>
            </Alert>
        })
    };
    let brief = move || match saving.preview() {
        _ if saving.has_errors() => "The form has errors.".to_owned(),
        _ if saving.newer.read().is_some() => "Look at the other change first.".to_owned(),
        Some(Ok(report)) if saving.is_preview_current() || saving.writing.is_busy() => report.brief(),
        Some(Err(problem)) if saving.is_preview_current() => format!("{}.", problem.title),
        _ => "Working out the changes…".to_owned(),
    };
    let body = NodeRef::<Div>::new();
    Effect::new(move || {
        if saving.newer.read().is_some() || saving.last.read().is_some() || saving.writing.is_reading_back() {
            body.get_untracked().into_iter().for_each(|body| body.set_scroll_top(0));
        }
    });
    view! {
        <form class="modal-form" novalidate on:submit=submit on:keydown=move |event| if !saving.confirmations.is_empty() { ignore_enter(&event) }>
            <div class="pf-v6-c-modal-box__body stack" node_ref=body>
                {stale}
                <OutcomeAlert writing=saving.writing failure done=if untrack(|| saving.is_deletion()) { "deleted" } else { "saved" } />
                {move || saving.last.get()?.ok().map(saved_in_part)}
                <div class="form-columns">
                    <div class="stack">{children()}</div>
                    <div class="stack">
                        {aside.run()}
                        <Show when=move || saving.newer.read().is_none()><Preview saving /></Show>
                    </div>
                </div>
            </div>
            <div class="confirmations stack-sm">{last.run()}{saving.confirmations.view()}</div>
            <footer class="pf-v6-c-modal-box__footer">
                <button type="submit" class=if untrack(|| saving.is_deletion()) { "pf-v6-c-button pf-m-danger" } else { "pf-v6-c-button pf-m-primary" } disabled=move || !can_save()>
                    {move || match (saving.writing.is_busy(), saving.is_deletion()) {
                        (true, true) => "Deleting…",
                        (true, false) => "Saving…",
                        (false, true) => "Delete",
                        (false, false) => "Save",
                    }}
                </button>
                <Button on_click=subject.on_close>"Cancel"</Button>
                <div class="verdict" role="status">
                    {fit.map(|fit| view! { <FitHeadline fit /> })}
                    <p class="subtle">{brief}{move || (saving.is_ready() && !confirmed.get()).then_some(" Tick the confirmation to go on.")}</p>
                </div>
            </footer>
        </form>
    }
}

fn saved_in_part(report: Report) -> AnyView {
    if report.failures().next().is_none() {
        return view! { <Alert tone=Tone::Info title="Saved, up to when you pressed Save"><p>"What you have typed since is not saved yet."</p></Alert> }.into_any();
    }
    let failures = report
        .failures()
        .map(|change| view! { <p><strong>{report.is_of_a_policy().then(|| format!("{}/", change.namespace))}{change.name.clone()}</strong>": "{change.reason.clone()}{report.unanswered.contains(&change.name).then_some(" It may have been written all the same.")}</p> });
    let failures = failures.collect_view();
    view! {
        <Alert tone=Tone::Danger title="Saved in part">
            <p>{report.summary()}" These could not be written:"</p>
            {failures}
            <p>"Once the cause is gone, saving again finishes the job."</p>
        </Alert>
    }
    .into_any()
}

#[component]
fn Preview(saving: Saving) -> impl IntoView {
    let shown = Memo::new(move |_| (!saving.has_errors()).then(|| saving.preview()));
    let content = move || {
        match shown.get() {
        None => view! { <p class="subtle">"Fix the errors in the form to see what will change."</p> }.into_any(),
        Some(None) => view! { <p class="subtle">"Working it out…"</p> }.into_any(),
        Some(Some(Err(problem))) => view! {
            <ProblemAlert problem />
            <div><Button variant=Variant::Secondary on_click=move || saving.preview_again()>"Try again"</Button></div>
        }
        .into_any(),
        Some(Some(Ok(report))) => view! {
            <Warnings warnings=report.warnings.clone() />
            {report.notes.iter().cloned().map(|note| view! { <Hint>{note}</Hint> }).collect_view()}
            {match report.changes.is_empty() {
                true => view! { <p class="subtle">"Nothing."</p> }.into_any(),
                false if report.is_of_a_policy() => view! { <PolicyChanges report /> }.into_any(),
                false => view! { <Changes report /> }.into_any(),
            }}
        }
        .into_any(),
    }
    };
    let is_updating = move || (!saving.has_errors() && !saving.is_preview_current()).to_string();
    view! {
        <section class="preview stack-sm" aria-label="What will change" aria-busy=is_updating>
            <h2 class="pf-v6-c-title pf-m-md">"What will change"</h2>
            {content}
            {(!untrack(|| saving.is_deletion())).then(|| export_panel(saving.edit.into(), move |patch| api::export(saving.subject.url.get_value(), patch)))}
        </section>
    }
}
