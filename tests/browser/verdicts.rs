use anyhow::Result;
use sandbox::{OlmOptions, Sandbox, troubles};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

/// Keeps the text of everything red that the page shows from now on, however briefly.
const WATCH_FOR_RED: &str = "window.red = [];
    const look = () => document.querySelectorAll('.status-danger, .pf-m-danger, .pf-m-red').forEach(it => window.red.push(it.textContent));
    new MutationObserver(look).observe(document.body, {subtree: true, childList: true, attributes: true});
    look();";

async fn with_troubles() -> Result<Sandbox> {
    Sandbox::live(OlmOptions { offers_troubles: true, ..OlmOptions::default() }).await
}

#[tokio::test]
async fn an_upgrade_goes_from_available_to_installed_with_nothing_red() -> Result<()> {
    let sandbox = with_troubles().await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let spec =
        json!({"channel": "stable-1.2", "startingCSV": "ledger.v1.0.0", "installPlanApproval": "Manual"});
    troubles::subscribe(&sandbox.objects, "ledger", spec).await?;
    let browser = Browser::signed_in(&berth).await?;
    browser.run(WATCH_FOR_RED).await?;

    browser.click(&link("Review and approve")).await?;
    browser.find(&button("Deny")).await?;
    browser.click(&button("Approve")).await?;
    browser.shows(MAIN, "1.0.0 is installed. 1.1.0 is available.").await?;
    browser.shows(MAIN, "Operator installed successfully").await?;
    assert_eq!(browser.count(&button("Deny")).await?, 0);
    browser.screenshot("upgrade-available").await?;

    browser.click(&button("Approve")).await?;
    browser.shows(MAIN, "1.1.0 is installed. 1.2.0 is available.").await?;
    browser.click(&link("Not now")).await?;
    browser.shows(MAIN, "Installed Upgrade available").await?;
    browser.click("//nav//a[.='Overview']").await?;
    browser.shows(MAIN, "Nothing is down or misplaced").await?;
    browser.click(&link("Review and approve")).await?;
    browser.click(&button("Approve")).await?;
    browser.shows(MAIN, "Ledger 1.2.0").await?;
    browser.shows(MAIN, "Operator installed successfully").await?;

    let conditions =
        Space::at(&sandbox.objects, "ledger").subscription("ledger").await?["status"]["conditions"]
            .to_string();
    assert!(conditions.contains("ResolutionFailed"), "OLM's complaint lingers: {conditions}");
    browser.click("//nav//a[.='Overview']").await?;
    browser.shows(MAIN, "Nothing needs attention Checked 1 operator").await?;
    browser.screenshot("overview-all-clear").await?;
    assert_eq!(browser.run("return window.red").await?, json!([]));
    Ok(())
}

#[tokio::test]
async fn an_operator_that_is_out_of_memory_says_so_everywhere_and_opens_its_resources() -> Result<()> {
    let sandbox = with_troubles().await?;
    let berth = Berth::with_controller(&sandbox).await?;
    troubles::add_all(&sandbox.objects).await?;
    let browser = Browser::signed_in(&berth).await?;
    for (name, path) in [
        ("list", "/operators"),
        ("catalog", "/catalog"),
        ("tab", "/ns/indexer/operators/indexer/subscription"),
        ("progress", "/ns/indexer/operators/indexer/installation"),
    ] {
        browser.open(path).await?;
        browser.shows(MAIN, "Down: out of memory").await?;
        browser.screenshot(&format!("troubles-{name}")).await?;
    }
    browser.open("/").await?;
    browser.shows(MAIN, "1.1.0 is available.").await?;
    browser.resize(1400, 1800).await?;
    browser.screenshot("troubles-overview").await?;
    let dialog = Form::dialog_from(&browser, "//li[.//strong[.='Indexer']]/div/button").await?;
    dialog.shows("limit memory=128Mi").await
}
