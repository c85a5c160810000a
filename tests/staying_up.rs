//! One user can't starve another. Berth runs under a cap on memory and files, and each answer has a deadline.

use std::time::Duration;

use anyhow::Result;
use futures::future::try_join_all;
use reqwest::{Method, RequestBuilder};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use sandbox::{Sandbox, User, hosted, items};
use serde_json::{Value, json};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::TcpStream,
};

use crate::support::*;

const LIMITS: &str = "ulimit -n 1024 && ulimit -d 500000";
/// Below the time after which an idle connection is closed anyway.
const DEADLINE: Duration = Duration::from_secs(9);

fn request(
    sandbox: &Sandbox,
    berth: &Berth,
    user: User,
    method: Method,
    path: &str,
) -> Result<RequestBuilder> {
    Ok(berth.anonymous(method, path).bearer_auth(sandbox.control_plane.token(user)?).timeout(DEADLINE))
}

#[tokio::test]
async fn refused_saves_and_a_greedy_annotation_hold_nobody_up() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    sandbox.install_hypershift_crds(false).await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    space
        .grant_guest(json!([{"resources": ["subscriptions", "clusterserviceversions"], "verbs": ["list"]}]))
        .await?;
    let berth = Berth::limited(&sandbox, LIMITS, "").await?;

    let keep_saving = async |user, body: Value| -> Result<()> {
        let save =
            request(&sandbox, &berth, user, Method::PATCH, &space.url("a", "/config?fit=false"))?.json(&body);
        loop {
            save.try_clone().unwrap().send().await?;
        }
    };
    let clients = (0..12)
        .map(|at| keep_saving([User::Editor, User::Guest][at % 2], [json!({}), env("A=1")][at / 6].clone()));
    let propagation = async {
        for zone in ["x", "y", "z"] {
            space.offer("a", selector(zone)).await?;
            space.config_becomes("b", selector(zone)).await?;
        }
        anyhow::Ok(())
    };
    tokio::select! {
        ended = try_join_all(clients) => ended.map(drop)?,
        ended = propagation => ended?,
    }

    let list = "/spec/template/spec/affinity/l";
    let copies = vec![json!({"op": "copy", "from": list, "path": "/x"}); 2000];
    let patch = json!([vec![json!({"op": "add", "path": list, "value": vec![0; 50_000]})], copies].concat())
        .to_string();
    hosted::create(
        &sandbox.objects,
        "greedy",
        &json!({"metadata": {"annotations": {shared::nodepool::JSON_PATCH: patch}}}),
    )
    .await?;
    let overview =
        Reply::to(request(&sandbox, &berth, User::Admin, Method::GET, "/api/v1/overview")?).await?.body;
    assert!(items(&overview["findings"]).iter().any(|it| it["kind"] == "unchecked"), "{overview}");
    Ok(())
}

#[tokio::test]
async fn idle_connections_make_way_and_are_closed_while_a_live_view_stays() -> Result<()> {
    let most = getrlimit(Resource::Nofile).maximum;
    setrlimit(Resource::Nofile, Rlimit { current: most, maximum: most })?;
    let (sandbox, space) = Space::shared("a").await?;
    let berth = Berth::limited(&sandbox, LIMITS, "--no-controller").await?;
    let live =
        request(&sandbox, &berth, User::Admin, Method::GET, &space.url("a", "").replace("/v1", "/v1/live"))?;
    let mut live = live.timeout(Duration::from_secs(120)).send().await?;

    let token = sandbox.control_plane.token(User::Guest)?;
    let stalled = format!(
        "POST /api/v1/to-yaml HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{{"
    );
    // So that the token is checked once, and not for each connection.
    request(&sandbox, &berth, User::Guest, Method::GET, "/api/v1/session")?.send().await?;
    let mut idle = Vec::new();
    for start in [&stalled, "", "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n"] {
        for _ in 0..1030 {
            let mut connection = TcpStream::connect(berth.origin().trim_start_matches("http://")).await?;
            connection.write_all(start.as_bytes()).await?;
            idle.push(connection);
        }
        assert_eq!(
            Reply::to(request(&sandbox, &berth, User::Admin, Method::GET, "/healthz")?).await?.status,
            200
        );
        idle.drain(..1020);
    }
    for mut connection in idle {
        _ = tokio::time::timeout(Duration::from_secs(60), connection.read_to_end(&mut Vec::new())).await?;
    }

    space.configure("a", selector("still-live")).await?;
    let mut received = Vec::new();
    while !String::from_utf8_lossy(&received).contains("still-live") {
        received.extend(live.chunk().await?.unwrap());
    }
    Ok(())
}
