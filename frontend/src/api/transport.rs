//! Sending a request. One that meets a 401 waits here for a sign-in and is sent again, so an expired
//! token loses nothing that was typed.

use std::cell::Cell;

use gloo_net::http::{Request, Response};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::api::{Problem, SignInOffer};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{JsFuture, future_to_promise};

pub const SIGN_IN: &str = "/api/v1/sign-in";

const PAUSES_MILLIS: [u32; 3] = [200, 600, 1500];

pub type Reply<T> = Result<T, Problem>;

type Built = Result<Request, gloo_net::Error>;

thread_local! {
    /// The ways to sign in, while a request waits for that. The sign-in dialog shows them.
    pub static NEEDS_SIGN_IN: ArcRwSignal<Option<SignInOffer>> = ArcRwSignal::new(None);
    static SIGN_INS: Cell<u32> = const { Cell::new(0) };
}

/// Lets the waiting requests go on, as the same user has signed in here or in another window.
pub fn resume_after_sign_in() {
    SIGN_INS.set(SIGN_INS.get().wrapping_add(1));
    NEEDS_SIGN_IN.with(|wanted| wanted.set(None));
}

#[wasm_bindgen]
extern "C" {
    /// Fails on a page that came neither over HTTPS nor from loopback.
    #[wasm_bindgen(catch, js_namespace = ["navigator", "locks"], js_name = request)]
    fn with_lock(name: &str, work: &JsValue) -> Result<js_sys::Promise, JsValue>;
}

/// For a request that changes nothing, and so is sent again where it gets no answer.
pub async fn send(request: impl Fn() -> Built) -> Reply<Response> {
    send_patiently(&request).await
}

async fn send_patiently(request: &dyn Fn() -> Built) -> Reply<Response> {
    for pause in PAUSES_MILLIS {
        match send_until_admitted(request).await {
            Err(_) => TimeoutFuture::new(pause).await,
            answered => return answered,
        }
    }
    send_until_admitted(request).await
}

pub async fn send_write(request: impl Fn() -> Built) -> Reply<Response> {
    send_until_admitted(&request).await
}

/// Not generic, so that the browser downloads it once.
async fn send_until_admitted(request: &dyn Fn() -> Built) -> Reply<Response> {
    let mut is_renewed = false;
    loop {
        let sign_ins = SIGN_INS.get();
        let response = send_once(request()).await?;
        if response.status() != 401 {
            return Ok(response);
        }
        let Some(offer) = sign_in_offer().await.ok().filter(|offer| offer.by_token) else {
            return Ok(response);
        };
        is_renewed = !is_renewed && offer.by_provider && renew_in_turn().await;
        // A late 401 is about the token from before the last sign-in.
        if !is_renewed && sign_ins == SIGN_INS.get() {
            sign_in_again(offer).await;
        }
    }
}

pub async fn send_once(request: Built) -> Reply<Response> {
    request.map_err(|_| no_server())?.send().await.map_err(|_| no_server())
}

pub async fn body<T: DeserializeOwned>(response: Response) -> Reply<T> {
    let unexpected =
        |error| Problem::new(response.status(), "Unexpected answer from Berth", error).with_unknown_outcome();
    match response.ok() {
        true => response.json().await.map_err(unexpected),
        false => Err(response.json().await.unwrap_or_else(unexpected)),
    }
}

fn no_server() -> Problem {
    Problem::new(0, "No connection to Berth", "Berth has stopped, or the network is down.")
        .with_unknown_outcome()
}

/// One at a time for all of this browser's windows, since a refresh token may be good for one use only.
async fn renew_in_turn() -> bool {
    let work = Closure::once_into_js(|| future_to_promise(async { Ok(renew().await.into()) }));
    match with_lock("berth-renewal", &work) {
        Ok(renewed) => JsFuture::from(renewed).await.is_ok_and(|it| it.is_truthy()),
        Err(_) => renew().await,
    }
}

async fn renew() -> bool {
    for pause in PAUSES_MILLIS {
        match send_once(Request::post("/api/v1/sign-in/renewal").build()).await {
            Ok(response) => return response.ok(),
            Err(_) => TimeoutFuture::new(pause).await,
        }
    }
    false
}

async fn sign_in_again(offer: SignInOffer) {
    let wanted = NEEDS_SIGN_IN.with(Clone::clone);
    wanted.set(Some(offer));
    while wanted.with_untracked(Option::is_some) {
        TimeoutFuture::new(100).await;
    }
}

async fn sign_in_offer() -> Reply<SignInOffer> {
    body(send_once(Request::get(SIGN_IN).build()).await?).await
}
