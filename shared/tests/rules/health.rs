//! Each state of an operator gets its one verdict, on every page.

use serde_json::{Value, json};
use shared::{
    api::{FindingKind, Severity, Tone},
    doctor::overview,
    health::Clock,
    lifecycle::removal,
    propagation::PROPAGATE,
    save::is_needless,
    write::Attempt,
};

use crate::{fixtures::*, scene::*};

const UNREFERENCED: &str = "constraints not satisfiable: clusterserviceversion a.v1.0.0 exists and is not referenced by a subscription, subscription a exists";

fn says(conditions: &[(&str, &str)]) -> Value {
    json!({"status": {"conditions": conditions.iter().map(|(kind, message)| condition(kind, "True", "", message)).collect::<Value>()}})
}

/// With a Deployment that has no available pod since `seconds` ago.
fn restarting(seconds: i64, pod: Value) -> Scene {
    let unavailable = json!([{"type": "Available", "status": "False", "lastUpdateTime": ago(seconds)}]);
    Scene::well()
        .with("csv", json!({"status": {"phase": "Installing", "reason": "InstallWaiting", "lastTransitionTime": ago(seconds)}}))
        .with("deployment", json!({"status": {"availableReplicas": 0, "conditions": unavailable}}))
        .with("pod", json!({"metadata": {"creationTimestamp": ago(seconds)}}))
        .with("pod", pod)
}

/// A Deployment whose controller has not seen a change from that long ago.
fn unobserved(seconds: i64) -> Value {
    let managers = json!([{"time": ago(seconds)}, {"time": ago(1), "subresource": "status"}]);
    json!({"metadata": {"generation": 2, "managedFields": managers}, "status": {"observedGeneration": 1}})
}

fn rolling_to(hash: &str, available: &str) -> Value {
    let conditions = [
        condition("Available", available, "", ""),
        condition("Progressing", "True", "", &format!("ReplicaSet \"d-{hash}\" is progressing.")),
    ];
    json!({"metadata": {"creationTimestamp": ago(30)}, "status": {"replicas": 2, "conditions": conditions}})
}

fn upgrading(new_pod: Value) -> Scene {
    Scene::well()
        .with("csv/new", json!({"metadata": {"name": "a.v1.1.0", "uid": "new"}, "spec": {"replaces": "a.v1.0.0"}, "status": {"phase": "Installing"}}))
        .with("csv", json!({"status": {"phase": "Replacing"}}))
        .with("subscription", json!({"status": {"installedCSV": "a.v1.1.0", "currentCSV": "a.v1.1.0"}}))
        .with("subscription", says(&[("ResolutionFailed", UNREFERENCED)]))
        .with("deployment", rolling_to("2", "True"))
        .with("pod/new", of_replica_set("2"))
        .with("pod/new", json!({"metadata": {"creationTimestamp": ago(30)}}))
        .with("pod/new", new_pod)
}

fn subscribed(seconds: i64) -> Scene {
    let status = json!({"installedCSV": null, "currentCSV": null, "state": null});
    Scene::well()
        .without(&["csv", "deployment", "pod"])
        .with("subscription", json!({"metadata": {"creationTimestamp": ago(seconds)}, "status": status}))
}

fn with_plan(scene: Scene, csv: &str, status: Value) -> Scene {
    scene
        .with("plan", json!({"metadata": {"name": "p", "namespace": "ns"}, "status": status}))
        .with("subscription", json!({"status": {"currentCSV": csv, "installPlanRef": {"name": "p"}}}))
}

fn with_job(scene: Scene, image: &str, status: Value) -> Scene {
    let container = json!({"name": "extract", "env": [{"name": "CONTAINER_IMAGE", "value": image}]});
    scene.with("job", json!({"metadata": {"name": "j", "namespace": "olm"}, "spec": {"nodeName": "infra", "containers": [container]}})).with("job", status)
}

fn exited(reason: &str, seconds: i64, state: Value) -> Value {
    let mut container = json!({"restartCount": 4, "lastState": {"terminated": {"reason": reason, "exitCode": 1, "finishedAt": ago(seconds)}}});
    merge_patch(&mut container, &state);
    unready(container)
}

fn lacks(kind: &str, seconds: i64) -> Scene {
    let unmet = json!([{"kind": kind, "name": "x", "status": "NotPresent", "message": "does not exist"}]);
    let status = json!({"phase": "Pending", "reason": "RequirementsNotMet", "lastTransitionTime": ago(seconds), "requirementStatus": unmet});
    Scene::well().without(&["deployment", "pod"]).with("csv", json!({"status": status}))
}

