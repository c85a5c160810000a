//! Why a login fails, in words for the user.

use std::error::Error;

use axum::http::StatusCode;
use openidconnect::{RequestTokenError, StandardErrorResponse, core::CoreErrorResponseType};
use shared::validate::return_path::ReturnPathError;

use crate::{cluster::ClusterError, http::access::cookies::TooLarge};

#[derive(Clone, Debug, thiserror::Error)]
pub enum LoginError {
    #[error("This Berth has no identity provider. Open its front page to sign in.")]
    NoProvider,
    #[error(transparent)]
    ReturnPath(#[from] ReturnPathError),
    #[error("This login was not started in this browser, has been used already, or took too long.")]
    UnknownState,
    #[error("The identity provider refused the login{0}.")]
    Denied(String),
    #[error("The identity provider no longer accepts this login. It has been used already, or has expired.")]
    Spent,
    #[error("The identity provider doesn't accept Berth's client ID or secret. Tell whoever runs Berth.")]
    WrongClient,
    #[error("Berth can't reach the identity provider: {0}.")]
    Unreachable(String),
    #[error("Berth can't use the identity provider's answer: {0}.")]
    Unusable(String),
    #[error("This cluster has no OAuth server of its own. Berth needs --auth oidc or --auth token here.")]
    NoOAuthServer,
    #[error(
        "You logged in, but the cluster doesn't accept the provider's token. Its API server must trust this issuer and client ID."
    )]
    NotTrusted,
    #[error(
        "Your token is too large for Berth's cookies. Have the identity provider put fewer groups in it."
    )]
    TokenTooLarge,
    #[error("{0}")]
    Cluster(String),
}

impl LoginError {
    /// Anybody can write a link with an error in it, so only what looks like OAuth's codes is repeated.
    pub fn denied(code: &str) -> Self {
        let is_code =
            (1..40).contains(&code.len()) && code.bytes().all(|it| it.is_ascii_lowercase() || it == b'_');
        Self::Denied(if is_code { format!(" ({code})") } else { String::new() })
    }

    /// Keeps a cause that is one of these already.
    pub(super) fn of(error: &(dyn Error + 'static)) -> Self {
        let causes = std::iter::successors(Some(error), |error| (*error).source());
        let own = causes.clone().find_map(|it| it.downcast_ref::<Self>().cloned());
        own.unwrap_or_else(|| Self::Unusable(causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")))
    }

    pub fn status(&self) -> StatusCode {
        match self {
            Self::NoProvider => StatusCode::NOT_FOUND,
            Self::ReturnPath(_) | Self::UnknownState | Self::TokenTooLarge => StatusCode::BAD_REQUEST,
            Self::Denied(_) | Self::Spent | Self::NotTrusted => StatusCode::FORBIDDEN,
            Self::WrongClient
            | Self::Unreachable(_)
            | Self::Unusable(_)
            | Self::NoOAuthServer
            | Self::Cluster(_) => StatusCode::BAD_GATEWAY,
        }
    }
}

impl From<RequestTokenError<Self, StandardErrorResponse<CoreErrorResponseType>>> for LoginError {
    fn from(error: RequestTokenError<Self, StandardErrorResponse<CoreErrorResponseType>>) -> Self {
        match error {
            RequestTokenError::ServerResponse(refusal) => match refusal.error() {
                CoreErrorResponseType::InvalidGrant => Self::Spent,
                CoreErrorResponseType::InvalidClient | CoreErrorResponseType::UnauthorizedClient => {
                    Self::WrongClient
                }
                other => Self::denied(other.as_ref()),
            },
            // Its cause can quote a token.
            RequestTokenError::Parse(..) => Self::Unusable("it is no token".to_owned()),
            other => Self::of(&other),
        }
    }
}

impl From<TooLarge> for LoginError {
    fn from(_: TooLarge) -> Self {
        Self::TokenTooLarge
    }
}

impl From<ClusterError> for LoginError {
    fn from(error: ClusterError) -> Self {
        Self::Cluster(error.to_string())
    }
}
