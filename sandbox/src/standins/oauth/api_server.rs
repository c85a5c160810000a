//! What OpenShift's API server has beyond Kubernetes'. All other calls go on to the real one.

use std::{path::Path, sync::Arc};

use anyhow::Result;
use axum::{
    Json, Router,
    body::{Body, to_bytes},
    extract::{self, Request},
    http::{Method, StatusCode, Version, header},
    response::{IntoResponse, Response},
    routing::get,
};
use kube::{Client, Config, config::Kubeconfig};
use serde_json::json;

use super::{State, lock, object_name};

pub(super) async fn routes(origin: &str, kubeconfig: &Path, state: Arc<State>) -> Result<Router> {
    let mut config =
        Config::from_custom_kubeconfig(Kubeconfig::read_from(kubeconfig)?, &Default::default()).await?;
    (config.auth_info, config.default_retry, config.proxy_url) = (Default::default(), false, None);
    let discovery = json!({
        "issuer": origin,
        "authorization_endpoint": format!("{origin}/oauth/authorize"),
        "token_endpoint": format!("{origin}/oauth/token"),
    });
    Ok(Router::new()
        .route("/.well-known/oauth-authorization-server", get(Json(discovery)))
        .fallback(async |state, request| {
            forward(state, request).await.unwrap_or_else(|_| status(StatusCode::BAD_GATEWAY))
        })
        .with_state((state, Client::try_from(config)?)))
}

fn status(code: StatusCode) -> Response {
    let outcome = if code.is_success() { "Success" } else { "Failure" };
    (code, Json(json!({"kind": "Status", "apiVersion": "v1", "status": outcome, "code": code.as_u16()})))
        .into_response()
}

async fn forward(
    extract::State((state, client)): extract::State<(Arc<State>, Client)>,
    request: Request,
) -> Result<Response> {
    let (mut parts, body) = request.into_parts();
    let bearer =
        parts.headers.get(header::AUTHORIZATION).and_then(|it| it.to_str().ok()?.strip_prefix("Bearer "));
    if let Some(own) = bearer.and_then(object_name) {
        let mut tokens = lock(&state.access_tokens);
        let Some(real) = tokens.get(&own) else { return Ok(status(StatusCode::UNAUTHORIZED)) };
        parts.headers.insert(header::AUTHORIZATION, format!("Bearer {real}").parse()?);
        let deleted = parts.uri.path().strip_prefix("/apis/oauth.openshift.io/v1/oauthaccesstokens/");
        if let Some(name) = deleted.filter(|_| parts.method == Method::DELETE) {
            return Ok(status(tokens.remove(name).map_or(StatusCode::NOT_FOUND, |_| StatusCode::OK)));
        }
    }
    parts.headers.remove(header::HOST);
    parts.version = Version::HTTP_11;
    Ok(client
        .send(Request::from_parts(parts, to_bytes(body, usize::MAX).await?.into()))
        .await?
        .map(Body::new))
}
