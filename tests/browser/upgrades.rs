//! Approving, putting off and uninstalling while an upgrade waits or runs.

use anyhow::Result;
use sandbox::{
    OlmOptions, Sandbox,
    kinds::{CSV, SUBSCRIPTION},
    text, troubles,
};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

async fn csvs(sandbox: &Sandbox, namespace: &str) -> Result<Vec<String>> {
    let all = sandbox.objects.list(CSV, namespace).await?;
    Ok(all.iter().map(|it| [&it["metadata"]["name"], &it["status"]["phase"]].map(text).join(" ")).collect())
}

#[tokio::test]
async fn a_dependencys_upgrade_cant_be_denied_and_a_lost_approval_is_reported() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let berth = Berth::with_controller(&sandbox).await?;
    troubles::subscribe(&sandbox.objects, "invoicing", json!({})).await?;
    let proxy = Proxy::before(&berth).await?;
    let browser = Browser::behind(&proxy, &berth).await?;
    let installed =
        |version| ["invoicing.v1.0.0 Succeeded".to_owned(), format!("tablestore.v{version} Succeeded")];
    becomes(installed("1.0.0"), || csvs(&sandbox, "invoicing")).await?;

    let child = "tablestore-stable-community-operators-openshift-marketplace";
    let child = sandbox.objects.get(SUBSCRIPTION, "invoicing", child).await?;
    sandbox
        .objects
        .patch(&child, &json!({"spec": {"channel": "fast", "installPlanApproval": "Manual"}}))
        .await?;
    browser.open("/ns/invoicing/operators/invoicing/installation").await?;
    browser.shows(MAIN, "tablestore.v1.1.0").await?;
    browser.find(&link("Not now")).await?;
    assert_eq!(browser.count(&button("Deny")).await?, 0);

    proxy.spoil("/approval", Fault::Dropped, 1000);
    browser.click(&button("Approve")).await?;
    browser.shows(MAIN, "Not known yet whether it was approved").await?;
    browser.click("//nav//a[.='Overview']").await?;
    browser.shows(MAIN, "Not known whether it was approved").await?;
    proxy.mend();
    assert_eq!(csvs(&sandbox, "invoicing").await?, installed("1.0.0"));

    browser.open("/ns/invoicing/operators/invoicing/installation").await?;
    proxy.spoil("POST /approval", Fault::LostReply, 1);
    browser.click(&button("Approve")).await?;
    becomes(installed("1.1.0"), || csvs(&sandbox, "invoicing")).await?;
    browser.count_becomes(&button("Approve"), 0).await?;
    assert_eq!(browser.count("//*[contains(text(), 'whether it was approved')]").await?, 0);
    browser.assert_no_errors().await
}

#[tokio::test]
async fn uninstalling_during_an_upgrade_takes_both_csvs_and_a_leftover_blocks_an_install() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions { offers_troubles: true, ..OlmOptions::default() }).await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let subscription = troubles::subscribe(&sandbox.objects, "archiver", json!({})).await?;
    let browser = Browser::signed_in(&berth).await?;
    becomes(["archiver.v1.0.0 Succeeded"], || csvs(&sandbox, "archiver")).await?;
    sandbox.objects.patch(&subscription, &json!({"spec": {"channel": "fast"}})).await?;

    browser.open("/ns/archiver/operators/archiver/subscription").await?;
    browser.shows(MAIN, "Upgrade stuck").await?;
    browser.click(&button("Uninstall Operator")).await?;
    let both = "ClusterServiceVersion archiver.v1.0.0 ClusterServiceVersion archiver.v1.1.0";
    browser.shows(DIALOG, &format!("What is deleted Subscription archiver {both}")).await?;
    browser.click(&format!("{DIALOG}{}", button("Uninstall"))).await?;
    browser.shows(MAIN, "No operator is installed in this namespace.").await?;

    let form = Form::install(&browser, "archiver", "archiver").await?;
    form.run_on("infra").await?;
    form.press("Install").await?;
    becomes(["archiver.v1.0.0 Succeeded"], || csvs(&sandbox, "archiver")).await?;
    sandbox.objects.delete(SUBSCRIPTION, "archiver", "archiver").await?;
    let form = Form::install(&browser, "archiver", "archiver").await?;
    form.shows("The ClusterServiceVersion archiver.v1.0.0 in archiver has no Subscription").await
}
