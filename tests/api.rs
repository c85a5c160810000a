//! The Subscription routes, when all goes well.

use anyhow::Result;
use futures::future::try_join_all;
use sandbox::{
    Kind, Sandbox, User, items,
    kinds::{CSV, DEPLOYMENT, POD, SUBSCRIPTION},
    text,
};
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn a_save_reaches_every_descendant_and_is_taken_back_exactly() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b b>c other").await?;
    let elsewhere = Space::with(&sandbox.objects, &format!("{}-other", space.namespace), "b").await?;
    let own = json!({"tolerations": [toleration("own")], "resources": {"limits": {"cpu": "1"}}});
    space.configure("c", own.clone()).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let config = json!({"tolerations": [toleration("k")], "nodeSelector": {"zone": "x"}});

    let preview = berth.patch(&space.url("a", "/config?dryRun=true"), &passed_on(config.clone())).await?;
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);
    let saved = berth.patch(&space.url("a", "/config"), &passed_on(config.clone())).await?;
    assert_eq!(saved.outcomes(), ["a updated", "b updated", "c updated"]);
    assert_eq!(saved.body, preview.body);
    let change = json!({"kind": "Subscription", "namespace": space.namespace, "name": "b", "title": "b", "before": {}, "after": config, "outcome": "updated"});
    assert_eq!(saved.body["changes"][1], change);
    assert_eq!(space.config("c").await?["tolerations"], json!([toleration("own"), toleration("k")]));
    assert_eq!(elsewhere.config("b").await?, Value::Null);
    assert_eq!(space.event("b", "ConfigPropagated").await?, "Set: node selector, toleration k. By admin.");

    assert_eq!(berth.patch(&space.url("a", "/config"), &passed_on(config)).await?.outcomes(), [""; 0]);
    assert_eq!(writes_by_berth(&sandbox)?, ["subscriptions a", "subscriptions b", "subscriptions c"]);
    assert!(
        calls_by_berth(&sandbox)?.iter().all(|call| !call.dry_run || call.name == "a"),
        "only the edited object gets a dry run"
    );

    let view = berth.get(&space.url("c", "")).await?.body;
    assert_eq!(view["own"], own);
    assert_eq!(
        view["inherited"][1],
        json!({"field": "tolerations", "value": toleration("k"), "origin": "inherited", "from": ["a"]})
    );

    berth.patch(&space.url("a", "/config"), &json!({"propagate": []})).await?.outcomes();
    assert_eq!(space.annotation("a", PROPAGATE).await?, "none");
    assert_eq!((space.config("b").await?, space.config("c").await?), (Value::Null, own));
    assert_eq!(space.annotation("c", INHERITED).await?, Value::Null);
    Ok(())
}

#[tokio::test]
async fn only_a_change_to_own_entries_makes_a_save_stale() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let (url, mine) = (space.url("b", "/config"), json!({"tolerations": [toleration("mine")]}));
    let first = berth.get(&space.url("b", "")).await?;

    berth.patch(&space.url("a", "/config"), &passed_on(selector("x"))).await?.outcomes();
    sandbox
        .objects
        .patch_status(&space.object(SUBSCRIPTION, "b"), &json!({"status": {"state": "AtLatestKnown"}}))
        .await?;
    let saved = berth.patch_if(first.header("etag"), &url, &mine).await?;
    assert_eq!(saved.outcomes(), ["b updated"]);
    assert_eq!(saved.header("etag"), berth.get(&space.url("b", "")).await?.header("etag"));

    space.configure("b", json!({"tolerations": [toleration("theirs")]})).await?;
    for etag in [first.header("etag"), saved.header("etag"), "unquoted"] {
        assert_eq!(berth.patch_if(etag, &url, &mine).await?.problem().0, 412, "{etag}");
    }
    assert_eq!(space.config("b").await?["tolerations"], json!([toleration("theirs")]));
    assert_eq!(berth.patch_if("*", &url, &mine).await?.outcomes(), ["b updated"]);

    let etag = first.body["updates"]["etag"].as_str().unwrap();
    let updates = json!({"channel": "fast", "approval": "Manual"});
    assert_eq!(berth.patch_if(etag, &space.url("b", "/updates"), &updates).await?.outcomes(), ["b updated"]);
    assert_eq!(
        berth.patch_if(etag, &space.url("b", "/updates"), &json!({"channel": "old"})).await?.problem().0,
        412
    );
    let spec = space.subscription("b").await?["spec"].take();
    assert_eq!((&spec["channel"], &spec["installPlanApproval"]), (&updates["channel"], &updates["approval"]));
    Ok(())
}

