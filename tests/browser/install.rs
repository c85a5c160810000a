use anyhow::Result;
use sandbox::{
    OlmOptions, Sandbox, User, items,
    kinds::{POD, SUBSCRIPTION},
};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

#[tokio::test]
async fn an_operator_is_installed_with_config_and_runs_on_infra_nodes_with_its_children() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let (berth, shop) = (Berth::with_controller(&sandbox).await?, Space::at(&sandbox.objects, "shop"));
    let browser = Browser::signed_in(&berth).await?;
    browser.click("//nav//a[.='Software Catalog']").await?;
    browser.click("//a[strong[.='Shipping']]").await?;
    browser.shows(DIALOG, "For the carrier's API").await?;
    browser.screenshot("package").await?;
    browser.click(&format!("{DIALOG}//a[.='Install']")).await?;

    let form = Form::on_page(&browser);
    form.shows("Install creates Subscription shipping.").await?;
    browser.screenshot("install").await?;
    form.tick("A specific namespace on the cluster").await?;
    form.set_namespace("shop").await?;
    form.press("Show advanced config options").await?;
    let (variables, sources) = (form.section(VARIABLES), form.section(SOURCES));
    variables.add("CARRIER=post\t").await?;
    variables.press("Add from ConfigMap or Secret").await?;
    variables.pick(2, "ConfigMap or Secret", "shop-credentials").await?;
    variables.pick(2, "Key", "password").await?;
    sources.press("Add all from ConfigMap or Secret").await?;
    sources.pick(1, "ConfigMap or Secret", "shop-settings").await?;
    browser.fill(&sources.input(1, "Prefix"), "SHOP_").await?;
    form.take_suggestion("node-role.kubernetes.io/infra=reserved:NoSchedule").await?;
    form.shows("Install creates OperatorGroup shop and Subscription shipping.").await?;
    browser.resize(1400, 1900).await?;
    browser.screenshot("install-advanced").await?;
    browser.resize(1400, 1000).await?;

    form.press("Hide advanced config options").await?;
    form.set_namespace("elsewhere").await?;
    form.shows("4 settings 2 warnings").await?;
    form.shows("There is no Secret shop-credentials in elsewhere.").await?;
    browser.screenshot("install-collapsed").await?;
    form.set_namespace("shop").await?;
    form.shows("Install creates OperatorGroup shop and").await?;
    form.press("Install").await?;

    browser.shows(MAIN, "Operator installed successfully").await?;
    browser
        .shows(MAIN, "2 dependencies. Passing on nodeSelector and tolerations. 3 of 3 pods running.")
        .await?;
    browser.screenshot("installed").await?;
    let password = json!({"name": "PASSWORD", "valueFrom": {"secretKeyRef": {"name": "shop-credentials", "key": "password"}}});
    let from = json!([{"prefix": "SHOP_", "configMapRef": {"name": "shop-settings"}}]);
    let config = json!({"env": [{"name": "CARRIER", "value": "post"}, password], "envFrom": from, "tolerations": [infra_toleration()]});
    assert_eq!(shop.config("shipping").await?, config);
    for pod in
        sandbox.objects.list(POD, "shop").await?.iter().filter(|pod| pod["status"]["phase"] == "Running")
    {
        let (node, container) = (sandbox::text(&pod["spec"]["nodeName"]), &pod["spec"]["containers"][0]);
        assert!(node.starts_with("infra-") || node.starts_with("storage-"), "{node}");
        let is_parent = pod["metadata"]["labels"]["app"] == "shipping-controller";
        assert_eq!(
            (items(&container["env"]).contains(&password), container["envFrom"] == from),
            (is_parent, is_parent)
        );
    }
    shop.event("shipping", "ReinstallRequested").await?;

    let tab = SubscriptionTab::open(&browser, "shop", "shipping").await?;
    browser.shows(&fact("Environment variables"), "2 variables, 1 source").await?;
    let dialog = tab.edit("Environment variables").await?;
    let variables = dialog.section(VARIABLES);
    assert_eq!(browser.value(&variables.input(2, "Key")).await?, "password");
    assert_eq!(browser.value(&dialog.section(SOURCES).input(1, "Prefix")).await?, "SHOP_");
    assert!(!dialog.is_ticked("Apply to its dependencies").await?);
    variables.add("LOG_LEVEL=debug\t").await?;
    variables.shows("This overrides the operator's own LOG_LEVEL=info.").await?;
    dialog.previews("LOG_LEVEL=debug").await?;
    browser.screenshot("edit-environment").await?;
    dialog.save().await?;
    assert_eq!(shop.config("shipping").await?["env"][2], json!({"name": "LOG_LEVEL", "value": "debug"}));

    let dialog = tab.edit("Tolerations").await?;
    assert_eq!(browser.value(&dialog.input(1, "Value")).await?, "reserved");
    dialog.choose(1, "Operator", "Exists").await?;
    dialog.previews("Route Planner").await?;
    dialog.save().await?;
    assert_eq!(shop.config("shipping").await?["tolerations"][0]["operator"], "Exists");

    browser.click(&button("Uninstall Operator")).await?;
    browser.shows(DIALOG, "Label Printer and Route Planner").await?;
    browser.screenshot("uninstall").await?;
    browser.click(&format!("{DIALOG}{}", button("Uninstall"))).await?;
    browser.count_becomes("//table[@aria-label='Installed Operators']/tbody/tr", 2).await
}

