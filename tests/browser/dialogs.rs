use anyhow::Result;
use sandbox::{OlmOptions, Sandbox, User, sample};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

#[tokio::test]
async fn the_tolerations_editor_checks_as_you_type_and_spares_what_is_stored() -> Result<()> {
    let (sandbox, space) = Space::shared("a").await?;
    let odd =
        [json!({"key": "<b>odd</b>", "operator": "exists", "effect": ""}), json!({"operator": "Exists"})];
    space.configure("a", json!({"tolerations": odd})).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;
    let tab = SubscriptionTab::open(&browser, &space.namespace, "a").await?;

    let dialog = tab.edit("Tolerations").await?;
    dialog.shows("It is saved back as it is").await?;
    dialog.shows("With no key, this matches taints of every key.").await?;
    dialog.add("no good").await?;
    dialog.shows("Spaces are not allowed.").await?;
    assert!(!dialog.can_save().await?);
    browser.fill(&dialog.input(3, "Key"), " gpu=true:noexecute").await?;
    assert_eq!(browser.value(&dialog.input(3, "Value")).await?, "true");
    browser.fill(&dialog.input(3, "Toleration seconds"), "soon").await?;
    dialog.shows("This must be a whole number.").await?;
    browser.screenshot("tolerations-errors").await?;
    browser.resize(500, 1000).await?;
    browser.screenshot("tolerations-narrow").await?;
    browser.resize(1400, 1000).await?;
    browser.fill(&dialog.input(3, "Toleration seconds"), "30").await?;

    dialog.add("removed").await?;
    dialog.add("any=value\t").await?;
    browser.click(&dialog.input(4, "Remove")).await?;
    dialog.choose(4, "Operator", "Exists").await?;
    assert_eq!(
        browser.find(&dialog.input(4, "Value")).await?.prop("readOnly").await?.as_deref(),
        Some("true")
    );
    dialog.press("Add more").await?;
    dialog.previews("gpu=true:NoExecute for 30 s").await?;
    dialog.save().await?;
    let typed = json!({"key": "gpu", "operator": "Equal", "value": "true", "effect": "NoExecute", "tolerationSeconds": 30});
    assert_eq!(space.config("a").await?, json!({"tolerations": [odd[0], odd[1], typed, toleration("any")]}));
    browser.shows(TREE, "<b>odd</b>").await?;

    space.configure("a", json!({"tolerations": null})).await?;
    let dialog = tab.edit("Tolerations").await?;
    dialog.press("Tolerate every taint").await?;
    dialog.previews("GPU and control-plane nodes").await?;
    assert!(!dialog.can_save().await?);
    browser.screenshot("tolerate-everything").await?;
    dialog.tick("Yes, tolerate every taint").await?;
    dialog.save().await?;
    assert_eq!(space.config("a").await?, json!({"tolerations": [{"operator": "Exists"}]}));

    browser.assert_no_errors().await
}

#[tokio::test]
async fn neither_a_stale_nor_a_partial_save_loses_what_was_typed() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b a>c other>c").await?;
    space.freeze(&["b"]).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;
    let dialog = SubscriptionTab::open(&browser, &space.namespace, "a").await?.edit("Tolerations").await?;
    dialog.add("mine").await?;
    dialog.previews("Shared with other").await?;
    dialog.previews("Toleration mine").await?;

    space.configure("a", json!({"tolerations": [toleration("theirs")]})).await?;
    dialog.press("Save").await?;
    dialog.shows("This Subscription changed while you were editing").await?;
    dialog.shows("Toleration theirs").await?;
    assert_eq!(browser.value(&dialog.input(1, "Key")).await?, "mine");
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);
    browser.screenshot("stale").await?;

    dialog.press("Keep both and continue").await?;
    dialog.press("Save").await?;
    dialog.shows("frozen for the audit").await?;
    dialog.previews("Toleration mine").await?;
    browser.screenshot("saved-in-part").await?;
    space.thaw("b").await?;
    dialog.save().await?;
    for name in ["a", "b", "c"] {
        assert_eq!(
            space.config(name).await?,
            json!({"tolerations": [toleration("mine"), toleration("theirs")]})
        );
    }
    space.freeze(&["b"]).await?;
    let dialog = SubscriptionTab(&browser).edit("Tolerations").await?;
    dialog.add("more").await?;
    dialog.press("Save").await?;
    dialog.shows("Saved in part").await?;
    dialog.previews("Toleration more").await?;
    space.thaw("b").await?;
    assert_eq!(berth.patch(&space.url("a", "/config"), &json!({})).await?.outcomes(), ["b updated"]);
    dialog.save().await?;
    browser.shows(MAIN, "Already saved. Undo").await?;
    browser.assert_no_errors().await
}

