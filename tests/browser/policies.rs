use anyhow::Result;
use sandbox::{
    Sandbox, User,
    kinds::{POD, POLICY},
    text,
};
use serde_json::{Value, json};

use super::{driver::Browser, page_objects::*};
use crate::support::*;

fn input(label: &str) -> String {
    format!("{DIALOG}//input[@aria-label='{label}']")
}

#[tokio::test]
async fn one_save_on_the_demo_places_every_operator_present_and_future() -> Result<()> {
    let demo = Demo::start().await?;
    let browser = Browser::signed_in(&demo.berth).await?;
    browser.resize(1440, 900).await?;
    browser.shows(MAIN, "One policy would place").await?;
    browser.screenshot("policy-offer").await?;
    let dialog = Form::dialog_from(&browser, &button("Run all operators on infra nodes")).await?;
    browser.shows(&dialog.group("GPU"), "Can't run here").await?;
    dialog.previews("17 operators: 17 would change.").await?;
    browser.resize(1440, 2900).await?;
    browser.screenshot("policy-create").await?;
    dialog.save().await?;
    browser.shows(MAIN, "Created the policy infra.").await?;

    let all_run_on_infra_nodes = |count: usize| {
        let objects = &demo.objects;
        becomes(vec![true; count], move || async move {
            let mut pods = objects.list(POD, "").await?;
            pods.retain(|pod| pod["metadata"]["annotations"]["olm.targetNamespaces"].is_string());
            let is_placed = |pod: &Value| {
                ["infra-", "storage-"].iter().any(|it| text(&pod["spec"]["nodeName"]).starts_with(it))
            };
            Ok(Vec::from_iter(pods.iter().map(|pod| pod["status"]["phase"] == "Running" && is_placed(pod))))
        })
    };
    all_run_on_infra_nodes(15).await?;
    let subscription = "{apiVersion: operators.coreos.com/v1alpha1, kind: Subscription, metadata: {name: shipping, namespace: shop}, spec: {name: shipping, channel: stable, source: community-operators, sourceNamespace: openshift-marketplace}}";
    let mut kubectl = std::process::Command::new("kubectl");
    kubectl.args(["--kubeconfig", &demo.kubeconfig, "create", "-f", "-"]).env("NO_PROXY", "127.0.0.1");
    assert_eq!(Ended::of(kubectl, &format!("---\n{subscription}")).await?.code, 0);
    all_run_on_infra_nodes(18).await?;

    browser.resize(1440, 1000).await?;
    browser.click("//nav//a[.='Policies']").await?;
    browser.shows(MAIN, "infra Apply 0 In place").await?;
    browser.screenshot("policies").await?;
    browser.click(&link("infra")).await?;
    browser.shows(MAIN, "20 operators: 20 in place.").await?;
    browser.click(&link("Orders")).await?;
    browser.shows(TREE, "Inherited from the policy infra").await?;
    browser.screenshot("policy-on-tab").await?;

    let form = Form::install(&browser, "coupons", "shop").await?;
    form.section("What policies add")
        .shows("Toleration node-role.kubernetes.io/infra=reserved:NoSchedule Inherited from the policy infra")
        .await?;
    browser.shows(&form.group("infra"), "Can run here").await?;
    browser.resize(1440, 1500).await?;
    browser.screenshot("policy-on-install").await
}

