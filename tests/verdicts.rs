//! What the API and the commands say of operators in trouble, and of Berth's own rights.

use std::time::Duration;

use anyhow::Result;
use sandbox::{Kind, OlmOptions, Sandbox, User, items, kinds::NODE, text, troubles};
use serde_json::{Value, json};
use shared::api::Health;

use crate::support::*;

/// The badge of the operator in the namespace of its name, where the list, the tab and the tile agree on it.
async fn badge(berth: &Berth, package: &str) -> Result<String> {
    let list = berth.get(&format!("/api/v1/namespaces/{package}/operators")).await?.body;
    let tab = berth.get(&format!("/api/v1/namespaces/{package}/subscriptions/{package}")).await?.body;
    let catalog = berth.get(&format!("/api/v1/namespaces/{package}/catalog")).await?.body;
    let tile = items(&catalog["tiles"]).iter().find(|it| it["name"] == package).unwrap_or(&Value::Null);
    let verdicts =
        [&list["rows"][0]["verdict"], &tab["operator"]["verdict"], &tile["installations"][0]["verdict"]];
    anyhow::ensure!(verdicts.iter().all(|it| *it == verdicts[0]), "{verdicts:?}");
    Ok(serde_json::from_value::<Health>(verdicts[0].clone())?.badge().text)
}

/// As "severity kind name".
async fn findings(berth: &Berth) -> Result<Vec<String>> {
    let overview = berth.get("/api/v1/overview").await?.body;
    Ok(items(&overview["findings"])
        .iter()
        .map(|it| [&it["severity"], &it["kind"], &it["about"]["name"]].map(text).join(" "))
        .collect())
}

#[tokio::test]
async fn each_trouble_has_one_verdict_and_a_finding_of_its_severity() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions { offers_troubles: true, ..OlmOptions::default() }).await?;
    let berth = Berth::with_controller(&sandbox).await?;
    troubles::add_all(&sandbox.objects).await?;
    for (package, expected) in [
        ("indexer", "Down: out of memory"),
        ("mailer", "Down: crash loop"),
        ("scanner", "Down: image pull"),
        ("route-planner", "Down: pods refused"),
        ("gateway", "Blocked: requirements not met"),
        ("translator", "Failed: unpack Job"),
        ("loyalty", "Failed: resolution"),
        ("coupons", "Failed: InstallPlan"),
        ("archiver", "Upgrade stuck: image pull"),
        ("ledger", "Installed"),
    ] {
        becomes(expected, || badge(&berth, package)).await?;
    }
    let expected = [
        "critical outOfMemory indexer",
        "critical crashLoop mailer",
        "critical imagePull scanner",
        "critical podRefused route-planner",
        "critical resolutionFailed loyalty",
        "critical installPlanFailed coupons",
        "critical unpackFailed translator",
        "critical requirementsNotMet gateway",
        "warning imagePull archiver",
        "warning catalogDown mirrored-operators",
        "warning unschedulable cache",
        "info awaitingApproval ledger",
    ];
    becomes(expected, || findings(&berth)).await?;

    for (flags, code) in [
        ("-n ledger", 0),
        ("-n ledger --fail-on Info", 1),
        ("-n archiver", 1),
        ("-n archiver --fail-on critical", 0),
        ("-n nosuch", 4),
    ] {
        let ended = Berth::run(&sandbox, &format!("doctor {flags}").split(' ').collect::<Vec<_>>()).await?;
        assert_eq!(ended.code, code, "{flags}: {ended:?}");
    }

    let set = async |flags: &str| {
        Berth::run(&sandbox, &format!("set subscription {flags} --wait").split(' ').collect::<Vec<_>>()).await
    };
    let waited = set("scanner -n scanner --env A=1 --timeout 3s").await?;
    assert!(waited.code == 5 && waited.err.contains("Down: image pull"), "{waited:?}");
    let config = json!({"resources": {"limits": {"memory": "1024Mi"}}, "volumes": [{"name": "v", "emptyDir": {"sizeLimit": "1024Mi"}}]});
    berth.patch("/api/v1/namespaces/indexer/subscriptions/indexer/config", &config).await?.outcomes();
    assert_eq!(set("indexer -n indexer --env A=1").await?.code, 0);
    becomes("Installed", || badge(&berth, "indexer")).await
}

