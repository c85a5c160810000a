//! The cookie of a sign-in, and the end of one.

use std::{
    collections::HashMap,
    time::{Duration, SystemTime},
};

use axum::http::HeaderMap;
use axum_extra::extract::cookie::Key;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256, Sha512};
use tokio::sync::watch;

use super::{
    cookies::{Cookies, TooLarge},
    provider::{Grant, Renewal},
};

const COOKIE: &str = "berth-session";
const LIFETIME: Duration = Duration::from_secs(12 * 60 * 60);

pub(super) type TokenDigest = [u8; 32];

/// What the cookie holds. It has no `Debug`, so that it can't end up in a log.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Session {
    pub token: String,
    began: SystemTime,
    /// Of a login through a provider, whose token changes with each renewal.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub renewal: Option<Renewal>,
}

impl Session {
    pub fn of_token(token: String) -> Self {
        Self { token, began: SystemTime::now(), login: None, renewal: None }
    }

    pub fn of_grant(Grant { token, renewal }: Grant) -> Self {
        Self { login: Some(hex::encode(rand::random::<[u8; 16]>())), renewal, ..Self::of_token(token) }
    }

    pub fn renewed(self, Grant { token, renewal }: Grant) -> Self {
        Self { token, renewal, ..self }
    }

    /// Its token is then no longer used, so that it doesn't expire in the middle of a save.
    pub fn is_due(&self) -> bool {
        self.renewal.as_ref().is_some_and(|it| it.due <= SystemTime::now())
    }

    pub fn store(&self, cookies: Cookies) -> Result<Cookies, TooLarge> {
        cookies.set(COOKIE, self, |_| {})
    }

    fn identity(&self) -> TokenDigest {
        digest(self.login.as_ref().unwrap_or(&self.token))
    }
}

pub(super) fn digest(token: &str) -> TokenDigest {
    Sha256::digest(token).into()
}

fn time_left(began: SystemTime) -> Duration {
    LIFETIME.saturating_sub(began.elapsed().unwrap_or_default())
}

pub(super) struct Sessions {
    key: Key,
    /// When each token or login last signed out of this process. Signing in and out with one token can't make it grow.
    signed_out: watch::Sender<HashMap<TokenDigest, SystemTime>>,
}

impl Sessions {
    /// Replicas with the same `secret` read each other's cookies.
    pub fn new(secret: &[u8]) -> Self {
        Self { key: Key::from(&Sha512::digest(secret)), signed_out: watch::Sender::default() }
    }

    pub fn cookies(&self, headers: &HeaderMap, is_secure: bool) -> Cookies {
        Cookies::new(headers, &self.key, is_secure)
    }

    /// The request's, unless it has ended.
    pub fn current(&self, cookies: &Cookies) -> Option<Session> {
        let session: Session = cookies.get(COOKIE)?;
        (!time_left(session.began).is_zero() && !has_signed_out(&self.signed_out.borrow(), &session))
            .then_some(session)
    }

    /// Ends every session that has this one's token or login.
    pub fn end(&self, session: &Session) {
        self.signed_out.send_modify(|all| {
            all.retain(|_, at| !time_left(*at).is_zero());
            all.insert(session.identity(), SystemTime::now().max(session.began));
        });
    }

    /// Ends any other session that the browser had.
    pub fn begin(&self, session: &Session, cookies: Cookies) -> Result<Cookies, TooLarge> {
        let earlier = self.current(&cookies).filter(|it| it.identity() != session.identity());
        let cookies = session.store(cookies)?;
        earlier.iter().for_each(|it| self.end(it));
        Ok(cookies)
    }

    pub fn removal(cookies: Cookies) -> Cookies {
        cookies.remove(COOKIE)
    }

    pub async fn ended(&self, session: &Session) {
        let mut all = self.signed_out.subscribe();
        _ = tokio::time::timeout(time_left(session.began), all.wait_for(|all| has_signed_out(all, session)))
            .await;
    }
}

fn has_signed_out(all: &HashMap<TokenDigest, SystemTime>, session: &Session) -> bool {
    all.get(&session.identity()).is_some_and(|at| session.began <= *at)
}
