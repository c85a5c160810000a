use anyhow::Result;
use sandbox::{
    Kind, items,
    kinds::{CSV, NODE, POD},
    sample, text,
};
use serde_json::json;

use super::{driver::Browser, page_objects::*};
use crate::support::*;

const FINDINGS: &str = "//li[@class='finding']";
const STORAGE: &str = "StorageCluster ocs-storagecluster";
const DRIVER: &str = "Ceph CSI Driver openshift-storage.rbd.csi.ceph.com";

/// Presses a finding's button on the Overview.
async fn fix<'a>(browser: &'a Browser, about: &str, label: &str) -> Result<Form<'a>> {
    Form::dialog_from(browser, &format!("{FINDINGS}[.//strong[.='{about}']]{}", button(label))).await
}

/// Each step needs the cluster that the one before has left, and a demo takes long to start.
#[tokio::test]
async fn the_overviews_buttons_lead_from_a_cluster_where_nothing_runs_to_no_finding() -> Result<()> {
    let demo = Demo::with(&[]).await?;
    let browser = Browser::signed_in(&demo.berth).await?;
    browser.resize(1440, 900).await?;
    follow_the_buttons(&browser).await?;
    everything_is_on_its_own_nodes(&demo).await?;
    an_unpack_job_is_given_a_node_and_retried(&demo, &browser).await?;
    the_pages_show_it(&browser).await?;
    an_edit_outlasts_another_admins_and_is_undone(&demo, &browser).await?;
    super::what_if::a_new_taint_strands_what_the_page_names(&demo, &browser).await?;
    a_hub_shows_its_engines_pods_and_takes_a_policys_placement(&demo, &browser).await
}

async fn follow_the_buttons(browser: &Browser) -> Result<()> {
    browser.shows(MAIN, "One policy would place").await?;
    browser.save_screenshot("readme").await?;
    Form::dialog_from(browser, &button("Run all operators on infra nodes")).await?.save().await?;

    let dialog = fix(browser, "IngressController default", "Run on infra nodes").await?;
    dialog.shows("this very console could be cut off").await?;
    assert!(!dialog.can_save().await?);
    browser.is_in_view(&format!("{DIALOG}//label[.='Yes, restart them']")).await?;
    browser.screenshot("component-router").await?;
    dialog.save_and_restart().await?;
    for (about, label) in [
        ("Monitoring config cluster", "Run on infra nodes"),
        ("partner-operators", "Run on infra nodes"),
        ("HyperConverged kubevirt-hyperconverged", "Run on infra nodes"),
        ("tenant-a-workers", "Run virt-handler on tenant=a nodes"),
        ("tenant-b-workers", "Run virt-handler on its nodes"),
        ("HostedCluster tenant-a", "Run on tenant=a nodes"),
        ("HostedCluster tenant-b", "Run on tenant=b nodes"),
        (DRIVER, "Run it on those nodes too"),
        (DRIVER, "Allow infra, openshift-storage nodes"),
    ] {
        fix(browser, about, label).await?.save_and_restart().await?;
    }
    // Ceph and NooBaa have no pods until that Job has run, and the one fix must still place them.
    browser.shows(MAIN, "3 pods can't be scheduled").await?;
    browser.shows(MAIN, "rook-ceph-detect-version").await?;
    browser.screenshot("component-findings").await?;
    fix(browser, STORAGE, "Allow infra, openshift-storage nodes").await?.save_and_restart().await?;
    let dialog = fix(browser, "tenant-a-workers", "Run on tenant=a nodes").await?;
    dialog.tick("Yes, replace 2 nodes").await?;
    dialog.save().await?;
    browser.shows(MAIN, "Nothing needs attention Checked").await?;
    browser.screenshot("components-all-clear").await
}

