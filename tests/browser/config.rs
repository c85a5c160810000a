use anyhow::Result;
use sandbox::{Kind, OlmOptions, Sandbox, kinds::DEPLOYMENT, sample};
use serde_json::{Value, json};

use super::{driver::Browser, page_objects::*};
use crate::support::*;

#[tokio::test]
async fn each_editor_and_its_yaml_end_at_the_deployment() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    sample::strand(&sandbox.objects, &[("shop", &["invoicing"])]).await?;
    let mut bundle = Space::at(&sandbox.objects, "shop").object(Kind::new("v1", "ConfigMap"), "company-ca");
    bundle["data"] = json!({"ca-bundle.crt": "sample"});
    sandbox.objects.ensure(&bundle).await?;
    let berth = Berth::with_controller(&sandbox).await?;
    let browser = Browser::signed_in(&berth).await?;
    let tab = SubscriptionTab::open(&browser, "shop", "invoicing").await?;
    let reaches = async |name: &str, pointer: &str, expected: Value| {
        becomes(expected, || async {
            let deployment = sandbox.objects.get(DEPLOYMENT, "shop", &format!("{name}-controller")).await?;
            Ok(deployment["spec"]["template"].pointer(pointer).cloned().unwrap_or_default())
        })
        .await
    };

    let dialog = tab.edit("Tolerations").await?;
    dialog.add("typed").await?;
    dialog.press("YAML").await?;
    assert_eq!(browser.value(YAML).await?, "tolerations:\n  - key: typed\n    operator: Exists\n");
    browser
        .fill(YAML, "# infra\n- key: node-role.kubernetes.io/infra\n  value: reserved\n  efect: noschedule")
        .await?;
    dialog.press("Form").await?;
    dialog.shows("Line 4: tolerations[0].efect: Unknown field. Write effect.").await?;
    assert!(!dialog.can_save().await?);
    browser.screenshot("yaml-error").await?;
    browser.fill(YAML, "# infra\n- node-role.kubernetes.io/infra=reserved:noschedule").await?;
    dialog.press("Form").await?;
    assert_eq!(browser.value(&dialog.input(1, "Value")).await?, "reserved");
    dialog.press("YAML").await?;
    assert!(browser.value(YAML).await?.starts_with("# infra"));
    browser.click(&format!("{DIALOG}//summary[.='Export instead of applying']")).await?;
    dialog.press("Commands").await?;
    dialog.shows("oc patch subscriptions.operators.coreos.com invoicing -n shop").await?;
    browser.click(&button("Copy")).await?;
    browser.screenshot("export").await?;
    dialog.save().await?;
    reaches("invoicing", "/spec/tolerations", json!([infra_toleration()])).await?;

    let dialog = tab.edit("Affinity").await?;
    dialog.add(&format!("{STORAGE_LABEL}\t")).await?;
    dialog.shows("In needs at least one value.").await?;
    dialog.choose(1, "Operator", "Exists").await?;
    dialog.add("zone\t").await?;
    browser.fill(&dialog.input(2, "Values"), "a, b").await?;
    dialog.choose(2, "Rule", "Preferred").await?;
    browser.click(&format!("{}//summary", dialog.group("infra"))).await?;
    browser.shows(&dialog.group("infra"), "The required node affinity is not met.").await?;
    assert!(dialog.is_ticked("Apply to its dependencies").await?, "since the tolerations are passed on");
    dialog.previews("Tablestore").await?;
    browser.screenshot("edit-affinity").await?;
    dialog.save().await?;
    let affinity = json!({
        shared::config::REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [{"key": STORAGE_LABEL, "operator": "Exists"}]}]},
        shared::config::PREFERRED: [{"weight": 50, "preference": {"matchExpressions": [{"key": "zone", "operator": "In", "values": ["a", "b"]}]}}],
    });
    reaches("tablestore", "/spec/affinity/nodeAffinity", affinity).await?;

    let dialog = tab.edit("Resources").await?;
    dialog.shows("The bundle's manager:").await?;
    dialog.press("Add memory").await?;
    browser.fill(&dialog.input(1, "Request"), "100gi").await?;
    dialog.shows("The node has less memory than the 100Gi requested.").await?;
    browser.fill(&dialog.input(1, "Request"), "256 mi").await?;
    dialog.previews("Request memory=256Mi").await?;
    browser.screenshot("edit-resources").await?;
    dialog.save().await?;
    reaches("invoicing", "/spec/containers/0/resources", json!({"requests": {"memory": "256Mi"}})).await?;

    let dialog = tab.edit("Volumes").await?;
    dialog.previews("Nothing.").await?;
    dialog.press("Mount a trusted CA bundle").await?;
    dialog.previews("Mount trusted-ca at /etc/pki/ca-trust/extracted/pem").await?;
    browser.screenshot("edit-volumes").await?;
    dialog.save().await?;
    reaches("invoicing", "/spec/volumes/0/configMap/name", json!("company-ca")).await?;
    reaches("invoicing", "/spec/containers/0/volumeMounts/0/name", json!("trusted-ca")).await?;

    let dialog = tab.edit("Annotations").await?;
    dialog.add("team\tbilling").await?;
    dialog.previews("Annotation team=billing").await?;
    dialog.save().await?;
    reaches("invoicing", "/metadata/annotations/team", json!("billing")).await?;
    browser.shows(&fact("Volumes"), "1 volume, 1 mount").await?;
    browser.screenshot("all-config").await
}
