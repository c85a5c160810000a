use anyhow::Result;
use sandbox::{OlmOptions, Sandbox, User, kinds::CSV, sample};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn a_stuck_csv_gets_three_tries_for_each_config_and_no_other_is_touched() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>healthy not-looked-after").await?;
    for name in ["a", "healthy", "not-looked-after"] {
        space.strand(name).await?;
    }
    sandbox
        .objects
        .patch_status(&space.object(CSV, "healthy.v1"), &json!({"status": {"phase": "Succeeded"}}))
        .await?;
    space.configure("not-looked-after", selector("x")).await?;
    let _berth = Berth::controller(&sandbox).await?;
    let reset = || {
        becomes(json!(["Pending", "NeedsReinstall"]), || async {
            space.csv_status("a.v1").await.map(|it| json!([it["phase"], it["reason"]]))
        })
    };

    // Here OLM goes back to Installing each time without rendering anything.
    space.offer("a", selector("x")).await?;
    for _ in 0..3 {
        reset().await?;
        space.strand("a").await?;
    }
    assert!(
        space
            .event("a", "ReinstallRequested")
            .await?
            .contains("differs from the Subscription in nodeSelector")
    );
    space.event("a", "ReinstallIneffective").await?;
    let status = "clusterserviceversions/status a.v1";
    assert_eq!(writes_by_berth(&sandbox)?, [status, status, status, "subscriptions healthy"]);

    space.configure("a", selector("y")).await?;
    reset().await
}

#[tokio::test]
async fn a_save_alone_gets_stuck_operators_running_whatever_stuck_them() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::strand(&sandbox.objects, &[("shop", &["orders"])]).await?;
    let space = Space::at(&sandbox.objects, "shop");
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let url = space.url("orders", "/config");
    let waits_again = async |applied: &str| {
        becomes(json!([applied, "Installing"]), || async {
            let view = berth.get(&space.url("orders", "")).await?.body;
            Ok(json!([view["tree"][0]["applied"]["text"], view["operator"]["status"]["text"]]))
        })
        .await
    };

    let missing_toleration =
        json!({"tolerations": [infra_toleration()], "nodeSelector": {STORAGE_LABEL: ""}});
    let preview = berth.patch(&format!("{url}?dryRun=true"), &passed_on(missing_toleration.clone())).await?;
    let saved = berth.patch(&url, &passed_on(missing_toleration)).await?;
    assert_eq!(
        saved.outcomes()[3..],
        ["orders.v1.0.0 updated", "event-broker.v1.0.0 updated", "tablestore.v1.0.0 updated"]
    );
    assert_eq!(saved.body, preview.body);
    space.pods_run_on("storage", 3).await?;

    for (mistake, undo) in [
        (
            json!({"nodeSelector": {"typo": ""}, "propagate": ["tolerations"]}),
            json!({"nodeSelector": {STORAGE_LABEL: ""}}),
        ),
        (
            json!({"env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "missing", "key": "k"}}}]}),
            json!({"env": []}),
        ),
    ] {
        becomes("Succeeded", || async { Ok(space.csv_status("orders.v1.0.0").await?["phase"].take()) })
            .await?;
        berth.patch(&url, &mistake).await?.outcomes();
        waits_again("Applied").await?;
        assert!(berth.patch(&url, &undo).await?.outcomes().contains(&"orders.v1.0.0 updated".to_owned()));
    }
    becomes("Succeeded", || async { Ok(space.csv_status("orders.v1.0.0").await?["phase"].take()) }).await?;
    assert!(writes_by_berth(&sandbox)?.iter().all(|write| !write.starts_with("deployments")));
    Ok(())
}

#[tokio::test]
async fn an_operator_past_its_progress_deadline_is_unstuck_too() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::subscribe(&sandbox.objects, "shop", "tablestore", json!({})).await?;
    let space = Space::at(&sandbox.objects, "shop");
    let (deployment, deadline) = (
        space.object(sandbox::kinds::DEPLOYMENT, "tablestore-controller"),
        json!({"spec": {"progressDeadlineSeconds": 1}}),
    );
    sandbox::eventually("the Deployment", || sandbox.objects.patch(&deployment, &deadline)).await?;
    becomes("InstallCheckFailed", || async {
        Ok(space.csv_status("tablestore.v1.0.0").await?["reason"].take())
    })
    .await?;

    let _berth = Berth::controller(&sandbox).await?;
    space
        .offer(
            "tablestore",
            json!({"tolerations": [infra_toleration()], "nodeSelector": {STORAGE_LABEL: ""}}),
        )
        .await?;
    space.pods_run_on("storage", 1).await
}
