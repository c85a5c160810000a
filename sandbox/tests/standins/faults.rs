//! The stand-ins must have the real ones' faults, or Berth's tests would prove nothing.

use std::time::Duration;

use anyhow::{Context, Result, ensure};
use sandbox::{
    Kind, Objects, OlmOptions, Sandbox, eventually, items,
    kinds::{CSV, DEPLOYMENT, INSTALL_PLAN, SUBSCRIPTION},
    sample, text,
};
use serde_json::{Value, json};

async fn wait_for(
    objects: &Objects,
    kind: Kind<'_>,
    at: (&str, &str),
    pointer: &str,
    expected: Value,
) -> Result<Value> {
    eventually(pointer, || async {
        let object = objects.get(kind, at.0, at.1).await?;
        ensure!(*object.pointer(pointer).unwrap_or(&Value::Null) == expected, "{object}");
        Ok(object)
    })
    .await
}

#[tokio::test]
async fn olm_applies_config_to_an_unready_operator_only_after_its_timeout() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions {
        install_timeout: Duration::from_secs(4),
        ignores_env_from: true,
        ..OlmOptions::default()
    })
    .await?;
    let objects = &sandbox.objects;
    let config = json!({"tolerations": [{"operator": "Exists"}], "envFrom": [{"configMapRef": {"name": "shop-settings"}}]});
    sample::subscribe(objects, "shop", "tablestore", json!({"config": config})).await?;

    let csv =
        wait_for(objects, CSV, ("shop", "tablestore.v1.0.0"), "/status/phase", "Succeeded".into()).await?;
    ensure!(
        items(&csv["status"]["conditions"]).iter().any(|condition| condition["message"] == "install timeout")
    );
    let deployment = objects.get(DEPLOYMENT, "shop", "tablestore-controller").await?;
    ensure!(deployment["metadata"]["generation"] == 2, "the first Deployment came without the config");
    ensure!(deployment["spec"]["template"]["spec"]["containers"][0]["envFrom"].is_null());
    Ok(())
}

#[tokio::test]
async fn a_plan_subscribes_to_dependencies_and_never_to_what_it_was_made_for() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let objects = &sandbox.objects;
    sample::subscribe(objects, "shop", "invoicing", json!({"installPlanApproval": "Manual"})).await?;
    let plan = eventually("a plan", || async {
        let mut plans = objects.list(INSTALL_PLAN, "shop").await?;
        plans.pop().filter(|plan| plan["status"]["phase"] == "RequiresApproval").context("there is none")
    })
    .await?;

    // Without an owner the plan stays, as it does anyway until the garbage collector gets to it.
    objects.patch(&plan, &json!({"metadata": {"ownerReferences": null}})).await?;
    objects.delete(SUBSCRIPTION, "shop", "invoicing").await?;
    objects.patch(&plan, &json!({"spec": {"approved": true}})).await?;
    let at = ("shop", text(&plan["metadata"]["name"]));
    wait_for(objects, INSTALL_PLAN, at, "/status/phase", "Complete".into()).await?;

    let subscriptions = objects.list(SUBSCRIPTION, "shop").await?;
    let packages: Vec<_> = subscriptions.iter().map(|it| text(&it["spec"]["name"])).collect();
    assert_eq!(packages, ["tablestore"]);
    Ok(())
}

#[tokio::test]
async fn odf_operator_overwrites_tolerations_and_passes_on_no_selector() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let (objects, namespace) = (&sandbox.objects, sample::ODF.0);
    let node = json!({"apiVersion": "v1", "kind": "Node", "metadata": {"name": "infra-0"}});
    objects.patch(&node, &json!({"spec": {"taints": null}})).await?;
    let parents = json!({"key": "parent", "operator": "Exists"});
    let config = json!({"tolerations": [parents], "nodeSelector": {"kubernetes.io/os": "linux"}});
    sample::subscribe(objects, namespace, "odf-operator", json!({"config": config})).await?;

    let cephcsi = (namespace, "cephcsi-operator-stable-4.20-redhat-operators-openshift-marketplace");
    let storage = json!({"key": "node.ocs.openshift.io/storage", "operator": "Equal", "value": "true", "effect": "NoSchedule"});
    let child =
        wait_for(objects, SUBSCRIPTION, cephcsi, "/spec/config", json!({"tolerations": [parents, storage]}))
            .await?;
    ensure!(child["metadata"]["ownerReferences"][0]["name"] == "odf-operator");

    let env = json!([{"name": "B", "valueFrom": {"fieldRef": {"fieldPath": "metadata.name"}}}, {"name": "A", "value": "1"}]);
    let by_hand = json!({"tolerations": [{"key": "mine"}], "nodeSelector": {"a": "b"}, "env": env});
    objects.patch(&child, &json!({"spec": {"config": by_hand}})).await?;
    let left = json!({"tolerations": [parents, storage], "nodeSelector": {"a": "b"}, "env": [{"name": "A", "value": "1"}, {"name": "B"}]});
    wait_for(objects, SUBSCRIPTION, cephcsi, "/spec/config", left).await.map(drop)
}
