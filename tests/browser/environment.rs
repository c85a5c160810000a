use anyhow::Result;
use sandbox::User;
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

#[tokio::test]
async fn variables_are_pasted_reordered_and_typed_without_list_rights() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let rules = json!([{"resources": ["subscriptions", "clusterserviceversions", "deployments"], "verbs": ["get", "list", "watch", "patch"]}]);
    space.grant_guest(rules).await?;
    let berth = Berth::api(&sandbox, User::Guest).await?;
    let browser = Browser::signed_in(&berth).await?;
    let dialog =
        SubscriptionTab::open(&browser, &space.namespace, "a").await?.edit("Environment variables").await?;
    let rows = dialog.section(VARIABLES);
    rows.shows(&format!(
        "You may not list ConfigMaps and Secrets in {}, so type their names.",
        space.namespace
    ))
    .await?;

    rows.add("").await?;
    browser
        .paste(&rows.input(1, "Name"), "# proxy\r\nexport HTTP_PROXY=http://p\r\nCERT=\"a\r\nb\r\n")
        .await?;
    rows.shows("Line 3: the quote is never closed.").await?;
    browser.screenshot("environment-paste").await?;
    browser.press(&format!("{DIALOG}//textarea[@aria-label='Lines to paste']"), "\u{E003}\"").await?;
    rows.press("Add variables").await?;
    rows.shows("Setting HTTP_PROXY stops OLM").await?;
    browser.paste(&rows.input(1, "Name"), "FIRST=<b>1</b>\nSECOND=2").await?;

    browser.press(&rows.input(1, "Reorder"), "\u{E015}").await?;
    browser.has_focus(&rows.input(2, "Reorder")).await?;
    browser.drag(&rows.input(4, "Reorder"), &rows.input(1, "Reorder")).await?;

    rows.add("TOKEN").await?;
    rows.choose(5, "From", "Secret").await?;
    browser.fill(&rows.input(5, "ConfigMap or Secret"), "login").await?;
    rows.shows("This can't be empty.").await?;
    assert!(!dialog.can_save().await?);
    browser.fill(&rows.input(5, "Key"), "token").await?;
    rows.tick("Optional").await?;
    rows.add("NODE").await?;
    rows.choose(6, "From", "Pod field").await?;
    browser.press(&rows.input(6, "Field path"), "nodeN\u{E015}").await?;
    browser.screenshot("environment-picker").await?;
    browser.press(&rows.input(6, "Field path"), "\u{E007}").await?;
    dialog.tick("Apply to its dependencies").await?;
    browser.resize(500, 1000).await?;
    browser.screenshot("environment-narrow").await?;
    dialog.save().await?;

    let expected = json!({"env": [
        {"name": "CERT", "value": "a\nb"},
        {"name": "SECOND", "value": "2"},
        {"name": "FIRST", "value": "<b>1</b>"},
        {"name": "HTTP_PROXY", "value": "http://p"},
        {"name": "TOKEN", "valueFrom": {"secretKeyRef": {"name": "login", "key": "token", "optional": true}}},
        {"name": "NODE", "valueFrom": {"fieldRef": {"fieldPath": "spec.nodeName"}}},
    ]});
    assert_eq!((space.config("a").await?, space.config("b").await?), (expected.clone(), expected));
    Ok(())
}
