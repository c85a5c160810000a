use leptos::{prelude::*, task::spawn_local};
use shared::{
    api::{Problem, Tone},
    policy::INSTALL_CRD,
};

use super::OutcomeAlert;
use crate::{
    api::{self, Writing},
    ui::{Alert, Button, Variant},
};

/// For a cluster that lacks the CRD for policies.
#[component]
pub fn InstallCrd(may_install: bool) -> impl IntoView {
    let (writing, failure, is_done) =
        (Writing::default(), RwSignal::new(None::<Problem>), RwSignal::new(false));
    let install = move || {
        failure.set(None);
        spawn_local(async move {
            match api::install_crd(writing).await {
                Ok(_) => _ = is_done.try_set(true),
                Err(problem) => _ = failure.try_set(Some(problem)),
            }
        });
    };
    let disabled = Signal::derive(move || writing.is_busy());
    let offer = move || {
        match may_install {
        true => view! {
            <p>"Installing it adds the kind SubscriptionPolicy to the cluster, and changes no operator."</p>
            <div><Button variant=Variant::Secondary disabled on_click=install>"Install the CRD"</Button></div>
        }
        .into_any(),
        false => view! { <p>"You may not install it. A cluster admin can, with this command:"</p><p><code>{INSTALL_CRD}</code></p> }.into_any(),
    }
    };
    view! {
        <Show when=move || !is_done.get() fallback=|| view! { <Alert tone=Tone::Success title="The CRD is installed" /> }>
            <Alert tone=Tone::Info title="Policies need a CRD that this cluster lacks">{offer}</Alert>
        </Show>
        <OutcomeAlert writing failure done="installed" />
    }
}