#[tokio::test]
async fn the_form_survives_errors_and_manual_approval_can_be_given_or_denied() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let (berth, shop) = (Berth::with_controller(&sandbox).await?, Space::at(&sandbox.objects, "shop"));
    let mut browser = Browser::start(true).await?;
    browser.sign_in(&berth).await?;

    let form = Form::install(&browser, "orders", "openshift-operators").await?;
    form.shows("Namespace does not support installation mode").await?;
    assert!(!form.can_save().await?);
    browser.screenshot("install-blocked-dark").await?;
    form.set_namespace("fresh").await?;
    form.tick("Manual").await?;
    form.press("Show advanced config options").await?;
    let tolerations = form.section("Tolerations");
    tolerations.add("not a key").await?;
    form.press("Hide advanced config options").await?;
    form.press("Install").await?;
    tolerations.shows("Spaces are not allowed.").await?;
    browser.fill(&tolerations.input(1, "Key"), "node-role.kubernetes.io/infra").await?;

    shop.refuse_new_subscriptions().await?;
    form.shows("Install creates Namespace fresh, OperatorGroup fresh and").await?;
    form.press("Install").await?;
    form.shows("Berth created Namespace fresh and OperatorGroup fresh").await?;
    browser.resize(500, 1000).await?;
    browser.screenshot("install-failed-narrow").await?;
    browser.resize(1400, 1000).await?;
    shop.lift_admission().await?;
    becomes(1, || async {
        if browser.count("//main//form").await? == 1 && form.can_save().await? {
            form.press("Install").await?;
        }
        Ok(sandbox.objects.list(SUBSCRIPTION, "fresh").await?.len())
    })
    .await?;

    browser.shows(MAIN, "Manual approval required").await?;
    browser.shows(MAIN, "tables.tablestore.example.com CustomResourceDefinition").await?;
    browser.screenshot("approval-dark").await?;
    let viewer = Berth::api(&sandbox, User::Viewer).await?;
    browser.sign_in(&viewer).await?;
    browser.open("/ns/fresh/operators/orders/installation").await?;
    browser.shows(MAIN, "You may not approve InstallPlans").await?;
    assert_eq!(browser.count("//main//button | //main//input").await?, 0);
    browser.sign_in(&berth).await?;
    browser.open("/ns/fresh/operators/orders/installation").await?;
    browser.click(&button("Approve")).await?;
    browser.shows(MAIN, "3 of 3 pods running.").await?;

    let form = Form::install(&browser, "invoicing", "fresh").await?;
    form.shows("This namespace has manual approval already, because of orders.").await?;
    form.shows("No node could run Invoicing,").await?;
    assert!(!form.can_save().await?);
    form.tick(LEAVE_PENDING).await?;
    form.press("Install").await?;
    browser.click(&button("Deny")).await?;
    browser.click(&format!("{DIALOG}{}", button("Uninstall"))).await?;
    becomes(None, || sandbox.objects.find(SUBSCRIPTION, "fresh", "invoicing")).await?;

    let form = Form::install(&browser, "loyalty", "other").await?;
    form.run_on("infra").await?;
    form.press("Install").await?;
    browser.shows(MAIN, "requires an operator with package: points-ledger").await?;
    browser.screenshot("installation-failed-dark").await
}
