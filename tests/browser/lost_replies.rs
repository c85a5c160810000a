//! The console behind a connection that drops requests and loses replies.

use anyhow::Result;
use sandbox::{
    OlmOptions, Sandbox, User,
    kinds::{CSV, SUBSCRIPTION},
};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const READ_BACK: &str = "Saved, as reading the Subscription back shows.";

/// The next such write is made, and after it nothing gets through until the proxy is mended.
async fn cut_off(proxy: &Proxy, write: &str, press: impl Future<Output = Result<()>>) -> Result<()> {
    proxy.spoil(write, Fault::LostReply, 1);
    proxy.spoil("/api/v1/namespaces/", Fault::Dropped, 1000);
    press.await
}

#[tokio::test]
async fn a_dialog_says_saved_not_saved_or_not_known_and_a_late_reply_closes_nothing() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let proxy = Proxy::before(&berth).await?;
    let browser = Browser::behind(&proxy, &berth).await?;
    let tab = SubscriptionTab::open(&browser, &space.namespace, "a").await?;
    let adding = async |key: &str| {
        let dialog = tab.edit("Tolerations").await?;
        dialog.add(key).await?;
        dialog.previews(&format!("Toleration {key}")).await?;
        anyhow::Ok(dialog)
    };

    let dialog = adding("lost").await?;
    cut_off(&proxy, "PATCH /config", dialog.press("Save")).await?;
    dialog.shows("Not known yet whether it was saved").await?;
    browser.save_screenshot("outcome-not-known").await?;
    proxy.mend();
    browser.count_becomes("//dialog", 0).await?;
    browser.shows(MAIN, &format!("{READ_BACK} Undo")).await?;
    assert_eq!(writes_by_berth(&sandbox)?, ["subscriptions a", "subscriptions b"]);

    let dialog = tab.edit("Update approval").await?;
    dialog.tick("Manual").await?;
    dialog.previews("Approval Manual").await?;
    proxy.spoil("PATCH /updates", Fault::LostReply, 1);
    dialog.save().await?;
    assert_eq!((proxy.faults_left(), writes_by_berth(&sandbox)?.len()), (0, 3));

    let dialog = adding("slow").await?;
    proxy.spoil("PATCH /config", Fault::LateReply, 1);
    dialog.press("Save").await?;
    dialog.add("meanwhile").await?;
    proxy.release();
    dialog.shows("What you have typed since is not saved yet.").await?;
    dialog.save().await?;
    assert_eq!(
        space.config("b").await?,
        json!({"tolerations": (["lost", "slow", "meanwhile"].map(toleration))})
    );

    for (key, outcome) in [("late", "Saved 2 Subscriptions."), ("refused", "Subscription a: Not saved")] {
        let dialog = adding(key).await?;
        if key == "refused" {
            space.freeze(&["a"]).await?;
        }
        proxy.spoil("PATCH /config", Fault::Held, 1);
        browser.run("document.querySelector('[aria-label=Dismiss]').click()").await?;
        dialog.press("Save").await?;
        dialog.press("Cancel").await?;
        browser.discard(true).await?;
        let next = tab.edit("Annotations").await?;
        next.previews("Nothing.").await?;
        proxy.release();
        browser.shows(MAIN, outcome).await?;
        next.press("Cancel").await?;
    }
    browser.screenshot("late-failure").await
}

#[tokio::test]
async fn only_install_installs_and_a_lost_install_or_uninstall_is_read_back() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let proxy = Proxy::before(&berth).await?;
    let browser = Browser::behind(&proxy, &berth).await?;
    let namespace = "//input[@aria-label='Installed Namespace']";

    let form = Form::install(&browser, "tablestore", "").await?;
    form.press("Install").await?;
    form.shows("Choose a valid namespace first.").await?;
    browser.has_focus(namespace).await?;

    proxy.spoil("GET typo/install-site", Fault::Dropped, 2);
    form.set_namespace("typo").await?;
    form.press("Show advanced config options").await?;
    let tolerations = form.section("Tolerations");
    tolerations.add("not a key").await?;
    form.press("Install").await?;
    form.shows("The advanced config options need attention.").await?;
    browser.has_focus(&tolerations.input(1, "Key")).await?;
    browser.fill(&tolerations.input(1, "Key"), "node-role.kubernetes.io/infra").await?;
    form.shows("Install creates Namespace typo").await?;
    for input in [&tolerations.input(1, "Key"), namespace] {
        browser.press(input, &ENTER.repeat(2)).await?;
    }
    form.set_namespace("meant").await?;
    form.shows("Install creates Namespace meant").await?;
    assert_eq!((writes_by_berth(&sandbox)?, proxy.faults_left()), (Vec::<String>::new(), 0));

    cut_off(&proxy, "POST /subscriptions", form.press("Install")).await?;
    form.shows("Not known yet whether it was installed").await?;
    proxy.mend();
    browser.shows(MAIN, "Operator installed successfully").await?;
    assert_eq!(
        writes_by_berth(&sandbox)?.iter().filter(|it| !it.starts_with("clusterserviceversions")).count(),
        3
    );

    let everywhere = json!({"package": {"name": "tablestore", "catalog": "community-operators", "catalogNamespace": "openshift-marketplace"}, "mode": "AllNamespaces"});
    let install =
        berth.request(reqwest::Method::POST, "/api/v1/namespaces/openshift-operators/subscriptions");
    assert_eq!(Reply::to(install.json(&everywhere)).await?.body["existing"], json!(["meant", "tablestore"]));

    browser.click(&link("View Operator")).await?;
    browser.click(&button("Uninstall Operator")).await?;
    browser.shows(DIALOG, "What stays").await?;
    cut_off(&proxy, "DELETE /subscriptions", browser.click(&format!("{DIALOG}{}", button("Uninstall"))))
        .await?;
    browser.shows(DIALOG, "Not known yet whether it was uninstalled").await?;
    proxy.mend();
    browser.shows(MAIN, "No operator is installed in this namespace.").await?;
    assert!(
        sandbox.objects.list(SUBSCRIPTION, "meant").await?.is_empty()
            && sandbox.objects.list(CSV, "meant").await?.is_empty()
    );
    Ok(())
}
