//! OLM's catalog operator, from a Subscription to an InstallPlan.
//!
//! Its faults: an ordinary upgrade fails the namespace's resolution for a while, conditions linger,
//! `catalogHealth` calls every catalog healthy, and a failed install can be `AtLatestKnown`.

use std::{sync::Arc, time::Duration};

use anyhow::Result;
use serde_json::{Value, json};
use shared::json::digest;

use super::{
    Context, Outcome, SOON, age, now, owner_reference,
    plans::subscription_to,
    unpacker::{Unpacking, unpack},
};
use crate::{
    catalog::{self, Bundle},
    items,
    kinds::{CATALOG_SOURCE, CSV, INSTALL_PLAN, SUBSCRIPTION},
    objects::{name, namespace},
    text,
};

/// How long the conditions of an upgrade outlast its start.
const LINGERING: Duration = Duration::from_secs(120);
const A_LITTLE_LATER: Option<Duration> = Some(Duration::from_secs(1));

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
    let csvs = objects.list(CSV, namespace(&subscription)).await?;
    let csv_of = |bundle: Bundle| csvs.iter().find(|csv| name(csv) == bundle.name()).unwrap_or(&Value::Null);
    let installed = context.catalog.bundle(text(&stored["installedCSV"]));
    let target = match installed {
        // One version at a time. The next is installed once this one runs, and offered for approval sooner.
        Some(installed)
            if installed.rank < head.rank
                && match text(&csv_of(installed)["status"]["phase"]) {
                    "Installing" => spec["installPlanApproval"] == "Manual",
                    phase => ["Succeeded", "Replacing", ""].contains(&phase),
                } =>
        {
            head.package.bundles().nth(installed.rank + 1).unwrap_or(head)
        }
        Some(installed) => context
            .catalog
            .bundle(text(&stored["currentCSV"]))
            .filter(|it| !csv_of(*it).is_null())
            .unwrap_or(installed),
        None => context.catalog.bundle(text(&spec["startingCSV"])).unwrap_or(head),
    };
    let unreferenced = |csv: &str| {
        let message = format!(
            "constraints not satisfiable: clusterserviceversion {csv} exists and is not referenced by a subscription, subscription {} exists",
            name(&subscription)
        );
        condition("ResolutionFailed", "ConstraintsNotSatisfiable", &message)
    };
    if let Some(leftover) =
        head.package.bundles().find(|it| installed.is_none() && csv_of(*it)["status"]["phase"] == "Replacing")
    {
        status["conditions"] = json!([healthy, unreferenced(&leftover.name())]);
        return objects.update_status(&subscription, status).await.map(|()| A_LITTLE_LATER);
    }

    // The race that config given at install time loses: the Deployment comes first.
    let csv = csv_of(target);
    let rendered = ["Installing", "Succeeded", "Failed"].contains(&text(&csv["status"]["phase"]))
        || csv["status"]["reason"] == "RequirementsNotMet";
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
    if plan["status"]["phase"] == "Failed" {
        conditions.push(condition(
            "InstallPlanFailed",
            "InstallComponentFailed",
            text(&plan["status"]["message"]),
        ));
    }
    let is_upgrade = |csv: &&Value| {
        !text(&csv["spec"]["replaces"]).is_empty()
            && age(&csv["metadata"]["creationTimestamp"]).is_ok_and(|age| age < LINGERING)
    };
    let upgraded = csvs.iter().find(is_upgrade);
    if let Some(new) = upgraded {
        conditions.extend([
            unreferenced(text(&new["spec"]["replaces"])),
            condition("BundleUnpacking", "UnpackingInProgress", "unpacking"),
        ]);
    }
    status["conditions"] = conditions.into();
    objects.update_status(&subscription, status).await?;
    Ok(match () {
        () if !done => SOON,
        () => A_LITTLE_LATER.filter(|_| upgraded.is_some() || target.rank < head.rank),
    })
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
    match unpack(context, &bundles).await? {
        Unpacking::Done => {}
        Unpacking::Running => {
            return Ok(Resolution::Blocked("BundleUnpacking", "UnpackingInProgress", "unpacking".to_owned()));
        }
        Unpacking::Failed(message) => {
            return Ok(Resolution::Blocked("BundleUnpackFailed", "BundleUnpackFailed", message));
        }
    }

    // One manual Subscription makes every plan in its namespace wait.
    let manual = subscriptions.iter().any(|it| it["spec"]["installPlanApproval"] == "Manual");
    let names: Value = bundles.iter().map(Bundle::name).collect();
    let lookups = bundles.iter().map(|bundle| {
        let source = json!({"name": bundle.package.catalog, "namespace": catalog::NAMESPACE});
        json!({"identifier": bundle.name(), "properties": bundle.properties(), "catalogSourceRef": source, "path": bundle.image(), "replaces": ""})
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
    let stored = objects.ensure(&plan).await?;
    // An upgrade gets a second plan, which nothing refers to.
    if subscription["status"]["installedCSV"].is_string() {
        let changes = json!({"metadata": {"name": format!("{}x", name(&plan))}, "status": {"phase": if manual { "RequiresApproval" } else { "Complete" }}});
        objects.ensure(&shared::json::patched(plan, &changes)).await?;
    }
    Ok(Resolution::Plan(stored))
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
