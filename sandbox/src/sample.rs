//! The sample cluster: only tainted nodes, and operators that were installed before that.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::{
    Objects,
    catalog::{self, Catalog},
    eventually, from_yaml,
    kinds::{CSV, DEPLOYMENT, NODE, OPERATOR_GROUP, POD, SUBSCRIPTION},
    objects::{name, namespace},
    text,
};

pub const ODF: (&str, &[&str]) = ("openshift-storage", &["odf-operator"]);
pub const SHOP: (&str, &[&str]) = ("shop", &["orders", "invoicing"]);
pub const GPU: (&str, &[&str]) = ("gpu-tools", &["gpu-meter"]);

const WORKER: &str = "worker-0";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct NodeGroup {
    name: String,
    count: usize,
    labels: Map<String, Value>,
    taints: Vec<Value>,
    resources: Map<String, Value>,
    /// Whether virt-handler runs there.
    kubevirt: bool,
}

/// The nodes, catalogs and users.
pub(crate) async fn foundation(objects: &Objects) -> Result<()> {
    for object in from_yaml::<Vec<Value>>(include_str!("../data/sample.yaml"))? {
        objects.ensure(&object).await?;
    }
    for group in from_yaml::<Vec<NodeGroup>>(include_str!("../data/nodes.yaml"))? {
        add_nodes(objects, &group).await?;
    }
    Ok(())
}

/// Installs each namespace's packages while a plain worker is there, then takes the worker away.
/// Returns when OLM has noticed, and waits on pods that no node will take.
pub async fn strand(objects: &Objects, installs: &[(&str, &[&str])]) -> Result<()> {
    add_nodes(objects, &NodeGroup { name: "worker".to_owned(), count: 1, ..NodeGroup::default() }).await?;
    for (namespace, packages) in installs {
        for package in *packages {
            subscribe(objects, namespace, package, json!({})).await?;
        }
    }
    let has_odf = installs.contains(&ODF);
    eventually("the sample operators to install", || async {
        // Its children are subscribed before it is installed, so the list below has them all.
        ensure!(
            !has_odf
                || objects.get(SUBSCRIPTION, ODF.0, "odf-dependencies").await?["status"]["installedCSV"]
                    .is_string()
        );
        for subscription in &objects.list(SUBSCRIPTION, "").await? {
            let installed = text(&subscription["status"]["installedCSV"]);
            ensure!(!installed.is_empty(), "{} has no CSV", name(subscription));
            ensure!(
                objects.get(CSV, namespace(subscription), installed).await?["status"]["phase"] == "Succeeded",
                "{installed} is installing"
            );
            let is_odf_child = namespace(subscription) == ODF.0 && name(subscription) != "odf-operator";
            ensure!(
                !is_odf_child || subscription["metadata"]["ownerReferences"].is_array(),
                "{installed} has no owner"
            );
        }
        Ok(())
    })
    .await?;

    objects.delete(NODE, "", WORKER).await?;
    eventually("the sample operators to be stranded", || async {
        for pod in objects
            .list(POD, "")
            .await?
            .iter()
            .filter(|pod| pod["spec"]["nodeName"] == WORKER && pod["status"]["phase"] != "Succeeded")
        {
            objects.delete(POD, namespace(pod), name(pod)).await?;
        }
        let pods = objects.list(POD, "").await?;
        for deployment in objects.list(DEPLOYMENT, "").await?.iter().filter(|it| it["spec"]["replicas"] != 0)
        {
            let pod = pods
                .iter()
                .find(|pod| pod["metadata"]["labels"]["app"] == name(deployment))
                .context("no pod yet")?;
            ensure!(
                pod["spec"]["nodeName"] != WORKER && pod["status"]["conditions"].is_array(),
                "{} is not scheduled",
                name(pod)
            );
            if let Some(csv) = deployment["metadata"]["labels"]["olm.owner"].as_str() {
                let reason =
                    if pod["spec"]["nodeName"].is_null() { "InstallWaiting" } else { "InstallSucceeded" };
                ensure!(
                    objects.get(CSV, namespace(pod), csv).await?["status"]["reason"] == reason,
                    "{csv} is still changing"
                );
            }
        }
        Ok(())
    })
    .await
}

/// Subscribes to a package of the sandbox's catalog, with `spec` over the defaults.
pub async fn subscribe(objects: &Objects, namespace: &str, package: &str, mut spec: Value) -> Result<Value> {
    let catalog = Catalog::load()?;
    let bundle = catalog
        .package(package)
        .and_then(|package| package.head(""))
        .with_context(|| format!("no package {package}"))?;
    objects
        .ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}))
        .await?;
    let group = json!({
        "apiVersion": OPERATOR_GROUP.api_version,
        "kind": OPERATOR_GROUP.name,
        "metadata": {"name": namespace, "namespace": namespace},
        "spec": {"targetNamespaces": [namespace]},
    });
    objects.ensure(&group).await?;
    for (key, default) in [
        ("name", package),
        ("source", &bundle.package.catalog),
        ("sourceNamespace", catalog::NAMESPACE),
        ("channel", &bundle.channel.name),
        ("installPlanApproval", "Automatic"),
    ] {
        if spec[key].is_null() {
            spec[key] = default.into();
        }
    }
    let metadata = json!({"name": package, "namespace": namespace});
    objects.ensure(&json!({"apiVersion": SUBSCRIPTION.api_version, "kind": SUBSCRIPTION.name, "metadata": metadata, "spec": spec})).await
}

async fn add_nodes(objects: &Objects, group: &NodeGroup) -> Result<()> {
    for index in 0..group.count {
        let name = format!("{}-{index}", group.name);
        let mut labels = group.labels.clone();
        labels.extend(
            [
                ("kubernetes.io/hostname", name.as_str()),
                ("kubernetes.io/os", "linux"),
                ("kubernetes.io/arch", "amd64"),
            ]
            .map(|(key, value)| (key.to_owned(), value.into())),
        );
        let mut resources = group.resources.clone();
        resources.extend(
            [("cpu", "16"), ("memory", "64Gi"), ("pods", "250")]
                .map(|(key, value)| (key.to_owned(), value.into())),
        );
        if group.kubevirt {
            labels.insert(shared::fit::SCHEDULABLE.to_owned(), "true".into());
            labels.insert(crate::standins::MACHINE_TYPE.to_owned(), "true".into());
            resources.insert(shared::fit::KVM.to_owned(), "1k".into());
        }
        let node = json!({
            "apiVersion": NODE.api_version,
            "kind": NODE.name,
            "metadata": {"name": name, "labels": labels},
            "spec": {"taints": group.taints},
            "status": {"capacity": resources, "allocatable": resources, "conditions": [{"type": "Ready", "status": "True"}]},
        });
        objects.ensure(&node).await?;
    }
    Ok(())
}
