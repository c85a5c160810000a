//! The dialog for signing in, by a pasted token or through a provider.

use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use serde_json::json;
use shared::{
    api::{Problem, Session, SignIn, SignedIn},
    validate::return_path,
};

use crate::{
    api, paths,
    session::{CurrentSession, announce, leave},
    ui::{Button, EmptyState, Glyph, Hint, Modal, ProblemAlert, Variant},
};

/// Stands over the page and any dialog, which stay as they are.
#[component]
pub fn SignInDialog(current: CurrentSession) -> impl IntoView {
    let wanted = RwSignal::from(api::NEEDS_SIGN_IN.with(Clone::clone));
    let by_provider = Memo::new(move |_| wanted.read().as_ref().map(|offer| offer.by_provider));
    let dialog = move |by_provider| {
        let before = current.session.get_untracked();
        let subject = match (&before, by_provider) {
            (None, _) => "Berth does only what you may do yourself.",
            (Some(_), true) => "Your login has expired. Nothing that you typed is lost.",
            (Some(_), false) => "Your token has expired. Nothing that you typed is lost.",
        };
        let form = match by_provider {
            true => log_in(before.is_some()).into_any(),
            false => token_form(before).into_any(),
        };
        view! { <Modal title="Sign in to Berth" subject class="sign-in">{form}</Modal> }
    };
    move || by_provider.get().map(|by_provider| untrack(|| dialog(by_provider)))
}

/// A page that has been in use stays, and the login takes a tab of its own.
fn log_in(keeps_page: bool) -> impl IntoView {
    let go = move || {
        let (window, location) = (window(), window().location());
        let here = [location.pathname(), location.search()].map(Result::unwrap_or_default).concat();
        match keeps_page {
            true => drop(window.open_with_url(&paths::login(paths::LOGGED_IN))),
            false => {
                drop(location.set_href(&paths::login(return_path::check(&here).map_or("/", |()| &here))))
            }
        }
    };
    let hint = match keeps_page {
        true => "The login opens in a new tab. This page then goes on where it was.",
        false => "You log in with your account for this cluster, and come back to this page.",
    };
    view! {
        <div class="pf-v6-c-modal-box__body"><p>{hint}</p></div>
        <footer class="pf-v6-c-modal-box__footer"><Button variant=Variant::Primary on_click=go>"Log in"</Button></footer>
    }
}

/// Where a login in a tab of its own ends.
#[component]
pub fn LoggedInPage() -> impl IntoView {
    let session = use_context::<CurrentSession>();
    let is_signed_in = move || session.is_some_and(|it| it.session.read().is_some());
    Effect::new(move || drop(is_signed_in().then(|| window().close())));
    view! {
        <Show when=is_signed_in>
            <EmptyState glyph=Glyph::User title="You are logged in">"Close this tab, and go on where you were."</EmptyState>
        </Show>
    }
}

fn token_form(before: Option<Session>) -> impl IntoView {
    let (token, failure) = (RwSignal::new(String::new()), RwSignal::new(None::<Problem>));
    let submit = move |event: SubmitEvent| {
        event.prevent_default();
        let (request, before) = (json!(SignIn { token: token.get_untracked() }), before.clone());
        spawn_local(async move {
            match api::sign_in(request).await.inspect(|it| announce(it.user.as_deref())) {
                Err(problem) => _ = failure.try_set(Some(problem)),
                Ok(SignedIn { user, .. }) if before.is_some_and(|before| before.user != user) => leave(),
                Ok(_) => api::resume_after_sign_in(),
            }
        });
    };
    view! {
        <form class="modal-form" on:submit=submit>
            <div class="pf-v6-c-modal-box__body stack-sm">
                <label for="token">"Your Kubernetes token"</label>
                <span class="pf-v6-c-form-control"><input id="token" type="password" autocomplete="off" autofocus bind:value=token /></span>
                <Hint>"Get one with "<code>"oc whoami -t"</code>" or "<code>"kubectl create token NAME"</code>". It is kept only in an encrypted cookie."</Hint>
                {move || failure.get().map(|problem| view! { <ProblemAlert problem /> })}
            </div>
            <footer class="pf-v6-c-modal-box__footer"><button type="submit" class="pf-v6-c-button pf-m-primary">"Sign in"</button></footer>
        </form>
    }
}
