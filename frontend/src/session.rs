//! Who is signed in, and the dialog for signing in.

use gloo_timers::future::TimeoutFuture;
use leptos::{ev::SubmitEvent, prelude::*, task::spawn_local};
use serde_json::json;
use shared::api::{Notice, Problem, Session, SignIn, SignedIn, Tone};
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, MessageEvent};

use crate::{
    api, page_alerts,
    ui::{Hint, Modal, ProblemAlert},
    unsaved,
};

const REFRESH_MILLIS: u32 = 20_000;

thread_local! {
    /// Tells this browser's other windows who has signed in; null for a sign-out. They share the cookie.
    static WINDOWS: Option<BroadcastChannel> = BroadcastChannel::new("berth-session").ok();
}

fn announce(user: Option<&str>) {
    WINDOWS.with(|channel| {
        channel.iter().for_each(|it| drop(it.post_message(&user.map_or(JsValue::NULL, JsValue::from))))
    });
}

/// Somebody else must not get the last user's page, nor send their edit.
fn leave() {
    unsaved::forget();
    drop(window().location().set_href("/"));
}

/// `None` until it is known.
#[derive(Clone, Copy)]
pub struct CurrentSession {
    pub session: Memo<Option<Session>>,
}

impl CurrentSession {
    /// Asks again now and then, since a controller can come and go.
    pub fn follow() -> Self {
        let session = RwSignal::new(None::<Session>);
        let is_another = move |user: &Option<String>| {
            session.read_untracked().as_ref().is_some_and(|it| it.user.is_some() && it.user != *user)
        };
        let on_message =
            Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| match event.data().as_string() {
                user if is_another(&user) || user.is_none() => leave(),
                _ => api::NEEDS_SIGN_IN.with(|wanted| wanted.set(false)),
            })
            .into_js_value();
        WINDOWS
            .with(|channel| channel.iter().for_each(|it| it.set_onmessage(Some(on_message.unchecked_ref()))));
        spawn_local(async move {
            loop {
                match api::get::<Session>(api::SESSION).await {
                    Ok(found) if found.user.is_some() && is_another(&found.user) => leave(),
                    Ok(found) => session.set(Some(found)),
                    Err(_) => {}
                }
                TimeoutFuture::new(REFRESH_MILLIS).await;
            }
        });
        Self { session: Memo::new(move |_| session.get()) }
    }
}

pub fn sign_out() {
    if !unsaved::may_discard() {
        return;
    }
    spawn_local(async {
        match api::sign_out().await {
            Ok(_) => {
                announce(None);
                leave();
            }
            Err(problem) => page_alerts::show(Notice::new(
                Tone::Danger,
                "You may still be signed in",
                format!("{}. {} Sign out again.", problem.title, problem.detail),
            )),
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
                match api::sign_in(request).await.inspect(|it| announce(it.user.as_deref())) {
                    Err(problem) => _ = failure.try_set(Some(problem)),
                    Ok(SignedIn { user }) if before.is_some_and(|before| before.user != user) => leave(),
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
