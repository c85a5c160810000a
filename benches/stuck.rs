//! From saving on a stuck ODF to the last pod bound.

use std::time::{Duration, Instant};

use anyhow::Result;
use sandbox::{
    OlmOptions, Sandbox,
    kinds::{POD, SUBSCRIPTION},
    sample::{self, ODF},
    text,
};
use serde_json::json;

use crate::{
    measure::{Samples, figure, heading, until},
    saving::patch_with_kubectl,
    support::*,
};

const PODS: usize = 10;
const PATIENCE: Duration = Duration::from_secs(20);

pub async fn run() -> Result<()> {
    heading("From saving on a stuck ODF to the last pod bound (OLM and odf-operator are stand-ins)");
    let config = json!({"tolerations": [infra_toleration()], "nodeSelector": {STORAGE_LABEL: ""}});
    let [mut whole, mut own] = <[Samples; 2]>::default();
    for _ in 0..5 {
        let sandbox = stuck_odf().await?;
        let berth = Berth::with_controller(&sandbox).await?;
        berth.line_after("the controller is watching").await?;
        let (url, body) =
            (Space::at(&sandbox.objects, ODF.0).url("odf-operator", "/config"), passed_on(config.clone()));
        // As the dialog does, which previews first and works out node fit itself.
        berth.patch(&format!("{url}?fit=false&dryRun=true"), &body).await?.outcomes();
        let start = Instant::now();
        own.time(berth.patch(&format!("{url}?fit=false"), &body)).await?.outcomes();
        until(Duration::from_millis(50), || async { Ok(bound(&sandbox).await? == PODS) }).await?;
        whole.since(start);
    }
    figure("until all 10 pods are bound (goal: 2000 ms)", whole);
    figure("Berth's own part, until its reply (goal: 200 ms)", own);

    let sandbox = stuck_odf().await?;
    let subscriptions = sandbox.objects.list(SUBSCRIPTION, ODF.0).await?;
    let names: Vec<String> =
        subscriptions.iter().map(|it| text(&it["metadata"]["name"]).to_owned()).collect();
    patch_with_kubectl(&sandbox, ODF.0, &names, &config).await?;
    tokio::time::sleep(PATIENCE).await;
    let label =
        format!("baseline: pods bound {} s after patching all {} by hand", PATIENCE.as_secs(), names.len());
    figure(&label, bound(&sandbox).await?);
    Ok(())
}

pub async fn stuck_odf() -> Result<Sandbox> {
    let sandbox =
        Sandbox::live(OlmOptions { pod_start: std::time::Duration::ZERO, ..OlmOptions::default() }).await?;
    sample::strand(&sandbox.objects, &[ODF]).await?;
    Ok(sandbox)
}

async fn bound(sandbox: &Sandbox) -> Result<usize> {
    let pods = sandbox.objects.list(POD, ODF.0).await?;
    let from_olm =
        pods.iter().filter(|pod| pod["metadata"]["annotations"]["olm.targetNamespaces"].is_string());
    Ok(from_olm.filter(|pod| text(&pod["spec"]["nodeName"]).starts_with("storage")).count())
}
