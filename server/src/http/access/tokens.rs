//! `token` mode: each caller's own Kubernetes token, from a header or from an encrypted cookie.

use std::time::Duration;

use axum::{
    Json,
    extract::State,
    http::{HeaderMap, StatusCode},
    response::{IntoResponse, Response},
};
use axum_extra::{
    extract::cookie::{Cookie, Key, PrivateCookieJar, SameSite},
    headers::{Authorization, HeaderMapExt, authorization::Bearer},
};
use moka::sync::Cache;
use sha2::{Digest, Sha256, Sha512};
use shared::api::{SignIn, SignedIn};
use tokio_util::task::AbortOnDropHandle;

use super::Access;
use crate::{
    cluster::Cluster,
    http::{App, extract::Body, problem::ApiError},
    usecases::{Berth, Error},
};

const COOKIE: &str = "berth-session";
/// Encrypted and encoded, it must fit a cookie's 4 KiB.
const LONGEST_TOKEN: usize = 2800;
/// How long an unused connection is kept, and how long a token is taken for good without asking.
/// Each call is still judged by the cluster.
const REUSE: Duration = Duration::from_secs(60);
const MOST_CONNECTIONS: u64 = 1000;
/// A cache drops what has expired only when it is used, or told to.
const SWEEP: Duration = Duration::from_secs(1);

type TokenDigest = [u8; 32];

pub struct Tokens {
    key: Key,
    /// Watches belong to a connection, so no two tokens share one.
    connections: Cache<TokenDigest, Cluster>,
    /// Apart, so that a token in constant use is still refused soon after it is revoked.
    accepted: Cache<TokenDigest, ()>,
    _sweeper: AbortOnDropHandle<()>,
}

pub(super) fn in_headers(headers: &HeaderMap) -> Option<String> {
    let bearer = headers.typed_get::<Authorization<Bearer>>().map(|bearer| bearer.token().to_owned());
    bearer.or_else(|| Some(headers.get("x-forwarded-access-token")?.to_str().ok()?.to_owned()))
}

impl Tokens {
    /// Replicas with the same `secret` read each other's cookies.
    pub fn new(secret: &[u8]) -> Self {
        let connections = Cache::builder().max_capacity(MOST_CONNECTIONS).time_to_idle(REUSE).build();
        let swept = connections.clone();
        let sweeper = tokio::spawn(async move {
            loop {
                tokio::time::sleep(SWEEP).await;
                swept.run_pending_tasks();
            }
        });
        Self {
            key: Key::from(&Sha512::digest(secret)),
            connections,
            accepted: Cache::builder().max_capacity(MOST_CONNECTIONS).time_to_live(REUSE).build(),
            _sweeper: AbortOnDropHandle::new(sweeper),
        }
    }

    fn jar(&self, headers: &HeaderMap) -> PrivateCookieJar {
        PrivateCookieJar::from_headers(headers, self.key.clone())
    }

    pub(super) async fn caller(&self, own: &Berth, headers: &HeaderMap) -> Result<Berth, ApiError> {
        let token = in_headers(headers).or_else(|| Some(self.jar(headers).get(COOKIE)?.value().to_owned()));
        Ok(own.through(self.connect(own, &token.unwrap_or_default()).await?))
    }

    /// Only a token that the cluster accepts is remembered.
    async fn connect(&self, own: &Berth, token: &str) -> Result<Cluster, ApiError> {
        // To the cluster, an empty token would mean the anonymous user.
        if token.is_empty() || !token.bytes().all(|byte| byte.is_ascii_graphic()) {
            return Err(ApiError::not_signed_in(
                "Sign in, or send a Kubernetes token as Authorization: Bearer.",
            ));
        }
        let digest = Sha256::digest(token).into();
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

fn tokens(app: &App) -> Result<&Tokens, ApiError> {
    match &*app.access {
        Access::Token(tokens) => Ok(tokens),
        Access::Local(_) => {
            Err(ApiError::new(StatusCode::NOT_FOUND, "Not found", "Signing in is for --auth token."))
        }
    }
}

pub async fn sign_in(
    State(app): State<App>,
    headers: HeaderMap,
    Body(request): Body<SignIn>,
) -> Result<Response, ApiError> {
    let (tokens, token) = (tokens(&app)?, request.bare_token());
    if token.len() > LONGEST_TOKEN {
        return Err(ApiError::bad_request(format!(
            "A cookie holds a token of at most {LONGEST_TOKEN} characters. Put a login proxy in front of Berth."
        )));
    }
    let user = tokens.connect(&app.own, &token).await?.user().await.map_err(Error::from)?.map(str::to_owned);
    let cookie = Cookie::build((COOKIE, token))
        .path("/")
        .http_only(true)
        .same_site(SameSite::Strict)
        .secure(app.origins.is_secure(&headers));
    Ok((tokens.jar(&headers).add(cookie), Json(SignedIn { user })).into_response())
}

/// The token itself stays valid: it is the cluster's to revoke.
pub async fn sign_out(State(app): State<App>, headers: HeaderMap) -> Result<Response, ApiError> {
    Ok((tokens(&app)?.jar(&headers).remove(Cookie::build(COOKIE).path("/")), Json(SignedIn { user: None }))
        .into_response())
}
