//! The two pages of a login through a provider. A cookie carries it from one to the other, so any replica can finish it.

use std::time::Duration;

use axum::{
    extract::State,
    http::{HeaderMap, StatusCode, Uri},
    response::{Html, IntoResponse, Redirect, Response},
};
use axum_extra::extract::cookie::{Cookie, SameSite};
use serde::{Deserialize, Serialize};
use shared::validate::return_path;

use super::{
    Access, Tokens,
    cookies::Cookies,
    origin::host_of,
    provider::{Attempt, LoginError, Provider},
    session::Session,
};
use crate::http::App;

pub const LOGIN: &str = "/auth/login";
pub const CALLBACK: &str = "/auth/callback";

/// With the attempt's state after it, since several tabs can log in at once.
const UNFINISHED: &str = "berth-login-";
const MOST_UNFINISHED: usize = 4;
const TIME_TO_LOG_IN: Duration = Duration::from_secs(15 * 60);
const SIGNED_OUT: &str = "berth-signed-out";

#[derive(Serialize, Deserialize)]
struct Unfinished {
    attempt: Attempt,
    return_path: String,
}

fn provider<'a>(
    app: &'a App,
    headers: &HeaderMap,
) -> Result<(&'a Tokens, &'a Provider, Cookies), LoginError> {
    let Access::Token(tokens) = &*app.access else { return Err(LoginError::NoProvider) };
    let provider = tokens.provider.as_ref().ok_or(LoginError::NoProvider)?;
    Ok((tokens, provider, tokens.sessions.cookies(headers, app.origins.is_secure(headers))))
}

fn parameter(uri: &Uri, name: &str) -> Option<String> {
    form_urlencoded::parse(uri.query()?.as_bytes())
        .find(|(key, _)| key == name)
        .map(|(_, value)| value.into_owned())
}

pub async fn begin(State(app): State<App>, headers: HeaderMap, uri: Uri) -> Response {
    let return_path = parameter(&uri, "return").unwrap_or_else(|| "/".to_owned());
    match return_path::check(&return_path) {
        Ok(()) => to_provider(&app, &headers, &uri, &return_path)
            .await
            .unwrap_or_else(|error| failure(&error, &return_path)),
        Err(error) => failure(&error.into(), "/"),
    }
}

async fn to_provider(
    app: &App,
    headers: &HeaderMap,
    uri: &Uri,
    return_path: &str,
) -> Result<Response, LoginError> {
    let (_, provider, mut cookies) = provider(app, headers)?;
    let host = host_of(headers, uri).map(|it| it.to_string()).unwrap_or_default();
    let attempt = Attempt::new(format!("{}://{host}{CALLBACK}", app.origins.scheme(headers)));
    let address =
        provider.authorize(&app.own.cluster, &attempt, cookies.get(SIGNED_OUT) == Some(true)).await?;
    for name in cookies.names_starting(UNFINISHED).into_iter().skip(MOST_UNFINISHED - 1) {
        cookies = cookies.remove(&name);
    }
    let (name, unfinished) = (
        format!("{UNFINISHED}{}", attempt.state),
        Unfinished { attempt, return_path: return_path.to_owned() },
    );
    let cookies = cookies.set(&name, &unfinished, |cookie| {
        // The browser comes back from another site.
        cookie.set_same_site(SameSite::Lax);
        cookie.set_max_age(TIME_TO_LOG_IN.try_into().ok());
    })?;
    Ok((cookies.jar, Redirect::to(address.as_str())).into_response())
}

pub async fn finish(State(app): State<App>, headers: HeaderMap, uri: Uri) -> Response {
    let (tokens, provider, cookies) = match provider(&app, &headers) {
        Ok(found) => found,
        Err(error) => return failure(&error, "/"),
    };
    let name = format!("{UNFINISHED}{}", parameter(&uri, "state").unwrap_or_default());
    let Some(Unfinished { attempt, return_path }) = cookies.get(&name) else {
        return failure(&LoginError::UnknownState, "/");
    };
    let session = async {
        let code = match (parameter(&uri, "error"), parameter(&uri, "code")) {
            (None, Some(code)) => code,
            (error, _) => return Err(LoginError::denied(&error.unwrap_or_default())),
        };
        let session = Session::of_grant(provider.exchange(&app.own.cluster, &attempt, code).await?);
        match tokens.connect(&app.own, &session.token).await {
            Err(refusal) if refusal.problem.status == StatusCode::UNAUTHORIZED => {
                return Err(LoginError::NotTrusted);
            }
            Err(other) => return Err(LoginError::Cluster(other.problem.detail)),
            Ok(_) => {}
        }
        Ok(tokens.sessions.begin(&session, cookies.remove(&name).remove(SIGNED_OUT))?)
    };
    match session.await {
        Ok(cookies) => (cookies.jar, Redirect::to(&return_path)).into_response(),
        Err(error) => failure(&error, &return_path),
    }
}

/// The provider has a session of its own. The next login has it ask who the user is all the same.
pub(super) fn note_sign_out(cookies: Cookies) -> Result<Cookies, LoginError> {
    Ok(cookies.set(SIGNED_OUT, &true, |cookie: &mut Cookie| {
        cookie.set_same_site(SameSite::Lax);
        cookie.make_permanent();
    })?)
}

fn failure(error: &LoginError, return_path: &str) -> Response {
    tracing::warn!(%error, "a login failed");
    let query = form_urlencoded::Serializer::new(String::new()).append_pair("return", return_path).finish();
    let (address, action) = match error {
        LoginError::NoProvider => ("/".to_owned(), "Open Berth"),
        _ => (format!("{LOGIN}?{query}"), "Log in again"),
    };
    let page = format!(
        include_str!("../../../../assets/login-failed.html"),
        message = shared::markdown::escaped(&error.to_string()),
        address = address,
        action = action,
    );
    (error.status(), Html(page)).into_response()
}
