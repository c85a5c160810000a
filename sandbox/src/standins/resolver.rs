//! OLM's catalog operator: from a Subscription to an InstallPlan, and on to CSVs and the
//! Subscriptions of dependencies.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use serde_json::{Value, json};
use shared::json::digest;

use super::{Context, Outcome, SOON, now, owner_reference, unpacker::unpack};
use crate::{
    catalog::{self, Bundle},
    items,
    kinds::{CATALOG_SOURCE, CSV, INSTALL_PLAN, OPERATOR_GROUP, SUBSCRIPTION},
    objects::{name, namespace},
    text,
};

pub(super) async fn subscription(context: Arc<Context>, subscription: Value) -> Outcome {
    let (objects, spec, stored) = (&context.objects, &subscription["spec"], &subscription["status"]);
    let since = json!(subscription["metadata"]["creationTimestamp"]);
    let condition = |kind, reason, message: &str| json!({"type": kind, "status": "True", "reason": reason, "message": message, "lastTransitionTime": since});
    let health = objects.list(CATALOG_SOURCE, catalog::NAMESPACE).await?.into_iter().map(|source| {
        json!({"catalogSourceRef": {"name": name(&source), "namespace": namespace(&source)}, "healthy": true, "lastUpdated": since})
    });
    let healthy = json!({
        "type": "CatalogSourcesUnhealthy",
        "status": "False",
        "reason": "AllCatalogSourcesHealthy",
        "message": "all available catalogsources are healthy",
        "lastTransitionTime": since,
    });
    let mut status = json!({"lastUpdated": now(), "catalogHealth": health.collect::<Vec<_>>()});

    let package = context
        .catalog
        .package(text(&spec["name"]))
        .filter(|package| package.catalogs().any(|catalog| spec["source"] == catalog));
    let Some(head) = package.and_then(|package| package.head(text(&spec["channel"]))) else {
        let message =
            format!("no operators found in channel {} of package {}", spec["channel"], spec["name"]);
        status["conditions"] =
            json!([healthy, condition("ResolutionFailed", "ConstraintsNotSatisfiable", &message)]);
        return objects.update_status(&subscription, status).await.map(|()| None);
    };
    let installed = context.catalog.bundle(text(&stored["installedCSV"]));
    let target = match installed {
        Some(installed) if installed.rank >= head.rank => installed,
        Some(_) => head,
        None => context.catalog.bundle(text(&spec["startingCSV"])).unwrap_or(head),
    };
    // The race that config given at install time loses: the Deployment comes first.
    let csv = objects.find(CSV, namespace(&subscription), &target.name()).await?.unwrap_or_default();
    let rendered = ["Installing", "Succeeded", "Failed"].contains(&text(&csv["status"]["phase"]));
    let done = rendered || stored["installedCSV"] == target.name();
    let plan = match plan_for(&context, &subscription, target, done).await? {
        Resolution::Plan(plan) => plan,
        Resolution::Blocked(kind, reason, message) => {
            status["conditions"] = json!([healthy, condition(kind, reason, &message)]);
            return objects.update_status(&subscription, status).await.map(|()| SOON);
        }
    };
    status["currentCSV"] = target.name().into();
    if plan.is_object() {
        status["installPlanRef"] = json!({"name": name(&plan), "namespace": namespace(&plan)});
    }
    status["state"] = if done { "AtLatestKnown" } else { "UpgradePending" }.into();
    if done {
        status["installedCSV"] = target.name().into();
    }
    // On a generated Subscription the condition lingers after its plan is complete.
    let pending = !done || subscription["metadata"]["annotations"]["olm.generated-by"].is_string();
    let reason = if plan["spec"]["approved"] == false { "RequiresApproval" } else { "Installing" };
    let mut conditions = vec![healthy];
    conditions.extend(pending.then(|| shared::json::canonical(&condition("InstallPlanPending", reason, ""))));
    status["conditions"] = conditions.into();
    objects.update_status(&subscription, status).await?;
    Ok(SOON.filter(|_| !done))
}

enum Resolution {
    /// Null where the plan is gone, having done its work.
    Plan(Value),
    /// The type, reason and message of the Subscription's condition.
    Blocked(&'static str, &'static str, String),
}

