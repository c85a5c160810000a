//! Two people edit one object, each in a window of their own.

use anyhow::Result;
use sandbox::{User, hosted, kinds::NODE_POOL};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const KEEP_BOTH: &str = "Keep both and continue";

#[tokio::test]
async fn keep_both_keeps_places_asks_about_clashes_and_undo_spares_later_edits() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    berth.patch(&space.url("a", "/config"), &passed_on(env("HOST=old URL=$(HOST) LOG=1"))).await?;
    let browser = Browser::signed_in(&berth).await?;
    SubscriptionTab::open(&browser, &space.namespace, "a").await?;
    let (mine, tab) =
        (browser.new_window().await?, SubscriptionTab::open(&browser, &space.namespace, "a").await?);
    let theirs = browser.client.window().await?;
    let edit_in = async |window| {
        browser.switch_to(window).await?;
        tab.edit("Environment variables").await
    };

    let dialog = edit_in(&mine).await?;
    let rows = dialog.section(VARIABLES);
    rows.add("DEBUG=1\t").await?;
    browser.fill(&rows.input(3, "Value"), "mine").await?;
    dialog.previews("LOG=mine").await?;
    let other = edit_in(&theirs).await?;
    browser.fill(&rows.input(1, "Value"), "new").await?;
    browser.fill(&rows.input(3, "Value"), "theirs").await?;
    browser.drag(&rows.input(3, "Reorder"), &rows.input(1, "Reorder")).await?;
    other.previews("Order of variables LOG, HOST, URL").await?;
    other.save().await?;
    browser.switch_to(&mine).await?;
    dialog.press("Save").await?;
    dialog.press(KEEP_BOTH).await?;
    dialog.shows("Keep mine Variable LOG=mine Keep theirs Variable LOG=theirs").await?;
    assert!(!dialog.can_save().await?);
    browser.screenshot("conflict").await?;
    dialog.press("Keep mine").await?;
    dialog.save().await?;
    assert_eq!(space.config("b").await?, env("LOG=mine HOST=new URL=$(HOST) DEBUG=1"));

    // YAML that is unfinished when the other change comes.
    let dialog = edit_in(&mine).await?;
    dialog.press("YAML").await?;
    browser.fill(YAML, "- HOST=new\n- URL=$(HOST)").await?;
    dialog.previews("Variable DEBUG=1").await?;
    let other = edit_in(&theirs).await?;
    rows.press("Paste a .env file").await?;
    browser.fill(&format!("{DIALOG}//textarea[@aria-label='Lines to paste']"), "PASTED=1").await?;
    other.save().await?;
    browser.switch_to(&mine).await?;
    dialog.press("Save").await?;
    dialog.shows("Variable PASTED=1").await?;
    browser.press(YAML, "\n- {name: LAST").await?;
    dialog.shows("1 error").await?;
    dialog.press(KEEP_BOTH).await?;
    browser.press(YAML, ", value: '1'}").await?;
    dialog.previews("LAST=1").await?;
    dialog.save().await?;
    assert_eq!(space.config("b").await?, env("HOST=new URL=$(HOST) LAST=1 PASTED=1"));

    browser.switch_to(&theirs).await?;
    browser.shows("//table[@aria-label='Events']", "Set: variable PASTED. By admin.").await?;
    browser.resize(1400, 1700).await?;
    browser.screenshot("saved-with-undo-and-events").await?;
    let undo = tab.dialog_from(&button("Undo")).await?;
    undo.previews("Variable PASTED=1").await?;
    browser.screenshot("undo").await?;
    undo.save().await?;
    assert_eq!(space.config("b").await?, env("HOST=new URL=$(HOST) LAST=1"));

    let dialog = edit_in(&theirs).await?;
    rows.press("Paste a .env file").await?;
    browser.fill(&format!("{DIALOG}//textarea[@aria-label='Lines to paste']"), "SWITCHED=1").await?;
    dialog.press("YAML").await?;
    assert!(browser.value(YAML).await?.contains("name: SWITCHED"));
    browser.assert_no_errors().await
}

#[tokio::test]
async fn a_confirmation_is_asked_again_for_another_plan_and_enter_gives_none() -> Result<()> {
    let sandbox = sandbox::Sandbox::inert().await?;
    sandbox.install_hypershift_crds(false).await?;
    hosted::create(&sandbox.objects, "a", &json!({"spec": {"replicas": 1}})).await?;
    // Up to HyperShift 4.17 this stops no rollout, so it waives no confirmation.
    let cluster = hosted::cluster("a", &json!({}));
    sandbox.objects.patch(&cluster, &json!({"spec": {"pausedUntil": "true"}})).await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;

    browser.open("/ns/clusters/nodepools/a-workers").await?;
    let dialog = Form::dialog_from(&browser, &button("Edit placement")).await?;
    let tolerations = dialog.section("Tolerations");
    tolerations.add("k").await?;
    dialog.tick("Yes, replace 1 node").await?;
    becomes(true, || dialog.can_save()).await?;
    browser.press(&tolerations.input(1, "Key"), ENTER).await?;
    let pool = Space::at(&sandbox.objects, hosted::NAMESPACE).object(NODE_POOL, "a-workers");
    sandbox.objects.patch(&pool, &json!({"spec": {"replicas": 4}})).await?;
    dialog.press("Save").await?;
    dialog.shows("The plan has changed").await?;
    assert!(!dialog.is_ticked("Yes, replace 4 nodes").await? && !dialog.can_save().await?);
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);
    browser.screenshot("plan-changed").await?;
    dialog.tick("Yes, replace 4 nodes").await?;
    dialog.save().await?;
    let undo = Form::dialog_from(&browser, &button("Undo")).await?;
    undo.tick("Yes, replace 4 nodes").await?;
    undo.save().await?;
    assert_eq!(berth.get(&pool_url("a", "")).await?.body["own"], json!({}));

    berth.patch(&space.url("a", "/config"), &passed_on(selector("x"))).await?;
    let dialog = SubscriptionTab::open(&browser, "one", "a").await?.edit("Node selector").await?;
    dialog.tick("Apply to its dependencies").await?;
    dialog.shows("This takes nodeSelector away from b.").await?;
    assert!(!dialog.can_save().await?);
    dialog.tick("Yes, take placement away from 1 operator").await?;
    dialog.save().await?;
    Form::dialog_from(&browser, &button("Undo")).await?.save().await?;
    assert_eq!(space.config("b").await?, selector("x"));
    Ok(())
}
