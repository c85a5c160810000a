//! odf-operator, as far as it touches Subscriptions. It does nothing while its pod isn't running.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{Context, Outcome, owner_reference};
use crate::{
    catalog, items,
    kinds::{CSV, DEPLOYMENT, SUBSCRIPTION},
    objects::{name, namespace},
    text,
};

pub(super) const SUBSCRIPTION_NAME: &str = "odf-operator";
const DEPENDENCIES: &str = "odf-dependencies";

pub(super) async fn reconcile(context: Arc<Context>, parent: Value) -> Outcome {
    let (objects, namespace) = (&context.objects, namespace(&parent));
    if name(&parent) != SUBSCRIPTION_NAME {
        return Ok(None);
    }
    let operator =
        objects.find(DEPLOYMENT, namespace, "odf-operator-controller-manager").await?.unwrap_or_default();
    if operator["status"]["availableReplicas"].as_u64().unwrap_or(0) == 0 {
        return Ok(None);
    }
    let subscriptions = objects.list(SUBSCRIPTION, namespace).await?;
    let Some(parent) = subscriptions.iter().find(|it| name(it) == SUBSCRIPTION_NAME) else { return Ok(None) };
    let tolerations = items(&parent["spec"]["config"]["tolerations"]);
    let owners = json!([owner_reference(parent, true)]);

    if subscriptions.iter().all(|it| it["spec"]["name"] != DEPENDENCIES) {
        let spec = &parent["spec"];
        let dependencies = json!({
            "apiVersion": SUBSCRIPTION.api_version,
            "kind": SUBSCRIPTION.name,
            "metadata": {"name": DEPENDENCIES, "namespace": namespace, "ownerReferences": owners},
            "spec": {"name": DEPENDENCIES, "channel": spec["channel"], "source": spec["source"], "sourceNamespace": spec["sourceNamespace"]},
        });
        objects.ensure(&dependencies).await?;
    }
    let packages = context.catalog.package(DEPENDENCIES).map_or(&[][..], |package| &package.requires);
    let is_child = |it: &&Value| {
        it["spec"]["name"] == DEPENDENCIES || packages.iter().any(|package| it["spec"]["name"] == *package)
    };
    let csvs = objects.list(CSV, namespace).await?;
    for child in subscriptions.iter().filter(is_child) {
        let wanted = overwritten(child, tolerations, &owners);
        if wanted != *child {
            objects.replace(&wanted).await?;
        }
        let csv = csvs.iter().find(|csv| child["status"]["installedCSV"] == name(csv));
        if let Some(csv) = csv.filter(|csv| csv["metadata"]["ownerReferences"] != owners) {
            objects.patch(csv, &json!({"metadata": {"ownerReferences": owners}})).await?;
        }
    }

    // No Subscription reaches this one: it has the tolerations, and never a node selector.
    let mut backend = catalog::deployment(
        &json!({"name": "ux-backend-server", "tolerations": with_storage(tolerations)}),
        "latest",
    );
    let metadata = json!({"name": backend["name"], "namespace": namespace, "ownerReferences": [owner_reference(&operator, true)]});
    let backend = json!({"apiVersion": DEPLOYMENT.api_version, "kind": DEPLOYMENT.name, "metadata": metadata, "spec": backend["spec"].take()});
    let placement = |deployment: &Value| deployment["spec"]["template"]["spec"]["tolerations"].clone();
    if placement(&objects.get_or_create(&backend).await?) != placement(&backend) {
        objects.replace(&backend).await?;
    }
    Ok(None)
}

fn overwritten(child: &Value, tolerations: &[Value], owners: &Value) -> Value {
    let mut config = child["spec"]["config"].as_object().cloned().unwrap_or_default();
    let mut set_list = |key: &str, list: Vec<Value>| match list.is_empty() {
        true => config.remove(key),
        false => config.insert(key.to_owned(), list.into()),
    };
    if ["cephcsi-operator", "csi-addons"].contains(&text(&child["spec"]["name"])) {
        set_list("tolerations", with_storage(tolerations));
        let mut variables = items(&child["spec"]["config"]["env"]).to_vec();
        variables.sort_by(|a, b| text(&a["name"]).cmp(text(&b["name"])));
        for variable in variables.iter_mut().filter_map(Value::as_object_mut) {
            variable.remove("valueFrom");
        }
        set_list("env", variables);
    } else {
        set_list("tolerations", tolerations.to_vec());
    }
    // Releases up to 4.21 can lose a child's node selector in a race. Here the race is lost
    // once for each child, when it is adopted.
    if child["metadata"]["ownerReferences"] != *owners {
        config.remove("nodeSelector");
    }
    let mut child = child.clone();
    child["metadata"]["ownerReferences"] = owners.clone();
    child["spec"]["config"] = config.into();
    child
}

fn with_storage(tolerations: &[Value]) -> Vec<Value> {
    let storage = json!({"key": "node.ocs.openshift.io/storage", "operator": "Equal", "value": "true", "effect": "NoSchedule"});
    let present =
        tolerations.iter().any(|it| it["key"] == storage["key"] && it["operator"] == storage["operator"]);
    tolerations.iter().cloned().chain((!present).then_some(storage)).collect()
}
