//! Logging in through the real OIDC provider, with the chart's roles.

use anyhow::Result;
use sandbox::{
    OidcProvider, OlmOptions, Sandbox, eventually,
    kinds::{CONSOLE, SUBSCRIPTION},
    sample,
};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const SIGN_IN: &str = "//dialog[contains(@class, 'sign-in')]";

/// On the provider's own pages.
async fn enter(browser: &Browser, user: &str) -> Result<()> {
    browser.fill("//input[@name='login']", user).await?;
    browser.fill("//input[@name='password']", &format!("any{ENTER}")).await?;
    browser.click(&button("Continue")).await
}

async fn sign_out(browser: &Browser) -> Result<()> {
    browser.click(&button("Sign out")).await?;
    browser.shows(SIGN_IN, "Berth does only what you may do yourself.").await?;
    let statuses =
        "return Promise.all([fetch('/api/v1/session'), fetch('/api/v1/sign-in/renewal', {method: 'POST'})])
        .then((replies) => replies.map((it) => it.status))";
    assert_eq!(browser.run(statuses).await?, json!([401, 401]));
    Ok(())
}

#[tokio::test]
async fn a_viewer_an_editor_and_an_admin_log_in_do_their_own_work_and_are_out_afterwards() -> Result<()> {
    let provider = OidcProvider::start().await?;
    let sandbox = Sandbox::from_scratch(Some(&provider)).await?.with_olm(OlmOptions::default()).await?;
    let (objects, shop) = (&sandbox.objects, Space::at(&sandbox.objects, "shop"));
    sample::strand(objects, &[sample::SHOP]).await?;
    sandbox.add_console().await?;
    install_chart(&sandbox, "--set replicas=0").await?;
    let bindings = "oc create clusterrolebinding vera --clusterrole=berth-berth-viewer --user=vera
        oc create rolebinding ed -n shop --clusterrole=berth-berth-editor --user=ed
        oc create clusterrolebinding ada --clusterrole=berth-berth-admin --user=ada";
    shell(&sandbox, bindings).await?;
    let berth = with_oidc(&sandbox, &provider, "127.0.0.1:0").await?;
    let mut browser = Browser::start(false).await?;
    browser.visit(&format!("{}/auth/callback?state=stale&code=used", berth.origin())).await?;
    browser.shows(MAIN, "This login was not started in this browser").await?;
    browser.screenshot("login-failed").await?;
    browser.sign_in(&berth).await?;

    browser.open("/ns/shop/operators/orders/subscription").await?;
    browser.shows(SIGN_IN, "come back to this page").await?;
    browser.resize(500, 800).await?;
    browser.screenshot("login-narrow").await?;
    browser.resize(1400, 1000).await?;
    browser.click(&button("Log in")).await?;
    enter(&browser, "vera+groups").await?;
    browser.shows("//header", "vera").await?;
    browser.shows(&fact("Tolerations"), "0 tolerations").await?;
    browser.shows("//footer", concat!("Berth ", env!("CARGO_PKG_VERSION"), " (")).await?;
    assert_eq!(browser.count(&format!("{}//button", fact("Tolerations"))).await?, 0);
    let write = "return fetch('/api/v1/namespaces/shop/subscriptions/orders/config',
        {method: 'PATCH', headers: {'content-type': 'application/json'}, body: '{\"tolerations\": [{\"operator\": \"Exists\"}]}'}).then((it) => it.status)";
    assert_eq!(browser.run(write).await?, 403);
    sign_out(&browser).await?;

    // The provider asks again who it is. This user's tokens run out every few seconds.
    browser.click(&button("Log in")).await?;
    enter(&browser, "ed+brief").await?;
    browser.shows(MAIN, "Namespace: shop").await?;
    browser.click("//nav//a[.='Software Catalog']").await?;
    browser.click("//a[strong[.='Shipping']]").await?;
    browser.click(&format!("{DIALOG}//a[.='Install']")).await?;
    let form = Form::on_page(&browser);
    form.shows("Install creates Subscription shipping.").await?;
    assert!(form.is_ticked("A specific namespace on the cluster").await?);
    form.press("Install").await?;
    eventually("the Subscription", || objects.get(SUBSCRIPTION, "shop", "shipping")).await?;

    let dialog = SubscriptionTab::open(&browser, "shop", "orders").await?.edit("Tolerations").await?;
    dialog.add("kept").await?;
    dialog.previews("Toleration kept").await?;
    browser.client.delete_all_cookies().await?;
    // The page may have noticed by itself already.
    browser.run("document.querySelector('dialog:not(.sign-in) [type=submit]').click()").await?;
    browser.shows(SIGN_IN, "Your login has expired.").await?;
    browser.screenshot("login-expired").await?;
    let page = browser.client.window().await?;
    browser.click(&button("Log in")).await?;
    let windows = || async { Ok(browser.client.windows().await?.len()) };
    becomes(2, windows).await?;
    browser.switch_to(browser.client.windows().await?.iter().find(|it| **it != page).unwrap()).await?;
    // The provider still knows the user. The tab closes itself, perhaps before the click is answered.
    browser.find(&button("Continue")).await?.click().await.ok();
    becomes(1, windows).await?;
    browser.switch_to(&page).await?;
    browser.count_becomes("//dialog", 0).await?;
    assert_eq!(shop.config("orders").await?, json!({"tolerations": [toleration("kept")]}));
    browser.open("/policies").await?;
    browser.shows(MAIN, "Restricted access").await?;
    sign_out(&browser).await?;

    for (api_version, kind, spec, status) in [
        ("operator.openshift.io/v1", "CloudCredential", json!({"credentialsMode": "Manual"}), json!({})),
        (
            "config.openshift.io/v1",
            "Authentication",
            json!({"serviceAccountIssuer": "https://example.com"}),
            json!({}),
        ),
        ("config.openshift.io/v1", "Infrastructure", json!({}), json!({"platformStatus": {"type": "AWS"}})),
    ] {
        objects.ensure(&json!({"apiVersion": api_version, "kind": kind, "metadata": {"name": "cluster"}, "spec": spec, "status": status})).await?;
    }
    browser.open("/catalog/install?name=odf-operator&catalog=redhat-operators&catalogNamespace=openshift-marketplace").await?;
    browser.click(&button("Log in")).await?;
    enter(&browser, "ada").await?;
    form.shows("It adds to the OpenShift console's plugins.").await?;
    assert!(form.is_ticked("Enable odf-console").await? && form.is_ticked("Manual").await?);
    form.press("Install").await?;
    let role = "//input[@aria-label='Role ARN']";
    browser.has_focus(role).await?;
    browser.fill(role, " arn:aws:iam::1:role/odf ").await?;
    browser.screenshot("install-on-openshift").await?;
    form.run_on("infra").await?;
    form.shows("It adds to the OpenShift console's plugins.").await?;
    form.press("Install").await?;
    let odf =
        eventually("ODF", || objects.get(SUBSCRIPTION, sample::ODF.0, "odf-operator")).await?["spec"].take();
    assert_eq!(
        (&odf["config"]["env"], &odf["installPlanApproval"]),
        (&json!([{"name": "ROLEARN", "value": "arn:aws:iam::1:role/odf"}]), &json!("Manual"))
    );
    assert_eq!(
        objects.get(CONSOLE, "", "cluster").await?["spec"]["plugins"],
        json!(["monitoring-plugin", "odf-console"])
    );
    Ok(())
}
