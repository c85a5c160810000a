//! Berth's calls share a few HTTP/2 connections, and outlast what happens to those.

use anyhow::{Result, ensure};
use sandbox::{Sandbox, eventually, kinds::SUBSCRIPTION, text};
use serde_json::json;

use crate::support::*;

async fn berth_behind(sandbox: &Sandbox, timeout: &str) -> Result<(Berth, Relay)> {
    let relay = Relay::start(sandbox, &json!({})).await?;
    let berth = Berth::serve(&relay.kubeconfig, &["--no-controller", "--request-timeout", timeout]).await?;
    Ok((berth, relay))
}

#[tokio::test]
async fn more_watches_than_one_connection_holds_keep_no_save_waiting() -> Result<()> {
    const WATCHES: usize = 130;
    let (sandbox, space) = Space::shared("a").await?;
    let (berth, relay) = berth_behind(&sandbox, "15s").await?;
    let mut pages = Vec::new();
    // Each watches its namespace and that namespace's CatalogSources.
    for at in 0..WATCHES / 2 {
        let mut page = Live::open(&berth, &format!("/api/v1/components?namespace=watched-{at}")).await?;
        page.shows("data:").await?;
        page.shows("\n\n").await?;
        assert!(page.has_shown("\"components\":[]"), "page {at} has an error");
        pages.push(page);
    }
    eventually("all watches to start", async || {
        let started = sandbox.control_plane.calls()?.iter().filter(|call| call.verb == "watch").count();
        ensure!(started >= WATCHES, "{started} have");
        Ok(())
    })
    .await?;

    let mut tab = Live::open(&berth, &space.url("a", "")).await?;
    tab.shows("\"view\"").await?;
    assert_eq!(berth.patch(&space.url("a", "/config"), &selector("last")).await?.outcomes(), ["a updated"]);
    tab.shows("\"last\"").await?;
    assert!(relay.connections() < WATCHES / 4, "{} connections", relay.connections());
    Ok(())
}

#[tokio::test]
async fn a_connection_that_falls_silent_is_replaced() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let (berth, relay) = berth_behind(&sandbox, "3s").await?;
    let mut tab = Live::open(&berth, &space.url("a", "")).await?;
    tab.shows("\"view\"").await?;
    space.configure("a", selector("before")).await?;
    tab.shows("\"before\"").await?;

    relay.silence_connections();
    space.configure("a", selector("unseen")).await?;
    tab.shows("\"unseen\"").await?;
    assert_eq!(berth.patch(&space.url("a", "/config"), &selector("after")).await?.outcomes(), ["a updated"]);
    Ok(())
}

#[tokio::test]
async fn a_save_is_made_once_wherever_its_connection_breaks() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b a>c").await?;
    let (berth, relay) = berth_behind(&sandbox, "15s").await?;
    // The break moves through the save, until one ends before it comes.
    for reads in 0.. {
        let config = selector(&format!("zone-{reads}"));
        relay.break_after(reads);
        let saved = berth.patch(&space.url("a", "/config"), &passed_on(config.clone())).await?;
        let was_broken = relay.mend();
        assert_eq!(saved.outcomes(), ["a updated", "b updated", "c updated"], "after {reads} reads");
        for name in ["a", "b", "c"] {
            let stored = sandbox.objects.get(SUBSCRIPTION, &space.namespace, name).await?;
            assert_eq!(stored["spec"]["config"], config, "{name}, after {reads} reads");
            // It was created, and each save so far has changed it once.
            assert_eq!(stored["metadata"]["generation"], reads + 2, "{name}, after {reads} reads");
        }
        if !was_broken {
            assert!(reads >= 4, "a save has more rounds than {reads}");
            // A repeated write would leave the generation as it is. The audit log may not count one that was cut off.
            assert!(writes_by_berth(&sandbox)?.len() <= 3 * (reads + 1), "a write was made twice");
            break;
        }
    }
    Ok(())
}

#[tokio::test]
async fn an_api_server_that_sheds_connections_fails_no_page_and_no_save() -> Result<()> {
    // The most that it allows. Clusters set this to spread their clients over the API servers.
    let sandbox = Sandbox::inert_with("--goaway-chance=0.02").await?;
    let space = Space::with(&sandbox.objects, "one", "a>b a>c").await?;
    let (berth, relay) = berth_behind(&sandbox, "15s").await?;
    berth.get("/api/v1/session").await?;
    let (at_first, mut rounds) = (relay.connections(), 0);
    while rounds < 15 || relay.connections() == at_first {
        let zone = format!("zone-{rounds}");
        let mut tab = Live::open(&berth, &format!("{}?round={rounds}", space.url("b", ""))).await?;
        tab.shows("data:").await?;
        let saved = berth.patch(&space.url("a", "/config"), &passed_on(selector(&zone))).await?;
        assert_eq!(saved.outcomes(), ["a updated", "b updated", "c updated"], "{zone}");
        tab.shows(&format!("\"{zone}\"")).await?;
        assert!(!tab.has_shown("{\"problem\""), "{zone}");
        rounds += 1;
    }
    assert_eq!(writes_by_berth(&sandbox)?.len(), 3 * rounds);
    Ok(())
}

#[tokio::test]
async fn an_expired_token_is_not_taken_for_a_broken_connection() -> Result<()> {
    // The API server closes an HTTP/2 connection after a 401, with whatever other calls have just been sent on it.
    let (sandbox, _) = Space::shared("").await?;
    let kubeconfig =
        sandbox.control_plane.kubeconfig_with("expired", json!({"token": "expired"}), "default")?;
    let berth = Berth::serve(&kubeconfig, &["--no-controller"]).await?;
    for route in ["/api/v1/overview", "/api/v1/components", "/api/v1/nodes"].repeat(5) {
        let reply = berth.get(route).await?;
        assert!(
            text(&reply.body["detail"]).contains("does not accept the credentials"),
            "{route}: {}",
            reply.body
        );
    }
    Ok(())
}

#[tokio::test]
async fn a_kubeconfigs_server_name_and_proxy_are_followed() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let closed = format!("http://127.0.0.1:{}", sandbox::free_port()?);
    for (settings, status) in [
        (json!({"tls-server-name": "localhost"}), 200),
        (json!({"tls-server-name": "another.example"}), 503),
        (json!({"proxy-url": closed}), 503),
    ] {
        let relay = Relay::start(&sandbox, &settings).await?;
        let berth = Berth::start(
            Berth::command()
                .env_remove("NO_PROXY")
                .env_remove("no_proxy")
                .env_remove("HTTPS_PROXY")
                .env_remove("https_proxy")
                .args(["serve", "--listen", "127.0.0.1:0", "--no-controller", "--kubeconfig"])
                .arg(&relay.kubeconfig),
        )
        .await?;
        assert_eq!(berth.get(&space.url("a", "")).await?.status, status, "{settings}");
    }
    Ok(())
}
