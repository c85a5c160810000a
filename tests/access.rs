//! `--auth token`: every request runs as its caller.

use std::{collections::BTreeSet, fs};

use anyhow::Result;
use futures::future::try_join_all;
use reqwest::{Method, RequestBuilder};
use sandbox::{Pki, User, hosted, kinds::INSTALL_PLAN, sample, text};
use serde_json::{Value, json};
use tokio::io::{AsyncReadExt, AsyncWriteExt};

use crate::support::*;

/// A request that an admin's would succeed with. Writes are dry runs.
fn sample_request(berth: &Berth, method: &str, route: &str) -> RequestBuilder {
    let names = [
        ("nodepools", "tenant-a-workers"),
        ("installplans", "plan"),
        ("policies", "stored"),
        ("components", "tenant-a"),
        ("clusterserviceversions", "lone.v1"),
        ("", "orders"),
    ];
    let name = if route.ends_with("clusterserviceversions/{name}/icon") {
        "orders.v1.0.0"
    } else {
        names.iter().find(|(kind, _)| route.contains(kind)).unwrap().1
    };
    let path = route
        .replace("{namespace}", if route.contains("nodepools") { "clusters" } else { "shop" })
        .replace("{kind}", "hostedcluster")
        .replace("{name}", name);
    let package = json!({"name": "shipping", "catalog": "community-operators", "catalogNamespace": "openshift-marketplace"});
    let (query, body) = match route.rsplit('/').next().unwrap() {
        "package" => {
            ("?name=orders&catalog=community-operators&catalogNamespace=openshift-marketplace", json!({}))
        }
        "what-if" => ("?nodes=infra-0&cordon=true", json!({})),
        _ if method == "get" || route.ends_with("yaml") => ("", json!({})),
        "policies" => ("?dryRun=true", policy("new", json!({}))),
        _ if route.contains("policies") => ("?dryRun=true", policy("stored", json!({"priority": 2}))),
        "subscriptions" => ("?dryRun=true", json!({"package": package, "mode": "OwnNamespace"})),
        "config" | "placement" => ("?dryRun=true", selector("x")),
        "inheritance" => ("?dryRun=true", json!({"inherit": false})),
        _ => ("?dryRun=true", json!({"channel": "fast"})),
    };
    let request = berth.anonymous(method.to_uppercase().parse().unwrap(), &format!("{path}{query}"));
    if method == "get" { request } else { request.json(&body) }
}

/// A live route's is that of its first event.
async fn status(request: RequestBuilder) -> Result<u16> {
    let mut response = request.send().await?;
    if response.headers()["content-type"] != "text/event-stream" {
        return Ok(response.status().as_u16());
    }
    let mut event = Vec::new();
    while !event.ends_with(b"\n\n") {
        event.extend(response.chunk().await?.unwrap());
    }
    Ok(serde_json::from_slice::<Value>(&event["data:".len()..])?["problem"]["status"].as_u64().unwrap_or(200)
        as u16)
}

/// The one route for which Berth lists anything on its own credentials.
const USABLE: &str = "/api/v1/usable-namespaces";

fn is_allowed(user: User, method: &str, route: &str) -> bool {
    // The CRD is there, so installing it writes nothing. The list of components leaves out what is forbidden.
    let needs_no_rights =
        ["yaml", "session", "policy-crd", "components"].iter().any(|end| route.ends_with(end));
    // No Job is stuck, so a retry only lists them.
    if route.ends_with("stuck-unpack-jobs") {
        return user != User::Editor;
    }
    let approves = method == "post" && route.contains("installplans");
    let in_shop = route.contains("{namespace}") && !route.contains("nodepools") && !approves;
    needs_no_rights
        || user == User::Admin
        || (user == User::Viewer && method == "get")
        || (user == User::Editor && in_shop)
}

