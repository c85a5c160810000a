use anyhow::Result;
use sandbox::{kinds::POD, text};

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const APPLY: &str = "Apply to its dependencies";

#[tokio::test]
async fn two_saves_on_the_demo_move_all_of_odf_to_the_storage_nodes() -> Result<()> {
    let demo = Demo::start().await?;
    let browser = Browser::signed_in(&demo.berth).await?;
    browser.shows("//body", "Sandbox: a real Kubernetes control plane").await?;
    browser.open("/operators").await?;
    browser.shows(MAIN, "Rook-Ceph").await?;
    browser.screenshot("operators").await?;
    browser.click(&link("OpenShift Data Foundation")).await?;
    browser.shows(MAIN, "A stand-in for OpenShift Data Foundation.").await?;
    browser.screenshot("details").await?;
    browser.click(&link("Subscription")).await?;
    browser.shows(MAIN, "11 dependencies. Nothing is passed on. 0 of 10 pods running.").await?;
    browser.click(&format!("({TREE}//summary)[1]")).await?;
    browser.shows(TREE, "had untolerated taint").await?;
    browser.screenshot("odf-pending").await?;
    let tab = SubscriptionTab(&browser);

    let dialog = tab.edit("Tolerations").await?;
    dialog.shows("No Tolerations found").await?;
    assert!(dialog.is_ticked(APPLY).await?);
    dialog.take_suggestion("node-role.kubernetes.io/infra=reserved:NoSchedule").await?;
    dialog.previews("Rook-Ceph rook-ceph-operator-stable").await?;
    dialog.previews("Berth asks it to reinstall").await?;
    browser.screenshot("edit-tolerations").await?;
    dialog.save().await?;
    browser.shows(MAIN, "Saved 12 Subscriptions.").await?;

    let dialog = tab.edit("Node selector").await?;
    dialog.previews("Nothing.").await?;
    assert!(dialog.is_ticked(APPLY).await?);
    dialog.take_suggestion(STORAGE_LABEL).await?;
    dialog.tick(APPLY).await?;
    dialog.shows("11 dependencies will not get this").await?;
    dialog.tick(APPLY).await?;
    dialog.previews("Rook-Ceph").await?;
    browser.screenshot("edit-node-selector").await?;
    dialog.save().await?;

    browser
        .count_becomes(&format!("{TREE}//*[@class='pod'][contains(., 'Running on storage-')]"), 10)
        .await?;
    browser.shows(MAIN, "Passing on nodeSelector and tolerations. 10 of 10 pods running.").await?;
    browser.count_becomes(&format!("{TREE}//td[@data-label='Applied'][.='Applied']"), 9).await?;
    browser.shows("//main//header", "Installed").await?;
    browser.shows(&fact("Node selector"), STORAGE_LABEL).await?;
    browser.shows(&tree_row("Rook-Ceph"), "Same nodeSelector and tolerations as odf-operator").await?;
    browser.screenshot("odf-placed").await?;
    browser.open("/operators").await?;
    browser
        .shows("//tr[.//a[.='Rook-Ceph']]/td[@data-label='Runs on']", "infra, openshift-storage storage-")
        .await?;

    Space::at(&demo.objects, "openshift-storage").pods_run_on("storage", 10).await?;
    let pods = demo.objects.list(POD, "openshift-storage").await?;
    assert!(pods.iter().all(|pod| !text(&pod["spec"]["nodeName"]).starts_with("gpu")));
    let foreign = "return performance.getEntriesByType('resource').map((it) => it.name).filter((url) => !url.startsWith(location.origin))";
    assert_eq!(browser.run(foreign).await?, serde_json::json!([]));
    Ok(())
}