async fn everything_is_on_its_own_nodes(demo: &Demo) -> Result<()> {
    let (infra, tenants) = (["infra", "storage"].as_slice(), ["tenant-a", "tenant-b"].as_slice());
    let allowed = |namespace: &str, pod: &str| match (namespace, pod) {
        ("clusters-tenant-a", _) => &tenants[..1],
        ("clusters-tenant-b", _) => &tenants[1..],
        _ if pod.contains("nodeplugin") => &["infra", "storage", "tenant", "gpu"],
        _ if pod.starts_with("virt-handler") => tenants,
        _ if ["rook-ceph-m", "rook-ceph-osd", "noobaa-core"].iter().any(|it| pod.starts_with(it)) => {
            &infra[1..]
        }
        // These tolerate the control plane from the start.
        ("openshift-monitoring", _)
            if pod.starts_with("prometheus-operator") || pod.starts_with("metrics-server") =>
        {
            &["control-plane"]
        }
        _ => infra,
    };
    let expected =
        ["rook-ceph-mon", "rook-ceph-osd", "rook-ceph-mds", "noobaa-core", "router-", "prometheus-k8s"];
    becomes((Vec::<String>::new(), 2), || async {
        let mut pods = demo.objects.list(POD, "").await?;
        pods.retain(|pod| pod["status"]["phase"] != "Succeeded");
        let places = pods.iter().map(|pod| {
            [
                &pod["metadata"]["namespace"],
                &pod["metadata"]["name"],
                &pod["spec"]["nodeName"],
                &pod["status"]["phase"],
            ]
            .map(text)
        });
        let astray = places.clone().filter(|[namespace, name, node, phase]| {
            *phase != "Running" || !allowed(namespace, name).iter().any(|it| node.starts_with(it))
        });
        let missing =
            expected.iter().filter(|it| !places.clone().any(|[_, name, ..]| name.starts_with(**it)));
        Ok((
            astray.map(|it| it.join(" ")).chain(missing.map(|it| format!("no {it}"))).collect::<Vec<_>>(),
            places.filter(|[_, _, node, _]| node.starts_with("gpu")).count(),
        ))
    })
    .await?;
    assert_eq!(vm_nodes(&demo.objects, "tenant-a").await?.len(), 4, "two VMs, etcd and the API server");
    Ok(())
}

async fn an_unpack_job_is_given_a_node_and_retried(demo: &Demo, browser: &Browser) -> Result<()> {
    let cordon = async |is_on: bool| {
        for index in 0..3 {
            let node = demo.objects.get(NODE, "", &format!("control-plane-{index}")).await?;
            demo.objects.patch(&node, &json!({"spec": {"unschedulable": is_on}})).await?;
        }
        anyhow::Ok(())
    };
    cordon(true).await?;
    sample::subscribe(&demo.objects, "shop", "label-printer", json!({})).await?;
    let dialog = fix(browser, "openshift-marketplace", "Add default tolerations").await?;
    dialog.shows("Only pods that are created from now on").await?;
    dialog.save().await?;
    let dialog = fix(browser, "openshift-marketplace", "Retry the Job").await?;
    dialog.previews("Unschedulable").await?;
    browser.resize(1440, 900).await?;
    browser.screenshot("unpack-retry").await?;
    dialog.press("Delete").await?;
    browser.shows(MAIN, "Deleted 1 unpack Job.").await?;
    becomes("Succeeded", || async {
        Ok(demo.objects.get(CSV, "shop", "label-printer.v1.0.0").await?["status"]["phase"].clone())
    })
    .await?;
    cordon(false).await
}

async fn the_pages_show_it(browser: &Browser) -> Result<()> {
    browser.click("//nav//a[.='Components']").await?;
    browser
        .shows(
            &format!("//article[@aria-label='{DRIVER}']"),
            "node.ocs.openshift.io/storage=true:NoSchedule built in",
        )
        .await?;
    browser.shows(MAIN, "The marketplace operator reverts every edit").await?;
    browser.resize(1440, 3400).await?;
    browser.screenshot("components").await?;
    browser.resize(500, 1400).await?;
    browser.screenshot("components-narrow").await?;
    browser.resize(1440, 1400).await?;
    browser.click(&link("Go to the HyperConverged kubevirt-hyperconverged")).await?;
    browser.shows("//table[@aria-label='Pods']", "Running tenant-a-0 workloads Current").await?;
    browser.screenshot("component").await?;

    browser.open("/nodepools").await?;
    browser.click(&link("tenant-a-workers")).await?;
    for words in [
        "Control plane Running",
        "virt-handler Reaches 2 of its 2",
        "CDI's importer Reaches 2",
        "CSI node plugin Reaches 2",
    ] {
        browser.shows("//table[@aria-label='What it depends on']", words).await?;
    }
    browser.screenshot("nodepool-dependencies").await?;
    SubscriptionTab::open(browser, "openshift-storage", "odf-operator").await?;
    browser.shows("//section[@aria-label='Components']", "noobaa-core 1 running on storage-").await
}