#[tokio::test]
async fn a_namespace_editor_changes_approval_channel_and_placement() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::strand(&sandbox.objects, &[sample::SHOP]).await?;
    let berth = Berth::api(&sandbox, User::Editor).await?;
    let browser = Browser::signed_in(&berth).await?;
    browser.shows(MAIN, "Namespace: shop").await?;
    browser.open("/operators").await?;
    browser.shows(MAIN, "Restricted access").await?;
    browser.click(&link("go to shop")).await?;
    browser.click("//nav//a[.='Overview']").await?;
    browser.shows(MAIN, "You may not list CatalogSources, Namespaces, NodePools and Nodes.").await?;
    browser.screenshot("overview-editor").await?;
    browser.click("//nav//a[.='Nodes']").await?;
    browser.shows(MAIN, "Restricted access You may not list Nodes.").await?;
    browser.screenshot("nodes-forbidden").await?;
    browser.client.back().await?;
    browser.click(&link("Orders")).await?;

    let tab = SubscriptionTab(&browser);

    let dialog = tab.edit("Tolerations").await?;
    dialog.shows("You may not list nodes, so there is no preview").await?;
    dialog.add("node-role.kubernetes.io/infra").await?;
    dialog.previews("OLM will be slow").await?;
    dialog.save().await?;
    browser.shows(MAIN, "OLM will be slow").await?;
    browser.shows(&tree_row("Tablestore"), "Not applied: tolerations").await?;
    browser.screenshot("saved-not-applied").await?;

    let dialog = tab.edit("Update approval").await?;
    dialog.previews("Nothing.").await?;
    assert!(!dialog.can_save().await?);
    dialog.tick("Manual").await?;
    dialog.shows("Manual approval applies to all operators in a namespace").await?;
    dialog.save().await?;
    let dialog = tab.edit("Update channel").await?;
    dialog.tick("fast").await?;
    dialog.previews("Channel fast").await?;
    dialog.shows("orders.v1.1.0").await?;
    browser.screenshot("channel").await?;
    dialog.save().await?;
    browser.shows(&fact("Upgrade status"), "1 requires approval").await?;
    browser.click(&link("Tablestore")).await?;
    browser.shows(&fact("Update approval"), "Functioning as manual").await?;
    let dialog = SubscriptionTab(&browser).edit("Update approval").await?;
    dialog.shows("Updates in this namespace still wait for approval").await?;
    browser.screenshot("functioning-as-manual").await?;
    browser.assert_no_errors().await
}

#[tokio::test]
async fn two_hundred_rows_with_long_names_fit_and_one_can_be_edited() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let variable = |at: usize| json!({"name": format!("V{}{at}", "ERY_LONG_".repeat(at % 12)), "value": "value ".repeat(at % 40)});
    let mut env: Vec<_> = (1..=200).map(variable).collect();
    space.configure("a", json!({"env": env})).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let mut browser = Browser::start(true).await?;
    browser.sign_in(&berth).await?;
    let tab = SubscriptionTab::open(&browser, &space.namespace, "a").await?;
    browser.screenshot("many-entries-dark").await?;

    let dialog = tab.edit("Environment variables").await?;
    browser.fill(&dialog.section(VARIABLES).input(200, "Value"), "x").await?;
    dialog.previews("200=x").await?;
    browser.screenshot("many-rows-dark").await?;
    dialog.save().await?;
    env[199]["value"] = "x".into();
    assert_eq!(space.config("a").await?, json!({"env": env}));
    browser.assert_no_errors().await
}
