//! The code flow, with the checks that OpenShift's OAuth server makes. Its login page takes any password.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    Form, Json, Router,
    extract::{self, Query},
    http::{HeaderMap, StatusCode, header},
    response::{Html, Redirect},
    routing::{get, post},
};
use base64::{Engine, prelude::BASE64_STANDARD};
use serde_json::{Value, json};

use super::{State, hashed, lock, object_name};
use crate::{Kind, items, text};

const CODE_LASTS: Duration = Duration::from_secs(300);
const PAGE: &str = "<main><form method=post><input name=login><input name=password type=password><button type=submit>Log in</button></form></main>";

type Parameters = HashMap<String, String>;
type Refusal = (StatusCode, Json<Value>);

pub(super) struct Code {
    request: Parameters,
    user_token: String,
    issued: Instant,
}

pub(super) fn routes() -> Router<Arc<State>> {
    Router::new()
        .route("/oauth/authorize", get(Html(PAGE)).post(authorize))
        .route("/oauth/token", post(token))
}

fn given<'a>(parameters: &'a Parameters, name: &str) -> &'a str {
    parameters.get(name).map_or("", String::as_str)
}

fn refusal(error: &str) -> Refusal {
    (StatusCode::BAD_REQUEST, Json(json!({"error": error})))
}

fn require(holds: bool, error: &str) -> Result<(), Refusal> {
    if holds { Ok(()) } else { Err(refusal(error)) }
}

async fn client(state: &State, name: &str) -> Result<Value, Refusal> {
    let found = state.objects.get(Kind::new("oauth.openshift.io/v1", "OAuthClient"), "", name).await;
    found.map_err(|_| refusal("unauthorized_client"))
}

async fn authorize(
    extract::State(state): extract::State<Arc<State>>,
    Query(request): Query<Parameters>,
    Form(login): Form<Parameters>,
) -> Result<Redirect, Refusal> {
    let (client, target) =
        (client(&state, given(&request, "client_id")).await?, given(&request, "redirect_uri"));
    let is_at_or_below = |it: &Value| {
        target.strip_prefix(text(it)).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    require(items(&client["redirectURIs"]).iter().any(is_at_or_below), "invalid_request")?;
    // A narrower scope gives a token that can't read or write any object.
    let is_allowed =
        given(&request, "response_type") == "code" && ["", "user:full"].contains(&given(&request, "scope"));
    let answer = match state.users.get(given(&login, "login")).filter(|_| is_allowed) {
        None => "error=access_denied".to_owned(),
        Some(user_token) => {
            let code = format!("sha256~{}", hex::encode(rand::random::<[u8; 16]>()));
            let issued =
                Code { request: request.clone(), user_token: user_token.clone(), issued: Instant::now() };
            lock(&state.codes).insert(code.clone(), issued);
            format!("code={code}")
        }
    };
    let back = form_urlencoded::Serializer::new(String::new())
        .append_pair("state", given(&request, "state"))
        .finish();
    Ok(Redirect::to(&format!("{target}?{answer}&{back}")))
}

/// From the form where it has a secret, even an empty one, and otherwise from a Basic header with both parts URL-encoded.
fn credentials(form: &Parameters, headers: &HeaderMap) -> Option<(String, String)> {
    if let Some(secret) = form.get("client_secret") {
        return Some((given(form, "client_id").to_owned(), secret.clone()));
    }
    let basic = headers.get(header::AUTHORIZATION)?.to_str().ok()?.strip_prefix("Basic ")?;
    let pair = String::from_utf8(BASE64_STANDARD.decode(basic).ok()?).ok()?.replacen(':', "=", 1);
    form_urlencoded::parse(pair.as_bytes()).into_owned().next()
}

async fn token(
    extract::State(state): extract::State<Arc<State>>,
    headers: HeaderMap,
    Form(form): Form<Parameters>,
) -> Result<Json<Value>, Refusal> {
    require(given(&form, "grant_type") == "authorization_code", "unsupported_grant_type")?;
    let (name, secret) = credentials(&form, &headers).ok_or_else(|| refusal("invalid_request"))?;
    require(text(&client(&state, &name).await?["secret"]) == secret, "unauthorized_client")?;
    let code = lock(&state.codes).remove(given(&form, "code")).ok_or_else(|| refusal("invalid_grant"))?;
    let asked = |name| given(&code.request, name);
    require(code.issued.elapsed() < CODE_LASTS && asked("client_id") == name, "invalid_grant")?;
    require(asked("redirect_uri") == given(&form, "redirect_uri"), "invalid_request")?;
    let verifier = given(&form, "code_verifier");
    // With no method named, the challenge is taken as plain.
    let proof = if asked("code_challenge_method") == "S256" { hashed(verifier) } else { verifier.to_owned() };
    require(asked("code_challenge").is_empty() || asked("code_challenge") == proof, "invalid_grant")?;

    let token = format!("sha256~{}", hex::encode(rand::random::<[u8; 20]>()));
    lock(&state.access_tokens).extend(object_name(&token).map(|name| (name, code.user_token)));
    Ok(Json(
        json!({"access_token": token, "token_type": "Bearer", "expires_in": 86_400, "scope": "user:full"}),
    ))
}