async fn an_edit_outlasts_another_admins_and_is_undone(demo: &Demo, browser: &Browser) -> Result<()> {
    let url = "/api/v1/components/storagecluster/ocs-storagecluster";
    let keys = async |part: &str| {
        let view = demo.berth.get(url).await?.body;
        let own = &items(&view["parts"]).iter().find(|it| it["name"] == part).unwrap()["own"]["tolerations"];
        anyhow::Ok(
            items(own)
                .iter()
                .map(|it| text(&it["key"]).rsplit('/').next().unwrap())
                .collect::<Vec<_>>()
                .join(" "),
        )
    };
    let dialog = Form::dialog_from(
        browser,
        &format!("//article[@aria-label='{STORAGE}']{}", button("Edit placement")),
    )
    .await?;
    dialog.shows("Ceph's nodes are chosen by the label").await?;
    dialog.press("the operator odf-operator").await?;
    dialog.previews("Toleration of arbiter node-role.kubernetes.io/infra").await?;
    dialog.take_suggestion("nvidia.com/gpu=true:NoSchedule").await?;
    dialog.tick("rgw").await?;
    dialog.previews("rbd-mirror and toolbox nvidia.com/gpu").await?;
    browser.resize(1440, 1700).await?;
    browser.screenshot("component-edit").await?;

    let theirs = json!({"part": "toolbox", "tolerations": [infra_toleration(), toleration("theirs")], "confirmRollout": true});
    demo.berth.patch(&format!("{url}/placement"), &theirs).await?.outcomes();
    dialog.tick("Yes, restart them").await?;
    dialog.press("Save").await?;
    dialog.shows("Toleration of toolbox theirs").await?;
    dialog.press("Keep both and continue").await?;
    dialog.save_and_restart().await?;
    assert_eq!([keys("rgw").await?, keys("toolbox").await?], ["infra", "infra theirs gpu"]);

    Form::dialog_from(browser, &button("Undo")).await?.save_and_restart().await?;
    assert_eq!([keys("arbiter").await?, keys("toolbox").await?], ["", "infra theirs"]);
    Ok(())
}

async fn a_hub_shows_its_engines_pods_and_takes_a_policys_placement(
    demo: &Demo,
    browser: &Browser,
) -> Result<()> {
    const HUB: Kind = Kind::new("operator.open-cluster-management.io/v1", "MultiClusterHub");
    sandbox::components::install_remaining_crds(&demo.objects).await?;
    let home = Space::with(&demo.objects, "open-cluster-management", "").await?;
    demo.objects.ensure(&home.object(HUB, "multiclusterhub")).await?;
    home.deploy("grc-policy-propagator").await?;
    Space::with(&demo.objects, "multicluster-engine", "").await?.deploy("ocm-webhook").await?;

    browser.resize(1440, 1100).await?;
    browser.open("/components").await?;
    browser.click(&link("MultiClusterHub multiclusterhub")).await?;
    browser
        .shows("//table[@aria-label='Pods']//tr[contains(., 'ocm-webhook')]", "In multicluster-engine")
        .await?;
    browser.screenshot("component-hub").await?;

    let dialog = Form::dialog_from(browser, &button("Edit placement")).await?;
    dialog.press("the policy infra").await?;
    // The what-if has left this taint on the infra nodes.
    dialog.take_suggestion("example.com/new=1:NoExecute").await?;
    dialog.save_and_restart().await?;
    let spec = &demo.objects.get(HUB, &home.namespace, "multiclusterhub").await?["spec"];
    assert_eq!(spec["nodeSelector"], json!({"node-role.kubernetes.io/infra": ""}));
    assert!(items(&spec["tolerations"]).iter().any(|it| it["value"] == "reserved"), "{spec}");
    Ok(())
}
