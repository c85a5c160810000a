//! Who may call: `local` mode's launch token, and the checks that keep other sites out.

use std::{
    net::{IpAddr, SocketAddr},
    sync::Arc,
};

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Redirect, Response},
};
use axum_extra::{
    extract::cookie::{Cookie, CookieJar, SameSite},
    headers::{Authorization, HeaderMapExt, Host, authorization::Bearer},
};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

use super::problem::ApiError;
use crate::usecases::Berth;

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

    pub fn link(&self, address: SocketAddr) -> String {
        format!(
            "http://{address}/?token={}",
            form_urlencoded::byte_serialize(self.token.as_bytes()).collect::<String>()
        )
    }

    fn admits(&self, headers: &HeaderMap) -> bool {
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

pub async fn require_token(
    State((token, berth)): State<(Arc<LaunchToken>, Berth)>,
    mut request: Request,
    next: Next,
) -> Response {
    if token.admits(request.headers()) {
        request.extensions_mut().insert(berth);
        return next.run(request).await;
    }
    let detail = "Open the link that berth serve printed when it started. A script sends that link's token as Authorization: Bearer.";
    unauthorized(ApiError::new(StatusCode::UNAUTHORIZED, "Not signed in", detail).into_response())
}

/// Trades the printed link for a cookie. Without either, the page still loads, to say what to do.
pub async fn admit_browser(State(token): State<Arc<LaunchToken>>, request: Request, next: Next) -> Response {
    let mut query = form_urlencoded::parse(request.uri().query().unwrap_or_default().as_bytes());
    if query.any(|(name, value)| name == "token" && same(&value, &token.token)) {
        let cookie = Cookie::build((token.cookie_name.clone(), token.cookie_value.clone()));
        let cookie = cookie.path("/").http_only(true).same_site(SameSite::Strict);
        // With one leading slash, so that it can't be read as another host.
        let page = format!("/{}", request.uri().path().trim_start_matches(['/', '\\']));
        return (CookieJar::new().add(cookie), Redirect::to(&page)).into_response();
    }
    let admitted = token.admits(request.headers());
    let page = next.run(request).await;
    if admitted { page } else { unauthorized(page) }
}

fn unauthorized(mut response: Response) -> Response {
    *response.status_mut() = StatusCode::UNAUTHORIZED;
    response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    response
}

/// A foreign Host is DNS rebinding; a foreign Origin is another site's page. Any port will do,
/// so that `ssh -L` works.
pub async fn refuse_foreign(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let refuse = |detail| ApiError::new(StatusCode::FORBIDDEN, "Forbidden", detail).into_response();
    let Some(host) = headers.typed_get::<Host>().filter(|host| is_loopback(host.hostname())) else {
        return refuse("Berth answers only to localhost and loopback addresses.");
    };
    let own_origin = format!("http://{host}");
    if headers
        .get_all(header::ORIGIN)
        .iter()
        .any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes()))
    {
        return refuse("Berth takes no requests from other sites.");
    }
    next.run(request).await
}

fn is_loopback(hostname: &str) -> bool {
    hostname.eq_ignore_ascii_case("localhost")
        || hostname.trim_matches(['[', ']']).parse().is_ok_and(|address: IpAddr| address.is_loopback())
}
