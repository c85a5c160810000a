//! Each finding appears, and goes when its cause does.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{
        EnvSources, Finding,
        FindingKind::{self, *},
    },
    doctor::{Survey, overview},
    fit::{Fleet, SCHEDULABLE},
    merge::merge,
    nodepool::JSON_PATCH,
    propagation::PROPAGATE,
    views::Hosting,
};

use crate::{
    fixtures::*,
    reference::{capture, data, list},
};

/// On `node`, or refused by the scheduler.
fn pod(deployment: &str, node: Option<&str>, mut spec: Value) -> Value {
    spec["nodeName"] = node.into();
    let owner =
        json!({"apiVersion": "apps/v1", "kind": "ReplicaSet", "name": format!("{deployment}-x"), "uid": ""});
    let scheduled = json!({"type": "PodScheduled", "status": if node.is_some() { "True" } else { "False" }, "message": "0/5 nodes"});
    json!({
        "metadata": {"name": deployment, "namespace": "ns", "labels": {"pod-template-hash": "x"}, "ownerReferences": [owner]},
        "spec": spec, "status": {"conditions": [scheduled]},
    })
}

/// With all config applied, and each pod on the first node that takes it.
fn survey(world: &World) -> Survey {
    let (mut snapshot, fleet, mut pods) = (world.snapshot(), fleet(), Vec::new());
    let mut deployments = Vec::new();
    for (subscription, csv) in snapshot.subscriptions.iter().zip(snapshot.csvs.iter().flatten()) {
        for bundle in &csv.deployments {
            let template = merge(bundle.template.as_ref().unwrap(), &subscription.config().typed().unwrap());
            let nodes = shared::fit::Demand::of_pod(template.spec.as_ref().unwrap()).nodes_in(&fleet);
            pods.push(Arc::new(parse(pod(&bundle.name, nodes.first().copied(), json!(template.spec)))));
            deployments.push(Arc::new(parse(
                json!({"metadata": {"name": bundle.name}, "spec": {"template": template}}),
            )));
        }
    }
    snapshot.deployments = Some(deployments);
    Survey {
        snapshots: [("ns".to_owned(), snapshot)].into(),
        pods: Some(pods),
        groups: Some(vec![Arc::new(parse(json!({"metadata": {"name": "one", "namespace": "ns"}})))]),
        fleet: Some(fleet),
        ..Survey::default()
    }
}

#[track_caller]
fn only(survey: &Survey, kind: FindingKind, name: &str) -> Finding {
    let mut findings = overview(survey).findings;
    assert_eq!(
        findings.iter().map(|it| (it.kind, it.about.name.as_str())).collect::<Vec<_>>(),
        [(kind, name)]
    );
    findings.remove(0)
}

#[track_caller]
fn assert_well(survey: &Survey) {
    assert_eq!(overview(survey).findings, []);
}

#[track_caller]
fn assert_fix_cures(world: &mut World, finding: Finding) {
    let fix = finding.fix.unwrap();
    let mut body = json!(fix.filled());
    body["propagate"] = json!(fix.propagate);
    world.save(&fix.target.name, body).unwrap();
    assert_well(&survey(world));
}

fn on_storage() -> Value {
    json!({"tolerations": [toleration("infra")], "nodeSelector": {"example.com/ns": ""}})
}

fn placed(links: &str) -> World {
    let mut world = World::of(links).with_pods(json!({}));
    world.offer("a", on_storage()).reconcile();
    world
}

#[test]
fn a_pending_tree_is_one_finding_whose_fix_places_it_all() {
    let mut world = World::of("a>b b>c").with_pods(json!({}));
    let finding = only(&survey(&world), Pending, "a");
    assert_eq!(finding.cause[0], "3 pods can't be scheduled: a, b and c.");
    assert!(
        finding.cause[1].ends_with("The taint infra:NoSchedule is not tolerated."),
        "{:?}",
        finding.cause
    );
    assert_eq!(finding.fix.as_ref().unwrap().label, "Run on infra, ns nodes");
    assert_fix_cures(&mut world, finding);

    world.annotate("a", PROPAGATE, "none").reconcile();
    let finding = only(&survey(&world), Pending, "a");
    assert_eq!(finding.fix.as_ref().unwrap().label, "Apply its placement to dependencies");
    assert_fix_cures(&mut world, finding);
}

