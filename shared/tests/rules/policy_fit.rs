//! A policy never strands an operator.

use serde_json::{Value, json};
use shared::{
    config::REQUIRED,
    forecast::OperatorTree,
    policy::ComplianceState::*,
    propagation::{Family, NewSubscription},
    scheduling::{ALLOWED_TOLERATIONS, Admission, Fleet},
};

use crate::{fixtures::*, policy_fixtures::*};

fn requiring(key: &str) -> Value {
    json!({"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": "Exists"}]}]}}})
}

#[test]
fn a_selector_waits_for_the_csv_and_tolerations_do_not() {
    let mut cluster = Cluster::of("a");
    let csv = cluster.world.csvs.remove("a").unwrap();
    cluster.apply("p", json!({"config": on_infra()}));
    assert_eq!((cluster.config("a"), cluster.notes("a")), (tolerations(&["infra"]), vec![]));
    cluster.assert_state(
        "p",
        "a",
        WouldChange,
        "waits, because the operator has no ClusterServiceVersion yet",
    );
    cluster.world.csvs.insert("a".to_owned(), csv);
    cluster.reconcile();
    assert_eq!(cluster.config("a"), on_infra());
}

#[test]
fn a_selector_is_held_back_where_the_bundle_picks_its_nodes_or_none_would_fit() {
    type Step = fn(&mut Cluster);
    let rows: [(Step, &str); 7] = [
        (
            |it| _ = it.bundle_asks("a", json!({"nodeSelector": {"tenant": "a"}})),
            "picks the nodes of a itself, by tenant",
        ),
        (|it| _ = it.bundle_asks("a", json!({"affinity": requiring("tenant")})), "by tenant"),
        (
            |it| _ = it.world.configure("a", json!({"resources": {"requests": {"cpu": "64"}}})),
            "no node would fit a",
        ),
        (|it| _ = it.world.configure("a", json!({"affinity": requiring("tenant")})), "no node would fit a"),
        (
            |it| it.policies.get_mut("p").unwrap()["spec"]["config"]["nodeSelector"] = json!({"typo": ""}),
            "The label typo is missing",
        ),
        (|it| it.may_list_nodes = false, "can't read the nodes"),
        (|it| _ = it.bundle_asks("a", json!({"nodeSelector": 1})), "can't be read"),
    ];
    for (step, words) in rows {
        let mut cluster = Cluster::of("a");
        step(cluster.store("p", json!({"config": on_infra()})));
        cluster.reconcile();
        assert_eq!(
            (&cluster.config("a")["nodeSelector"], &cluster.config("a")["tolerations"]),
            (&Value::Null, &on_infra()["tolerations"]),
            "{words}"
        );
        cluster.assert_state("p", "a", HeldBack, words);
    }

    let mut cluster = Cluster::of("a");
    cluster
        .bundle_asks(
            "a",
            json!({"nodeSelector": {"kubernetes.io/os": "linux", "kubernetes.io/arch": "amd64"}}),
        )
        .apply("p", json!({"config": on_infra()}));
    assert_eq!(cluster.config("a"), on_infra());
}

#[test]
fn openshifts_default_selector_counts_and_so_does_not_knowing_it() {
    for (default_selector, state) in [(Some(""), WouldChange), (Some("tenant=a"), HeldBack), (None, HeldBack)]
    {
        let mut cluster = Cluster::of("a");
        let mut policies = cluster.store("p", json!({"config": on_infra()})).known();
        policies.admission =
            Admission::OpenShift { annotations: None, default_selector: default_selector.map(str::to_owned) };
        assert_eq!(
            shared::propagation::compliance(&policies, "p", &cluster.world.snapshot(), &[])[0].state,
            state
        );
    }
}

#[test]
fn fit_is_never_a_reason_to_remove() {
    let mut cluster = Cluster::of("a");
    cluster.apply("p", json!({"config": on_infra()}));
    cluster.bundle_asks("a", json!({"affinity": requiring("tenant")}));
    assert_eq!(cluster.reconcile(), [""; 0]);
}

