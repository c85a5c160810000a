//! Installing and uninstalling through the API.

use anyhow::Result;
use reqwest::Method;
use sandbox::{
    Kind, OlmOptions, Sandbox, User, items,
    kinds::{CSV, NODE, OPERATOR_GROUP, SUBSCRIPTION},
    sample, text,
};
use serde_json::{Value, json};

use crate::support::*;

fn request(package: &str) -> Value {
    json!({
        "package": {"name": package, "catalog": "community-operators", "catalogNamespace": "openshift-marketplace"},
        "mode": "OwnNamespace",
        "createNamespace": true,
        "config": {"tolerations": [infra_toleration()]},
        "propagate": ["tolerations"],
    })
}

async fn install(berth: &Berth, namespace: &str, query: &str, body: &Value) -> Result<Reply> {
    Reply::to(
        berth
            .request(Method::POST, &format!("/api/v1/namespaces/{namespace}/subscriptions{query}"))
            .json(body),
    )
    .await
}

/// The stage, then the title of each cause.
async fn progress(berth: &Berth, namespace: &str, name: &str) -> Result<Vec<String>> {
    let body =
        berth.get(&format!("/api/v1/namespaces/{namespace}/subscriptions/{name}/installation")).await?.body;
    let causes = items(&body["causes"]).iter().map(|cause| &cause["title"]);
    Ok([&body["stage"]].into_iter().chain(causes).map(|it| text(it).to_owned()).collect())
}

#[tokio::test]
async fn an_install_is_checked_whole_and_then_writes_three_objects() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;

    let mut invalid = request("shipping");
    invalid["config"]["env"] = json!([{"name": "A", "value": true}]);
    let refusal = install(&berth, "new", "", &invalid).await?;
    assert_eq!(
        (refusal.problem().0, text(&refusal.body["errors"][0]["field"])),
        (422, "config.env[0].value")
    );
    assert_eq!(
        install(&berth, "new", "", &request("absent")).await?.problem(),
        (409, "Operator not available for selected Namespaces")
    );
    let editor = Berth::api(&sandbox, User::Editor).await?;
    let refusal = install(&editor, "shop", "", &request("shipping")).await?;
    assert_eq!(
        refusal.body["detail"],
        "This install needs the OperatorGroup shop, which you may not create."
    );
    let preview = install(&berth, "new", "?dryRun=true", &request("shipping")).await?;
    assert_eq!(preview.outcomes(), ["new created", "new created", "shipping created"]);
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);

    let done = install(&berth, "new", "", &request("shipping")).await?;
    assert_eq!((done.status, &done.body), (201, &preview.body));
    assert_eq!(
        writes_by_berth(&sandbox)?,
        ["namespaces new", "operatorgroups new", "subscriptions shipping"]
    );
    let space = Space::at(&sandbox.objects, "new");
    assert_eq!(space.config("shipping").await?, request("shipping")["config"]);
    assert_eq!(space.annotation("shipping", PROPAGATE).await?, "tolerations");
    let message = space.event("shipping", "Created").await?;
    assert!(
        message.starts_with("Created the Subscription. Set: toleration") && message.ends_with("By admin."),
        "{message}"
    );
    assert!(
        shell(&sandbox, "oc describe subscriptions.operators.coreos.com shipping -n new")
            .await?
            .contains(&message)
    );

    let again = install(&berth, "new", "", &request("shipping")).await?;
    assert_eq!((again.problem().0, &again.body["existing"]), (409, &json!(["new", "shipping"])));
    Ok(())
}

#[tokio::test]
async fn a_failure_midway_says_what_exists_and_a_second_try_finishes() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let shop = Space::at(&sandbox.objects, "shop");
    shop.refuse_new_subscriptions().await?;

    let failure = install(&berth, "new", "", &request("shipping")).await?;
    let detail = text(&failure.body["detail"]);
    assert!(
        detail.contains("frozen for the audit")
            && detail.contains("Berth created Namespace new and OperatorGroup new"),
        "{detail}"
    );
    // Where the namespace exists, the dry run finds it first.
    assert_eq!(install(&berth, "shop", "", &request("shipping")).await?.problem().0, 422);
    assert_eq!(writes_by_berth(&sandbox)?, ["namespaces new", "operatorgroups new"]);

    shop.lift_admission().await?;
    becomes(201, || async { Ok(install(&berth, "new", "", &request("shipping")).await?.status) }).await?;
    assert_eq!(
        writes_by_berth(&sandbox)?,
        ["namespaces new", "operatorgroups new", "subscriptions shipping"]
    );

    // Each create is made, loses its reply, and then conflicts with itself.
    let proxy = Proxy::start(&sandbox).await?;
    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller"]).await?;
    for call in ["POST /api/v1/namespaces?", "POST operatorgroups", "POST subscriptions"] {
        proxy.spoil(call, Fault::LostReply, 1);
    }
    let done = install(&berth, "lost", "", &request("tablestore")).await?;
    assert_eq!((done.status, proxy.faults_left()), (201, 0), "{}", done.body);
    assert_eq!(items(&done.body["changes"]).last().unwrap()["name"], "tablestore");
    assert_eq!(writes_by_berth(&sandbox)?.len(), 6);
    Ok(())
}