#[test]
fn a_child_with_a_mistyped_selector_of_its_own_is_fixed_on_the_child() {
    let mut world = placed("a>b");
    world.save("b", selector("typo")).unwrap();
    let finding = only(&survey(&world), Pending, "b");
    assert!(finding.cause[1].ends_with("The label zone=typo is missing."), "{:?}", finding.cause);
    assert_fix_cures(&mut world, finding);
}

#[test]
fn an_operator_on_gpu_nodes_is_a_finding_unless_it_was_put_there() {
    let mut world = World::of("a").with_pods(json!({"tolerations": [toleration("gpu")]}));
    let finding = only(&survey(&world), OnGpuNodes, "a");
    assert_fix_cures(&mut world, finding);
    assert_well(&survey(world.configure("a", json!({"nodeSelector": {"nvidia.com/gpu.present": "true"}}))));
}

#[test]
fn a_child_placed_unlike_its_parent_gets_the_parents_placement() {
    let mut world = placed("a>b");
    world.annotate("a", PROPAGATE, "tolerations").reconcile();
    let finding = only(&survey(&world), UnlikeParent, "b");
    assert_eq!(finding.cause, ["It runs on infra, which the node selector of a rules out."]);
    assert_fix_cures(&mut world, finding);
}

#[test]
fn config_that_is_not_applied_or_refers_to_nothing() {
    let mut world = placed("a");
    let before = survey(&world);
    world.save("a", json!({"envFrom": [{"secretRef": {"name": "login"}}]})).unwrap();
    let mut after = survey(&world);
    assert_well(&after);

    let sources = |secrets: Value| {
        vec![parse::<EnvSources>(json!({"namespace": "ns", "configMaps": [], "secrets": secrets}))]
    };
    after.sources = sources(json!([]));
    assert!(only(&after, MissingReference, "a").cause[0].starts_with("There is no Secret login in ns."));
    after.sources = sources(json!([{"name": "login", "keys": []}]));
    assert_well(&after);

    after.snapshots.get_mut("ns").unwrap().deployments = before.snapshots["ns"].deployments.clone();
    assert!(only(&after, NotApplied, "a").advice.starts_with("OLM before 0.28"));
}

#[test]
fn conflicts_rivals_and_annotations_that_hold_propagation_up() {
    let mut world = placed("a>c b>c");
    world.offer("b", json!({"tolerations": [toleration("infra")], "nodeSelector": {"node-role.kubernetes.io/infra": ""}})).reconcile();
    assert!(only(&survey(&world), Conflict, "c").fix.unwrap().fields.0.contains_key("nodeSelector"));
    world.offer("b", on_storage()).reconcile();
    assert_well(&survey(&world));

    only(&survey(world.annotate("b", PROPAGATE, "typo")), Held, "b");
    world.annotate("b", PROPAGATE, "none").save("b", tolerations(&["infra", "more"])).unwrap();
    world.annotate("b", PROPAGATE, "tolerations");
    let with_rival = |world: &World| Survey {
        rivals: vec![("uid-c".to_owned(), "argocd undid it".to_owned())],
        ..survey(world)
    };
    only(&with_rival(&world), Rival, "c");
    world.reconcile();
    assert_well(&with_rival(&world));
}

