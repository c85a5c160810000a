//! After each fault Berth recovers by itself, and no entry is lost or doubled.

use anyhow::Result;
use rustix::process::Signal;
use sandbox::{
    Kind, Sandbox, User, hosted, items,
    kinds::{CSV, SUBSCRIPTION},
    text,
};
use serde_json::{Value, json};

use crate::support::*;

fn with(keys: &[&str]) -> Value {
    json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Vec<_>>()})
}

/// "a" and its two children, which have an entry of their own.
async fn family(sandbox: &Sandbox) -> Result<Space> {
    let space = Space::with(&sandbox.objects, "one", "a>b a>c").await?;
    tokio::try_join!(space.configure("b", with(&["own"])), space.configure("c", with(&["own"])))?;
    Ok(space)
}

async fn children_get(space: &Space, key: &str) -> Result<()> {
    space.config_becomes("b", with(&["own", key])).await?;
    space.config_becomes("c", with(&["own", key])).await
}

#[tokio::test]
async fn the_controller_and_live_views_outlast_a_bad_connection_and_a_restart() -> Result<()> {
    let mut sandbox = Sandbox::inert().await?;
    let (space, proxy) = (family(&sandbox).await?, Proxy::start(&sandbox).await?);
    for fault in [Fault::Silence, Fault::Status(500), Fault::Status(429)] {
        proxy.spoil("GET v1alpha1/subscriptions", fault, 1);
    }
    let berth = Berth::serve(&proxy.kubeconfig, &["--request-timeout", "2s"]).await?;
    let mut live = Live::open(&berth, &space.url("b", "")).await?;
    let mut round = async |key: &str| {
        space.offer("a", with(&[key])).await?;
        children_get(&space, key).await?;
        assert_eq!(proxy.faults_left(), 0, "{key}");
        live.shows(&format!("\"{key}\"")).await
    };
    round("first").await?;
    proxy.cut_watches();
    round("cut").await?;
    proxy.expire_watches();
    round("expired").await?;
    proxy.spoil("GET v1alpha1/subscriptions watch=true", Fault::Silence, 1);
    proxy.cut_watches();
    round("hung").await?;
    // More than one call's retries.
    for (key, fault, times) in [
        ("busy", Fault::Status(429), 5),
        ("broken", Fault::Status(500), 5),
        ("silent", Fault::Silence, 1),
        ("lost", Fault::LostReply, 1),
    ] {
        proxy.spoil("PATCH subscriptions/b", fault, times);
        round(key).await?;
    }
    sandbox.control_plane.restart_api_server().await?;
    round("restarted").await?;
    assert!(!berth.process.output().contains("undid the change"));
    Ok(())
}

#[tokio::test]
async fn a_save_whose_calls_fail_or_lose_their_replies_is_made_once() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let (space, proxy) = (family(&sandbox).await?, Proxy::start(&sandbox).await?);
    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller", "--request-timeout", "3s"]).await?;
    let save = async |key: &str| {
        let etag = berth.get(&space.url("a", "")).await?.header("etag").to_owned();
        berth.patch_if(&etag, &space.url("a", "/config"), &passed_on(with(&[key]))).await
    };
    for (key, fault) in
        [("lost", Fault::LostReply), ("busy", Fault::Status(429)), ("broken", Fault::Status(500))]
    {
        ["a", "b"].into_iter().for_each(|name| proxy.spoil(&format!("PATCH subscriptions/{name}"), fault, 1));
        assert_eq!(save(key).await?.outcomes(), ["a updated", "b updated", "c updated"], "{key}");
        assert_eq!((space.config("b").await?, proxy.faults_left()), (with(&["own", key]), 0));
    }
    assert_eq!(writes_by_berth(&sandbox)?.len(), 9);

    proxy.spoil("PATCH subscriptions/a", Fault::Silence, 1);
    assert_eq!(save("silent").await?.problem(), (503, "Cluster unreachable"));
    proxy.spoil("PATCH subscriptions/b", Fault::Silence, 1);
    assert_eq!(save("silent").await?.outcomes(), ["a updated", "b failed", "c updated"]);
    assert_eq!(save("silent").await?.outcomes(), ["b updated"]);

    sandbox.install_hypershift_crds(false).await?;
    hosted::create(&sandbox.objects, "a", &json!({})).await?;
    let etag = berth.get(&pool_url("a", "")).await?.header("etag").to_owned();
    proxy.spoil("PATCH nodepools", Fault::LostReply, 1);
    assert_eq!(
        berth.patch_if(&etag, &pool_url("a", "/placement"), &tenant_placement("a")).await?.outcomes(),
        ["a-workers updated"]
    );
    assert_eq!(
        berth.get(&pool_url("a", "")).await?.body["own"]["tolerations"],
        tenant_placement("a")["tolerations"]
    );
    Ok(())
}