#[test]
fn what_is_well_starting_or_upgrading_raises_no_alarm() {
    let (well, creating) = (Scene::well, || unready(waiting("ContainerCreating")));
    let ready_again = json!({"status": {"conditions": [condition("Ready", "True", "", "")]}});
    let replaced = restarting(30, unschedulable())
        .with("deployment", rolling_to("2", "False"))
        .with("pod/new", of_replica_set("2"));
    let replaced =
        replaced.with("pod/new", creating()).with("pod/new", json!({"spec": {"nodeName": "infra"}}));
    let approval = || json!({"phase": "RequiresApproval"});
    for (at, (expected, scene)) in [
        ("Installed", well()),
        (
            "Installed",
            well().with("deployment", json!({"spec": {"replicas": 0}, "status": null})).without(&["pod"]),
        ),
        (
            "Installed",
            well()
                .with("pod", exited("OOMKilled", LONG_AGO, json!({"state": {"running": {}}})))
                .with("pod", ready_again),
        ),
        (
            "Installed",
            upgrading(json!({}))
                .without(&["csv", "pod"])
                .with("csv/new", json!({"status": {"phase": "Succeeded"}}))
                .with("deployment", json!({"status": {"replicas": 1}})),
        ),
        ("Installed", with_plan(well(), "a.v1.1.0", approval())),
        ("Starting", subscribed(30)),
        ("Starting", restarting(200, creating())),
        (
            "Starting",
            restarting(2, creating())
                .with("csv", json!({"status": {"phase": "Failed", "reason": "ComponentUnhealthy"}})),
        ),
        (
            "Starting",
            restarting(100, creating())
                .with("subscription", json!({"spec": {"config": tolerations(&["more"])}})),
        ),
        (
            "Starting",
            restarting(3, unschedulable())
                .with("deployment", json!({"metadata": {"creationTimestamp": ago(3)}}))
                .with("subscription", json!({"spec": {"config": tolerations(&["more"])}})),
        ),
        ("Starting", replaced),
        ("Starting", restarting(LONG_AGO, json!({})).with("deployment", unobserved(5))),
        ("Starting", lacks("ServiceAccount", 5)),
        (
            "Starting",
            with_job(
                subscribed(5).with("subscription", says(&[("BundleUnpacking", "")])),
                "example.com/other.v1",
                unready(waiting("ImagePullBackOff")),
            ),
        ),
        ("Upgrading", upgrading(creating())),
        ("Upgrading", with_plan(well(), "a.v1.1.0", json!({"phase": "Installing"}))),
        (
            "Waiting for approval",
            with_job(
                with_plan(subscribed(LONG_AGO), "a.v1.0.0", approval()),
                "example.com/other.v1",
                unready(waiting("ImagePullBackOff")),
            ),
        ),
    ]
    .into_iter()
    .enumerate()
    {
        assert_eq!(agreed_verdict(&scene.survey(), "ns", "a").badge().text, expected, "row {at}");
    }
}

