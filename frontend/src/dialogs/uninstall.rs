use leptos::{prelude::*, task::spawn_local};
use shared::api::{Notice, Problem, Removal, Removed, Tone};

use crate::{
    api::{self, Writing},
    page_alerts,
    ui::{Button, Loading, Modal, ProblemAlert, Variant},
    widgets::{OutcomeAlert, Warnings},
};

/// Confirms deleting the Subscription or ClusterServiceVersion at `url`.
#[component]
pub fn UninstallDialog(
    namespace: String,
    url: String,
    #[prop(into)] subject: String,
    #[prop(into)] on_close: Callback<()>,
    #[prop(into)] on_done: Callback<()>,
) -> impl IntoView {
    let (namespace, url, name) =
        (StoredValue::new(namespace), StoredValue::new(url), StoredValue::new(subject.clone()));
    let removal = LocalResource::new(move || api::preview_removal(url.get_value()));
    let (writing, failure) = (Writing::default(), RwSignal::new(None::<Problem>));
    let uninstall = move || {
        let Some(Ok(confirmed)) = removal.get_untracked() else { return };
        let (namespace, url, subject) = (namespace.get_value(), url.get_value(), name.get_value());
        failure.set(None);
        spawn_local(async move {
            match (api::uninstall(writing, &namespace, &url, &confirmed).await, writing.is_form_open()) {
                (Ok(()), true) => on_done.run(()),
                (Ok(()), false) => {
                    page_alerts::show(Notice::new(Tone::Success, &format!("{subject}: Uninstalled"), ""))
                }
                // What would go may have changed, so it is shown afresh.
                (Err(problem), true) => {
                    failure.set(Some(problem));
                    removal.refetch();
                }
                (Err(problem), false) => page_alerts::show_failure(&subject, "uninstalled", &problem),
            }
        });
    };
    let content = move || match removal.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(problem)) => failure.read().is_none().then(|| view! { <ProblemAlert problem /> }).into_any(),
        Some(Ok(removal)) => consequences(removal).into_any(),
    };
    let disabled = Signal::derive(move || writing.is_busy() || !matches!(removal.get(), Some(Ok(_))));
    view! {
        <Modal title="Uninstall Operator?" subject on_close>
            <div class="pf-v6-c-modal-box__body stack">
                <OutcomeAlert writing failure done="uninstalled" />
                {content}
            </div>
            <footer class="pf-v6-c-modal-box__footer">
                <Button variant=Variant::Danger disabled on_click=uninstall>"Uninstall"</Button>
                <Button on_click=on_close>"Cancel"</Button>
            </footer>
        </Modal>
    }
}

fn consequences(Removal { goes, stays, warnings, console_plugins, .. }: Removal) -> impl IntoView {
    let (owned, direct): (Vec<Removed>, Vec<Removed>) = goes.into_iter().partition(|object| object.owned);
    let named = |objects: Vec<Removed>| {
        objects.into_iter().map(|object| format!("{} {}", object.kind, object.name)).collect()
    };
    let list = |title: &'static str, items: Vec<String>| {
        (!items.is_empty()).then(|| view! {
            <section aria-label=title>
                <h2 class="pf-v6-c-title pf-m-md">{title}</h2>
                <ul class="bullets">{items.into_iter().map(|item| view! { <li>{item}</li> }).collect_view()}</ul>
            </section>
        })
    };
    view! {
        <Warnings warnings />
        {list("What is deleted", named(direct))}
        {list("What Kubernetes deletes with it, because it owns them", named(owned))}
        {list("Plugins that are disabled in the OpenShift console", console_plugins)}
        {list("What stays", stays)}
    }
}
