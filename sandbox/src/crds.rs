use std::fs;

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use crate::{Kind, Objects, eventually, from_yaml, items, objects::name, reference_data, text};

pub async fn install(objects: &Objects) -> Result<()> {
    let mut crds = Vec::new();
    for names in from_yaml::<Vec<Value>>(include_str!("../data/crds.yaml"))? {
        let crd = match reference_data() {
            Some(folder) => from_yaml(&fs::read_to_string(
                folder.join(format!("olm/crds/operators.coreos.com_{}.yaml", text(&names["plural"]))),
            )?)?,
            None => schemaless(&names),
        };
        crds.push(objects.ensure(&crd).await?);
    }
    for crd in &crds {
        eventually(name(crd), || async {
            let stored = objects.get(Kind::of(crd), "", name(crd)).await?;
            ensure!(
                items(&stored["status"]["conditions"])
                    .iter()
                    .any(|it| it["type"] == "Established" && it["status"] == "True")
            );
            let version = format!("operators.coreos.com/{}", text(&crd["spec"]["versions"][0]["name"]));
            objects.list(Kind(&version, text(&crd["spec"]["names"]["kind"])), "").await
        })
        .await?;
    }
    Ok(())
}

fn schemaless(names: &Value) -> Value {
    json!({
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": format!("{}.operators.coreos.com", text(&names["plural"]))},
        "spec": {
            "group": "operators.coreos.com",
            "scope": "Namespaced",
            "names": {"kind": names["kind"], "plural": names["plural"], "shortNames": names["shortNames"]},
            "versions": [{
                "name": names["version"],
                "served": true,
                "storage": true,
                "subresources": {"status": {}},
                "schema": {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": true}},
            }],
        },
    })
}
