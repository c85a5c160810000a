use anyhow::Result;
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

fn finding(title: &str) -> String {
    format!("//li[@class='finding'][.//strong[.='{title}']]")
}

#[tokio::test]
async fn findings_are_fixed_from_the_front_page_without_typing() -> Result<()> {
    let demo = Demo::start().await?;
    let browser = Browser::signed_in(&demo.berth).await?;
    let odf = finding("OpenShift Data Foundation");
    browser.resize(1440, 900).await?;
    browser.shows(&finding("ux-backend-server"), "Unschedulable, not managed by OLM").await?;
    browser.shows(&finding("tenant-a-workers"), "2 VMs can't be scheduled.").await?;
    browser.shows("//section[@aria-label='Unschedulable']", "OpenShift Data Foundation").await?;
    browser.shows("//header", "Cluster sandbox").await?;
    for answer in ["//section[@aria-label='What runs where']", &odf] {
        browser.is_in_view(answer).await?;
    }
    browser.screenshot("overview").await?;
    browser.tab_to(&format!("{odf}/button")).await?;
    browser.keys("\n").await?;
    browser
        .shows(&odf, "The taint node-role.kubernetes.io/infra=reserved:NoSchedule is not tolerated.")
        .await?;

    let dialog = Form::dialog_from(&browser, &format!("{odf}/div/button")).await?;
    browser.shows(&dialog.group("infra, openshift-storage"), "Can run here").await?;
    browser.shows(&dialog.group("GPU"), "Can't run here").await?;
    dialog.previews("Rook-Ceph").await?;
    dialog.shows("Can run on \"infra, openshift-storage\" Changes 12 Subscriptions.").await?;
    for answer in [dialog.group("infra, openshift-storage"), format!("{DIALOG}//*[@class='verdict']")] {
        browser.is_in_view(&answer).await?;
    }
    browser.screenshot("fix-odf").await?;
    dialog.save().await?;
    Space::at(&demo.objects, "openshift-storage").pods_run_on("storage", 10).await?;
    browser.count_becomes(&format!("{odf} | {}", finding("ux-backend-server")), 0).await?;
    browser
        .click("//li[@aria-label='infra, openshift-storage']//button[starts-with(., 'Show more')]")
        .await?;
    browser.shows("//li[@aria-label='infra, openshift-storage']", "Rook-Ceph 1 pod").await?;

    let dialog = Form::dialog_from(&browser, &format!("{}/div/button", finding("tenant-a-workers"))).await?;
    dialog.tick("Yes, replace 2 nodes").await?;
    dialog.save().await?;
    browser.shows("//li[@aria-label='tenant=a']", "tenant-a-workers 2 VMs").await?;
    browser.resize(500, 1600).await?;
    browser.screenshot("overview-narrow").await?;

    // Picking a group from a dialog for one field brings in the other, and a second pick replaces the first.
    let dialog = SubscriptionTab::open(&browser, "shop", "orders").await?.edit("Node selector").await?;
    dialog.add("typo").await?;
    dialog.shows("No node could run orders-controller").await?;
    dialog.previews("Node selector typo").await?;
    assert!(!dialog.can_save().await?);
    browser.screenshot("node-fit-narrow").await?;
    dialog.run_on("tenant=b").await?;
    dialog.run_on("infra").await?;
    dialog.previews("Toleration node-role.kubernetes.io/infra").await?;
    dialog.save().await?;
    let expected =
        json!({"nodeSelector": {"node-role.kubernetes.io/infra": ""}, "tolerations": [infra_toleration()]});
    assert_eq!(Space::at(&demo.objects, "shop").config("orders").await?, expected);
    Ok(())
}