/// The plan that installs `target`, made now if there is none and one is still needed.
async fn plan_for(
    context: &Context,
    subscription: &Value,
    target: Bundle<'_>,
    done: bool,
) -> Result<Resolution> {
    let (objects, namespace, metadata) =
        (&context.objects, namespace(subscription), &subscription["metadata"]);
    let is_its_plan = |plan: &Value| {
        let for_it = plan["metadata"]["ownerReferences"][0]["uid"] == metadata["uid"]
            || metadata["annotations"]["olm.generated-by"] == name(plan);
        for_it && items(&plan["spec"]["clusterServiceVersionNames"]).contains(&target.name().into())
    };
    let known = objects.list(INSTALL_PLAN, namespace).await?.into_iter().find(is_its_plan);
    if known.is_some() || done {
        return Ok(Resolution::Plan(known.unwrap_or_default()));
    }
    let subscriptions = objects.list(SUBSCRIPTION, namespace).await?;
    let mut bundles = vec![target];
    let mut next = 0;
    while let Some(bundle) = bundles.get(next).copied() {
        for required in &bundle.package.requires {
            let known = subscription_to(&subscriptions, required).is_some()
                || bundles.iter().any(|it| it.package.name == *required);
            let Some(head) = context.catalog.package(required).and_then(|package| package.head("")) else {
                let message = format!(
                    "constraints not satisfiable: bundle {} requires an operator with package: {required}",
                    bundle.name()
                );
                return Ok(Resolution::Blocked("ResolutionFailed", "ConstraintsNotSatisfiable", message));
            };
            bundles.extend((!known).then_some(head));
        }
        next += 1;
    }
    if !unpack(objects, &bundles).await? {
        return Ok(Resolution::Blocked("BundleUnpacking", "UnpackingInProgress", "unpacking".to_owned()));
    }
    // One manual Subscription makes every plan in its namespace wait.
    let manual = subscriptions.iter().any(|it| it["spec"]["installPlanApproval"] == "Manual");
    let names: Value = bundles.iter().map(Bundle::name).collect();
    let lookups = bundles.iter().map(|bundle| {
        let source = json!({"name": bundle.package.catalog, "namespace": catalog::NAMESPACE});
        json!({"identifier": bundle.name(), "properties": bundle.properties(), "catalogSourceRef": source, "path": "", "replaces": ""})
    });
    let plan = json!({
        "apiVersion": INSTALL_PLAN.api_version,
        "kind": INSTALL_PLAN.name,
        "metadata": {
            "name": format!("install-{}", &digest(&json!([names, metadata["uid"]]))[..5]),
            "namespace": namespace,
            "ownerReferences": [owner_reference(subscription, false)],
        },
        "spec": {"approval": if manual { "Manual" } else { "Automatic" }, "approved": !manual, "clusterServiceVersionNames": names},
        "status": {
            "phase": if manual { "RequiresApproval" } else { "Installing" },
            "catalogSources": [],
            "plan": bundles.iter().flat_map(steps).collect::<Vec<_>>(),
            "bundleLookups": lookups.collect::<Vec<_>>(),
        },
    });
    objects.ensure(&plan).await.map(Resolution::Plan)
}

/// What a plan lists for one bundle. Only the CSV is really created.
fn steps(bundle: &Bundle) -> Vec<Value> {
    let step = |group, version, kind, name: &str| {
        let source = &bundle.package.catalog;
        let resource = json!({"group": group, "version": version, "kind": kind, "name": name, "sourceName": source, "sourceNamespace": catalog::NAMESPACE});
        json!({"resolving": bundle.name(), "status": "Unknown", "resource": resource})
    };
    let definitions = bundle.package.definitions();
    let crds = items(&definitions["owned"])
        .iter()
        .map(|crd| step("apiextensions.k8s.io", "v1", "CustomResourceDefinition", text(&crd["name"])));
    [step("operators.coreos.com", "v1alpha1", CSV.name, &bundle.name())].into_iter().chain(crds).collect()
}

pub(super) async fn install_plan(context: Arc<Context>, plan: Value) -> Outcome {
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
    for csv_name in items(&plan["spec"]["clusterServiceVersionNames"]).iter().rev() {
        let bundle = context.catalog.bundle(text(csv_name)).context("a bundle that is not in the catalog")?;
        if let Some(message) = &bundle.package.failure {
            return objects
                .update_status(&plan, json!({"phase": "Failed", "message": message}))
                .await
                .map(|()| None);
        }
        let subscription = subscription_to(&subscriptions, &bundle.package.name);
        if subscription.is_none() {
            objects.ensure(&generated_subscription(bundle, &plan)).await?;
        }
        let replaces =
            subscription.map(|it| text(&it["status"]["installedCSV"])).filter(|old| csv_name != old);
        objects.ensure(&bundle.csv(namespace, &targets, replaces.unwrap_or_default())).await?;
    }
    objects.update_status(&plan, json!({"phase": "Complete", "bundleLookups": null})).await.map(|()| None)
}

fn subscription_to<'a>(subscriptions: &'a [Value], package: &str) -> Option<&'a Value> {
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
