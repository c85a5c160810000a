//! Who is asking, and as whom Berth then calls the cluster.

mod cookies;
mod launch;
pub mod login;
mod origin;
mod provider;
mod session;
mod sign_in;
mod tokens;

use std::convert::Infallible;

use axum::{
    extract::{FromRequestParts, Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header, request::Parts},
    middleware::Next,
    response::{IntoResponse, Response},
};

pub use launch::LaunchToken;
pub use origin::{Origins, refuse_foreign};
pub use provider::{Issuer, Provider};
pub use sign_in::{renew, sign_in, sign_out};
pub use tokens::Tokens;

use super::{App, connections::Connection, problem::ApiError};
use crate::usecases::Berth;

pub enum Access {
    /// Callers have the launch token, and act as the kubeconfig's user.
    Local(LaunchToken),
    /// Callers have their own Kubernetes token, and act as themselves.
    Token(Box<Tokens>),
}

impl Access {
    /// Whether this caller comes by the sign-in page. A header's token would win over its cookie.
    pub fn uses_sign_in(&self, headers: &HeaderMap) -> bool {
        matches!(self, Self::Token(_)) && tokens::in_headers(headers).is_none()
    }

    pub fn has_provider(&self) -> bool {
        matches!(self, Self::Token(tokens) if tokens.provider.is_some())
    }
}

/// For a reply that goes on for as long as its caller is signed in.
#[derive(Clone, Default)]
pub struct SignedInUntil {
    /// `None` for the launch token, which lasts.
    proof: Option<tokens::Proof>,
}

impl SignedInUntil {
    pub async fn ended(self, app: App) {
        match (&*app.access, self.proof) {
            (Access::Token(tokens), Some(proof)) => tokens.ended(&app.own, &proof).await,
            _ => std::future::pending().await,
        }
    }
}

impl<S: Send + Sync> FromRequestParts<S> for SignedInUntil {
    type Rejection = Infallible;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Self, Infallible> {
        Ok(parts.extensions.get().cloned().unwrap_or_default())
    }
}

async fn caller(app: &App, headers: &HeaderMap) -> Result<(Berth, SignedInUntil), ApiError> {
    match &*app.access {
        Access::Local(token) if token.admits(headers) => Ok((app.own.clone(), SignedInUntil::default())),
        Access::Local(_) => Err(ApiError::not_signed_in(
            "Open the link that berth serve printed when it started. A script sends that link's token as Authorization: Bearer.",
        )),
        Access::Token(tokens) => {
            let proof = tokens.proof(headers, app.origins.is_secure(headers));
            Ok((
                app.own.through(tokens.connect(&app.own, &proof.token).await?),
                SignedInUntil { proof: Some(proof) },
            ))
        }
    }
}

pub async fn require_caller(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let is_forwarded =
        matches!(*app.access, Access::Token(_)) && request.headers().contains_key(tokens::FORWARDED);
    let response = match caller(&app, request.headers()).await {
        Ok((caller, until)) => {
            request.extensions_mut().insert(caller);
            request.extensions_mut().insert(until);
            Connection::while_answering(request, next).await
        }
        Err(refusal) => refusal.into_response(),
    };
    match response.status() {
        StatusCode::UNAUTHORIZED if is_forwarded => {
            let detail =
                "The token that the login proxy forwards has expired. Sign out of the proxy, and in again.";
            unauthorized(
                ApiError::new(StatusCode::UNAUTHORIZED, "Credentials refused", detail).into_response(),
            )
        }
        StatusCode::UNAUTHORIZED => unauthorized(response),
        _ => response,
    }
}

/// Pages hold no data, so they load for anybody, to say what to do.
pub async fn admit_browser(State(app): State<App>, request: Request, next: Next) -> Response {
    let Access::Local(token) = &*app.access else { return next.run(request).await };
    match token.trade(request.uri()) {
        Some(traded) => traded,
        None if token.admits(request.headers()) => next.run(request).await,
        None => unauthorized(next.run(request).await),
    }
}

fn unauthorized(mut response: Response) -> Response {
    *response.status_mut() = StatusCode::UNAUTHORIZED;
    response.headers_mut().insert(header::WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    response
}
