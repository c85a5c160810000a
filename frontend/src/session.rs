//! Who is signed in, and the dialog for signing in.

use gloo_timers::future::TimeoutFuture;
use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use serde_json::json;
use shared::api::{Problem, Session, SignIn, SignedIn};

use crate::{
    api,
    ui::{Hint, Modal, ProblemAlert},
    unsaved,
};

const REFRESH_MILLIS: u32 = 20_000;

/// `None` until it is known.
#[derive(Clone, Copy)]
pub struct CurrentSession {
    pub session: Memo<Option<Session>>,
}

impl CurrentSession {
    /// Asks again now and then, since a controller can come and go.
    pub fn follow() -> Self {
        let session = RwSignal::new(None);
        spawn_local(async move {
            loop {
                if let Ok(found) = api::get::<Session>(api::SESSION).await {
                    session.set(Some(found));
                }
                TimeoutFuture::new(REFRESH_MILLIS).await;
            }
        });
        Self { session: Memo::new(move |_| session.get()) }
    }
}

pub fn sign_out() {
    spawn_local(async {
        if unsaved::may_discard() && api::sign_out().await.is_ok() {
            unsaved::forget();
            drop(window().location().set_href("/"));
        }
    });
}

/// Stands over the page and any dialog, which stay as they are.
#[component]
pub fn SignInDialog(current: CurrentSession) -> impl IntoView {
    let wanted = RwSignal::from(api::NEEDS_SIGN_IN.with(Clone::clone));
    let is_wanted = Memo::new(move |_| wanted.get());
    let form = move || {
        let (token, failure) = (RwSignal::new(String::new()), RwSignal::new(None::<Problem>));
        let before = current.session.get_untracked();
        let subject = if before.is_some() {
            "Your token has expired. Nothing that you typed is lost."
        } else {
            "Berth does only what you may do yourself."
        };
        let submit = move |event: SubmitEvent| {
            event.prevent_default();
            let (request, before) = (json!(SignIn { token: token.get_untracked() }), before.clone());
            spawn_local(async move {
                match api::sign_in(request).await {
                    Err(problem) => _ = failure.try_set(Some(problem)),
                    // Somebody else must not get the last user's page, nor send their edit.
                    Ok(SignedIn { user }) if before.is_some_and(|before| before.user != user) => {
                        unsaved::forget();
                        drop(window().location().reload());
                    }
                    Ok(_) => wanted.set(false),
                }
            });
        };
        view! {
            <Modal title="Sign in to Berth" subject class="sign-in">
                <form class="modal-form" on:submit=submit>
                    <div class="pf-v6-c-modal-box__body stack-sm">
                        <label for="token">"Your Kubernetes token"</label>
                        <span class="pf-v6-c-form-control"><input id="token" type="password" autocomplete="off" autofocus bind:value=token /></span>
                        <Hint>"Get one with "<code>"oc whoami -t"</code>" or "<code>"kubectl create token NAME"</code>". It is kept only in an encrypted cookie."</Hint>
                        {move || failure.get().map(|problem| view! { <ProblemAlert problem /> })}
                    </div>
                    <footer class="pf-v6-c-modal-box__footer"><button type="submit" class="pf-v6-c-button pf-m-primary">"Sign in"</button></footer>
                </form>
            </Modal>
        }
    };
    move || is_wanted.get().then(|| untrack(form))
}
