//! OLM's upkeep of an OperatorGroup: the namespaces that it resolves to, and the APIs provided in it.

use std::{collections::BTreeSet, sync::Arc};

use serde_json::{Value, json};

use super::{Context, Outcome, now};
use crate::{items, kinds::CSV, objects::namespace, text};

pub(super) async fn reconcile(context: Arc<Context>, group: Value) -> Outcome {
    let objects = &context.objects;
    let targets = group["spec"].get("targetNamespaces").cloned().unwrap_or(json!([""]));
    objects.update_status(&group, json!({"namespaces": targets, "lastUpdated": now()})).await?;

    let csvs = objects.list(CSV, namespace(&group)).await?;
    let owned = csvs.iter().flat_map(|csv| items(&csv["spec"]["customresourcedefinitions"]["owned"]));
    let id = |api: &Value| {
        Some(format!(
            "{}.{}.{}",
            text(&api["kind"]),
            text(&api["version"]),
            text(&api["name"]).split_once('.')?.1
        ))
    };
    let provided = Vec::from_iter(owned.filter_map(id).collect::<BTreeSet<_>>()).join(",");
    if text(&group["metadata"]["annotations"]["olm.providedAPIs"]) != provided {
        objects.patch(&group, &json!({"metadata": {"annotations": {"olm.providedAPIs": provided}}})).await?;
    }
    Ok(None)
}
