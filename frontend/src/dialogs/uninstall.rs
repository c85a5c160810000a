use leptos::{prelude::*, task::spawn_local};
use shared::api::{Problem, Removal, Removed};

use crate::{
    api,
    ui::{Button, Loading, Modal, ProblemAlert, Variant},
    widgets::Warnings,
};

/// Confirms deleting the Subscription or ClusterServiceVersion at `url`.
#[component]
pub fn UninstallDialog(
    url: String,
    #[prop(into)] subject: String,
    #[prop(into)] on_close: Callback<()>,
    #[prop(into)] on_done: Callback<()>,
) -> impl IntoView {
    let url = StoredValue::new(url);
    let removal = LocalResource::new(move || api::delete(url.get_value(), "*".to_owned(), true));
    let (busy, failure) = (RwSignal::new(false), RwSignal::new(None::<Problem>));
    let uninstall = move || {
        let Some(Ok(Removal { etag, .. })) = removal.get_untracked() else { return };
        busy.set(true);
        let url = url.get_value();
        spawn_local(async move {
            match api::delete(url, etag, false).await {
                Ok(_) => _ = on_done.try_run(()),
                // What would go may have changed, so it is shown afresh.
                Err(problem) if busy.try_set(false).is_none() => {
                    failure.set(Some(problem));
                    removal.refetch();
                }
                Err(_) => {}
            }
        });
    };
    let content = move || match removal.get() {
        None => view! { <Loading /> }.into_any(),
        Some(Err(problem)) => failure.read().is_none().then(|| view! { <ProblemAlert problem /> }).into_any(),
        Some(Ok(removal)) => consequences(removal).into_any(),
    };
    let disabled = Signal::derive(move || busy.get() || !matches!(removal.get(), Some(Ok(_))));
    view! {
        <Modal title="Uninstall Operator?" subject on_close>
            <div class="pf-v6-c-modal-box__body stack">
                {move || failure.get().map(|problem| view! { <ProblemAlert problem /> })}
                {content}
            </div>
            <footer class="pf-v6-c-modal-box__footer">
                <Button variant=Variant::Danger disabled on_click=uninstall>"Uninstall"</Button>
                <Button on_click=on_close>"Cancel"</Button>
            </footer>
        </Modal>
    }
}

fn consequences(Removal { goes, stays, warnings, .. }: Removal) -> impl IntoView {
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
        {list("What goes", named(direct))}
        {list("What goes with it, because it owns them", named(owned))}
        {list("What stays", stays)}
    }
}