#[tokio::test]
async fn a_policy_is_made_from_nothing_edited_by_two_and_deleted_with_a_lost_reply() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(
        &sandbox.objects,
        "a-namespace-with-a-name-that-is-as-long-as-real-ones-can-get",
        "a b c",
    )
    .await?;
    space.configure("b", env("A=own")).await?;
    let guest = Berth::api(&sandbox, User::Guest).await?;
    let mut dark = Browser::start(true).await?;
    dark.sign_in(&guest).await?;
    dark.open("/auth/login").await?;
    dark.screenshot("login-failed-dark").await?;
    dark.open("/policies").await?;
    dark.shows(MAIN, "berth crds | oc apply -f -").await?;
    dark.screenshot("policies-no-crd-dark").await?;

    let berth = Berth::api(&sandbox, User::Admin).await?;
    let proxy = Proxy::before(&berth).await?;
    let browser = Browser::behind(&proxy, &berth).await?;
    browser.open("/policies").await?;
    browser.click(&button("Install the CRD")).await?;
    browser.shows(MAIN, "No policies found").await?;
    browser.screenshot("policies-empty").await?;
    dark.open("/policies").await?;
    dark.shows(MAIN, "You may not list SubscriptionPolicies.").await?;
    dark.screenshot("policies-forbidden-dark").await?;
    dark.click("//nav//a[.='Components']").await?;
    dark.shows(MAIN, "There is none here that you may read.").await?;
    dark.screenshot("components-empty-dark").await?;
    dark.open("/components/monitoring/cluster").await?;
    dark.shows(MAIN, "Restricted access").await?;
    dark.screenshot("component-forbidden-dark").await?;

    let dialog = Form::dialog_from(&browser, &button("Create policy")).await?;
    browser.fill(&input("Name"), " Proxy ").await?;
    browser.click(&format!("{DIALOG}//summary[.='Match only some operators']")).await?;
    browser.fill(&input("Namespace selector"), "team a").await?;
    dialog.shows("\"team a\" is not key=value").await?;
    browser.click(&format!("{DIALOG}//summary[.='Affinity and environment variables']")).await?;
    dialog.section(VARIABLES).add("A=1\t").await?;
    browser.resize(500, 2400).await?;
    browser.screenshot("policy-errors-narrow").await?;
    browser.resize(1440, 1000).await?;
    browser.fill(&input("Namespace selector"), "!team").await?;
    dialog.previews("3 operators: 2 would change and 1 overriding.").await?;
    proxy.spoil("POST /api/v1/policies confirmed", Fault::LostReply, 1);
    dialog.save().await?;
    assert_eq!((space.config("a").await?, proxy.faults_left()), (env("A=1"), 0));

    browser.click(&link("proxy")).await?;
    let dialog = Form::dialog_from(&browser, &button("Edit policy")).await?;
    browser.fill(&input("Excluded packages"), "c").await?;
    dialog.previews("It loses the variable A.").await?;
    apply_policy(
        &sandbox.objects,
        "proxy",
        json!({"exclude": {"packages": ["z"]}, "config": selector("theirs")}),
    )
    .await?;
    dialog.press("Save").await?;
    dialog.press("Keep both and continue").await?;
    dialog.previews("Held back").await?;
    dialog.save().await?;
    let spec = async || anyhow::Ok(sandbox.objects.get(POLICY, "", "proxy").await?["spec"].take());
    assert_eq!(
        (&spec().await?["exclude"]["packages"], &spec().await?["config"]["nodeSelector"]["zone"]),
        (&json!(["c", "z"]), &json!("theirs"))
    );
    Form::dialog_from(&browser, &button("Undo")).await?.save().await?;
    assert_eq!(
        (&spec().await?["exclude"]["packages"], space.config("c").await?),
        (&json!(["z"]), env("A=1"))
    );
    browser.screenshot("policy").await?;
    dark.sign_in(&berth).await?;
    dark.resize(500, 1500).await?;
    for (path, name) in [
        ("/policies/proxy", "policy-narrow-dark"),
        ("/policies", "policies-narrow-dark"),
        ("/", "policy-finding-narrow-dark"),
    ] {
        dark.open(path).await?;
        if path == "/" {
            dark.click("//button[@aria-label='Details of proxy']").await?;
        }
        dark.shows(MAIN, "It is held back on 3 operators.").await?;
        dark.screenshot(name).await?;
    }

    let (before, dialog) = (spec().await?, Form::dialog_from(&browser, &button("Delete policy")).await?);
    dialog.previews("It loses the variable A.").await?;
    browser.screenshot("policy-delete").await?;
    proxy.spoil("DELETE confirmed", Fault::LostReply, 1);
    dialog.press("Delete").await?;
    browser.shows(MAIN, "There is no SubscriptionPolicy proxy.").await?;
    browser.count_becomes("//dialog", 0).await?;
    assert_eq!((space.config("a").await?, space.config("b").await?), (Value::Null, env("A=own")));
    browser.screenshot("policy-deleted").await?;
    Form::dialog_from(&browser, &button("Undo")).await?.save().await?;
    assert_eq!((spec().await?, space.config("a").await?), (before, env("A=1")));
    Ok(())
}
