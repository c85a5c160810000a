//! How long credentials last: a sign-in, a forwarded token and the kubeconfig's own.

use std::{
    fs,
    time::{Duration, SystemTime},
};

use anyhow::Result;
use axum::response::IntoResponse;
use axum_extra::extract::cookie::{Cookie, Key, PrivateCookieJar};
use reqwest::Method;
use sandbox::{User, text};
use serde_json::json;
use sha2::{Digest, Sha512};

use crate::support::*;

const SESSION: &str = "/api/v1/session";
const SIGN_IN: &str = "/api/v1/sign-in";

fn first_pair(set_cookie: &str) -> String {
    set_cookie.split(';').next().unwrap().to_owned()
}

/// As a replica with the same secret would have made it, `age` ago.
fn cookie_of(name: &'static str, token: &str, age: Duration) -> String {
    let value = json!({"token": token, "began": SystemTime::now() - age}).to_string();
    let response = PrivateCookieJar::new(Key::from(&Sha512::digest(TOKEN.repeat(4))))
        .add(Cookie::new(name, value))
        .into_response();
    first_pair(response.headers()["set-cookie"].to_str().unwrap())
}

#[tokio::test]
async fn a_cookie_ends_with_its_streams_at_sign_out_and_with_age() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let (berth, token) = (Berth::for_team(&sandbox, &[]).await?, sandbox.control_plane.token(User::Admin)?);
    let with = |cookie: &str, method, path: &str| berth.anonymous(method, path).header("Cookie", cookie);
    let status = async |cookie: &str, scheme: &str| {
        anyhow::Ok(
            Reply::to(with(cookie, Method::GET, SESSION).header("X-Forwarded-Proto", scheme)).await?.status,
        )
    };
    let sign_in = async || {
        anyhow::Ok(first_pair(
            Reply::to(berth.anonymous(Method::POST, SIGN_IN).json(&json!({"token": token})))
                .await?
                .header("set-cookie"),
        ))
    };

    let hours = |count: u64| Duration::from_secs(count * 3600);
    for (name, age, scheme, expected) in [
        ("berth-session", 11, "http", 200),
        ("berth-session", 13, "http", 401),
        ("berth-session", 0, "https", 401),
        ("__Host-berth-session", 0, "https", 200),
    ] {
        assert_eq!(
            status(&cookie_of(name, &token, hours(age)), scheme).await?,
            expected,
            "{name} {age} {scheme}"
        );
    }

    let cookie = sign_in().await?;
    let stream = with(&cookie, Method::GET, &space.url("a", "").replace("/v1", "/v1/live"))
        .timeout(Duration::from_secs(60))
        .send()
        .await?;
    assert_eq!(Reply::to(with(&cookie, Method::DELETE, SIGN_IN)).await?.status, 200);
    stream.text().await?;
    assert_eq!((status(&cookie, "http").await?, status(&sign_in().await?, "http").await?), (401, 200));
    Ok(())
}

#[tokio::test]
async fn a_proxys_expired_token_is_named_and_offers_no_sign_in() -> Result<()> {
    let (sandbox, _) = Space::shared("").await?;
    let berth = Berth::for_team(&sandbox, &[]).await?;
    let forwarded =
        |path| Reply::to(berth.anonymous(Method::GET, path).header("X-Forwarded-Access-Token", "expired"));
    assert!(
        text(&forwarded(SESSION).await?.body["detail"])
            .starts_with("The token that the login proxy forwards has expired.")
    );
    assert_eq!(forwarded(SIGN_IN).await?.body["byToken"], false);
    Ok(())
}

#[tokio::test]
async fn a_token_keeps_its_watches_for_as_long_as_one_view_is_open() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let berth = Berth::for_team(&sandbox, &["--request-timeout", "2s"]).await?;
    let get = |user, path: &str| {
        anyhow::Ok(berth.anonymous(Method::GET, path).bearer_auth(sandbox.control_plane.token(user)?))
    };
    let open = async || {
        let mut stream = get(User::Admin, &space.url("a", "").replace("/v1", "/v1/live"))?.send().await?;
        stream.chunk().await?;
        anyhow::Ok(stream)
    };
    let count = |user: &str, resource: &str| {
        anyhow::Ok(
            calls_by_berth(&sandbox)?
                .iter()
                .filter(|it| it.user == user && it.resource == resource && it.verb != "watch")
                .count(),
        )
    };

    let _first = open().await?;
    // Another token is checked again once an unused one would have been forgotten.
    becomes(2, || async {
        get(User::Guest, SESSION)?.send().await?;
        count("guest", "selfsubjectreviews")
    })
    .await?;
    let _second = open().await?;
    assert_eq!(count("admin", "subscriptions")?, 1);
    Ok(())
}

#[tokio::test]
async fn logging_in_again_needs_no_restart_and_another_context_is_not_followed() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let plane = &sandbox.control_plane;
    let kubeconfig = plane.kubeconfig_with(&space.namespace, json!({"token": "expired"}), "default")?;
    let berth = Berth::serve(&kubeconfig, &["--no-controller"]).await?;
    let status = || async { Ok(berth.get(&space.url("a", "")).await?.status) };
    assert_eq!(status().await?, 401);

    let renewed = fs::read_to_string(&kubeconfig)?.replace("expired", &plane.token(User::Admin)?);
    fs::write(&kubeconfig, renewed)?;
    let switch = format!(
        "export KUBECONFIG='{}'; oc config set-context other --user=nobody; oc config use-context other",
        kubeconfig.display()
    );
    shell(&sandbox, &switch).await?;
    becomes(200, status).await?;
    assert_eq!(berth.get(SESSION).await?.body["user"], "admin");
    Ok(())
}