#[tokio::test]
async fn an_install_that_hangs_or_fails_has_its_cause() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let (berth, objects) = (Berth::with_controller(&sandbox).await?, &sandbox.objects);

    install(&berth, "a", "", &request("loyalty")).await?;
    becomes(["failed", "Resolution failed"], || progress(&berth, "a", "loyalty")).await?;
    install(&berth, "b", "", &request("coupons")).await?;
    becomes(true, || async {
        Ok(progress(&berth, "b", "coupons").await?.join(" ").starts_with("failed InstallPlan install-"))
    })
    .await?;
    sample::subscribe(objects, "c", "tablestore", json!({})).await?;
    becomes(["installing", "tablestore-controller is unschedulable"], || progress(&berth, "c", "tablestore"))
        .await?;
    objects.ensure(&Space::at(objects, "c").object(OPERATOR_GROUP, "second")).await?;
    becomes("More than one OperatorGroup", || async {
        Ok(progress(&berth, "c", "tablestore").await?.remove(1))
    })
    .await?;

    for index in 0..3 {
        objects.delete(NODE, "", &format!("control-plane-{index}")).await?;
    }
    install(&berth, "d", "", &request("event-broker")).await?;
    becomes(["installing", "OLM's unpack Job is unschedulable"], || progress(&berth, "d", "event-broker"))
        .await
}

#[tokio::test]
async fn uninstalling_odf_removes_what_was_shown_and_no_more() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::strand(&sandbox.objects, &[sample::ODF]).await?;
    let (berth, space) =
        (Berth::api(&sandbox, User::Admin).await?, Space::at(&sandbox.objects, sample::ODF.0));
    let delete = |query, etag| {
        Reply::to(berth.request(Method::DELETE, &space.url("odf-operator", query)).header("If-Match", etag))
    };
    let stored = async || {
        let all = [
            sandbox.objects.list(SUBSCRIPTION, sample::ODF.0).await?,
            sandbox.objects.list(CSV, sample::ODF.0).await?,
        ]
        .concat();
        anyhow::Ok(all.iter().map(|it| text(&it["metadata"]["name"]).to_owned()).collect::<Vec<_>>())
    };

    let shown = delete("?dryRun=true", "*").await?.body;
    assert_eq!(delete("", "\"other\"").await?.problem().0, 412);
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);

    let mut left = stored().await?;
    left.retain(|name| items(&shown["goes"]).iter().all(|gone| gone["name"] != *name));
    assert!(
        items(&shown["goes"]).iter().filter(|it| it["kind"] == "Subscription" && it["owned"] == true).count()
            == 11
    );
    assert_eq!(delete("", text(&shown["etag"])).await?.status, 200);
    becomes(left, stored).await?;
    assert_eq!(
        writes_by_berth(&sandbox)?,
        ["clusterserviceversions odf-operator.v4.20.0", "subscriptions odf-operator"]
    );
    Ok(())
}

#[tokio::test]
async fn only_names_and_keys_of_secrets_leave_the_server() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let mut secret = space.object(Kind::new("v1", "Secret"), "login");
    secret["stringData"] = json!({"password": "hunter2"});
    secret["metadata"]["annotations"] =
        json!({"kubectl.kubernetes.io/last-applied-configuration": "hunter2"});
    sandbox.objects.ensure(&secret).await?;
    let (berth, url) = (
        Berth::api(&sandbox, User::Guest).await?,
        &format!("/api/v1/namespaces/{}/env-sources", space.namespace),
    );

    assert_eq!(
        berth.get(url).await?.body,
        json!({"namespace": space.namespace, "configMaps": null, "secrets": null})
    );
    space.grant_guest(json!([{"resources": ["secrets"], "verbs": ["list"]}])).await?;
    let listed = json!({"namespace": space.namespace, "configMaps": null, "secrets": [{"name": "login", "keys": ["password"]}]});
    becomes(listed, || async { Ok(berth.get(url).await?.body) }).await?;

    let admin = Berth::api(&sandbox, User::Admin).await?;
    let reply = admin
        .patch(&space.url("a", "/config"), &json!({"envFrom": [{"secretRef": {"name": "logon"}}]}))
        .await?;
    assert_eq!(
        reply.body["warnings"],
        json!([format!(
            "There is no Secret logon in {}. Pods won't start until it exists.",
            space.namespace
        )])
    );
    Ok(())
}