#[test]
fn whatever_is_down_has_a_finding_with_its_cause() {
    let (well, backing_off) = (Scene::well, || waiting("CrashLoopBackOff"));
    let unpacking = |seconds| subscribed(seconds).with("subscription", says(&[("BundleUnpacking", "")]));
    let refused = json!({"status": {"conditions": [condition("ReplicaFailure", "True", "FailedCreate", "exceeded quota")]}});
    let connection = json!({"status": {"connectionState": {"lastObservedState": "TRANSIENT_FAILURE"}}});
    let registry =
        json!({"metadata": {"name": "r", "namespace": "olm", "labels": {"olm.catalogSource": "c"}}});
    let retired = json!({"template": {"spec": {"nodeSelector": {"retired": ""}}}});
    let selecting = well()
        .with("deployment", json!({"spec": retired}))
        .with("subscription", json!({"spec": {"config": retired["template"]["spec"]}}));
    for (expected, words, scene) in [
        ("Down: out of memory", "too much memory", restarting(30, exited("OOMKilled", 5, backing_off()))),
        ("Down: crash loop", "exit code 1", restarting(30, exited("Error", 5, backing_off()))),
        ("Down: image pull", "kubelet's words", restarting(5, unready(waiting("ImagePullBackOff")))),
        ("Down: can't start", "kubelet's words", restarting(5, unready(waiting("CreateContainerConfigError")))),
        ("Down: unschedulable", "0/5 nodes", restarting(5, unschedulable())),
        ("Down: pods refused", "exceeded quota", restarting(5, json!({})).without(&["pod"]).with("deployment", refused)),
        ("Down: not ready", "ContainerCreating", restarting(400, unready(waiting("ContainerCreating")))),
        ("Down: not ready", "makes no progress", restarting(400, json!({})).without(&["pod"])),
        ("Down: not ready", "kube-controller-manager", restarting(400, json!({})).with("deployment", unobserved(400))),
        ("Degraded: not ready", "kube-controller-manager", well().with("deployment", unobserved(400))),
        ("Down: config not applied", "tolerations", restarting(60, unschedulable()).with("subscription", json!({"spec": {"config": tolerations(&["more"])}}))),
        ("Degraded: out of memory", "restarted 4 times", well().with("pod", exited("OOMKilled", 60, json!({"state": {"running": {}}})))),
        ("Degraded: unschedulable after a restart", "The label retired is missing", selecting),
        ("Degraded: catalog down", "TRANSIENT_FAILURE", well().with("catalog", connection.clone())),
        ("Degraded: resolution", "no such package", well().with("subscription", says(&[("ResolutionFailed", "no such package")]))),
        ("Upgrade stuck: image pull", "d-2-x", upgrading(unready(waiting("ImagePullBackOff")))),
        ("Upgrade stuck: InstallPlan", "bad CRD", with_plan(well(), "a.v1.1.0", json!({"phase": "Failed", "message": "bad CRD"}))),
        ("Blocked: catalog down", "unschedulable", subscribed(5).with("catalog", connection).with("registry", registry).with("registry", unschedulable())),
        ("Blocked: requirements not met", "Route x: does not exist.", lacks("Route", 1)),
        ("Blocked: requirements not met", "ServiceAccount x", lacks("ServiceAccount", 90)),
        ("Blocked: OperatorGroups", "has none", subscribed(5).without(&["group"])),
        ("Blocked: unpack Job", "a-bundle@sha256", with_job(unpacking(1), "example.com/a-bundle@sha256:1", unschedulable())),
        ("Blocked: unpack Job", "may be a dependency", with_job(unpacking(60), "example.com/library:1", unschedulable())),
        ("Blocked: not ready", "no progress in 10 minutes", subscribed(700)),
        ("Blocked: not ready", "a.v1.0.0 doesn't exist", well().without(&["csv", "deployment", "pod"])),
        ("Failed: unpack Job", "DeadlineExceeded", subscribed(700).with("subscription", says(&[("BundleUnpackFailed", "DeadlineExceeded")]))),
        ("Failed: resolution", "no such package", subscribed(1).with("subscription", says(&[("ResolutionFailed", "no such package")]))),
        ("Failed: resolution", "a.v1.0.0 has no Subscription", subscribed(1).with("subscription", says(&[("ResolutionFailed", UNREFERENCED)])).with("csv", json!({"metadata": {"name": "a.v1.0.0", "namespace": "ns"}, "status": {"phase": "Replacing"}}))),
        ("Failed: InstallPlan", "bad Service", with_plan(lacks("ServiceAccount", 90), "a.v1.0.0", json!({"phase": "Failed", "message": "bad Service"}))),
        ("Failed: ClusterServiceVersion", "no such mode", well().with("csv", json!({"status": {"phase": "Failed", "reason": "UnsupportedOperatorGroup", "message": "no such mode"}}))),
    ] {
        let verdict = agreed_verdict(&scene.survey(), "ns", "a");
        assert!(verdict.badge().text == expected && verdict.causes[0].message.contains(words), "{expected}, {words}: {verdict:?}");
    }
}

#[test]
fn findings_have_a_severity_and_other_pods_rank_below_the_operators() {
    let owner = json!([{"apiVersion": "apps/v1", "kind": "StatefulSet", "name": "core", "uid": ""}]);
    let mut scene = with_plan(
        restarting(30, exited("OOMKilled", 5, waiting("CrashLoopBackOff"))),
        "a.v1.1.0",
        json!({"phase": "RequiresApproval"}),
    );
    for (key, name) in [("other/0", "core-0"), ("other/1", "core-1")] {
        scene = scene
            .with(key, json!({"metadata": {"name": name, "namespace": "apps", "ownerReferences": owner}}))
            .with(key, unschedulable());
    }
    let gated = json!({"metadata": {"name": "gated"}, "status": {"conditions": [condition("PodScheduled", "False", "SchedulingGated", "")]}});
    let findings = overview(&scene.with("other/2", gated).survey()).findings;
    assert_eq!(
        findings
            .iter()
            .map(|it| (it.severity, it.about.address(), it.cause[0].rsplit(". ").next().unwrap()))
            .collect::<Vec<_>>(),
        [
            (Severity::Critical, "Subscription ns/a".to_owned(), "It has been restarted 4 times."),
            (
                Severity::Warning,
                "StatefulSet apps/core".to_owned(),
                "2 pods can't be scheduled: core-0 and core-1."
            ),
            (Severity::Info, "Subscription ns/a".to_owned(), "1.1.0 is available."),
        ]
    );
    assert_eq!(json!(findings[0].fix.as_ref().unwrap().fields), json!({"resources": null}));
}

