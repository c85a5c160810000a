use leptos::prelude::*;
use shared::{api::Report, export::Export};

use crate::{
    api::Reply,
    debounced::Debounced,
    ui::{Button, Hint, Loading, ProblemAlert, Toggle, Variant},
};

const FORMS: &[&str] = &["Manifests", "Kustomize patch", "Commands"];

/// Offers a change for other tools to make. `ask` is called only while it is open.
pub fn export_panel<
    Q: Clone + PartialEq + Send + Sync + 'static,
    F: Future<Output = Reply<Report>> + 'static,
>(
    change: Signal<Option<Q>>,
    ask: impl Fn(Q) -> F + 'static,
) -> impl IntoView {
    let (open, form) = (RwSignal::new(false), RwSignal::new(0));
    let answer = Debounced::new(move || change.get().filter(|_| open.get()), ask);
    let content = move || match answer.current() {
        None if change.read().is_none() => {
            view! { <Hint>"Fix the errors in the form first."</Hint> }.into_any()
        }
        None => view! { <Loading /> }.into_any(),
        Some(Err(problem)) => view! { <ProblemAlert problem /> }.into_any(),
        Some(Ok(report)) => {
            let Export { manifests, kustomize, commands } = report.export.unwrap_or_default();
            let text = [manifests, kustomize, commands].into_iter().nth(form.get()).unwrap_or_default();
            view! { <Copyable label="Export" text /> }.into_any()
        }
    };
    view! {
        <details on:toggle:target=move |event| open.set(event.target().open())>
            <summary>"Export instead of applying"</summary>
            <div class="stack-sm">
                <Toggle label="Form of the export" options=FORMS chosen=form on_pick=move |at| form.set(at) />
                <Hint>"With an export, it is Berth's controller that has OLM reinstall any stuck operator."</Hint>
                {move || open.get().then_some(content)}
            </div>
        </details>
    }
}

/// Text for a shell or a file.
#[component]
pub fn Copyable(label: &'static str, text: String) -> impl IntoView {
    let (text, is_copied) = (StoredValue::new(text), RwSignal::new(false));
    // Browsers have no clipboard for pages on plain HTTP.
    let button = window().is_secure_context().then(|| {
        let copy = move || {
            drop(window().navigator().clipboard().write_text(&text.get_value()));
            is_copied.set(true);
        };
        view! { <div><Button variant=Variant::Secondary on_click=copy>{move || if is_copied.get() { "Copied" } else { "Copy" }}</Button></div> }
    });
    view! { <pre class="export" tabindex="0" role="region" aria-label=label>{text.get_value()}</pre>{button} }
}
