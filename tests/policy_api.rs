//! Saving policies through the API, with no controller unless a test says so.

use anyhow::Result;
use reqwest::Method;
use sandbox::{OlmOptions, Sandbox, User, items, kinds::POLICY, sample, text};
use serde_json::{Value, json};

use crate::support::*;

async fn send(berth: &Berth, method: Method, rest: &str, body: &Value) -> Result<Reply> {
    Reply::to(berth.request(method, &format!("{POLICIES}{rest}")).json(body)).await
}

#[tokio::test]
async fn a_policy_is_previewed_created_changed_and_taken_back() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let one = Space::with(&sandbox.objects, "one", "a").await?;
    let two = Space::with(&sandbox.objects, "two", "a b").await?;
    two.configure("a", env("A=own")).await?;
    let (berth, guest) = (Berth::api(&sandbox, User::Admin).await?, Berth::api(&sandbox, User::Guest).await?);
    let manifest = policy("p", json!({"config": env("A=1")}));

    // Without the CRD.
    for (berth, may_install) in [(&berth, true), (&guest, false)] {
        let list = berth.get(POLICIES).await?.body;
        assert_eq!((&list["installed"], &list["mayInstall"]), (&json!(false), &json!(may_install)));
    }
    let preview = send(&berth, Method::POST, "?dryRun=true&export=true", &manifest).await?;
    assert_eq!(preview.outcomes(), ["p created", "a updated", "b updated"]);
    assert_eq!(
        Vec::from_iter(items(&preview.body["operators"]).iter().map(|it| text(&it["state"]))),
        ["wouldChange", "overriding", "wouldChange"]
    );
    assert_eq!(text(&preview.body["export"]["manifests"]).matches("kind: ").count(), 1);
    assert_eq!(send(&berth, Method::POST, "", &manifest).await?.problem(), (409, "The CRD is not installed"));
    assert_eq!(Reply::to(guest.request(Method::POST, "/api/v1/policy-crd")).await?.status, 403);
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);
    assert_eq!(
        Reply::to(berth.request(Method::POST, "/api/v1/policy-crd")).await?.outcomes(),
        ["subscriptionpolicies.berth.console created"]
    );
    assert_eq!(guest.get(POLICIES).await?.status, 403);

    let created = send(&berth, Method::POST, "", &manifest).await?;
    assert_eq!(
        (created.status, one.config("a").await?, two.config("a").await?),
        (201, env("A=1"), env("A=own"))
    );
    assert_eq!(
        writes_by_berth(&sandbox)?[1..],
        ["subscriptionpolicies p", "subscriptions a", "subscriptions b"],
        "each is written once"
    );
    let view = berth.get(&format!("{POLICIES}/p")).await?;
    assert_eq!((view.header("etag"), &view.body["counts"]["inPlace"]), (created.header("etag"), &json!(2)));
    assert_eq!(berth.get(&one.url("a", "")).await?.body["inherited"][0]["policies"], json!(["p"]));
    assert_eq!(send(&berth, Method::POST, "", &manifest).await?.outcomes(), [""; 0]);
    assert_eq!(
        send(&berth, Method::POST, "", &policy("p", json!({}))).await?.problem(),
        (409, "The policy exists")
    );
    let invalid = send(
        &berth,
        Method::PUT,
        "/p",
        &policy("p", json!({"config": {"envFrom": [{"secretRef": {"name": "s"}}]}})),
    )
    .await?;
    assert_eq!(
        (invalid.status, text(&invalid.body["errors"][0]["field"])),
        (422, "spec.config.envFrom[0].secretRef.optional")
    );
    assert_eq!(send(&berth, Method::DELETE, "/p?retrakt=true", &json!({})).await?.status, 400);

    // Two admins start from one version.
    let (url, etag) = (format!("{POLICIES}/p"), view.header("etag"));
    let bodies = ["A=2", "A=3"].map(|it| json!({"spec": {"config": env(it)}}));
    let (mine, theirs) =
        tokio::try_join!(berth.patch_if(etag, &url, &bodies[0]), berth.patch_if(etag, &url, &bodies[1]))?;
    assert_eq!([mine.status.min(theirs.status), mine.status.max(theirs.status)], [200, 412]);
    assert_eq!(one.config("a").await?, sandbox.objects.get(POLICY, "", "p").await?["spec"]["config"]);

    // The exported command makes the same change.
    let exported =
        berth.patch(&format!("{url}?dryRun=true&export=true"), &json!({"spec": {"priority": 4}})).await?;
    shell(&sandbox, text(&exported.body["export"]["commands"])).await?;
    assert_eq!(berth.get(POLICIES).await?.body["policies"][0]["priority"], 4);

    two.freeze(&["b"]).await?;
    let partly = send(&berth, Method::DELETE, "/p?retract=true", &json!({})).await?;
    assert_eq!(partly.outcomes(), ["p updated", "a updated", "b failed"]);
    assert_eq!(berth.get(&url).await?.body["status"]["text"], "Being retracted");
    two.thaw("b").await?;
    assert_eq!(
        send(&berth, Method::DELETE, "/p?retract=true", &json!({})).await?.outcomes(),
        ["p deleted", "b updated"]
    );
    for (space, name) in [(&one, "a"), (&two, "b")] {
        assert_eq!(
            (space.config(name).await?, space.annotation(name, INHERITED).await?),
            (Value::Null, Value::Null)
        );
    }
    assert_eq!((berth.get(&url).await?.status, two.config("a").await?), (404, env("A=own")));

    // Each reply is lost, and the controller is there to join in.
    let proxy = Proxy::start(&sandbox).await?;
    let berth = Berth::serve(&proxy.kubeconfig, &[]).await?;
    berth.line_after("the controller is watching").await?;
    for (method, rest, body, outcome) in [
        (Method::POST, "", manifest, "created"),
        (Method::PUT, "/p", policy("p", json!({"config": env("A=4")})), "updated"),
        (Method::DELETE, "/p", json!({}), "deleted"),
    ] {
        let on_cluster = if method == Method::PUT {
            "PATCH subscriptionpolicies/p?".to_owned()
        } else {
            format!("{method} subscriptionpolicies")
        };
        // A deletion's dry run says so in its body, where the proxy doesn't look.
        proxy.spoil(&on_cluster, Fault::LostReply, if method == Method::DELETE { 2 } else { 1 });
        let reply = send(&berth, method, rest, &body).await?;
        assert_eq!(
            (text(&reply.body["changes"][0]["outcome"]), proxy.faults_left()),
            (outcome, 0),
            "{}",
            reply.body
        );
    }
    assert_eq!((sandbox.objects.list(POLICY, "").await?.len(), one.config("a").await?), (0, env("A=4")));
    Ok(())
}

