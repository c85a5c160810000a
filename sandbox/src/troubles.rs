//! Operators in each kind of trouble, for the demo and the tests. Each has a namespace of its own.

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{
    Objects, catalog, eventually,
    kinds::{CATALOG_SOURCE, CSV, SUBSCRIPTION},
    sample,
};

/// Lets the operator run on the infra nodes, so that placement is not its trouble.
pub async fn subscribe(objects: &Objects, package: &str, mut spec: Value) -> Result<Value> {
    spec["config"]["tolerations"] = json!([{"key": "node-role.kubernetes.io/infra", "operator": "Exists"}]);
    let subscription = sample::subscribe(objects, package, package, spec).await?;
    // Berth's controller then gets the first pod past OLM's race.
    objects
        .patch(
            &subscription,
            &json!({"metadata": {"annotations": {"berth.console/propagate": "tolerations"}}}),
        )
        .await
}

/// The sandbox must offer the troubles' packages. Most come to pass only once a Berth controller runs.
pub async fn add_all(objects: &Objects) -> Result<()> {
    for package in ["indexer", "mailer", "scanner", "gateway", "translator", "loyalty", "coupons"] {
        subscribe(objects, package, json!({})).await?;
    }

    let namespace = |name: &str, annotations: Value| json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name, "annotations": annotations}});
    objects.ensure(&namespace("route-planner", Value::Null)).await?;
    let metadata = json!({"name": "no-pods", "namespace": "route-planner"});
    objects.ensure(&json!({"apiVersion": "v1", "kind": "ResourceQuota", "metadata": metadata, "spec": {"hard": {"pods": "0"}}})).await?;
    subscribe(objects, "route-planner", json!({})).await?;

    // These two have to run first, which their namespaces' default tolerations see to.
    for package in ["archiver", "ledger"] {
        let tolerations = json!([{"key": "node-role.kubernetes.io/infra", "operator": "Exists"}]).to_string();
        objects
            .ensure(&namespace(
                package,
                json!({"scheduler.alpha.kubernetes.io/defaultTolerations": tolerations}),
            ))
            .await?;
        sample::subscribe(objects, package, package, json!({})).await?;
    }
    upgrade(objects, "archiver", json!({"channel": "fast"})).await?;
    upgrade(objects, "ledger", json!({"channel": "stable-1.2", "installPlanApproval": "Manual"})).await?;

    let metadata = json!({"name": "mirrored-operators", "namespace": catalog::NAMESPACE});
    let spec = json!({"sourceType": "grpc", "image": "example.com/mirrored-operators"});
    objects.ensure(&json!({"apiVersion": CATALOG_SOURCE.api_version, "kind": CATALOG_SOURCE.name, "metadata": metadata, "spec": spec})).await?;

    let mut cache = catalog::deployment(&json!({"name": "cache"}), "1.0.0");
    (cache["apiVersion"], cache["kind"]) = ("apps/v1".into(), "StatefulSet".into());
    cache["metadata"] = json!({"name": cache["name"].take(), "namespace": "shop"});
    objects.ensure(&shared::json::without_nulls(&cache)).await.map(drop)
}

async fn upgrade(objects: &Objects, package: &str, spec: Value) -> Result<()> {
    let subscription = eventually("the first version", || async {
        let subscription = objects.get(SUBSCRIPTION, package, package).await?;
        ensure!(subscription["status"]["installedCSV"].is_string());
        ensure!(
            objects.get(CSV, package, &format!("{package}.v1.0.0")).await?["status"]["phase"] == "Succeeded"
        );
        Ok(subscription)
    })
    .await?;
    objects.patch(&subscription, &json!({"spec": spec})).await.map(drop)
}
