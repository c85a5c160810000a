use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{Kind, Objects, eventually, from_yaml, items, objects::name, reference_data, text};

/// Installs one list of `crds.yaml`: the upstream CRDs where `upstream` and there is reference data.
pub async fn install(objects: &Objects, list: &str, upstream: bool) -> Result<()> {
    let all: Value = from_yaml(include_str!("../data/crds.yaml"))?;
    let mut crds = Vec::new();
    for outline in items(&all[list]) {
        let (plural, group) = text(&outline["name"]).split_once('.').unwrap_or_default();
        let file = if list == "olm" {
            Some(format!("olm/crds/{group}_{plural}.yaml"))
        } else {
            outline["upstream"].as_str().map(str::to_owned)
        };
        let crd = match reference_data().zip(file).filter(|_| upstream) {
            Some((folder, file)) => without_descriptions(from_yaml(&fs::read_to_string(folder.join(file))?)?),
            None => small(outline, plural, group),
        };
        crds.push(objects.ensure(&crd).await?);
    }
    until_served(objects, &crds).await
}

/// For a cluster that has one list of `crds.yaml` already.
pub async fn until_all_served(objects: &Objects, list: &str) -> Result<()> {
    let all: Value = from_yaml(include_str!("../data/crds.yaml"))?;
    for outline in items(&all[list]) {
        let (plural, group) = text(&outline["name"]).split_once('.').unwrap_or_default();
        let path = format!("/apis/{group}/{}/{plural}", text(&outline["version"]));
        eventually(plural, || objects.read_raw(&path)).await?;
    }
    Ok(())
}

/// They validate nothing, and are most of a CRD's size and of the API server's work on it.
fn without_descriptions(schema: Value) -> Value {
    match schema {
        Value::Array(items) => items.into_iter().map(without_descriptions).collect(),
        Value::Object(members) => members
            .into_iter()
            .filter(|(key, value)| key != "description" || !value.is_string())
            .map(
                |(key, value)| {
                    if key == "default" { (key, value) } else { (key, without_descriptions(value)) }
                },
            )
            .collect(),
        scalar => scalar,
    }
}

/// The chart's copy.
pub async fn install_policies(objects: &Objects) -> Result<()> {
    let crd = from_yaml(include_str!("../../deploy/berth/crds/subscriptionpolicies.yaml"))?;
    until_served(objects, &[objects.ensure(&crd).await?]).await
}

async fn until_served(objects: &Objects, crds: &[Value]) -> Result<()> {
    for crd in crds {
        eventually(name(crd), || async {
            let stored = objects.get(Kind::of(crd), "", name(crd)).await?;
            ensure!(
                items(&stored["status"]["conditions"])
                    .iter()
                    .any(|it| it["type"] == "Established" && it["status"] == "True")
            );
            let (spec, plural) = (&crd["spec"], text(&crd["spec"]["names"]["plural"]));
            objects
                .read_raw(&format!(
                    "/apis/{}/{}/{plural}",
                    text(&spec["group"]),
                    text(&spec["versions"][0]["name"])
                ))
                .await
        })
        .await?;
    }
    Ok(())
}

fn small(outline: &Value, plural: &str, group: &str) -> Value {
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true, "properties": outline["properties"]});
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": outline["name"]},
        "spec": {
            "group": group,
            "scope": outline["scope"].as_str().unwrap_or("Namespaced"),
            "names": {"kind": outline["kind"], "plural": plural, "shortNames": outline["shortNames"]},
            "versions": [{"name": outline["version"], "served": true, "storage": true, "subresources": {"status": {}}, "schema": {"openAPIV3Schema": schema}}],
        },
    })
}
