//! States that the real OLM produced, each with the answer that its README gives.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{FindingKind, Install, PackageId, Stage},
    config::Config,
    doctor::overview,
    fit::Fleet,
    forecast::OperatorTree,
    health::{Clock, Survey},
    install::{InstallContext, installation_of},
    lifecycle::{Refusal, Site, plan_install_beside, removal},
    objects::{Object, Snapshot},
    propagation::INHERIT,
    views,
    write::Attempt,
};

use crate::{
    fixtures::parse,
    reference::{data, list},
    scene::agreed_verdict,
};

/// A kind that was not captured counts as unseen. The clock stands just after the capture's last change.
fn survey(name: &str) -> Survey {
    let folder = data("olm/troubles").join(name);
    let file = |kind: &str| folder.join(format!("{kind}.yaml"));
    let captured = |kind: &str| Some(file(kind)).filter(|path| path.exists());
    let snapshot = Snapshot {
        subscriptions: list(file("subscriptions")),
        csvs: captured("clusterserviceversions").map(list),
        install_plans: list(file("installplans")),
        deployments: captured("deployments").map(list),
    };
    let texts = std::fs::read_dir(&folder)
        .unwrap()
        .map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap())
        .collect::<String>();
    let last = texts
        .split(['"', '\'', ' ', '\n'])
        .filter_map(|word| word.parse::<k8s_openapi::jiff::Timestamp>().ok())
        .max()
        .unwrap();
    Survey {
        clock: Clock::at(last + std::time::Duration::from_secs(30)),
        snapshots: snapshot.by_namespace(),
        pods: Some(list(file("pods"))),
        unpack_pods: captured("jobs").map(|_| list(file("pods"))).unwrap_or_default(),
        catalogs: list(file("catalogsources")),
        ..Survey::default()
    }
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn each_capture_gets_its_verdict_on_every_page() {
    for (name, expected, words) in [
        ("upgrade-done-resolution-failed", "Installed", ""),
        ("upgrade-stuck-resolution-failed", "Upgrade stuck: image pull", "registry.example.com/broken"),
        ("resolution-failed", "Failed: resolution", "no-such-package"),
        ("installplan-failed", "Failed: InstallPlan", "must be between 1 and 65535"),
        ("requirements-not-met", "Blocked: requirements not met", "Route v1.route.openshift.io"),
        ("pod-creation-refused", "Down: pods refused", "no PriorityClass with name"),
        ("catalog-down", "Degraded: catalog down", "TRANSIENT_FAILURE"),
        ("old-pending-pod-blamed", "Starting", ""),
        ("unrelated-unpack-pod", "Waiting for approval", "once its InstallPlan is approved"),
        ("older-version-installed", "Installed", "1.0.0 is installed. 1.1.0 is available."),
        ("false-drift-quantity", "Installed", ""),
        ("false-drift-foreign-annotation", "Installed", ""),
        ("reinstall-blocked-by-leftover-csv", "Failed: resolution", "stuckup.v1.0.0 has no Subscription"),
    ] {
        let survey = survey(name);
        for subscription in survey.snapshots.values().flat_map(|it| &it.subscriptions) {
            let verdict = agreed_verdict(&survey, subscription.namespace(), subscription.name());
            let messages: Vec<&str> = verdict.causes.iter().map(|it| it.message.as_str()).collect();
            assert_eq!(verdict.badge().text, expected, "{name}: {verdict:?}");
            assert!(
                if words.is_empty() {
                    messages.is_empty()
                } else {
                    matches!(messages[..], [only] if only.contains(words))
                },
                "{name}: {messages:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn respelt_config_is_applied_and_an_older_version_is_installed() {
    let tab = |survey: &Survey, namespace: &str, name| {
        views::subscription_in(survey, &survey.snapshots[namespace], name, &Default::default()).unwrap()
    };
    for name in ["false-drift-quantity", "false-drift-foreign-annotation"] {
        assert_eq!(tab(&survey(name), "drift", "simple").tree[0].applied.text, "Applied", "{name}");
    }
    let older = survey("older-version-installed");
    let context = InstallContext {
        plans: list(data("olm/troubles/older-version-installed/installplans.yaml")),
        ..Default::default()
    };
    let page = installation_of(tab(&older, "man", "versions"), &older.snapshots["man"], &context);
    assert_eq!(
        (page.stage, page.is_first_install, page.plan.unwrap().name.as_str()),
        (Stage::Installed, false, "install-vfc9f")
    );
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn the_old_csv_of_an_upgrade_is_uninstalled_too_or_else_blocks_an_install() {
    let goes =
        removal(&survey("upgrade-stuck-resolution-failed").snapshots["u-stuckup"], "stuckup").unwrap().goes;
    assert_eq!(
        goes.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(),
        ["stuckup", "stuckup.v1.0.0", "stuckup.v1.1.0"]
    );

    let left = survey("uninstall-left-old-csv");
    assert_eq!(
        overview(&left).findings.iter().map(|it| it.kind).collect::<Vec<_>>(),
        [FindingKind::LeftoverCsv]
    );
    let channel = json!({"name": "stable", "currentCSV": "stuckup.v1.1.0", "currentCSVDesc": {"installModes": [{"type": "OwnNamespace", "supported": true}]}});
    let package = shared::catalog::package(
        &parse(json!({"metadata": {"name": "stuckup"}, "status": {"channels": [channel]}})),
        &Default::default(),
    );
    let site =
        Site { namespace: "u-stuckup".to_owned(), exists: true, package: Some(package), ..Site::default() };
    let request = Install {
        package: PackageId { name: "stuckup".to_owned(), ..PackageId::default() },
        ..Install::default()
    };
    let refusal = plan_install_beside(
        &request,
        &site,
        left.snapshots["u-stuckup"].csvs.as_ref().unwrap(),
        &Attempt::default(),
    );
    assert!(
        matches!(&refusal, Err(Refusal::Blocked(it)) if it.detail.contains("stuckup.v1.0.0")),
        "{refusal:?}"
    );
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn opting_a_child_of_odf_out_strands_nothing() {
    let subscriptions: Vec<Arc<Value>> =
        list(data("olm/troubles/odf-opt-out-false-no-node/subscriptions.yaml"));
    let mut snapshot = Snapshot {
        subscriptions: parse(json!(subscriptions)),
        csvs: Some(list(data("olm/odf-installed/clusterserviceversions.yaml"))),
        ..Snapshot::default()
    };
    let noobaa =
        snapshot.subscriptions.iter().find(|it| it.spec.package == "noobaa-operator").unwrap().clone();
    let edit = shared::api::Edit::Inheritance(shared::api::InheritanceEdit {
        inherit: Some(false),
        ..Default::default()
    });
    snapshot = shared::save::with_edit(&snapshot, &noobaa, &edit).unwrap();
    assert_eq!(snapshot.subscription(noobaa.name()).unwrap().annotation(INHERIT), Some("false"));

    let fleet = Fleet::new(&[crate::fixtures::node("infra", "!node-role.kubernetes.io/infra=reserved")]);
    let workloads = OperatorTree::of(&snapshot, noobaa.name()).unwrap().workloads(&Config::default(), None);
    assert!(!workloads.is_empty() && workloads.iter().all(|it| it.demand.fits_any(&fleet)), "{workloads:?}");
}
