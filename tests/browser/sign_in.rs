use anyhow::Result;
use reqwest::Method;
use sandbox::Sandbox;
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const SIGN_IN: &str = "//dialog[contains(@class, 'sign-in')]";

#[tokio::test]
async fn an_expired_token_leads_back_to_sign_in_and_loses_nothing() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    let rights = "oc create role editor -n one --verb=get,list,watch,patch --resource=subscriptions,clusterserviceversions,deployments,pods
        oc create rolebinding editor -n one --role=editor --serviceaccount=one:editor";
    shell(&sandbox, rights).await?;
    let new_token =
        || shell(&sandbox, "oc create serviceaccount editor -n one >&2; oc create token editor -n one");
    let (berth, token) = (Berth::for_team(&sandbox, &[]).await?, new_token().await?);
    let proxy = Proxy::before(&berth).await?;
    let browser = Browser::behind(&proxy, &berth).await?;
    let enter =
        async |token: &str| browser.fill("//input[@id='token']", &format!("{}\u{E007}", token.trim())).await;

    browser.open("/ns/one/operators/a/subscription").await?;
    enter("wrong").await?;
    browser.shows(SIGN_IN, "Credentials refused").await?;
    browser.screenshot("sign-in").await?;
    enter(&token).await?;
    browser.shows("//header", "system:serviceaccount:one:editor").await?;
    browser.shows("//body", "No Berth controller is known to run.").await?;
    assert_eq!(
        browser.run("return document.cookie + localStorage.length + sessionStorage.length").await?,
        "00"
    );
    browser.screenshot("no-controller").await?;
    let dialog = SubscriptionTab(&browser).edit("Tolerations").await?;
    dialog.add("kept").await?;
    dialog.previews("Toleration kept").await?;

    shell(&sandbox, "oc delete serviceaccount editor -n one").await?;
    becomes(401, || async {
        Ok(Reply::to(berth.anonymous(Method::GET, &space.url("a", "")).bearer_auth(token.trim()))
            .await?
            .status)
    })
    .await?;
    // The page notices by itself, and the save's own 401 comes only after the new token has been accepted.
    proxy.spoil("PATCH /config", Fault::LateReply, 1);
    browser.run("document.querySelector('dialog:not(.sign-in) [type=submit]').click()").await?;
    browser.shows(SIGN_IN, "Your token has expired.").await?;
    becomes(0, || async { Ok(proxy.faults_left()) }).await?;
    enter(&new_token().await?).await?;
    browser.count_becomes(SIGN_IN, 0).await?;
    proxy.release();
    browser.count_becomes("//dialog", 0).await?;
    assert_eq!(space.config("b").await?, json!({"tolerations": [toleration("kept")]}));

    browser.click(&button("Sign out")).await?;
    browser.shows(SIGN_IN, "Berth does only what you may do yourself.").await
}