#[tokio::test]
async fn an_install_gets_its_policies_at_once_and_an_editor_takes_none_of_them_away() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::strand(&sandbox.objects, &[("shop", &["orders"]), sample::GPU]).await?;
    let (berth, shop) = (Berth::api(&sandbox, User::Admin).await?, Space::at(&sandbox.objects, "shop"));
    let offer = berth.get("/api/v1/overview").await?.body["policyFix"].take();
    assert_eq!(
        (&offer["spec"]["config"], &offer["operators"], &offer["lacksCrd"]),
        (&on_infra(), &json!(4), &json!(true))
    );
    sandbox.install_policy_crd().await?;
    let spec = json!({"config": on_infra(), "propagate": ["env"], "match": {"namespaceSelector": {"matchExpressions": [{"key": "kubernetes.io/metadata.name", "operator": "In", "values": ["shop", "new"]}]}}});
    assert_eq!(send(&berth, Method::POST, "", &policy("infra", spec)).await?.status, 201);
    becomes(true, || async {
        Ok(text(&berth.get(&shop.url("orders", "")).await?.body["operator"]["verdict"]["state"]) == "ready")
    })
    .await?;

    let package = json!({"name": "shipping", "catalog": "community-operators", "catalogNamespace": "openshift-marketplace"});
    let request = json!({"package": package, "mode": "OwnNamespace", "createNamespace": true});
    let installed =
        Reply::to(berth.request(Method::POST, "/api/v1/namespaces/new/subscriptions").json(&request)).await?;
    assert_eq!(
        installed.body["fit"][0]["nodes"],
        json!(["infra-0", "infra-1", "storage-0", "storage-1", "storage-2"]),
        "{}",
        installed.body
    );
    let new = Space::at(&sandbox.objects, "new");
    assert_eq!(
        (new.config("shipping").await?, new.annotation("shipping", PROPAGATE).await?),
        (json!({"tolerations": [infra_toleration()]}), Value::Null)
    );

    let editor = Berth::api(&sandbox, User::Editor).await?;
    assert_eq!(editor.patch(&shop.url("orders", "/config"), &env("A=1")).await?.outcomes().len(), 3);
    let mut expected = on_infra();
    expected["env"] = env("A=1")["env"].take();
    let child = text(&editor.get(&shop.url("orders", "")).await?.body["tree"][1]["name"]).to_owned();
    assert_eq!(
        (shop.config(&child).await?, shop.annotation("orders", PROPAGATE).await?),
        (expected, Value::Null)
    );
    let overview = editor.get("/api/v1/namespaces/shop/overview").await?.body;
    assert!(items(&overview["unchecked"]).contains(&json!("SubscriptionPolicies")), "{overview}");
    Ok(())
}
