//! Each caller's own Kubernetes token, from a header or from an encrypted cookie.

use std::time::Duration;

use axum::http::{HeaderMap, StatusCode};
use axum_extra::headers::{Authorization, HeaderMapExt, authorization::Bearer};
use moka::sync::Cache;
use tokio_util::task::AbortOnDropHandle;

use super::{
    provider::Provider,
    session::{Session, Sessions, TokenDigest, digest},
};
use crate::{
    cluster::Cluster,
    http::problem::ApiError,
    usecases::{Berth, Error},
};

pub(super) const FORWARDED: &str = "x-forwarded-access-token";
const MOST_CONNECTIONS: u64 = 1000;
/// A cache drops what has expired only when it is used, or told to.
const SWEEP: Duration = Duration::from_secs(1);

pub struct Tokens {
    pub(super) sessions: Sessions,
    /// Where users log in. Without one they paste a token.
    pub(super) provider: Option<Provider>,
    /// How long an unused connection is kept, and how long a token is taken for good without asking.
    /// Each call is still judged by the cluster.
    reuse: Duration,
    /// Watches belong to a connection, so no two tokens share one.
    connections: Cache<TokenDigest, Cluster>,
    /// Apart, so that a token in constant use is still refused soon after it is revoked.
    accepted: Cache<TokenDigest, ()>,
    _sweeper: AbortOnDropHandle<()>,
}

/// What a caller came with.
#[derive(Clone)]
pub(super) struct Proof {
    pub token: String,
    /// `None` where the token is from a header.
    session: Option<Session>,
}

pub(super) fn in_headers(headers: &HeaderMap) -> Option<String> {
    let bearer = headers.typed_get::<Authorization<Bearer>>().map(|bearer| bearer.token().to_owned());
    bearer.or_else(|| Some(headers.get(FORWARDED)?.to_str().ok()?.to_owned()))
}

impl Tokens {
    pub fn new(secret: &[u8], provider: Option<Provider>, reuse: Duration) -> Self {
        let connections = Cache::builder().max_capacity(MOST_CONNECTIONS).time_to_idle(reuse).build();
        let swept = connections.clone();
        let sweeper = tokio::spawn(async move {
            loop {
                tokio::time::sleep(SWEEP).await;
                swept.run_pending_tasks();
            }
        });
        Self {
            sessions: Sessions::new(secret),
            provider,
            reuse,
            connections,
            accepted: Cache::builder().max_capacity(MOST_CONNECTIONS).time_to_live(reuse).build(),
            _sweeper: AbortOnDropHandle::new(sweeper),
        }
    }

    pub(super) fn proof(&self, headers: &HeaderMap, is_secure: bool) -> Proof {
        let token = in_headers(headers);
        let session = token
            .is_none()
            .then(|| self.sessions.current(&self.sessions.cookies(headers, is_secure)))
            .flatten()
            .filter(|it| !it.is_due());
        Proof { token: token.or(session.as_ref().map(|it| it.token.clone())).unwrap_or_default(), session }
    }

    /// Returns at a sign-out, or once the cluster refuses the token. Until then its connection counts as in use.
    pub(super) async fn ended(&self, own: &Berth, proof: &Proof) {
        let refused = async {
            while !self
                .connect(own, &proof.token)
                .await
                .is_err_and(|it| it.problem.status == StatusCode::UNAUTHORIZED)
            {
                tokio::time::sleep(self.reuse / 4).await;
            }
        };
        match &proof.session {
            Some(session) => tokio::select! { () = refused => {}, () = self.sessions.ended(session) => {} },
            None => refused.await,
        }
    }

    /// Has the next use of `token` ask the cluster again.
    pub(super) fn doubt(&self, token: &str) {
        self.accepted.invalidate(&digest(token));
    }

    /// Only a token that the cluster accepts is remembered.
    pub(super) async fn connect(&self, own: &Berth, token: &str) -> Result<Cluster, ApiError> {
        // To the cluster, an empty token would mean the anonymous user.
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ApiError::not_signed_in(
                "Sign in, or send a Kubernetes token as Authorization: Bearer.",
            ));
        }
        let digest = digest(token);
        let cluster = match self.connections.get(&digest) {
            Some(cluster) if self.accepted.contains_key(&digest) => return Ok(cluster),
            Some(cluster) => cluster,
            None => own.cluster.as_holder_of(token).map_err(Error::from)?,
        };
        cluster.authenticate().await.map_err(Error::from)?;
        self.accepted.insert(digest, ());
        Ok(self.connections.get_with(digest, || cluster))
    }
}
