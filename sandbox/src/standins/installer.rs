//! OLM's CSV state machine.
//!
//! Its fault: it looks at config only once every Deployment is ready. Until then new config
//! waits for the install timeout, and past the progress deadline it waits for ever.

use std::{sync::Arc, time::Duration};

use anyhow::Result;

use serde_json::{Value, json};
use shared::json::digest;

use super::{Context, Outcome, age, now, owner_reference, with_overrides};
use crate::{
    items,
    kinds::{CSV, DEPLOYMENT, SUBSCRIPTION},
    objects::{name, namespace},
    text,
};

const HASH: &str = "olm.deployment-spec-hash";

enum Check {
    Installed,
    Waiting(String),
    PastDeadline(String),
    Outdated,
}

pub(super) async fn reconcile(context: Arc<Context>, csv: Value) -> Outcome {
    let phase = text(&csv["status"]["phase"]);
    if csv["metadata"]["labels"]["olm.copiedFrom"].is_string() || phase == "Replacing" {
        return Ok(None);
    }
    let wanted = render(&context, &csv).await?;
    let go = async |phase, reason, message: &str| {
        set_phase(&context, &csv, phase, reason, message).await.map(|()| None)
    };
    match phase {
        "" => return go("Pending", "RequirementsUnknown", "requirements not yet checked").await,
        "Pending" => {
            let unmet = unmet_requirements(&context, &csv);
            if !unmet.is_empty() {
                // Only the list says which.
                context.objects.patch_status(&csv, &json!({"status": {"requirementStatus": unmet}})).await?;
                return go("Pending", "RequirementsNotMet", "one or more requirements couldn't be found")
                    .await;
            }
            if let Some(old) = predecessor(&context, &csv).await? {
                set_phase(
                    &context,
                    &old,
                    "Replacing",
                    "BeingReplaced",
                    &format!("being replaced by csv: {}", name(&csv)),
                )
                .await?;
            }
            return go("InstallReady", "AllRequirementsMet", "all requirements found, attempting install")
                .await;
        }
        "InstallReady" => {
            return match install(&context, &wanted).await {
                Ok(()) => {
                    go("Installing", "InstallSucceeded", "waiting for install components to report healthy")
                        .await
                }
                Err(error) => {
                    // Config that no pod can have makes the CSV flap. The pause keeps that cheap.
                    tokio::time::sleep(Duration::from_secs(1)).await;
                    go("Failed", "InstallComponentFailed", &format!("install strategy failed: {error:#}"))
                        .await
                }
            };
        }
        _ => {}
    }
    match (check(&context, &wanted).await?, phase) {
        (Check::Installed, _) => {
            if let Some(old) = predecessor(&context, &csv).await? {
                context.objects.delete(CSV, namespace(&old), name(&old)).await?;
            }
            go("Succeeded", "InstallSucceeded", "install strategy completed with no errors").await
        }
        (Check::PastDeadline(message), _) => go("Failed", "InstallCheckFailed", &message).await,
        (Check::Outdated, _) => {
            go("InstallReady", "ComponentUnhealthy", "installing: deployment changed").await
        }
        (Check::Waiting(message), "Succeeded") => go("Failed", "ComponentUnhealthy", &message).await,
        (Check::Waiting(message), "Failed") => go("Pending", "NeedsReinstall", &message).await,
        (Check::Waiting(message), _) => {
            match context.options.install_timeout.checked_sub(age(&csv["status"]["lastTransitionTime"])?) {
                Some(left) => go("Installing", "InstallWaiting", &message).await.map(|_| Some(left)),
                None => go("Failed", "InstallCheckFailed", "install timeout").await,
            }
        }
    }
}

