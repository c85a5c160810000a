use anyhow::Result;
use sandbox::{User, hosted};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const VMS: &str = "//table[@aria-label='Virtual machines']/tbody/tr";

#[tokio::test]
async fn a_pending_pool_is_placed_on_its_tenants_nodes() -> Result<()> {
    let sandbox = with_hypershift().await?;
    let objects = &sandbox.objects;
    hosted::sample(objects).await?;
    objects
        .ensure(&hosted::pool(
            "cloud",
            "cloud-workers",
            &json!({"spec": {"platform": {"type": "AWS", "kubevirt": null}}}),
        ))
        .await?;
    let external = json!({"spec": {"platform": {"kubevirt": {"credentials": {"infraNamespace": "vms"}}}}});
    objects.ensure(&hosted::cluster("remote", &external)).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;

    browser.open("/nodepools").await?;
    browser.shows(MAIN, "The platform is AWS").await?;
    browser.shows(MAIN, "Its VMs run on external infrastructure").await?;
    browser.screenshot("nodepools").await?;
    browser.click(&link("tenant-a-workers")).await?;
    browser.count_becomes(&format!("{VMS}[contains(., 'untolerated taint')]"), 2).await?;
    browser.screenshot("nodepool-pending").await?;

    let dialog = Form::dialog_from(&browser, &button("Edit placement")).await?;
    dialog.take_suggestion("example.com/tenant=a:NoSchedule").await?;
    dialog.previews("A toleration permits a node and doesn't choose it.").await?;
    dialog.take_suggestion("example.com/tenant=a").await?;
    dialog.previews("Node selector example.com/tenant=a").await?;
    dialog.shows("HyperShift replaces 2 nodes").await?;
    assert!(!dialog.can_save().await?);
    dialog.tick("Yes, replace 2 nodes").await?;
    browser.screenshot("edit-placement").await?;
    dialog.save().await?;

    browser
        .count_becomes(
            &format!("{VMS}[td[2]='Running'][starts-with(td[3], 'tenant-a-')][td[4]='Current']"),
            2,
        )
        .await?;
    browser.count_becomes(VMS, 2).await?;
    assert!(vm_nodes(objects, "tenant-a").await?.iter().all(|node| node.starts_with("tenant-a-")));
    browser.screenshot("nodepool-placed").await?;

    hosted::create(objects, "guest", &json!({"spec": {"replicas": 0}})).await?;
    berth.patch(&pool_url("guest", "/placement"), &tenant_placement("a")).await?.outcomes();
    browser.open("/isolation").await?;
    browser.shows(MAIN, "clusters/guest, clusters/tenant-a Could be shared tenant-a-0, tenant-a-1").await?;
    browser.screenshot("isolation").await?;
    browser.resize(500, 1000).await?;
    browser.screenshot("isolation-narrow").await?;
    let dialog = Form::dialog_from(&browser, &button("Isolate guest-workers")).await?;
    // The other cluster's VMs are on both of its nodes.
    dialog.tick(LEAVE_PENDING).await?;
    dialog.save().await?;
    browser.shows(MAIN, "No two hosted clusters share a node, and none can.").await
}