#[test]
fn operator_groups_unpack_jobs_and_pods_that_no_subscription_reaches() {
    let mut world = placed("a");
    for count in [0, 2] {
        let mut survey = survey(&world);
        survey.groups = survey.groups.map(|groups| vec![groups[0].clone(); count]);
        only(&survey, OperatorGroups, "ns");
    }

    let with_backend = |node| {
        let mut survey = survey(&world);
        survey.pods.as_mut().unwrap().push(Arc::new(parse(pod("ux-backend-server", node, json!({})))));
        survey
    };
    assert!(
        only(&with_backend(None), Unreached, "ux-backend-server")
            .advice
            .starts_with("odf-operator creates it")
    );
    let running = overview(&with_backend(Some("infra")));
    let residents: Vec<_> =
        running.groups.iter().flat_map(|it| &it.residents).map(|it| it.about.address()).collect();
    assert_eq!(
        (running.findings, residents),
        (vec![], vec!["Deployment ns/ux-backend-server".to_owned(), "Subscription ns/a".to_owned()])
    );

    world.patch("a", json!({"spec": {"sourceNamespace": "ns"}, "status": {"currentCSV": "a.v2"}}));
    let with_job =
        |node| Survey { unpack_pods: vec![Arc::new(parse(pod("job", node, json!({}))))], ..survey(&world) };
    only(&with_job(None), UnpackStuck, "ns");
    assert_well(&with_job(Some("infra")));
}

#[test]
fn pools_that_are_pending_lack_virt_handler_or_have_a_broken_patch() {
    let survey = |tenant: Option<&str>, patch: &str, node: Option<&str>| {
        let machine = json!({"nodeSelector": tenant.map_or(json!({}), |tenant| json!({"tenant": tenant}))});
        let spec = json!({"clusterName": "tenant-a", "platform": {"type": "KubeVirt", "kubevirt": machine}});
        let pool = json!({"metadata": {"name": "p", "namespace": "c", "annotations": {JSON_PATCH: patch}}, "spec": spec});
        let mut launcher = pod("vm", node, json!({"nodeSelector": {SCHEDULABLE: "true"}}));
        launcher["metadata"] =
            json!({"name": "vm", "namespace": "c-tenant-a", "labels": {shared::objects::POOL_LABEL: "p"}});
        let hosting = Hosting {
            pools: vec![Arc::new(parse(pool))],
            clusters: Some(Vec::new()),
            launchers: Some(vec![Arc::new(parse(launcher))]),
        };
        Survey { hosting, fleet: Some(fleet()), ..Survey::default() }
    };
    let tolerant =
        json!([{"op": "add", "path": "/spec/template/spec/tolerations/-", "value": toleration("tenant")}])
            .to_string();
    let fix = only(&survey(None, "[]", None), Pending, "p").fix.unwrap();
    assert_eq!(fix.fields.0["nodeSelector"], json!({"tenant": "a"}));
    assert!(
        only(&survey(Some("b"), &tolerant, None), NoVirtHandler, "p").cause[0]
            .starts_with("Its placement allows bare,")
    );
    only(&survey(Some("a"), "[{", Some("tenant")), BrokenPatch, "p");
    assert_well(&survey(Some("a"), &tolerant, Some("tenant")));
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn the_real_stuck_rollouts_get_the_right_diagnoses() {
    let taint = "The taint node-role.kubernetes.io/infra=reserved:NoSchedule is not tolerated.";
    for (name, kind, words) in [
        ("installing", Pending, taint),
        ("failed", Pending, taint),
        ("config-not-applied", NotApplied, "env, nodeSelector and tolerations."),
    ] {
        let olm = data("olm");
        let folder = olm.join("stuck-rollout").join(name);
        let survey = Survey {
            snapshots: capture(&folder).by_namespace(),
            pods: Some(list(folder.join("pods.yaml"))),
            fleet: Some(Fleet::new(&list(olm.join("odf-installed/nodes.yaml")))),
            ..Survey::default()
        };
        let finding = only(&survey, kind, "metrics-exporter");
        assert!(
            finding.cause.iter().any(|line| line.ends_with(words)) && finding.fix.is_some(),
            "{finding:?}"
        );
    }
}
