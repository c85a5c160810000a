//! The API's routes that begin, renew and end a cookie's session.

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use shared::api::{Renewed, SignIn, SignedIn};

use super::{
    Access, Tokens,
    cookies::Cookies,
    login,
    provider::LoginError,
    session::{Session, Sessions},
};
use crate::{
    http::{App, extract::Body, problem::ApiError},
    usecases::Error,
};

/// It leaves room in the cookies for the rest of a session.
const LONGEST_TOKEN: usize = 16_000;

fn tokens<'a>(app: &'a App, headers: &HeaderMap) -> Result<(&'a Tokens, Cookies), ApiError> {
    match &*app.access {
        Access::Token(tokens) => {
            Ok((tokens, tokens.sessions.cookies(headers, app.origins.is_secure(headers))))
        }
        Access::Local(_) => {
            Err(ApiError::new(StatusCode::NOT_FOUND, "Not found", "Signing in is not for --auth local."))
        }
    }
}

pub async fn sign_in(
    State(app): State<App>,
    headers: HeaderMap,
    Body(request): Body<SignIn>,
) -> Result<Response, ApiError> {
    let ((tokens, cookies), token) = (tokens(&app, &headers)?, request.bare_token());
    let too_long = || {
        ApiError::bad_request(format!("Berth's cookies hold a token of at most {LONGEST_TOKEN} characters."))
    };
    if token.len() > LONGEST_TOKEN {
        return Err(too_long());
    }
    let user = tokens.connect(&app.own, &token).await?.user().await.map_err(Error::from)?;
    let cookies = tokens.sessions.begin(&Session::of_token(token), cookies).map_err(|_| too_long())?;
    Ok((cookies.jar, Json(SignedIn { user, warning: None })).into_response())
}

/// Only this route changes a session's token, so that a browser can keep two replicas from using one refresh token.
pub async fn renew(State(app): State<App>, headers: HeaderMap) -> Result<Response, ApiError> {
    let (tokens, cookies) = tokens(&app, &headers)?;
    let expired = || ApiError::not_signed_in("The login has expired. Log in again.");
    let session = tokens.sessions.current(&cookies).ok_or_else(expired)?;
    // Another window may have renewed it already.
    if !session.is_due() {
        tokens.doubt(&session.token);
        match tokens.connect(&app.own, &session.token).await {
            Err(refusal) if refusal.problem.status == StatusCode::UNAUTHORIZED => {}
            other => return other.map(|_| Json(Renewed { has_new_token: false }).into_response()),
        }
    }
    let (provider, renewal) = tokens.provider.as_ref().zip(session.renewal.as_ref()).ok_or_else(expired)?;
    let grant = provider.renew(&session.token, renewal).await?;
    let cookies = session.renewed(grant).store(cookies).map_err(LoginError::from)?;
    Ok((cookies.jar, Json(Renewed { has_new_token: true })).into_response())
}

/// A pasted token stays valid: it is the cluster's to revoke. The cookie goes even where a provider is down.
pub async fn sign_out(State(app): State<App>, headers: HeaderMap) -> Result<Response, ApiError> {
    let ((tokens, mut cookies), mut warning) = (tokens(&app, &headers)?, None);
    let session = tokens.sessions.current(&cookies);
    session.iter().for_each(|it| tokens.sessions.end(it));
    if let Some((provider, session)) = tokens.provider.as_ref().zip(session.filter(|it| it.login.is_some())) {
        let revoked = provider.revoke(&app.own.cluster, &session.token, session.renewal.as_ref()).await;
        tokens.doubt(&session.token);
        warning = revoked.err().map(|error| {
            format!("This browser is signed out, but its token could not be revoked, and is valid until it expires. {error}")
        });
        cookies = login::note_sign_out(cookies)?;
    }
    Ok((Sessions::removal(cookies).jar, Json(SignedIn { user: None, warning })).into_response())
}

impl From<LoginError> for ApiError {
    fn from(error: LoginError) -> Self {
        Self::new(error.status(), "Not signed in", error)
    }
}
