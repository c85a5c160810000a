use anyhow::Result;
use sandbox::{OlmOptions, Sandbox, User, sample};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const TILES: &str = "//a[@class='tile']";
const KEYWORD: &str = "//input[@aria-label='Filter by keyword']";

#[tokio::test]
async fn a_viewer_searches_a_thousand_packages_and_is_offered_no_install() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions { filler_packages: 1000, ..OlmOptions::default() }).await?;
    sample::subscribe(&sandbox.objects, "shop", "tablestore", json!({})).await?;
    let berth = Berth::api(&sandbox, User::Viewer).await?;
    let browser = Browser::signed_in(&berth).await?;
    browser.open("/catalog").await?;
    browser.shows(MAIN, "1014 items").await?;
    browser.count_becomes(TILES, 48).await?;
    browser.screenshot("catalog").await?;
    browser.click(&button("Show more")).await?;
    browser.count_becomes(TILES, 96).await?;

    browser.fill(KEYWORD, " TABLE ").await?;
    browser.count_becomes(TILES, 2).await?;
    becomes(json!(true), || browser.run("return document.querySelector('.tile img').naturalWidth > 0"))
        .await?;
    browser.click("//label[.='Installed (1)']").await?;
    browser.count_becomes(TILES, 1).await?;
    browser.shows(TILES, "Community (stand-in)").await?;
    browser.resize(500, 1000).await?;
    browser.screenshot("catalog-narrow").await?;
    browser.click(TILES).await?;
    browser.shows(DIALOG, "Installed in shop You may not install operators here.").await?;
    assert_eq!(browser.count(&button("Uninstall")).await?, 0);
    browser.screenshot("package-narrow").await?;

    browser.client.back().await?;
    browser.count_becomes("//dialog", 0).await?;
    browser.client.refresh().await?;
    browser.count_becomes(TILES, 1).await?;
    assert_eq!(browser.value(KEYWORD).await?, " TABLE ", "the filters are in the address");
    browser.click(&button("Storage")).await?;
    browser.click(&button("Clear all filters")).await?;
    browser.shows(MAIN, "1014 items").await?;

    let admin = Berth::api(&sandbox, User::Admin).await?;
    let mut browser = browser;
    browser.sign_in(&admin).await?;
    browser.open("/catalog/install?name=fleet-agent&catalog=community-operators&catalogNamespace=openshift-marketplace").await?;
    browser.shows(MAIN, "Fleet Agent can't be installed").await
}