/// The CSV's Deployments with config merged in. OLM finds that config only through
/// `status.installedCSV`, which is set after the first Deployment is made.
async fn render(context: &Context, csv: &Value) -> Result<Vec<Value>> {
    let subscriptions = context.objects.list(SUBSCRIPTION, namespace(csv)).await?;
    let subscription = subscriptions.iter().find(|it| it["status"]["installedCSV"] == name(csv));
    let mut config = subscription.map(|it| it["spec"]["config"].clone()).unwrap_or_default();
    if context.options.ignores_env_from {
        config["envFrom"] = Value::Null;
    }
    let condition = json!({"name": "OPERATOR_CONDITION_NAME", "value": name(csv)});
    config["env"] = [items(&config["env"]), &[condition]].concat().into();

    let deployment = |bundled: &Value| {
        let mut spec = bundled["spec"].clone();
        spec["template"]["metadata"]["annotations"] = csv["metadata"]["annotations"].clone();
        spec["template"] = with_overrides(&spec["template"], &config)?;
        spec["revisionHistoryLimit"] = 1.into();
        let labels = json!({"olm.owner": name(csv), "olm.owner.kind": CSV.name, "olm.owner.namespace": namespace(csv), HASH: digest(&spec)});
        let metadata = json!({"name": bundled["name"], "namespace": namespace(csv), "labels": labels, "ownerReferences": [owner_reference(csv, false)]});
        Ok(
            json!({"apiVersion": DEPLOYMENT.api_version, "kind": DEPLOYMENT.name, "metadata": metadata, "spec": spec}),
        )
    };
    items(&csv["spec"]["install"]["spec"]["deployments"]).iter().map(deployment).collect()
}

async fn install(context: &Context, wanted: &[Value]) -> Result<()> {
    for deployment in wanted {
        if context.objects.get_or_create(deployment).await?["metadata"]["labels"]
            != deployment["metadata"]["labels"]
        {
            context.objects.replace(deployment).await?;
        }
    }
    Ok(())
}

async fn check(context: &Context, wanted: &[Value]) -> Result<Check> {
    for deployment in wanted {
        let name = name(deployment);
        let Some(found) = context.objects.find(DEPLOYMENT, namespace(deployment), name).await? else {
            return Ok(Check::Waiting(format!("installing: missing deployment with name={name}")));
        };
        let observed = found["status"]["observedGeneration"] == found["metadata"]["generation"];
        if observed
            && items(&found["status"]["conditions"])
                .iter()
                .any(|it| it["reason"] == "ProgressDeadlineExceeded")
        {
            return Ok(Check::PastDeadline(format!(
                "install failed: deployment \"{name}\" exceeded its progress deadline"
            )));
        }
        let count = |name| found["status"][name].as_u64().unwrap_or(0);
        let is_available = items(&found["status"]["conditions"])
            .iter()
            .any(|it| it["type"] == "Available" && it["status"] == "True");
        if !observed || !is_available || count("replicas") > count("updatedReplicas") {
            return Ok(Check::Waiting(format!("installing: waiting for deployment {name} to become ready")));
        }
        if found["metadata"]["labels"][HASH] != deployment["metadata"]["labels"][HASH] {
            return Ok(Check::Outdated);
        }
    }
    Ok(Check::Installed)
}

/// A plan that fails never creates the service account.
fn unmet_requirements(context: &Context, csv: &Value) -> Vec<Value> {
    let Some(package) = context.catalog.bundle(name(csv)).map(|bundle| bundle.package) else {
        return Vec::new();
    };
    let absent = |group, kind, name: &str, message| json!({"group": group, "version": "v1", "kind": kind, "name": name, "status": "NotPresent", "message": message});
    let api = package.missing_api.as_ref().and_then(|api| api.split_once('.'));
    let api =
        api.map(|(kind, group)| absent(group, kind, &format!("v1.{group}"), "Native API does not exist"));
    let account = package
        .failure
        .as_ref()
        .map(|_| absent("", "ServiceAccount", &package.name, "Service account does not exist"));
    api.into_iter().chain(account).collect()
}

async fn predecessor(context: &Context, csv: &Value) -> Result<Option<Value>> {
    match text(&csv["spec"]["replaces"]) {
        "" => Ok(None),
        old => context.objects.find(CSV, namespace(csv), old).await,
    }
}

async fn set_phase(context: &Context, csv: &Value, phase: &str, reason: &str, message: &str) -> Result<()> {
    let old = &csv["status"];
    if old["phase"] == phase && old["reason"] == reason {
        return Ok(());
    }
    let since = if old["phase"] == phase { old["lastTransitionTime"].clone() } else { now().into() };
    let mut status = json!({"phase": phase, "reason": reason, "message": message, "lastTransitionTime": since, "lastUpdateTime": now()});
    let history = items(&old["conditions"]);
    status["conditions"] =
        history[history.len().saturating_sub(19)..].iter().cloned().chain([status.clone()]).collect();
    context.objects.update_status(csv, status).await
}