#[tokio::test]
async fn a_save_whose_reply_is_lost_still_has_its_event() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let proxy = Proxy::start(&sandbox).await?;
    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller"]).await?;
    proxy.spoil("PATCH subscriptions/a", Fault::LostReply, 1);
    assert_eq!(berth.patch(&space.url("a", "/config"), &selector("x")).await?.outcomes(), ["a updated"]);
    assert!(space.event("a", "Saved").await?.contains("node selector"));
    assert_eq!((writes_by_berth(&sandbox)?, proxy.faults_left()), (vec!["subscriptions a".to_owned()], 0));
    Ok(())
}

#[tokio::test]
async fn a_save_that_cannot_be_read_back_is_reported_from_its_replies() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let proxy = Proxy::start(&sandbox).await?;
    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller"]).await?;
    proxy.spoil("GET /subscriptions?", Fault::None, 1);
    proxy.spoil("GET /subscriptions?", Fault::Status(403), 1);
    let reply = berth.patch(&space.url("a", "/config"), &passed_on(selector("x"))).await?;
    assert_eq!(reply.outcomes(), ["a updated", "b updated"]);
    assert!(
        text(&reply.body["warnings"][0]).starts_with("The result could not be read back."),
        "{}",
        reply.body
    );
    assert_eq!(space.config("b").await?, selector("x"));
    Ok(())
}

#[tokio::test]
async fn a_leader_killed_in_the_middle_of_a_propagation_is_relieved() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let (space, kubeconfig) = (family(&sandbox).await?, install_chart(&sandbox, "").await?);
    let console = Berth::api(&sandbox, User::Admin).await?;
    let has_controller =
        || async { Ok(console.get("/api/v1/session").await?.body["noController"].is_null()) };
    assert!(!has_controller().await?);
    let flags = ["--leader-elect", "--lease-duration", "4s", "--listen", "127.0.0.1:0"];
    let mut leader = Berth::controller_on(&kubeconfig, &flags)?;
    leader.line_after("the controller is watching").await?;
    let mut standby = Berth::controller_on(&kubeconfig, &flags)?;
    standby.line_after("waiting for the Lease").await?;
    standby.link = standby.line_after("Probes and metrics: ").await? + "/";
    becomes(true, has_controller).await?;

    space.freeze(&["c"]).await?;
    space.offer("a", with(&["k"])).await?;
    space.config_becomes("b", with(&["own", "k"])).await?;
    assert_eq!(standby.get("/readyz").await?.status, 200);
    assert!(text(&standby.get("/metrics").await?.body).contains("berth_controller_passes_total 0\n"));
    leader.stop(Signal::KILL).await?;
    space.thaw("c").await?;
    children_get(&space, "k").await?;
    assert!(text(&standby.get("/metrics").await?.body).contains("berth_controller_active 1\n"));

    assert!(standby.stop(Signal::TERM).await?.success());
    assert_eq!(
        sandbox
            .objects
            .get(Kind::new("coordination.k8s.io/v1", "Lease"), "berth", "berth-controller")
            .await?["spec"]["holderIdentity"],
        Value::Null
    );
    becomes(false, has_controller).await?;

    let mut powerless = Berth::controller_on(&sandbox.control_plane.kubeconfig(User::Guest), &flags[3..])?;
    powerless.link = powerless.line_after("Probes and metrics: ").await? + "/";
    powerless.line_after("the controller is waiting").await?;
    assert_eq!(powerless.get("/readyz").await?.problem(), (503, "Controller not ready"));
    Ok(())
}

