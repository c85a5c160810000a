//! Sending a request. One that meets a 401 waits here for a sign-in and is sent again, so an expired
//! token loses nothing that was typed.

use gloo_net::http::{Request, Response};
use gloo_timers::future::TimeoutFuture;
use leptos::prelude::*;
use serde::de::DeserializeOwned;
use shared::api::{Problem, SignInOffer};

pub const SIGN_IN: &str = "/api/v1/sign-in";

const PAUSES_MILLIS: [u32; 3] = [200, 600, 1500];

pub type Reply<T> = Result<T, Problem>;

type Built = Result<Request, gloo_net::Error>;

thread_local! {
    /// Whether a request waits for a sign-in. The sign-in dialog shows it, and resets it.
    pub static NEEDS_SIGN_IN: ArcRwSignal<bool> = ArcRwSignal::new(false);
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
    loop {
        let response = send_once(request()).await?;
        if response.status() != 401 || !sign_in_again().await {
            return Ok(response);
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

/// Returns true once the user has signed in, and false at once where Berth has no sign-in.
async fn sign_in_again() -> bool {
    if !sign_in_offer().await.is_ok_and(|offer| offer.by_token) {
        return false;
    }
    let wanted = NEEDS_SIGN_IN.with(Clone::clone);
    wanted.set(true);
    while wanted.get_untracked() {
        TimeoutFuture::new(100).await;
    }
    true
}

async fn sign_in_offer() -> Reply<SignInOffer> {
    body(send_once(Request::get(SIGN_IN).build()).await?).await
}
