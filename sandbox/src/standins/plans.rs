//! OLM's catalog operator, from an approved InstallPlan to CSVs and the Subscriptions of dependencies.

use std::sync::Arc;

use anyhow::Context as _;
use serde_json::{Value, json};

use super::{Context, Outcome, SOON};
use crate::{
    catalog::{self, Bundle},
    items,
    kinds::{OPERATOR_GROUP, SUBSCRIPTION},
    objects::{name, namespace},
    text,
};

pub(super) async fn reconcile(context: Arc<Context>, plan: Value) -> Outcome {
    let (objects, namespace) = (&context.objects, namespace(&plan));
    if plan["spec"]["approved"] != true
        || plan["status"]["phase"].is_null()
        || ["Complete", "Failed"].contains(&text(&plan["status"]["phase"]))
    {
        return Ok(None);
    }
    // With no OperatorGroup, or two, OLM installs nothing and says little.
    let groups = objects.list(OPERATOR_GROUP, namespace).await?;
    let [group] = groups.as_slice() else { return Ok(SOON) };
    let targets = items(&group["spec"]["targetNamespaces"]).iter().map(text).collect::<Vec<_>>().join(",");

    let subscriptions = objects.list(SUBSCRIPTION, namespace).await?;
    // Dependencies first, so that a parent is never installed before its children are subscribed.
    for (index, csv_name) in items(&plan["spec"]["clusterServiceVersionNames"]).iter().enumerate().rev() {
        let bundle = context.catalog.bundle(text(csv_name)).context("a bundle that is not in the catalog")?;
        let subscription = subscription_to(&subscriptions, &bundle.package.name);
        // The first CSV is that of the Subscription that asked for the plan, which OLM never creates again.
        let is_dependency = index > 0;
        if is_dependency && subscription.is_none() {
            objects.ensure(&generated_subscription(bundle, &plan)).await?;
        }
        let replaces =
            subscription.map(|it| text(&it["status"]["installedCSV"])).filter(|old| csv_name != old);
        objects.ensure(&bundle.csv(namespace, &targets, replaces.unwrap_or_default())).await?;
        // The CSV is a plan's first step, so a failure leaves it behind.
        if let Some(message) = &bundle.package.failure {
            return objects
                .update_status(&plan, json!({"phase": "Failed", "message": message}))
                .await
                .map(|()| None);
        }
    }
    objects.update_status(&plan, json!({"phase": "Complete", "bundleLookups": null})).await.map(|()| None)
}

pub(super) fn subscription_to<'a>(subscriptions: &'a [Value], package: &str) -> Option<&'a Value> {
    subscriptions.iter().find(|subscription| subscription["spec"]["name"] == package)
}

/// It has no owner: nothing on it says who required it.
fn generated_subscription(bundle: Bundle, plan: &Value) -> Value {
    let (package, channel, source) = (&bundle.package.name, &bundle.channel.name, &bundle.package.catalog);
    json!({
        "apiVersion": SUBSCRIPTION.api_version,
        "kind": SUBSCRIPTION.name,
        "metadata": {
            "name": format!("{package}-{channel}-{source}-{}", catalog::NAMESPACE),
            "namespace": namespace(plan),
            "annotations": {"olm.generated-by": name(plan)},
        },
        "spec": {
            "name": package,
            "channel": channel,
            "source": source,
            "sourceNamespace": catalog::NAMESPACE,
            "installPlanApproval": "Automatic",
            "startingCSV": bundle.name(),
        },
    })
}