#[test]
fn a_move_that_leaves_no_node_keeps_the_whole_old_placement() {
    let mut placed = Cluster::of("a");
    placed.apply("p", json!({"config": on_infra()}));
    for config in [
        json!({"nodeSelector": {"tenant": "typo"}, "tolerations": [toleration("tenant")]}),
        json!({"nodeSelector": {INFRA: ""}, "tolerations": [toleration("typo")]}),
        json!({"nodeSelector": {INFRA: ""}}),
        tolerations(&["typo"]),
    ] {
        let mut cluster = placed.clone();
        assert_eq!(cluster.apply("p", json!({"config": config})), [""; 0], "{config}");
        cluster.assert_state(
            "p",
            "a",
            HeldBack,
            "The toleration infra of the policy p stays, because no node would fit a.",
        );
    }
    placed.apply("p", json!({"config": on_tenant()}));
    assert_eq!(placed.config("a"), on_tenant());
}

#[test]
fn what_is_held_back_stays_so_while_its_nodes_are_unwell() {
    let mut cluster = Cluster::of("a");
    cluster.apply("p", json!({"config": on_infra()}));
    let mut policies = cluster.store("p", json!({"config": {"nodeSelector": {INFRA: ""}}})).known();
    policies.fleet =
        Some(Fleet::new(&[node("infra", &format!("{INFRA} !infra !node.kubernetes.io/not-ready"))]).into());
    let snapshot = cluster.world.snapshot();
    assert_eq!(json!(Family::under(&policies, &snapshot, &[]).plan(0).after.config()), on_infra());
}

#[test]
fn a_toleration_that_the_namespace_forbids_is_held_back() {
    let mut cluster = Cluster::of("runs new");
    cluster.bundle_asks("runs", tolerations(&["tenant"])).world.csvs.remove("new");
    let allowed = ["tenant", "node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
    cluster.namespace["metadata"]["annotations"] =
        json!({ALLOWED_TOLERATIONS: tolerations(&allowed)["tolerations"].to_string()});
    assert_eq!(cluster.apply("p", json!({"config": tolerations(&["infra"])})), [""; 0]);
    ["runs", "new"].into_iter().for_each(|name| cluster.assert_state("p", name, HeldBack, "refuse"));
}

#[test]
fn a_parents_selector_that_a_policy_passes_on_strands_no_child() {
    let mut cluster = Cluster::of("parent>child");
    cluster.bundle_asks("child", tolerations(&["tenant"])).world.configure("parent", on_infra());
    cluster.apply("p", json!({"propagate": ["nodeSelector"]}));
    assert_eq!(cluster.config("child"), Value::Null);
    cluster.assert_state("p", "parent", HeldBack, "On child: The node selector of parent is held back");

    // Nor does whoever can't check it: a namespace's editor, or a controller whose watch is down.
    cluster.may_list_policies = false;
    assert!(
        cluster.save("parent", json!({"env": variables("A=1")})).warnings[0]
            .contains("A controller that can check")
    );
    assert_eq!((cluster.reconcile(), cluster.config("child")), (vec![], Value::Null));
}

#[test]
fn a_running_child_of_odf_gets_its_selector_only_after_its_tolerations() {
    let mut cluster = Cluster::of("odf-operator child");
    cluster.bundle_asks("child", tolerations(&["tenant"])).world.adopt("odf-operator", "child");
    assert_eq!(cluster.apply("p", json!({"config": on_infra()})), ["odf-operator"]);
    cluster.assert_state("p", "child", WouldChange, "has not copied its tolerations yet");
    cluster.world.configure("child", tolerations(&["infra"]));
    cluster.reconcile();
    assert_eq!(cluster.config("child"), on_infra());
}

#[test]
fn the_node_pictures_count_policies() {
    let mut cluster = Cluster::of("a");
    cluster.world.configure("a", on_tenant());
    cluster.apply("p", json!({"config": on_infra()}));
    let tree = OperatorTree::under(&cluster.known(), &cluster.world.snapshot(), "a").unwrap();
    let in_the_browser: OperatorTree = parse(json!(tree));
    let workloads = in_the_browser.workloads(&parse(json!({"nodeSelector": null})), None);
    assert_eq!(workloads[0].demand.nodes_in(&fleet()), ["infra", "storage"]);

    let new =
        NewSubscription { namespace: "ns".to_owned(), package: "b".to_owned(), policies: cluster.known() };
    assert_eq!(json!(new.at_first(&Default::default()).after.config()), tolerations(&["infra"]));
    assert_eq!(json!(new.once_installed(&Default::default()).after.config()), on_infra());
}
