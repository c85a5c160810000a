use anyhow::Result;
use sandbox::{Sandbox, kinds::SUBSCRIPTION};
use serde_json::{Value, json};

use super::{driver::Browser, page_objects::*};
use crate::support::*;

#[tokio::test]
async fn the_tree_follows_the_cluster_and_handles_opt_outs_and_orphans() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space =
        Space::with(&sandbox.objects, "one", "top>plain top>special top>shared plain>deep other>shared")
            .await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let mut browser = Browser::start(true).await?;
    browser.sign_in(&berth).await?;
    let tab = SubscriptionTab::open(&browser, "one", "top").await?;
    assert_eq!(browser.run("return document.documentElement.className").await?, "pf-v6-theme-dark");

    space.configure("special", selector("own")).await?;
    space.offer("other", json!({"nodeSelector": {"zone": "other"}, "tolerations": [toleration("kept"), toleration("dropped")]})).await?;
    browser.shows(&tree_row("shared"), "zone=other Inherited from other").await?;
    space.offer("top", selector("top")).await?;
    browser.shows(&tree_row("deep"), "Same nodeSelector as top").await?;
    browser.click(&format!("{}//summary", tree_row("deep"))).await?;
    browser.shows(&tree_row("deep"), "zone=top Inherited from top").await?;
    browser
        .shows(&tree_row("special"), "zone=own Own Override Its own node selector overrides that of top.")
        .await?;
    browser.shows(&tree_row("shared"), "Conflict top and other disagree").await?;
    browser.screenshot("tree-dark").await?;

    let dialog = tab.toggle_inherit("plain").await?;
    dialog.previews("deep").await?;
    browser.screenshot("opt-out-dark").await?;
    dialog.save().await?;
    assert_eq!((space.config("plain").await?, space.config("deep").await?), (Value::Null, Value::Null));
    let switch = format!("{}//input", tree_row("plain"));
    becomes(false, || async { Ok(browser.find(&switch).await?.is_selected().await?) }).await?;
    tab.toggle_inherit("plain").await?.save().await?;
    assert_eq!(space.config("deep").await?, selector("top"));

    sandbox.objects.delete(SUBSCRIPTION, "one", "other").await?;
    browser.shows(&tree_row("shared"), "Orphaned, was inherited from other").await?;
    browser.screenshot("orphans-dark").await?;
    browser.resize(500, 1600).await?;
    browser.screenshot("tree-narrow-dark").await?;
    let settle = async |entry: &str, action: &str| {
        tab.dialog_from(&format!("{TREE}//*[code[.='{entry}']]{}", button(action))).await?.save().await
    };
    settle("kept", "Keep").await?;
    browser.shows(&tree_row("shared"), "kept Own").await?;
    tab.dialog_from(&button("Undo")).await?.save().await?;
    browser.shows(&tree_row("shared"), "kept Orphaned, was inherited from other").await?;
    for (entry, action) in [("kept", "Keep"), ("dropped", "Drop"), ("zone=other", "Drop")] {
        settle(entry, action).await?;
    }
    assert_eq!(
        space.config("shared").await?,
        json!({"nodeSelector": {"zone": "top"}, "tolerations": [toleration("kept")]})
    );
    browser.shows(&tree_row("shared"), "kept Own").await?;
    browser.assert_no_errors().await
}
