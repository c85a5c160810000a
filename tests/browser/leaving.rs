use anyhow::Result;
use sandbox::{OlmOptions, Sandbox, User};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

/// WebDriver would accept the browser's own question unseen.
const WOULD_ASK_ON_RELOAD: &str = "const event = document.createEvent('BeforeUnloadEvent');
    event.initEvent('beforeunload', false, true);
    return !dispatchEvent(event)";

#[tokio::test]
async fn every_way_out_of_an_edit_asks_first() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sandbox::sample::subscribe(&sandbox.objects, "shop", "tablestore", json!({})).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;
    browser.open("/ns/shop/operators/tablestore").await?;
    browser.click(&link("Subscription")).await?;
    let tab = SubscriptionTab(&browser);

    tab.edit("Node selector").await?.add(ESCAPE).await?;
    browser.count_becomes("//dialog", 0).await?;
    becomes("Edit node selector", || browser.run("return document.activeElement.title")).await?;

    let dialog = tab.edit("Node selector").await?;
    dialog.add(&format!("typed{ESCAPE}")).await?;
    browser.discard(false).await?;
    dialog.press("Cancel").await?;
    browser.discard(false).await?;
    browser.run("setTimeout(() => history.back())").await?;
    browser.discard(false).await?;
    assert_eq!(browser.value(&dialog.input(1, "Key")).await?, "typed");
    assert!(browser.client.current_url().await?.path().ends_with("/subscription"));
    assert_eq!(browser.run(WOULD_ASK_ON_RELOAD).await?, true);
    browser.run("setTimeout(() => history.back())").await?;
    browser.discard(true).await?;
    browser.shows(MAIN, "ClusterServiceVersion details").await?;
    browser.count_becomes("//dialog", 0).await?;
    assert_eq!(browser.run(WOULD_ASK_ON_RELOAD).await?, false);

    let form = Form::install(&browser, "orders", "fresh").await?;
    browser.click("//nav//a[.='NodePools']").await?;
    browser.discard(false).await?;
    form.shows("Install creates Namespace fresh").await?;
    browser.click(&link("Cancel")).await?;
    browser.discard(true).await?;
    browser.shows(MAIN, "Software Catalog").await?;
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);
    browser.assert_no_errors().await
}
