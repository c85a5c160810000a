//! Who is signed in, in all of this browser's windows.

use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use shared::api::{Notice, Session, Tone};
use wasm_bindgen::prelude::*;
use web_sys::{BroadcastChannel, MessageEvent};

use crate::{api, page_alerts, unsaved};

const REFRESH_MILLIS: u32 = 20_000;

thread_local! {
    /// Tells this browser's other windows who has signed in; null for a sign-out. They share the cookie.
    static WINDOWS: Option<BroadcastChannel> = BroadcastChannel::new("berth-session").ok();
}

pub fn announce(user: Option<&str>) {
    WINDOWS.with(|channel| {
        channel.iter().for_each(|it| drop(it.post_message(&user.map_or(JsValue::NULL, JsValue::from))))
    });
}

/// Somebody else must not get the last user's page, nor send their edit.
pub fn leave() {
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
                _ => api::resume_after_sign_in(),
            })
            .into_js_value();
        WINDOWS
            .with(|channel| channel.iter().for_each(|it| it.set_onmessage(Some(on_message.unchecked_ref()))));
        spawn_local(async move {
            loop {
                match api::get::<Session>(api::SESSION).await {
                    Ok(found) if found.user.is_some() && is_another(&found.user) => leave(),
                    Ok(found) => {
                        // Other windows may be waiting for the login that led here.
                        if found.can_sign_out && found.user.is_some() && session.read_untracked().is_none() {
                            announce(found.user.as_deref());
                        }
                        session.set(Some(found));
                    }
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
            Ok(answer) => {
                announce(None);
                answer.warning.into_iter().for_each(|text| drop(window().alert_with_message(&text)));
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
