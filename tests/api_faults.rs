//! The API with bad input, missing rights and a cluster that won't cooperate.

use anyhow::Result;
use reqwest::Method;
use sandbox::{Kind, Sandbox, User, text};
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn bad_requests_are_explained_and_write_nothing() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let url = space.url("a", "/config");

    for (route, body, field) in [
        (
            "/config",
            json!({"tolerations": [toleration("ok"), toleration("not ok")], "nodeSelector": {"a": "b"}}),
            "tolerations[1].key",
        ),
        ("/config", json!({"nodeSelector": {"gpu": true}}), "nodeSelector[gpu]"),
        ("/config", json!({"tolerashuns": []}), "tolerashuns"),
        ("/config", json!({"propagate": ["everything"]}), "propagate"),
        ("/inheritance", json!({"inherits": false}), "inherits"),
        ("/updates", json!({"approval": "Sometimes"}), "approval"),
    ] {
        let reply = berth.patch(&space.url("a", route), &body).await?;
        assert_eq!((reply.problem().0, text(&reply.body["errors"][0]["field"])), (422, field));
    }

    let (deep, huge) =
        ("[".repeat(10_000), format!("{{\"annotations\": {{\"a\": \"{}\"}}}}", "x".repeat(1 << 20)));
    for (content_type, body, status) in [
        ("application/json", "{", 400),
        ("application/json", "[]", 400),
        ("application/json", &deep, 400),
        ("application/json", &huge, 413),
        ("text/plain", "{}", 415),
    ] {
        let request =
            berth.request(Method::PATCH, &url).header("Content-Type", content_type).body(body.to_owned());
        assert_eq!(Reply::to(request).await?.problem().0, status);
    }

    for (path, status) in [
        (format!("{url}?dryrun=true"), 400),
        (format!("{url}?dryRun=All"), 400),
        (space.url("missing", "/config"), 404),
        (space.url("a%2Fstatus", "/config"), 400),
        (space.url("a", ""), 405),
        (space.url("a", "/unknown"), 404),
    ] {
        assert_eq!(berth.patch(&path, &selector("x")).await?.problem().0, status, "{path}");
    }
    assert!(calls_by_berth(&sandbox)?.iter().all(|call| ["get", "list"].contains(&call.verb.as_str())));
    Ok(())
}

#[tokio::test]
async fn a_child_that_cannot_be_written_is_reported_and_saving_again_finishes() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b a>c").await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let (url, body) = (space.url("a", "/config"), passed_on(selector("x")));
    space.freeze(&["b"]).await?;

    let partial = berth.patch(&url, &body).await?;
    assert_eq!(partial.outcomes(), ["a updated", "b failed", "c updated"]);
    assert!(text(&partial.body["changes"][1]["reason"]).contains("frozen for the audit"));
    assert_eq!(
        berth.patch(&space.url("b", "/config"), &body).await?.problem(),
        (422, "Refused by the cluster")
    );

    space.thaw("b").await?;
    assert_eq!(berth.patch_if(partial.header("etag"), &url, &body).await?.outcomes(), ["b updated"]);
    assert_eq!(space.config("b").await?, selector("x"));
    Ok(())
}

#[tokio::test]
async fn each_right_adds_what_it_should() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    space.strand("a").await?;
    let berth = Berth::api(&sandbox, User::Guest).await?;
    let (url, body) = (space.url("a", "/config"), passed_on(selector("x")));
    let view = async |pointer: &str| {
        Ok(berth.get(&space.url("a", "")).await?.body.pointer(pointer).cloned().unwrap_or_default())
    };
    let read = |resource| json!({"resources": [resource], "verbs": ["get", "list"]});
    assert_eq!(berth.get(&space.url("a", "")).await?.problem(), (403, "Restricted access"));

    space.grant_guest(json!([read("subscriptions")])).await?;
    becomes("You may not list ClusterServiceVersions", || view("/notices/1/title")).await?;
    assert_eq!(view("/mayEdit").await?, false);
    assert_eq!(berth.patch(&url, &body).await?.problem().0, 403);

    let only_a = json!({"resources": ["subscriptions"], "verbs": ["patch"], "resourceNames": ["a"]});
    space.grant_guest(json!([read("clusterserviceversions"), read("deployments"), only_a])).await?;
    becomes("You may not list Pods", || view("/notices/0/title")).await?;
    assert_eq!((view("/mayEdit").await?, view("/tree/1/mayEdit").await?), (true.into(), false.into()));
    assert_eq!(view("/tree/0/running/text").await?, "Not ready");
    assert_eq!(berth.get("/api/v1/node-traits").await?.problem().0, 403);

    for query in ["?dryRun=true", ""] {
        let reply = berth.patch(&format!("{url}{query}"), &body).await?;
        assert_eq!(reply.outcomes(), ["a updated", "b failed"]);
        assert!(text(&reply.body["warnings"][0]).contains("OLM will be slow"), "{}", reply.body);
    }
    assert_eq!((space.config("a").await?, space.config("b").await?), (selector("x"), Value::Null));
    Ok(())
}

#[tokio::test]
async fn a_field_that_the_clusters_crd_lacks_is_refused_and_not_dropped() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a").await?;
    let open = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let mut spec = open.clone();
    spec["properties"] = json!({"config": {"type": "object", "properties": {"nodeSelector": open}}});
    let mut crd = sandbox
        .objects
        .get(
            Kind::new("apiextensions.k8s.io/v1", "CustomResourceDefinition"),
            "",
            "subscriptions.operators.coreos.com",
        )
        .await?;
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"] =
        json!({"type": "object", "properties": {"spec": spec, "status": open}});
    sandbox.objects.replace(&crd).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;

    let body = json!({"envFrom": [{"secretRef": {"name": "s"}}]});
    becomes(422, || async { Ok(berth.patch(&space.url("a", "/config?dryRun=true"), &body).await?.status) })
        .await?;
    let reply = berth.patch(&space.url("a", "/config"), &body).await?;
    assert!(text(&reply.body["detail"]).contains("envFrom"), "{}", reply.body);
    assert!(text(&reply.body["detail"]).len() < 300, "{}", reply.body);
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);
    Ok(())
}

#[tokio::test]
async fn a_missing_olm_and_a_cluster_that_is_gone_each_get_a_plain_message() -> Result<()> {
    let sandbox = Sandbox::without_olm().await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let paths = ["/api/v1/operators", "/api/v1/namespaces/one/subscriptions/a"];
    for path in paths {
        assert_eq!(berth.get(path).await?.problem(), (404, "OLM is not installed"));
    }
    assert_eq!(berth.get("/readyz").await?.status, 200);

    sandbox.install_crds().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    space.offer("a", selector("x")).await?;
    space.config_becomes("b", selector("x")).await?;

    drop(sandbox);
    for path in paths.into_iter().chain(["/readyz"]) {
        assert_eq!(berth.get(path).await?.problem(), (503, "Cluster unreachable"));
    }
    assert_eq!(
        berth.patch(&space.url("a", "/config"), &selector("y")).await?.problem(),
        (503, "Cluster unreachable")
    );
    assert_eq!(berth.get("/healthz").await?.status, 200);
    Ok(())
}