#[tokio::test]
async fn the_advice_for_an_unpack_job_works_and_a_slow_start_is_no_finding() -> Result<()> {
    let sandbox =
        Sandbox::live(OlmOptions { unpack_deadline: Duration::from_secs(6), ..OlmOptions::default() })
            .await?;
    let (berth, objects) = (Berth::with_controller(&sandbox).await?, &sandbox.objects);
    for index in 0..3 {
        objects.delete(NODE, "", &format!("control-plane-{index}")).await?;
    }
    let slow = json!({"config": {"env": [{"name": "SANDBOX_STARTS_IN", "value": "4"}], "nodeSelector": {STORAGE_LABEL: ""}}});
    troubles::subscribe(objects, "tablestore", slow).await?;
    becomes(["critical unpackStuck openshift-marketplace"], || findings(&berth)).await?;
    becomes(["critical unpackFailed tablestore"], || findings(&berth)).await?;

    let fix = &berth.get("/api/v1/overview").await?.body["findings"][0]["fix"];
    assert_eq!([&fix["label"], &fix["target"]["namespace"]], ["Retry the Job", "openshift-marketplace"]);
    let defaults = json!({"tolerations": [infra_toleration()]});
    berth.patch("/api/v1/components/namespace/openshift-marketplace/placement", &defaults).await?.outcomes();
    let retry =
        berth.request(reqwest::Method::DELETE, "/api/v1/namespaces/openshift-marketplace/stuck-unpack-jobs");
    assert_eq!(Reply::to(retry).await?.outcomes().len(), 1);
    becomes("Starting", || badge(&berth, "tablestore")).await?;
    becomes("Installed", || async {
        assert_eq!(findings(&berth).await?, [""; 0]);
        badge(&berth, "tablestore").await
    })
    .await?;
    let events = objects.list(sandbox::kinds::EVENT, "tablestore").await?;
    assert!(events.iter().all(|it| it["reason"] != "PropagationHeld"));

    for index in 0..3 {
        let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": format!("storage-{index}"), "labels": {STORAGE_LABEL: null}}});
        objects.patch(&node, &node).await?;
    }
    assert_eq!(findings(&berth).await?, ["warning notReschedulable tablestore"]);
    Ok(())
}

#[tokio::test]
async fn doctor_without_the_right_to_list_pods_gives_no_all_clear() -> Result<()> {
    let (sandbox, space) = Space::shared("").await?;
    space.grant_guest(json!([{"resources": ["subscriptions", "clusterserviceversions", "deployments"], "verbs": ["list"]}])).await?;
    let kubeconfig = sandbox.control_plane.kubeconfig(User::Guest);
    becomes(true, || async {
        let ended = Berth::run(
            &sandbox,
            &["doctor", "-n", &space.namespace, "--kubeconfig", kubeconfig.to_str().unwrap()],
        )
        .await?;
        assert!(ended.code == 4 && !ended.out.contains("Nothing needs attention"), "{ended:?}");
        Ok(ended.err.contains("the check is incomplete") && ended.err.contains("Pods"))
    })
    .await
}

#[tokio::test]
async fn a_controller_that_lacks_a_right_is_not_ready_and_names_it() -> Result<()> {
    const FAULT: &str = "The controller may not list clusterserviceversions and watch clusterserviceversions in all namespaces.";
    let sandbox = Sandbox::inert().await?;
    let (objects, kubeconfig) = (&sandbox.objects, install_chart(&sandbox, "").await?);
    let role =
        objects.get(Kind::new("rbac.authorization.k8s.io/v1", "ClusterRole"), "", "berth-berth").await?;
    let mut rules = role["rules"].clone();
    rules[1]["resources"] = json!(["installplans"]);
    objects.patch(&role, &json!({"rules": rules})).await?;

    let mut controller = Berth::controller_on(&kubeconfig, &["--leader-elect", "--listen", "127.0.0.1:0"])?;
    controller.link = controller.line_after("Probes and metrics: ").await? + "/";
    let readiness = || async { Ok(controller.get("/readyz").await?.body) };
    becomes(FAULT, || async { Ok(text(&readiness().await?["detail"]).to_owned()) }).await?;
    let found = Berth::run(&sandbox, &["doctor"]).await?;
    assert!(
        found.code == 1 && found.out.contains(FAULT) && controller.process.output().contains(FAULT),
        "{found:?}"
    );

    objects.patch(&role, &json!({"rules": role["rules"]})).await?;
    becomes(json!("ok\n"), readiness).await?;
    assert_eq!(Berth::run(&sandbox, &["doctor"]).await?.code, 0);
    Ok(())
}
