//! Several windows and tabs of one browser.

use anyhow::Result;
use reqwest::Method;
use sandbox::{User, text};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const TOKEN_INPUT: &str = "//input[@id='token']";

async fn streams(berth: &Berth) -> Result<String> {
    let metrics = Reply::to(berth.anonymous(Method::GET, "/metrics")).await?.body;
    Ok(text(&metrics).lines().find_map(|line| line.strip_prefix("berth_live_streams ")).unwrap().to_owned())
}

#[tokio::test]
async fn signing_out_ends_every_window_and_says_so_where_it_fails() -> Result<()> {
    let (sandbox, space) = Space::shared("private").await?;
    let berth = Berth::for_team(&sandbox, &[]).await?;
    let proxy = Proxy::before(&berth).await?;
    let browser = Browser::behind(&proxy, &berth).await?;
    let sign_in = async |user| browser.fill(TOKEN_INPUT, &(sandbox.control_plane.token(user)? + ENTER)).await;

    sign_in(User::Admin).await?;
    browser.shows("//header", "admin").await?;
    SubscriptionTab::open(&browser, &space.namespace, "private")
        .await?
        .edit("Tolerations")
        .await?
        .add("typed")
        .await?;
    let first = browser.new_window().await?;
    becomes("2", || streams(&berth)).await?;

    proxy.spoil("DELETE /sign-in", Fault::Status(502), 1);
    browser.click(&button("Sign out")).await?;
    browser.shows(MAIN, "You may still be signed in").await?;
    browser.click(&button("Sign out")).await?;
    browser.find(TOKEN_INPUT).await?;
    becomes("0", || streams(&berth)).await?;
    // The guest has rights in other tests' namespaces, and Berth would lead there.
    sign_in(User::Viewer).await?;
    browser.shows("//header", "viewer").await?;

    browser.switch_to(&first).await?;
    browser.shows("//header", "viewer").await?;
    browser.shows(MAIN, "Restricted access").await?;
    assert_eq!(browser.count("//dialog | //*[contains(text(), 'private')]").await?, 0);
    Ok(())
}

#[tokio::test]
async fn background_tabs_hold_no_connection_and_a_search_stays_as_typed() -> Result<()> {
    let (sandbox, space) = Space::shared("a b").await?;
    let waiting = json!({"type": "InstallPlanPending", "status": "True", "reason": "RequiresApproval"});
    let status =
        json!({"status": {"currentCSV": "b.v2", "state": "UpgradePending", "conditions": [waiting]}});
    sandbox.objects.patch_status(&space.object(sandbox::kinds::SUBSCRIPTION, "b"), &status).await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;
    let (search, rows) = ("//input[@aria-label='Search by name']", "//table/tbody/tr");

    browser.open(&format!("/ns/{}/operators", space.namespace)).await?;
    browser.fill(search, "upgrade available").await?;
    browser.count_becomes(rows, 1).await?;
    browser.click("//nav//a[.='Installed Operators']").await?;
    browser.count_becomes(rows, 2).await?;
    browser.fill(search, "50%25 x+&y").await?;
    browser.client.refresh().await?;
    assert_eq!(browser.value(search).await?, "50%25 x+&y");
    browser.click(&button("Clear all filters")).await?;

    for _ in 0..6 {
        browser.click_in_background(&link("a")).await?;
    }
    let opened = "route=\"/api/v1/namespaces/{namespace}/subscriptions/{name}\",status=\"200\"} 6\n";
    becomes(true, || async { Ok(text(&berth.get("/metrics").await?.body).contains(opened)) }).await?;
    assert_eq!(streams(&berth).await?, "1");
    Ok(())
}
