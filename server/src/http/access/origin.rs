//! Keeping other sites out: a foreign Host is DNS rebinding, and a foreign Origin is another site's page.

use std::net::IpAddr;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, StatusCode, Uri, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use axum_extra::headers::{HeaderMapExt, Host};

use super::Access;
use crate::http::{App, problem::ApiError};

#[derive(Default)]
pub struct Origins {
    /// The names that Berth answers to, beside localhost.
    pub hosts: Vec<String>,
    pub tls: bool,
}

impl Origins {
    /// Whether the browser's connection is encrypted, to Berth or to a proxy before it.
    pub fn is_secure(&self, headers: &HeaderMap) -> bool {
        self.tls
            || headers.get("x-forwarded-proto").is_some_and(|scheme| scheme.as_bytes().starts_with(b"https"))
    }

    pub fn scheme(&self, headers: &HeaderMap) -> &'static str {
        if self.is_secure(headers) { "https" } else { "http" }
    }
}

/// HTTP/2 has the host in the address.
pub(super) fn host_of(headers: &HeaderMap, uri: &Uri) -> Option<Host> {
    headers.typed_get::<Host>().or_else(|| uri.authority().cloned().map(Host::from))
}

/// Any port will do, so that `ssh -L` works. An address can't be rebound, and probes come by one.
pub async fn refuse_foreign(State(app): State<App>, request: Request, next: Next) -> Response {
    let (headers, origins) = (request.headers(), &app.origins);
    let refuse = |detail| ApiError::new(StatusCode::FORBIDDEN, "Forbidden", detail).into_response();
    let is_own = |host: &Host| match host.hostname().trim_matches(['[', ']']).parse::<IpAddr>() {
        Ok(address) => address.is_loopback() || !matches!(*app.access, Access::Local(_)),
        Err(_) => origins
            .hosts
            .iter()
            .map(String::as_str)
            .chain(["localhost"])
            .any(|name| name.eq_ignore_ascii_case(host.hostname())),
    };
    let Some(host) = host_of(headers, request.uri()).filter(is_own) else {
        return refuse("Berth doesn't answer to this host name. With --auth token, --host adds one.");
    };
    let own_origin = format!("{}://{host}", origins.scheme(headers));
    if headers
        .get_all(header::ORIGIN)
        .iter()
        .any(|origin| !origin.as_bytes().eq_ignore_ascii_case(own_origin.as_bytes()))
    {
        return refuse("Berth takes no requests from other sites.");
    }
    next.run(request).await
}