#[tokio::test]
async fn every_route_in_the_openapi_document_runs_as_its_caller() -> Result<()> {
    let sandbox = with_hypershift().await?;
    sample::strand(&sandbox.objects, &[("shop", &["orders"])]).await?;
    hosted::sample(&sandbox.objects).await?;
    let shop = Space::at(&sandbox.objects, "shop");
    shop.install("lone", &[]).await?;
    sandbox.objects.delete(sandbox::kinds::SUBSCRIPTION, "shop", "lone").await?;
    let mut plan = shop.object(INSTALL_PLAN, "plan");
    plan["spec"] = json!({"approval": "Manual", "approved": false, "clusterServiceVersionNames": []});
    sandbox.objects.ensure(&plan).await?;
    sandbox.install_policy_crd().await?;
    apply_policy(&sandbox.objects, "stored", json!({"mode": "Report", "priority": 1})).await?;
    let berth = Berth::for_team(&sandbox, &[]).await?;
    let document = Reply::to(berth.anonymous(Method::GET, "/api/openapi.json")).await?.body;
    let (mut guarded, mut open) = (Vec::new(), BTreeSet::new());
    for (route, item) in document["paths"].as_object().unwrap() {
        for (method, operation) in
            item.as_object().unwrap().iter().filter(|(method, _)| *method != "parameters")
        {
            let replies = &operation["responses"]["200"]["content"];
            assert!(operation["summary"].is_string() && replies.is_object(), "{method} {route}");
            assert!(
                operation["responses"]["default"]["content"]["application/problem+json"].is_object(),
                "{method} {route}"
            );
            assert_eq!(route == "/metrics", replies["application/openmetrics-text"].is_object(), "{route}");
            assert_eq!(route.contains("/live/"), replies["text/event-stream"].is_object(), "{route}");
            if operation["security"].is_array() {
                guarded.push((method, route))
            } else {
                _ = open.insert(route.as_str())
            }
        }
    }
    assert_eq!(
        open,
        [
            "/api/openapi.json",
            "/api/v1/sign-in",
            "/api/v1/sign-in/renewal",
            "/healthz",
            "/metrics",
            "/readyz"
        ]
        .into()
    );
    assert!(guarded.len() > 40);

    for (method, route) in &guarded {
        for token in ["", "wrong"] {
            let request = sample_request(&berth, method, route);
            assert_eq!(
                status(if token.is_empty() { request } else { request.bearer_auth(token) }).await?,
                401,
                "{method} {route}"
            );
        }
    }
    // The admin comes first and keeps streams open, so that anything shared would be there to leak.
    let admin = sandbox.control_plane.token(User::Admin)?;
    let live = guarded.iter().filter(|(_, route)| route.contains("/live/"));
    let _streams = try_join_all(
        live.map(|(method, route)| sample_request(&berth, method, route).bearer_auth(&admin).send()),
    )
    .await?;
    for user in [User::Admin, User::Viewer, User::Editor] {
        let (token, mut wrong) = (sandbox.control_plane.token(user)?, Vec::new());
        for (method, route) in guarded.iter().filter(|(_, route)| *route != USABLE) {
            let found =
                status(sample_request(&berth, method, route).header("X-Forwarded-Access-Token", &token))
                    .await?;
            if found != if is_allowed(user, method, route) { 200 } else { 403 } {
                wrong.push(format!("{found} {method} {route}"));
            }
        }
        assert_eq!(wrong, [""; 0], "{user:?}");
    }
    let own: BTreeSet<String> = calls_by_berth(&sandbox)?
        .into_iter()
        .filter(|call| call.user == "certified-admin")
        .map(|call| call.resource)
        .collect();
    assert_eq!(own, ["leases".to_owned()].into(), "on its own credentials Berth only looks for a controller");
    for (user, names) in [(User::Editor, json!(["shop"])), (User::Guest, json!([]))] {
        let request = berth.anonymous(Method::GET, USABLE).bearer_auth(sandbox.control_plane.token(user)?);
        assert_eq!(Reply::to(request).await?.body["names"], names);
    }
    for route in open.iter().filter(|route| !route.contains("sign-in")) {
        assert_eq!(status(berth.anonymous(Method::GET, route).bearer_auth("wrong")).await?, 200, "{route}");
    }
    Ok(())
}

