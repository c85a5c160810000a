use anyhow::Result;
use rustix::process::Signal;
use sandbox::{
    Sandbox, User,
    kinds::{CSV, SUBSCRIPTION},
};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const ROWS: &str = "//table[@aria-label='Installed Operators']/tbody/tr";
const SEARCH: &str = "//input[@aria-label='Search by name']";

#[tokio::test]
async fn operators_can_be_found_by_namespace_and_name() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "parent>child child>grandchild loner").await?;
    Space::with(&sandbox.objects, "two", &format!("a-{}-name", "very-long".repeat(20))).await?;
    sandbox.objects.delete(SUBSCRIPTION, "one", "loner").await?;
    let description = "**Bold** <script>window.pwned = 1</script> [link](javascript:alert(1))";
    sandbox
        .objects
        .patch(&space.object(CSV, "loner.v1"), &json!({"spec": {"description": description}}))
        .await?;
    let berth = Berth::api(&sandbox, User::Admin).await?;
    let browser = Browser::signed_in(&berth).await?;
    browser.open("/operators").await?;
    browser.count_becomes(ROWS, 5).await?;
    browser.screenshot("operators-long-name").await?;

    browser.fill(SEARCH, " GRAND").await?;
    browser.count_becomes(ROWS, 3).await?;
    browser.shows(&format!("{ROWS}[@data-depth='2']"), "grandchild").await?;
    browser.click(&link("grandchild")).await?;
    browser.shows(MAIN, "ClusterServiceVersion details").await?;
    browser.client.back().await?;
    assert_eq!(browser.value(SEARCH).await?, " GRAND");
    browser.fill(SEARCH, "nothing").await?;
    browser.shows(MAIN, "No results found").await?;
    browser.screenshot("no-results").await?;
    browser.click(&button("Clear all filters")).await?;

    browser.click(&button("Namespace: All Namespaces")).await?;
    browser.find("//*[@class='picker']//a[.='two']").await?;
    browser.screenshot("namespace-picker").await?;
    browser.press("//input[@aria-label='Select Namespace']", "defa\u{E007}").await?;
    browser.shows(MAIN, "No Operators found").await?;
    browser.screenshot("empty").await?;
    browser.click(&button("Namespace: default")).await?;
    browser.click("//*[@class='picker']//a[.='one']").await?;
    browser.count_becomes(ROWS, 4).await?;
    space.install("late", &[]).await?;
    browser.count_becomes(ROWS, 5).await?;
    browser.resize(500, 1000).await?;
    browser.screenshot("operators-narrow").await?;

    browser.click(&link("loner")).await?;
    browser.shows(MAIN, "Bold <script>window.pwned = 1</script> link").await?;
    browser.screenshot("details-narrow").await?;
    browser.click(&link("Subscription")).await?;
    browser.shows(MAIN, "No Operator Subscription").await?;
    browser.assert_no_errors().await?;

    let inline = "const script = document.createElement('script'); script.textContent = 'window.pwned = 1'; document.body.append(script); return window.pwned";
    assert_eq!(browser.run(inline).await?, json!(null), "the CSP is enforced");
    Ok(())
}

#[tokio::test]
async fn every_kind_of_trouble_gets_a_plain_message() -> Result<()> {
    let sandbox = Sandbox::without_olm().await?;
    let kubeconfig = sandbox.control_plane.kubeconfig(User::Guest);
    let admin = Berth::api(&sandbox, User::Admin).await?;
    let mut browser = Browser::start(false).await?;
    browser.visit(admin.origin()).await?;
    browser.shows(MAIN, "Open the link that berth serve printed").await?;
    browser.screenshot("not-signed-in").await?;
    browser.sign_in(&admin).await?;
    browser.shows(MAIN, "Nothing needs attention").await?;
    browser.screenshot("overview-empty").await?;
    browser.open("/operators").await?;
    browser.shows(MAIN, "OLM is not installed").await?;
    browser.screenshot("no-olm").await?;
    sandbox.install_crds().await?;
    browser.shows(MAIN, "No Operators found").await?;
    browser.open("/ns/one/operators/missing").await?;
    browser.shows(MAIN, "The namespace one has no Subscription missing.").await?;

    let space = Space::with(&sandbox.objects, "one", "a>b").await?;
    let mut guest = Berth::serve(&kubeconfig, &["--no-controller"]).await?;
    browser.sign_in(&guest).await?;
    browser.shows(MAIN, "You may not list Subscriptions across all namespaces.").await?;
    browser.screenshot("forbidden").await?;
    space.grant_guest(json!([{"resources": ["subscriptions", "clusterserviceversions", "deployments"], "verbs": ["get", "list", "watch"]}])).await?;
    SubscriptionTab::open(&browser, "one", "a").await?;
    browser.shows(MAIN, "You may not list Pods").await?;
    browser.shows(&fact("Tolerations"), "0 tolerations").await?;
    assert_eq!(
        browser.count("//main//button | //main//input").await?,
        0,
        "a viewer gets no control that would only fail"
    );
    browser.screenshot("read-only").await?;

    guest.stop(Signal::TERM).await?;
    browser.shows(MAIN, "No connection to Berth").await?;
    browser.screenshot("disconnected").await?;
    space.configure("a", selector("meanwhile")).await?;
    let _again =
        Berth::serve_at(guest.origin().trim_start_matches("http://"), &kubeconfig, &["--no-controller"])
            .await?;
    browser.shows(TREE, "zone=meanwhile").await?;

    // A cluster that takes connections and never answers.
    sandbox.control_plane.signal_api_server(Signal::STOP)?;
    browser.open("/ns/one/operators").await?;
    browser.find("//main//*[@aria-label='Loading']").await?;
    browser.screenshot("loading").await?;
    drop(sandbox);
    browser.shows(MAIN, "Cluster unreachable").await?;
    browser.screenshot("unreachable").await
}

#[tokio::test]
async fn a_part_of_the_console_that_cannot_be_loaded_says_so_and_loads_later() -> Result<()> {
    let kubeconfig = crate::serve::dead_end()?;
    let mut berth = Berth::serve(kubeconfig.path(), &[]).await?;
    let browser = Browser::signed_in(&berth).await?;
    berth.stop(Signal::TERM).await?;
    browser.click("//nav//a[.='NodePools']").await?;
    browser.shows(MAIN, "This part of the console did not load").await?;

    let _again =
        Berth::serve_at(berth.origin().trim_start_matches("http://"), kubeconfig.path(), &[]).await?;
    browser.click("//nav//a[.='Isolation']").await?;
    browser.shows(MAIN, "Can two hosted clusters share hardware?").await
}

#[tokio::test]
async fn the_tests_see_errors_that_a_page_has_as_it_starts() -> Result<()> {
    let page = "<main></main><script>Promise.reject('rejected'); console.error('logged'); throw 'thrown'</script><script src=/missing.js></script>";
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await?;
    let address = format!("http://{}", listener.local_addr()?);
    let router = axum::Router::new().route("/", axum::routing::get(axum::response::Html(page)));
    tokio::spawn(axum::serve(listener, router).into_future());
    let browser = Browser::start(false).await?;
    browser.visit(&address).await?;
    let faults = browser.assert_no_errors().await.unwrap_err().to_string();
    assert!(["rejected", "logged", "thrown", "missing.js"].iter().all(|it| faults.contains(it)), "{faults}");
    Ok(())
}
