//! Encrypted cookies, in as many pieces as their value takes.

use axum::http::HeaderMap;
use axum_extra::extract::cookie::{Cookie, Key, PrivateCookieJar, SameSite};
use serde::{Serialize, de::DeserializeOwned};

/// Encrypted and encoded, a piece must fit a cookie's 4 KiB.
const PIECE: usize = 2600;
const MOST_PIECES: usize = 8;
/// Browsers take a cookie with this prefix only from this very host, over HTTPS.
const HOST_ONLY: &str = "__Host-";

#[derive(Debug)]
pub(super) struct TooLarge;

/// One request's cookies, with the changes for its reply.
pub(super) struct Cookies {
    pub jar: PrivateCookieJar,
    is_secure: bool,
}

impl Cookies {
    pub fn new(headers: &HeaderMap, key: &Key, is_secure: bool) -> Self {
        Self { jar: PrivateCookieJar::from_headers(headers, key.clone()), is_secure }
    }

    /// Over HTTPS, a cookie that a sibling host could have set doesn't count.
    pub fn get<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        let piece = |name: String| {
            self.jar
                .get(&format!("{HOST_ONLY}{name}"))
                .or_else(|| self.jar.get(&name).filter(|_| !self.is_secure))
        };
        let text: String = piece_names(name).map_while(piece).map(|it| it.value().to_owned()).collect();
        serde_json::from_str(&text).ok()
    }

    /// `adjust` can loosen a cookie that is otherwise for this site alone, and goes when the browser is closed.
    pub fn set(self, name: &str, value: &impl Serialize, adjust: fn(&mut Cookie)) -> Result<Self, TooLarge> {
        let text: Vec<char> = serde_json::to_string(value).unwrap_or_default().chars().collect();
        if text.len() > PIECE * MOST_PIECES {
            return Err(TooLarge);
        }
        let mut cookies = self.remove(name);
        for (name, piece) in piece_names(name).zip(text.chunks(PIECE)) {
            let mut cookie = cookies.cookie(&name, piece.iter().collect());
            adjust(&mut cookie);
            cookies.jar = cookies.jar.add(cookie);
        }
        Ok(cookies)
    }

    pub fn remove(mut self, name: &str) -> Self {
        for name in piece_names(name) {
            let cookie = self.cookie(&name, String::new());
            self.jar = self.jar.remove(cookie);
        }
        self
    }

    pub fn names_starting(&self, start: &str) -> Vec<String> {
        let names = self.jar.iter().map(|it| it.name().trim_start_matches(HOST_ONLY).to_owned());
        names.filter(|name| name.starts_with(start)).collect()
    }

    fn cookie(&self, name: &str, value: String) -> Cookie<'static> {
        Cookie::build((if self.is_secure { format!("{HOST_ONLY}{name}") } else { name.to_owned() }, value))
            .path("/")
            .http_only(true)
            .same_site(SameSite::Strict)
            .secure(self.is_secure)
            .build()
    }
}

fn piece_names(name: &str) -> impl Iterator<Item = String> {
    (1..=MOST_PIECES)
        .map(move |number| if number == 1 { name.to_owned() } else { format!("{name}.{number}") })
}