#[tokio::test]
async fn concurrent_writers_lose_nothing() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let parents: Vec<String> = (10..22).map(|index| format!("p{index}")).collect();
    let links: String = parents.iter().map(|parent| format!("{parent}>shared ")).collect();
    let space = Space::with(&sandbox.objects, "one", &links).await?;
    let (one, two) = (Berth::with_controller(&sandbox).await?, Berth::api(&sandbox, User::Admin).await?);

    // Twelve saves through two servers, a controller and kubectl all write one child at once.
    let saves = parents.iter().zip([&one, &two].into_iter().cycle()).map(async |(parent, berth)| {
        berth
            .patch(&space.url(parent, "/config"), &passed_on(json!({"tolerations": [toleration(parent)]})))
            .await
    });
    let by_hand =
        (0..10).map(|index| space.configure("shared", json!({"annotations": {format!("n{index}"): ""}})));
    let (replies, _) = tokio::try_join!(try_join_all(saves), try_join_all(by_hand))?;
    for reply in &replies {
        assert!(reply.outcomes().iter().all(|outcome| outcome.ends_with(" updated")), "{}", reply.body);
    }
    let config = space.config("shared").await?;
    let mut keys: Vec<&str> =
        items(&config["tolerations"]).iter().map(|it| it["key"].as_str().unwrap()).collect();
    keys.sort();
    assert_eq!(keys, parents);
    assert_eq!(config["annotations"].as_object().unwrap().len(), 10);

    // Of several saves from one ETag, one wins.
    let etag = two.get(&space.url("p10", "")).await?.header("etag").to_owned();
    let url = space.url("p10", "/config");
    let replies = try_join_all(
        parents.iter().map(async |zone| two.patch_if(&etag, &url, &passed_on(selector(zone))).await),
    )
    .await?;
    let winners: Vec<&String> =
        parents.iter().zip(&replies).filter(|(_, reply)| reply.status != 412).map(|(zone, _)| zone).collect();
    assert_eq!(winners.len(), 1);
    assert_eq!(space.config("shared").await?["nodeSelector"], json!({"zone": winners[0]}));

    // Without one, the child ends with whatever the parent ends with, even with no controller.
    drop(one);
    try_join_all(parents.iter().map(async |zone| two.patch(&url, &selector(zone)).await)).await?;
    assert_eq!(space.config("shared").await?["nodeSelector"], space.config("p10").await?["nodeSelector"]);
    Ok(())
}

#[tokio::test]
async fn the_list_nests_children_skips_copied_csvs_and_is_live() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "z>b").await?;
    let mut copy = sandbox.objects.get(CSV, "one", "z.v1").await?;
    copy["metadata"] = json!({"name": "z.v1", "namespace": "default", "labels": {"olm.copiedFrom": "one"}});
    sandbox.objects.ensure(&copy).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;

    let list = berth.get("/api/v1/operators").await?.body;
    let outline: Vec<_> = items(&list["rows"])
        .iter()
        .map(|row| json!([row["depth"], row["title"], row["status"]["text"]]))
        .collect();
    assert_eq!(outline, [json!([0, "z", "Succeeded"]), json!([1, "b", "Succeeded"])]);

    let mut live = Live::open(&berth, "/api/v1/namespaces/one/operators").await?;
    for name in ["z", "late"] {
        space.install(name, &[]).await?;
        live.shows(&format!("\"title\":\"{name}\"")).await?;
    }
    Ok(())
}

#[tokio::test]
async fn consoles_on_one_page_all_follow_it_and_a_new_one_has_the_rights_of_now() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a").await?;
    let reading = json!([{"resources": ["*"], "verbs": ["get", "list", "watch"]}]);
    space.grant_guest(reading).await?;
    let (berth, url) = (Berth::api(&sandbox, User::Guest).await?, space.url("a", ""));
    let may_edit = || async { Ok(berth.get(&url).await?.body["mayEdit"].clone()) };
    becomes(json!(false), may_edit).await?;
    let mut first = Live::open(&berth, &url).await?;
    first.shows("\"mayEdit\":false").await?;

    space.grant_guest(json!([{"resources": ["subscriptions"], "verbs": ["patch"]}])).await?;
    becomes(json!(true), may_edit).await?;
    let mut second = Live::open(&berth, &url).await?;
    second.shows("\"mayEdit\":true").await?;
    assert!(!second.has_shown("\"mayEdit\":false"));

    space.configure("a", selector("for-both")).await?;
    first.shows("for-both").await?;
    drop(first);
    space.configure("a", selector("for-the-last")).await?;
    second.shows("for-the-last").await
}

#[tokio::test]
async fn pods_are_listed_and_followed_in_more_namespaces_than_get_a_watch_each() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let (objects, names) = (&sandbox.objects, (0..34).map(|at| format!("team-{at}")).collect::<Vec<_>>());
    let spaces = try_join_all(names.iter().map(|name| Space::with(objects, name, "a"))).await?;
    let fail_to_pull = async |space: &Space, name: &str| {
        space.deploy("a").await?;
        objects
            .patch_status(&space.object(DEPLOYMENT, "a"), &json!({"status": {"observedGeneration": 1}}))
            .await?;
        objects.ensure(&space.object(Kind::new("v1", "ServiceAccount"), "default")).await?;
        let mut pod = space.object(POD, name);
        pod["metadata"]["labels"] = json!({"app": "a", "pod-template-hash": "1"});
        pod["metadata"]["ownerReferences"] = json!([{"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": "a-1", "uid": "1", "controller": true}]);
        pod["spec"] = json!({"nodeName": "n", "containers": [{"name": "m", "image": "m"}]});
        let container = json!({"name": "m", "state": {"waiting": {"reason": "ImagePullBackOff"}}});
        pod["status"] = json!({"phase": "Pending", "containerStatuses": [container]});
        objects.ensure(&pod).await
    };
    fail_to_pull(&spaces[33], "listed").await?;

    let berth = Berth::api(&sandbox, User::Admin).await?;
    let mut live = Live::open(&berth, "/api/v1/overview").await?;
    live.shows("The pod listed can't pull its image").await?;
    fail_to_pull(&spaces[0], "watched").await?;
    live.shows("The pod watched can't pull its image").await
}

#[tokio::test]
async fn a_list_longer_than_one_chunk_is_read_to_its_end() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let names: Vec<String> = (0..501).map(|number| format!("s{number:03}")).collect();
    let secrets: Vec<Value> =
        names.iter().map(|name| space.object(Kind::new("v1", "Secret"), name)).collect();
    for some in secrets.chunks(50) {
        try_join_all(some.iter().map(|secret| sandbox.objects.create(secret))).await?;
    }
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let sources = berth.get(&format!("/api/v1/namespaces/{}/env-sources", space.namespace)).await?.body;
    assert_eq!(items(&sources["secrets"]).iter().map(|it| text(&it["name"])).collect::<Vec<_>>(), names);
    Ok(())
}
