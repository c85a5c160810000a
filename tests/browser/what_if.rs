//! The Nodes page, on a demo whose workloads all run.

use std::collections::BTreeSet;

use anyhow::Result;
use sandbox::{
    items,
    kinds::{NODE, POD},
    text,
};
use serde_json::{Value, json};

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const ANSWER: &str = "//section[@aria-label='What would happen']";
const QUESTION: &str =
    "/api/v1/what-if?selector=node-role.kubernetes.io/infra&taint=example.com/new=1:NoExecute";

pub async fn a_new_taint_strands_what_the_page_names(demo: &Demo, browser: &Browser) -> Result<()> {
    a_pool_and_a_policy_get_commands_that_work(demo).await?;
    browser.resize(1440, 900).await?;
    browser.click("//nav//a[.='Nodes']").await?;
    browser.shows("//li[@aria-label='infra, openshift-storage']", "openshift-storage").await?;
    for group in ["infra", "infra, openshift-storage"] {
        browser.tab_to(&format!("//li[@aria-label='{group}']/div/input")).await?;
        browser.keys(" ").await?;
    }
    browser.tab_to("//input[@aria-label='Taints']").await?;
    browser.keys("example.com/new=1").await?;
    browser.shows(MAIN, "has no effect").await?;
    browser.keys(":noexecute").await?;
    let stranded = async || anyhow::Ok(items(&demo.berth.get(QUESTION).await?.body["stranded"]).to_vec());
    let at_first = stranded().await?;
    browser
        .shows(
            ANSWER,
            &format!(
                "{} workloads would be left without a node. All would be evicted at once.",
                at_first.len()
            ),
        )
        .await?;
    browser.shows(ANSWER, "oc adm taint nodes infra-0 infra-1 storage-0 storage-1 storage-2").await?;
    browser.is_in_view(&format!("{ANSWER}/*[@role='alert']")).await?;
    browser.screenshot("what-if").await?;

    // The edit that is offered takes its workloads off the list.
    let edit = format!("{ANSWER}//li[contains(., 'IngressController')]{}", button("Add the toleration"));
    let dialog = Form::dialog_from(browser, &edit).await?;
    dialog.save_and_restart().await?;
    browser.shows(ANSWER, &format!("{} workloads would be left", at_first.len() - 1)).await?;
    let dialog =
        Form::dialog_from(browser, &format!("{ANSWER}//li[contains(., 'SubscriptionPolicy infra')]//button"))
            .await?;
    dialog.previews("example.com/new").await?;
    dialog.press("Cancel").await?;
    browser.count_becomes("//dialog", 0).await?;
    browser.client.refresh().await?;
    browser.click(&format!("{ANSWER}//summary")).await?;
    browser.shows(ANSWER, "The taint example.com/new=1:NoExecute is not tolerated.").await?;
    browser.resize(500, 2600).await?;
    browser.screenshot("what-if-narrow").await?;

    let predicted = stranded().await?;
    let named: BTreeSet<String> =
        predicted.iter().flat_map(|it| items(&it["pods"])).map(|it| text(it).to_owned()).collect();
    let before = demo.objects.list(POD, "").await?;
    for node in demo.objects.list(NODE, "").await? {
        if node["metadata"]["labels"]["node-role.kubernetes.io/infra"].is_string() {
            let taint = json!({"key": "example.com/new", "value": "1", "effect": "NoExecute"});
            demo.objects
                .patch(
                    &node,
                    &json!({"spec": {"taints": ([items(&node["spec"]["taints"]), &[taint]].concat())}}),
                )
                .await?;
        }
    }
    becomes(named, || async {
        let owner = |pod: &Value| pod["metadata"]["ownerReferences"][0]["uid"].clone();
        let is_refused = |pod: &&Value| {
            items(&pod["status"]["conditions"]).iter().any(|it| it["reason"] == "Unschedulable")
        };
        let after = demo.objects.list(POD, "").await?;
        let owners: Vec<Value> = after
            .iter()
            .filter(is_refused)
            .filter(|pod| pod["metadata"]["ownerReferences"][0]["kind"] != "DaemonSet")
            .map(owner)
            .collect();
        Ok(before
            .iter()
            .filter(|pod| owners.contains(&owner(pod)))
            .map(|pod| text(&pod["metadata"]["name"]).to_owned())
            .collect::<BTreeSet<_>>())
    })
    .await
}

async fn a_pool_and_a_policy_get_commands_that_work(demo: &Demo) -> Result<()> {
    let answer = demo.berth.get("/api/v1/what-if?selector=kubernetes.io/os&taint=new:NoSchedule").await?.body;
    for (kind, name, printed) in [
        ("NodePool", "tenant-a-workers", "+ Toleration new:NoSchedule"),
        ("Deployment", "orders-controller", "/infra patched"),
    ] {
        let found =
            items(&answer["stranded"]).iter().find(|it| it["kind"] == kind && it["name"] == name).unwrap();
        let dry_runs = "berth() { \"$BERTH\" \"$@\" --dry-run; }; oc() { kubectl \"$@\" --dry-run=server; }";
        let mut shell = std::process::Command::new("sh");
        shell.envs([
            ("BERTH", env!("CARGO_BIN_EXE_berth")),
            ("KUBECONFIG", &demo.kubeconfig),
            ("NO_PROXY", "127.0.0.1"),
        ]);
        let ended = Ended::of(shell, &format!("{dry_runs}\n{}", text(&found["command"]))).await?;
        assert!(found["evicted"] == false && ended.out.contains(printed), "{found} {ended:?}");
    }
    Ok(())
}
