//! The main job, by annotation: on the real ODF's objects, and beside the odf-operator stand-in.

use std::{collections::HashMap, fs, path::Path};

use anyhow::Result;
use sandbox::{
    Objects, OlmOptions, Sandbox, User, from_yaml, items, kinds::SUBSCRIPTION, reference_data, sample, text,
};
use serde_json::{Value, json};

use crate::support::*;

fn storage_toleration() -> Value {
    json!({"key": "node.ocs.openshift.io/storage", "operator": "Equal", "value": "true", "effect": "NoSchedule"})
}

fn has_storage_toleration(subscription: &Value) -> bool {
    ["cephcsi-operator", "csi-addons"].contains(&text(&subscription["spec"]["name"]))
}

/// Creates a capture's objects, owners first, with their references pointing at the new uids.
async fn load(objects: &Objects, folder: &Path) -> Result<()> {
    let mut uids: HashMap<String, Value> = HashMap::new();
    for file in ["operatorgroups", "subscriptions", "installplans", "clusterserviceversions", "deployments"] {
        let list: Value = from_yaml(&fs::read_to_string(folder.join(format!("{file}.yaml")))?)?;
        let mut all = items(&list["items"]).to_vec();
        all.sort_by_key(|object| object["metadata"]["ownerReferences"].is_array());
        for mut object in all {
            let metadata = &mut object["metadata"];
            objects.ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": metadata["namespace"]}})).await?;
            let (old_uid, _) = (metadata["uid"].take(), metadata["resourceVersion"].take());
            for owner in metadata["ownerReferences"].as_array_mut().into_iter().flatten() {
                owner["uid"] = uids.get(text(&owner["uid"])).unwrap_or(&owner["uid"]).clone();
            }
            uids.insert(text(&old_uid).to_owned(), objects.ensure(&object).await?["metadata"]["uid"].take());
        }
    }
    Ok(())
}

#[tokio::test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
async fn one_annotation_places_all_eleven_children_of_the_real_odf() -> Result<()> {
    let data = reference_data().expect("BERTH_REFERENCE_DATA is not set");
    let sandbox = Sandbox::inert().await?;
    load(&sandbox.objects, &data.join("olm/odf-installed")).await?;
    let space = Space::at(&sandbox.objects, "openshift-storage");
    let mut children = Vec::new();
    for child in sandbox
        .objects
        .list(SUBSCRIPTION, &space.namespace)
        .await?
        .iter()
        .filter(|it| it["metadata"]["name"] != "odf-operator")
    {
        let own: Vec<Value> = has_storage_toleration(child).then(storage_toleration).into_iter().collect();
        let config = if own.is_empty() { Value::Null } else { json!({"tolerations": own}) };
        let name = text(&child["metadata"]["name"]).to_owned();
        space.configure(&name, config.clone()).await?;
        children.push((name, own, config));
    }
    assert_eq!(children.len(), 11);

    let _berth = Berth::controller(&sandbox).await?;
    space.annotate("odf-operator", PROPAGATE, "nodeSelector,tolerations").await?;
    for (name, own, _) in &children {
        let tolerations = [own.clone(), vec![infra_toleration()]].concat();
        space
            .config_becomes(name, json!({"nodeSelector": {STORAGE_LABEL: ""}, "tolerations": tolerations}))
            .await?;
    }
    let once_each: Vec<String> = children.iter().map(|(name, ..)| format!("subscriptions {name}")).collect();
    becomes(once_each, || async { writes_by_berth(&sandbox) }).await?;

    space.annotate("odf-operator", PROPAGATE, "none").await?;
    for (name, _, before) in children {
        space.config_becomes(&name, before).await?;
    }
    Ok(())
}

#[tokio::test]
async fn odf_installed_on_tainted_nodes_ends_up_placed_without_a_fight() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let space = Space::at(&sandbox.objects, "openshift-storage");
    let config = json!({"tolerations": [infra_toleration()], "nodeSelector": {STORAGE_LABEL: ""}});

    // Each first Deployment lacks its config, no child exists until the parent's pod runs, and
    // the stand-in drops every child's selector once.
    sample::subscribe(&sandbox.objects, &space.namespace, "odf-operator", json!({"config": config})).await?;
    space.annotate("odf-operator", PROPAGATE, "nodeSelector,tolerations").await?;
    space.pods_run_on("storage", 10).await?;
    let children_become = async |with_selector: bool| {
        becomes(12, || async {
            let all = sandbox.objects.list(SUBSCRIPTION, &space.namespace).await?;
            let as_wanted = |it: &&Value| {
                let tolerations: Vec<_> = [infra_toleration()]
                    .into_iter()
                    .chain(has_storage_toleration(it).then(storage_toleration))
                    .collect();
                let config = &it["spec"]["config"];
                config["tolerations"] == json!(tolerations)
                    && (config["nodeSelector"].is_object() == with_selector
                        || it["spec"]["name"] == "odf-operator")
            };
            Ok(all.iter().filter(as_wanted).count())
        })
        .await
    };
    children_become(true).await?;

    berth.patch(&space.url("odf-operator", "/config"), &json!({"propagate": []})).await?.outcomes();
    children_become(false).await?;
    assert!(!berth.process.output().contains("undid the change"));

    let viewer = Berth::api(&sandbox, User::Viewer).await?;
    let view = viewer.get(&space.url("odf-dependencies", "")).await?.body;
    assert_eq!(
        (&view["tree"][0]["entries"][0]["origin"], &view["cautions"][0]["parent"]),
        (&json!("copied"), &json!("odf-operator"))
    );
    Ok(())
}
