//! Following one of the API's live routes.

use gloo_timers::future::TimeoutFuture;
use leptos::{ev, prelude::*, task::spawn_local};
use serde::de::DeserializeOwned;
use shared::api::{Problem, Update};
use wasm_bindgen::prelude::*;
use web_sys::{EventSource, MessageEvent};

use crate::api;

const RECONNECT_MILLIS: u32 = 2000;

/// The last view stays while there is a problem, so that a hiccup doesn't blank the page.
pub struct Live<T> {
    pub view: RwSignal<Option<T>>,
    pub problem: RwSignal<Option<Problem>>,
}

impl<T> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Live<T> {}

/// Follows `url`'s live route for as long as the calling component lasts.
pub fn follow<T: DeserializeOwned + Send + Sync + 'static>(url: String) -> Live<T> {
    let live = Live { view: RwSignal::new(None), problem: RwSignal::new(None) };
    let reconnect = RwSignal::new(());
    // A browser allows six connections to a host, so tabs in the background give theirs up.
    let listener = window_event_listener(ev::Custom::<web_sys::Event>::new("visibilitychange"), move |_| {
        reconnect.notify()
    });
    on_cleanup(move || listener.remove());
    Effect::new(move |previous: Option<Option<Connection>>| {
        drop(previous);
        reconnect.track();
        if !document().hidden() {
            return Connection::open(&url, live, reconnect);
        }
        if live.view.with_untracked(Option::is_none) {
            spawn_local(read_once(url.clone(), live));
        }
        None
    });
    live
}

async fn read_once<T: DeserializeOwned + Send + Sync + 'static>(url: String, live: Live<T>) {
    match api::get(url).await {
        Ok(view) => _ = (live.view.try_set(Some(view)), live.problem.try_set(None)),
        Err(problem) => _ = live.problem.try_set(Some(problem)),
    }
}

struct Connection {
    source: EventSource,
    _on_message: Closure<dyn Fn(MessageEvent)>,
    _on_error: Closure<dyn Fn()>,
}

impl Connection {
    fn open<T: DeserializeOwned + Send + Sync + 'static>(
        url: &str,
        live: Live<T>,
        reconnect: RwSignal<()>,
    ) -> Option<Self> {
        let source = EventSource::new(&url.replacen("/v1", "/v1/live", 1)).ok()?;
        let recover = {
            let (source, url) = (source.clone(), url.to_owned());
            move || {
                source.close();
                let url = url.clone();
                spawn_local(async move {
                    // An EventSource never says why it failed, so ask the same route plainly. That waits for a sign-in too.
                    read_once(url, live).await;
                    TimeoutFuture::new(RECONNECT_MILLIS).await;
                    reconnect.try_set(());
                });
            }
        };
        let on_error = Closure::<dyn Fn()>::new(recover.clone());
        let on_message = Closure::<dyn Fn(MessageEvent)>::new(move |event: MessageEvent| {
            let problem = match serde_json::from_str(&event.data().as_string().unwrap_or_default()) {
                Ok(Update::View(view)) => {
                    live.view.try_set(Some(view));
                    None
                }
                Ok(Update::Problem(problem)) if problem.status == 401 => return recover(),
                Ok(Update::Problem(problem)) => Some(problem),
                Err(error) => Some(Problem::new(0, "Unexpected answer from Berth", error)),
            };
            live.problem.try_set(problem);
        });
        source.set_onmessage(Some(on_message.as_ref().unchecked_ref()));
        source.set_onerror(Some(on_error.as_ref().unchecked_ref()));
        Some(Self { source, _on_message: on_message, _on_error: on_error })
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.source.close();
    }
}
