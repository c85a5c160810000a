//! `local` mode's launch token.

use std::net::SocketAddr;

use axum::{
    http::{HeaderMap, Uri},
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::{
    extract::cookie::{Cookie, CookieJar, SameSite},
    headers::{Authorization, HeaderMapExt, authorization::Bearer},
};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

pub struct LaunchToken {
    token: String,
    /// Has the port in it, because cookies don't tell two Berths on one host apart.
    cookie_name: String,
    /// Derived from the token, which may hold characters that a cookie can't.
    cookie_value: String,
}

impl LaunchToken {
    pub fn new(chosen: Option<String>, port: u16) -> Self {
        let chosen = chosen.map(|token| token.trim().to_owned()).filter(|token| !token.is_empty());
        let token = chosen.unwrap_or_else(|| hex::encode(rand::random::<[u8; 32]>()));
        Self {
            cookie_name: format!("berth-{port}"),
            cookie_value: hex::encode(Sha256::digest(format!("cookie {token}"))),
            token,
        }
    }

    pub fn link(&self, scheme: &str, address: SocketAddr) -> String {
        format!(
            "{scheme}://{address}/?token={}",
            form_urlencoded::byte_serialize(self.token.as_bytes()).collect::<String>()
        )
    }

    /// Trades the printed link for a cookie.
    pub(super) fn trade(&self, uri: &Uri) -> Option<Response> {
        let mut query = form_urlencoded::parse(uri.query()?.as_bytes());
        query.find(|(name, value)| name == "token" && same(value, &self.token))?;
        let cookie = Cookie::build((self.cookie_name.clone(), self.cookie_value.clone()));
        // With one leading slash, so that it can't be read as another host.
        let page = format!("/{}", uri.path().trim_start_matches(['/', '\\']));
        Some(
            (
                CookieJar::new().add(cookie.path("/").http_only(true).same_site(SameSite::Strict)),
                Redirect::to(&page),
            )
                .into_response(),
        )
    }

    pub(super) fn admits(&self, headers: &HeaderMap) -> bool {
        match headers.typed_get::<Authorization<Bearer>>() {
            Some(bearer) => same(bearer.token(), &self.token),
            None => CookieJar::from_headers(headers)
                .get(&self.cookie_name)
                .is_some_and(|cookie| same(cookie.value(), &self.cookie_value)),
        }
    }
}

fn same(given: &str, secret: &str) -> bool {
    given.as_bytes().ct_eq(secret.as_bytes()).into()
}