#[tokio::test]
async fn the_cookie_works_across_replicas_and_writes_are_logged_without_values() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let flags = ["--host", "Berth.example.com", "--log-format", "json", "--request-timeout", "1s"];
    let (one, two) =
        (Berth::for_team(&sandbox, &flags[..4]).await?, Berth::for_team(&sandbox, &flags).await?);
    let token = sandbox.control_plane.token(User::Admin)?;
    let sign_in =
        |token: String| two.anonymous(Method::POST, "/api/v1/sign-in").json(&json!({"token": token}));
    assert_eq!(Reply::to(sign_in("wrong".to_owned())).await?.problem().0, 401);
    for (host, origin, status) in [
        ("berth.example.com", "https://berth.example.com", 200),
        ("berth.example.com", "https://example.com", 403),
        ("example.com", "https://example.com", 403),
    ] {
        let request = sign_in(format!(" Bearer {token}\r\n"))
            .header("Host", host)
            .header("Origin", origin)
            .header("X-Forwarded-Proto", "https");
        assert_eq!(Reply::to(request).await?.status, status, "{host} {origin}");
    }
    let signed_in = Reply::to(sign_in(token.clone()).header("X-Forwarded-Proto", "https")).await?;
    let (cookie, attributes) = signed_in.header("set-cookie").split_once("; ").unwrap();
    assert_eq!((attributes, cookie.contains(&token)), ("HttpOnly; SameSite=Strict; Secure; Path=/", false));

    let body = passed_on(
        json!({"env": [{"name": "A", "value": "hunter2"}], "tolerations": [{"key": "k", "value": "hunter2"}]}),
    );
    let save = |cookie: &str| {
        Reply::to(
            one.anonymous(Method::PATCH, &space.url("a", "/config")).header("Cookie", cookie).json(&body),
        )
    };
    assert_eq!(save(&format!("berth-session={token}")).await?.problem().0, 401);
    assert_eq!(save(cookie).await?.outcomes(), ["a updated", "b updated"]);
    let log = one.process.output();
    let write = log
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .find(|line| line["message"] == "write")
        .unwrap();
    let fields = "metadata.annotations.berth.console/propagate,spec.config.env,spec.config.tolerations";
    assert_eq!(
        ["user", "namespace", "name", "fields", "outcome"].map(|key| text(&write[key])),
        ["admin", &space.namespace, "a", fields, "done"]
    );
    assert!(!log.contains("hunter2") && !log.contains(&token), "{log}");
    assert!(
        text(&one.get("/metrics").await?.body)
            .contains("berth_writes_total{kind=\"Subscription\",outcome=\"done\"} 2\n")
    );

    let client = http_client("");
    let open = || client.get(format!("{}/api/v1/live/operators", one.origin())).bearer_auth(&token).send();
    let streams = try_join_all((0..200).map(|_| open())).await?;
    assert_eq!((streams.iter().all(|it| it.status() == 200), open().await?.status().as_u16()), (true, 429));
    drop(streams);
    becomes(true, || async { Ok(text(&one.get("/metrics").await?.body).contains("berth_live_streams 0\n")) })
        .await?;

    let mut stalled = tokio::net::TcpStream::connect(two.origin().trim_start_matches("http://")).await?;
    stalled.write_all(b"POST /api/v1/sign-in HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: 9\r\n\r\n{").await?;
    let mut start = [0; 12];
    stalled.read_exact(&mut start).await?;
    assert_eq!(&start, b"HTTP/1.1 504");
    Ok(())
}

#[tokio::test]
async fn large_cookies_are_accepted_over_http2() -> Result<()> {
    let (folder, pki) = (tempfile::tempdir()?, Pki::new()?);
    let [certificate, key] =
        ["tls.crt", "tls.key"].map(|name| folder.path().join(name).display().to_string());
    fs::write(&certificate, &pki.certificate)?;
    fs::write(&key, &pki.key)?;
    let flags = ["--auth", "token", "--tls-cert", &certificate, "--tls-key", &key];
    let berth = Berth::serve(crate::serve::dead_end()?.path(), &flags).await?;
    let request = http_client(&pki.ca).get(format!("{}/healthz", berth.origin()));
    let reply = request.header("cookie", format!("session={}", "a".repeat(30_000))).send().await?;
    assert_eq!((reply.version(), reply.status().as_u16()), (reqwest::Version::HTTP_2, 200));
    Ok(())
}

#[tokio::test]
async fn a_rotated_certificate_is_served_and_a_mismatched_one_is_not() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let [certificate, key] =
        ["tls.crt", "tls.key"].map(|name| folder.path().join(name).display().to_string());
    let (old, new) = (Pki::new()?, Pki::new()?);
    fs::write(&certificate, &old.certificate)?;
    fs::write(&key, &old.key)?;
    let berth = Berth::serve(
        crate::serve::dead_end()?.path(),
        &["--auth", "token", "--tls-cert", &certificate, "--tls-key", &key],
    )
    .await?;
    let is_trusted_by = async |pki: &Pki| {
        let mut config = kube::Config::new(berth.origin().parse()?);
        fs::write(folder.path().join("ca.crt"), &pki.ca)?;
        config.root_cert_file = Some(folder.path().join("ca.crt"));
        anyhow::Ok(
            kube::Client::try_from(config)?
                .request_text(axum::http::Request::get("/healthz").body(Vec::new())?)
                .await
                .is_ok(),
        )
    };
    assert_eq!((is_trusted_by(&old).await?, is_trusted_by(&new).await?), (true, false));
    fs::write(&certificate, &new.certificate)?;
    berth.line_after("keeping the old certificate").await?;
    assert!(is_trusted_by(&old).await?);
    fs::write(&key, &new.key)?;
    becomes(true, || is_trusted_by(&new)).await
}
