//! `berth serve` as a process, and who may talk to it.

use std::{fs, path::Path};

use anyhow::Result;
use reqwest::Method;
use rustix::process::Signal;
use sandbox::{Sandbox, User, free_port, text};
use serde_json::json;
use tempfile::NamedTempFile;

use crate::support::*;

/// A kubeconfig whose contexts "one" and "two" point at loopback ports where nothing listens.
pub fn dead_end() -> Result<NamedTempFile> {
    let file = NamedTempFile::new()?;
    let cluster =
        json!({"name": "none", "cluster": {"server": format!("http://127.0.0.1:{}", free_port()?)}});
    let contexts = ["one", "two"]
        .map(|name| json!({"name": name, "context": {"cluster": "none", "user": "u", "namespace": name}}));
    let users = json!([{"name": "u", "user": {}}]);
    fs::write(
        &file,
        json!({"clusters": [cluster], "contexts": contexts, "users": users, "current-context": "one"})
            .to_string(),
    )?;
    Ok(file)
}

#[tokio::test]
async fn the_api_needs_the_token_or_the_cookie_that_the_link_gives() -> Result<()> {
    let berth = Berth::serve(dead_end()?.path(), &["--context", "two"]).await?;
    let get = |path: &str| berth.anonymous(Method::GET, path);
    for request in [
        get("/api/v1/session"),
        get("/api/v1/unknown"),
        get("/api/v1/session").bearer_auth("wrong"),
        get(&format!("/api/v1/session?{}", berth.link.split_once('?').unwrap().1)),
        berth.anonymous(Method::PATCH, "/api/v1/namespaces/a/subscriptions/b/config").json(&json!({})),
    ] {
        assert_eq!(Reply::to(request).await?.problem(), (401, "Not signed in"));
    }
    assert_eq!(Reply::to(get("/?token=wrong")).await?.header("set-cookie"), "");
    assert_eq!(Reply::to(get("/healthz").bearer_auth("wrong")).await?.status, 200);

    let traded = Reply::to(get(&berth.link[berth.origin().len()..])).await?;
    assert_eq!((traded.status, traded.header("location")), (303, "/"));
    let (cookie, attributes) = traded.header("set-cookie").split_once("; ").unwrap();
    assert_eq!(attributes, "HttpOnly; SameSite=Strict; Path=/");
    assert_eq!(
        Reply::to(get("/api/v1/session").header("Cookie", cookie)).await?.body["defaultNamespace"],
        "two"
    );
    assert_eq!(
        berth.process.output().matches("token=").count(),
        1,
        "the token is printed once and never logged"
    );
    Ok(())
}

#[tokio::test]
async fn other_hosts_and_origins_are_refused_and_the_csp_is_everywhere() -> Result<()> {
    let berth = Berth::serve(dead_end()?.path(), &[]).await?;
    for (name, value, status) in [
        ("Host", "berth.example.com", 403),
        ("Host", "127.0.0.1.example.com", 403),
        ("Host", "localhost:8080", 200),
        ("Host", "[::1]:8080", 200),
        ("Origin", "https://example.com", 403),
        ("Origin", "http://127.0.0.1:1", 403),
        ("Origin", "null", 403),
        ("Origin", berth.origin(), 200),
    ] {
        for path in ["/api/v1/session", "/operators", "/assets/berth.css"] {
            let reply = Reply::to(berth.request(Method::GET, path).header(name, value)).await?;
            assert_eq!(reply.status, status, "{name}: {value} on {path}");
            assert!(
                reply
                    .header("content-security-policy")
                    .starts_with("default-src 'none'; script-src 'self' 'wasm-unsafe-eval';")
            );
        }
    }
    Ok(())
}

#[tokio::test]
async fn assets_come_compressed_to_those_who_ask_and_only_once() -> Result<()> {
    let berth = Berth::serve(dead_end()?.path(), &[]).await?;
    for (accepted, encoding) in [("gzip, deflate, br, zstd", "br"), ("gzip", ""), ("br;q=0", "")] {
        let request = || berth.request(Method::GET, "/assets/berth.css").header("Accept-Encoding", accepted);
        let first = Reply::to(request()).await?;
        assert_eq!((first.header("content-encoding"), first.header("content-type")), (encoding, "text/css"));
        assert_eq!(text(&first.body).contains(".masthead"), encoding.is_empty());
        assert_eq!(Reply::to(request().header("If-None-Match", first.header("etag"))).await?.status, 304);
    }
    Ok(())
}

#[tokio::test]
async fn without_a_chosen_token_each_launch_has_its_own() -> Result<()> {
    let kubeconfig = dead_end()?;
    let launch = async || {
        Berth::start(Berth::command().env("BERTH_TOKEN", " ").env("KUBECONFIG", kubeconfig.path()).args([
            "serve",
            "--listen",
            "localhost:0",
        ]))
        .await
    };
    let tokens =
        [launch().await?, launch().await?].map(|berth| berth.link.split_once("token=").unwrap().1.to_owned());
    assert!(tokens[0].len() == 64 && tokens[0] != tokens[1]);
    Ok(())
}

#[test]
fn a_start_that_cannot_work_says_why() -> Result<()> {
    let kubeconfig = dead_end()?;
    for (arguments, cause) in [
        (["--listen", "0.0.0.0:0"], "loopback only"),
        (["--listen", "9000"], "a host and a port"),
        (["--context", "three"], "three"),
        (["--kubeconfig", "no-such-file"], "no-such-file"),
    ] {
        let output =
            Berth::command().env("KUBECONFIG", kubeconfig.path()).arg("serve").args(arguments).output()?;
        assert!(!output.status.success() && String::from_utf8(output.stderr)?.contains(cause), "{cause}");
    }
    Ok(())
}

#[tokio::test]
async fn a_signal_ends_open_streams_and_sends_the_last_events() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    let mut berth = Berth::serve(&sandbox.control_plane.kubeconfig(User::Admin), &[]).await?;
    assert_eq!(text(&berth.get("/api/v1/session").await?.body["user"]), "admin");
    let stream = berth.request(Method::GET, &space.url("a", "").replace("/v1", "/v1/live")).send().await?;
    berth.patch(&space.url("a", "/config"), &passed_on(selector("x"))).await?.outcomes();

    assert!(berth.stop(Signal::TERM).await?.success());
    assert!(stream.text().await.is_ok(), "the stream is ended, not cut");
    space.event("a", "Saved").await?;
    space.event("b", "ConfigPropagated").await.map(drop)
}

#[tokio::test]
async fn stopping_the_demo_leaves_no_process_and_no_file() -> Result<()> {
    let mut demo = Demo::start().await?;
    let id = demo.berth.process.id();
    let children = fs::read_to_string(format!("/proc/{id}/task/{id}/children"))?;
    assert_eq!(children.split_whitespace().count(), 5, "four parts of the control plane, and berth");

    assert!(demo.berth.stop(Signal::INT).await?.success());
    assert!(children.split_whitespace().all(|child| !Path::new("/proc").join(child).exists()));
    assert!(!Path::new(&demo.kubeconfig).exists());
    Ok(())
}