#[tokio::test]
async fn bad_records_and_malformed_objects_are_reported_and_stop_nothing() -> Result<()> {
    let sandbox = Sandbox::without_olm().await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let mut pools = Live::open(&berth, "/api/v1/nodepools").await?;
    pools.shows("HyperShift is not installed").await?;
    sandbox.install_lax_crds().await?;
    sandbox.install_hypershift_crds(false).await?;
    hosted::create(&sandbox.objects, "late", &json!({})).await?;
    hosted::create(&sandbox.objects, "odd", &json!({"spec": {"replicas": "many"}})).await?;
    pools.shows("late-workers").await?;

    let space = family(&sandbox).await?;
    for (kind, name, spec) in [
        (SUBSCRIPTION, "odd", json!("text")),
        (SUBSCRIPTION, "odder", json!({"name": 1, "config": {"tolerations": 7, "env": [[]]}})),
        (CSV, "odd.v1", json!([])),
    ] {
        let mut object = space.object(kind, name);
        (object["spec"], object["status"], object["metadata"]["annotations"]) =
            (spec, json!({"conditions": 3}), json!({PROPAGATE: "tolerations,env"}));
        sandbox.objects.ensure(&object).await?;
    }
    space.offer("a", with(&["k"])).await?;
    children_get(&space, "k").await?;
    assert_eq!(items(&berth.get("/api/v1/operators").await?.body["rows"]).len(), 6);
    for path in [
        space.url("odd", ""),
        space.url("odder", ""),
        space.url("odder", "/forecast"),
        "/api/v1/overview".to_owned(),
    ] {
        assert_eq!(berth.get(&path).await?.status, 200, "{path}");
    }

    for (name, record, cause) in
        [("b", "{\"version\": 1, \"entr", "is damaged"), ("c", "{\"version\": 3}", "format version 3")]
    {
        space.annotate(name, INHERITED, record).await?;
        assert!(space.event(name, "PropagationHeld").await?.contains(cause));
    }
    space.install("d", &[]).await?;
    space.install("probe", &["d"]).await?;
    assert_eq!(berth.patch(&space.url("a", "/config"), &with(&[])).await?.outcomes(), ["a updated"]);
    space.offer("probe", selector("x")).await?;
    space.config_becomes("d", selector("x")).await?;
    children_get(&space, "k").await?;
    assert_eq!(space.annotation("c", INHERITED).await?, "{\"version\": 3}");
    assert!(
        items(&berth.get("/api/v1/overview").await?.body["findings"])
            .iter()
            .any(|it| it["kind"] == "held" && it["about"]["name"] == "b")
    );
    Ok(())
}

#[tokio::test]
async fn a_list_that_is_too_large_for_one_answer_is_read_in_pages() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let proxy = Proxy::start(&sandbox).await?;
    proxy.spoil("GET v1alpha1/clusterserviceversions limit=", Fault::None, 100);
    proxy.spoil("GET v1alpha1/clusterserviceversions", Fault::Silence, 100);
    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller", "--request-timeout", "4s"]).await?;
    let list = berth.get("/api/v1/operators").await?.body;
    assert!(
        items(&list["rows"]).iter().any(|it| it["namespace"] == space.namespace && it["csv"] == "a.v1"),
        "{list}"
    );
    Ok(())
}
