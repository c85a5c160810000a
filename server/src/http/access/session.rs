//! The encrypted cookie of a sign-in, and the end of one.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use axum::http::HeaderMap;
use axum_extra::extract::cookie::{Cookie, Key, PrivateCookieJar, SameSite};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha512};
use tokio::sync::watch;

const COOKIE: &str = "berth-session";
/// Browsers take a cookie of this name only from this very host, over HTTPS.
const HOST_COOKIE: &str = "__Host-berth-session";
const LIFETIME: Duration = Duration::from_secs(12 * 60 * 60);

pub(super) type TokenDigest = [u8; 32];

/// What the cookie holds. It has no `Debug`, so that it can't end up in a log.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Session {
    pub token: String,
    began: SystemTime,
}

pub(super) fn digest(token: &str) -> TokenDigest {
    Sha256::digest(token).into()
}

fn time_left(began: SystemTime) -> Duration {
    LIFETIME.saturating_sub(began.elapsed().unwrap_or_default())
}

pub(super) struct Sessions {
    key: Key,
    /// When each token last signed out of this process. By token, so that signing in and out can't make it grow.
    signed_out: watch::Sender<HashMap<TokenDigest, SystemTime>>,
}

impl Sessions {
    /// Replicas with the same `secret` read each other's cookies.
    pub fn new(secret: &[u8]) -> Self {
        Self { key: Key::from(&Sha512::digest(secret)), signed_out: watch::Sender::default() }
    }

    /// The request's, unless it has ended. Over HTTPS, a cookie that a sibling host could have set doesn't count.
    pub fn current(&self, headers: &HeaderMap, is_secure: bool) -> Option<Session> {
        let jar = PrivateCookieJar::from_headers(headers, self.key.clone());
        let cookie = jar.get(HOST_COOKIE).or_else(|| jar.get(COOKIE).filter(|_| !is_secure))?;
        let session: Session = serde_json::from_str(cookie.value()).ok()?;
        (!time_left(session.began).is_zero() && !has_signed_out(&self.signed_out.borrow(), &session))
            .then_some(session)
    }

    pub fn begin(&self, token: String, is_secure: bool) -> PrivateCookieJar {
        let value = serde_json::to_string(&Session { token, began: SystemTime::now() }).unwrap_or_default();
        PrivateCookieJar::new(self.key.clone()).add(cookie(value, is_secure))
    }

    /// Ends every session that has this one's token.
    pub fn end(&self, session: &Session) {
        self.signed_out.send_modify(|all| {
            all.retain(|_, at| !time_left(*at).is_zero());
            all.insert(digest(&session.token), SystemTime::now().max(session.began));
        });
    }

    pub fn removal(&self, headers: &HeaderMap, is_secure: bool) -> PrivateCookieJar {
        PrivateCookieJar::from_headers(headers, self.key.clone()).remove(cookie(String::new(), is_secure))
    }

    pub async fn ended(&self, session: &Session) {
        let mut all = self.signed_out.subscribe();
        _ = tokio::time::timeout(time_left(session.began), all.wait_for(|all| has_signed_out(all, session)))
            .await;
    }
}

fn has_signed_out(all: &HashMap<TokenDigest, SystemTime>, session: &Session) -> bool {
    all.get(&digest(&session.token)).is_some_and(|at| session.began <= *at)
}

/// With no date, so that it also goes when the browser is closed.
fn cookie(value: String, is_secure: bool) -> Cookie<'static> {
    Cookie::build((if is_secure { HOST_COOKIE } else { COOKIE }, value))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(is_secure)
        .build()
}