#[test]
fn an_all_clear_says_what_was_checked_and_what_was_not() {
    let mut survey = Scene::well().survey();
    assert_eq!(overview(&survey).all_clear(), Some((Tone::Success, "Nothing needs attention")));
    assert_eq!(
        overview(&survey).coverage(),
        "Checked 1 operator, 1 catalog and whether any pod is unschedulable."
    );
    survey.fleet = None;
    assert_eq!(
        (overview(&survey).all_clear().unwrap().0, overview(&survey).inconclusive),
        (Tone::Info, false)
    );
    survey.pods = None;
    assert_eq!(
        (overview(&survey).unchecked, overview(&survey).inconclusive),
        (vec!["Pods".to_owned(), "Nodes".to_owned()], true)
    );
}

#[test]
fn an_uninstall_during_an_upgrade_takes_both_csvs_and_a_leftover_is_a_finding() {
    let scene = upgrading(json!({}));
    let goes = removal(&scene.survey().snapshots["ns"], "a").unwrap().goes;
    assert_eq!(goes.iter().map(|it| it.name.as_str()).collect::<Vec<_>>(), ["a", "a.v1.0.0", "a.v1.1.0"]);
    let findings = overview(&scene.without(&["subscription", "csv/new"]).survey()).findings;
    assert_eq!(
        findings.iter().map(|it| (it.kind, it.about.name.as_str())).collect::<Vec<_>>(),
        [(FindingKind::LeftoverCsv, "a.v1.0.0")]
    );
}

#[test]
fn a_save_reinstalls_what_is_stuck_and_not_what_is_rolling() {
    for (pod, needless) in [
        (unready(waiting("ContainerCreating")), true),
        (unready(waiting("ImagePullBackOff")), false),
        (unschedulable(), false),
    ] {
        let survey = restarting(5, pod).survey();
        let (snapshot, body) =
            (&survey.snapshots["ns"], json!({"nodeSelector": {"zone": "a"}, "propagate": ["nodeSelector"]}));
        let edit = shared::api::ConfigEdit::parse(&body).unwrap().into();
        let plan = shared::save::plan_edit(
            snapshot,
            snapshot.subscription("a").unwrap(),
            &edit,
            &Attempt::default(),
        )
        .unwrap();
        assert_eq!(
            is_needless(&plan.reinstalls[0], snapshot, survey.pods.as_ref().unwrap(), Clock::at(now())),
            needless
        );
    }
}

fn survey_of(world: &World) -> shared::health::Survey {
    shared::health::Survey { snapshots: world.snapshot().by_namespace(), ..Default::default() }
}

#[test]
fn a_record_that_is_too_long_to_store_is_a_finding() {
    let variables: Vec<Value> =
        (0..10).map(|at| json!({"name": format!("V{at}"), "value": "x".repeat(30_000)})).collect();
    let mut world = World::of("a>b");
    let findings = overview(&survey_of(world.offer("a", json!({"env": variables})))).findings;
    assert!(
        matches!(&findings[..], [it] if it.kind == FindingKind::NotPropagated && it.cause[0].contains("at most 256")),
        "{findings:?}"
    );
}

#[test]
fn each_choice_in_a_conflict_settles_it() {
    let mut world = World::of("a>c b>c");
    let variable = |name: &str, value: &str| json!({"env": [{"name": name, "value": value}]});
    world
        .offer("a", variable("X", "1"))
        .offer("b", variable("X", "2"))
        .configure("c", variable("OWN", "0"))
        .reconcile();
    let found = overview(&survey_of(&world)).findings.remove(0);
    let fixes: Vec<_> = found.fix.iter().chain(&found.alternatives).collect();
    assert_eq!(
        fixes.iter().map(|it| (it.label.as_str(), it.command())).collect::<Vec<_>>(),
        [("Use the value of a", None), ("Use the value of b", None)]
    );
    for (fix, value) in fixes.into_iter().zip(["1", "2"]) {
        let mut world = world.clone();
        world.save("c", json!(fix.filled())).unwrap();
        assert_eq!(
            world.config("c")["env"],
            json!([{"name": "OWN", "value": "0"}, {"name": "X", "value": value}])
        );
        assert_eq!(overview(&survey_of(&world)).findings, []);
    }
}

#[test]
fn an_install_holds_nothing_up_and_orphans_take_one_line() {
    let mut world = World::of("a>c b>c");
    world.offer("a", tolerations(&["1", "2", "3"])).annotate("b", PROPAGATE, "nodeSelector").reconcile();
    world.csvs.remove("a");
    assert_eq!(world.notes("a"), []);
    world.subscriptions.remove("a");
    let warnings = world.save("b", selector("x")).unwrap().warnings;
    assert_eq!(
        warnings,
        ["c: Orphaned entries stay as they are. The Subscription tab lists them, to keep or drop."]
    );
}
