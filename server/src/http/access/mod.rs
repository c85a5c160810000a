//! Who is asking, and as whom Berth then calls the cluster.

mod launch;
mod origin;
mod tokens;

use axum::{
    extract::{Request, State},
    http::{HeaderMap, HeaderValue, StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};

pub use launch::LaunchToken;
pub use origin::{Origins, refuse_foreign};
pub use tokens::{Tokens, sign_in, sign_out};

use super::{App, problem::ApiError};
use crate::usecases::Berth;

pub enum Access {
    /// Callers have the launch token, and act as the kubeconfig's user.
    Local(LaunchToken),
    /// Callers have their own Kubernetes token, and act as themselves.
    Token(Tokens),
}

impl Access {
    async fn caller(&self, own: &Berth, headers: &HeaderMap) -> Result<Berth, ApiError> {
        match self {
            Self::Local(token) if token.admits(headers) => Ok(own.clone()),
            Self::Local(_) => Err(ApiError::not_signed_in(
                "Open the link that berth serve printed when it started. A script sends that link's token as Authorization: Bearer.",
            )),
            Self::Token(tokens) => tokens.caller(own, headers).await,
        }
    }

    pub fn can_sign_out(&self, headers: &HeaderMap) -> bool {
        matches!(self, Self::Token(_)) && tokens::in_headers(headers).is_none()
    }
}

pub async fn require_caller(State(app): State<App>, mut request: Request, next: Next) -> Response {
    let response = match app.access.caller(&app.own, request.headers()).await {
        Ok(caller) => {
            request.extensions_mut().insert(caller);
            next.run(request).await
        }
        Err(refusal) => refusal.into_response(),
    };
    if response.status() == StatusCode::UNAUTHORIZED { unauthorized(response) } else { response }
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
