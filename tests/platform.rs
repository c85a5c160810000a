//! The OpenShift console's plugins, in an install and an uninstall.

use anyhow::Result;
use reqwest::Method;
use sandbox::{
    OlmOptions, Sandbox, User, eventually, items,
    kinds::{CONSOLE, CSV, SUBSCRIPTION},
    text,
};
use serde_json::{Value, json};

use crate::support::*;

const SUBSCRIPTIONS: &str = "/api/v1/namespaces/openshift-storage/subscriptions";

#[tokio::test]
async fn a_console_plugin_is_added_and_removed_without_touching_another() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let (objects, proxy) = (&sandbox.objects, Proxy::start(&sandbox).await?);
    let berth = Berth::serve(&proxy.kubeconfig, &["--no-controller"]).await?;
    let package = json!({"name": "odf-operator", "catalog": "redhat-operators", "catalogNamespace": "openshift-marketplace"});
    let install = |query: &str, plugin: &str| {
        let body = json!({"package": package, "createNamespace": true, "consolePlugins": [plugin]});
        Reply::to(berth.request(Method::POST, &format!("{SUBSCRIPTIONS}{query}")).json(&body))
    };
    let refusal = |reply: Reply| (reply.status, reply.body["errors"][0]["message"].clone());
    assert_eq!(
        refusal(install("", "odf-console").await?),
        (422, json!("This cluster has no OpenShift console."))
    );
    sandbox.add_console().await?;
    assert_eq!(install("", "other").await?.body["errors"][0]["field"], "consolePlugins");
    let console = objects.get(CONSOLE, "", "cluster").await?;
    let plugins = async || anyhow::Ok(objects.get(CONSOLE, "", "cluster").await?["spec"]["plugins"].take());
    let set = async |list: Value| objects.patch(&console, &json!({"spec": {"plugins": list}})).await;

    // An exported command keeps what others have added since.
    for (before, since) in [(json!(["a"]), json!(["a", "b"])), (Value::Null, Value::Null)] {
        set(before).await?;
        let export = install("?dryRun=true&export=true", " ODF-console ").await?.body["export"].take();
        assert!(!text(&export["manifests"]).contains("kind: Console"), "{export}");
        set(since.clone()).await?;
        shell(&sandbox, text(&export["commands"]).lines().last().unwrap()).await?;
        assert_eq!(plugins().await?, json!([items(&since), &[json!("odf-console")]].concat()));
    }

    // Another admin enables a plugin between Berth's read and its write, whose second try loses its reply.
    set(json!(["first"])).await?;
    proxy.spoil("PATCH consoles", Fault::Held, 1);
    proxy.spoil("PATCH consoles", Fault::LostReply, 1);
    let rival = async |list: Value, left: usize| {
        becomes(left, || async { Ok(proxy.faults_left()) }).await?;
        set(list).await?;
        proxy.release();
        anyhow::Ok(())
    };
    let (installed, ()) = tokio::try_join!(install("", "odf-console"), rival(json!(["first", "second"]), 1))?;
    let kinds: Vec<&str> = items(&installed.body["changes"]).iter().map(|it| text(&it["kind"])).collect();
    assert_eq!(
        (installed.status, kinds),
        (201, vec!["Namespace", "OperatorGroup", "Console", "Subscription"]),
        "{}",
        installed.body
    );
    assert_eq!(plugins().await?, json!(["first", "second", "odf-console"]));

    let (space, url) = (Space::at(objects, "openshift-storage"), format!("{SUBSCRIPTIONS}/odf-operator"));
    becomes(true, || async {
        Ok(space.subscription("odf-operator").await?["status"]["currentCSV"].is_string())
    })
    .await?;
    eventually("its CSV", || objects.get(CSV, &space.namespace, "odf-operator.v4.20.0")).await?;
    shell(&sandbox, "oc create clusterrole csvs --verb='*' --resource=csv,sub; oc create clusterrolebinding csvs --clusterrole=csvs --user=guest").await?;
    let guest = Berth::api(&sandbox, User::Guest).await?;
    let preview =
        async |berth: &Berth| Reply::to(berth.request(Method::DELETE, &format!("{url}?dryRun=true"))).await;
    let without_the_right = preview(&guest).await?.body;
    assert!(
        without_the_right["consolePlugins"].is_null()
            && without_the_right["stays"].to_string().contains("odf-console")
    );
    let removal = preview(&berth).await?.body;
    assert_eq!((&removal["consolePlugins"], items(&plugins().await?).len()), (&json!(["odf-console"]), 3));

    proxy.spoil("PATCH consoles", Fault::Held, 1);
    let uninstall = Reply::to(berth.request(Method::DELETE, &url).header("If-Match", text(&removal["etag"])));
    let (removed, ()) =
        tokio::try_join!(uninstall, rival(json!(["first", "second", "odf-console", "third"]), 0))?;
    assert_eq!(
        (removed.status, plugins().await?),
        (200, json!(["first", "second", "third"])),
        "{}",
        removed.body
    );
    assert!(objects.find(SUBSCRIPTION, &space.namespace, "odf-operator").await?.is_none());
    Ok(())
}
