//! A policy as one more source in the planner.

use serde_json::{Value, json};
use shared::{
    policy::{ComplianceState::*, Policies, RETRACT},
    propagation::{Family, INHERIT, NoteKind, PROPAGATE, PROPAGATE_DEFAULT},
    views,
};

use crate::{fixtures::*, policy_fixtures::*};

const NOTHING: [&str; 0] = [];

fn env(list: &str) -> Value {
    json!({"env": variables(list)})
}

#[test]
fn own_entries_win_then_parents_then_the_higher_priority() {
    let mut cluster = Cluster::of("parent>child");
    cluster.world.offer("parent", env("B=parent A=parent")).configure("child", env("A=own"));
    cluster.store("low", json!({"config": env("A=low B=low C=low D=low")}));
    cluster.apply("high", json!({"priority": 1, "config": env("A=high B=high C=high")}));
    let seen: Vec<String> = expanded(&cluster.config("child")["env"]).into_values().collect();
    assert_eq!(seen, ["own", "parent", "high", "low"]);
    cluster.assert_state(
        "low",
        "child",
        Overriding,
        "Its own variable A wins. The variable B of parent wins. The variable C of the policy high wins.",
    );
    assert_eq!(cluster.reconcile(), NOTHING);

    cluster.world.annotate("child", INHERIT, "false");
    cluster.reconcile();
    assert_eq!((cluster.config("child"), cluster.world.record("child")), (env("A=own"), None));
    cluster.assert_state("low", "child", Overriding, "opted out");
}

#[test]
fn a_policys_variables_and_sources_come_before_those_that_build_on_them() {
    let source = |name: &str| json!({"secretRef": {"name": name, "optional": true}});
    let mut cluster = Cluster::of("a");
    cluster.world.configure("a", json!({"env": variables("URL=$(HOST)"), "envFrom": [source("own")]}));
    cluster.store("low", json!({"config": {"env": variables("HOST=h"), "envFrom": [source("low")]}}));
    cluster.apply("high", json!({"priority": 1, "config": {"envFrom": [source("high")]}}));
    assert_eq!(expanded(&cluster.config("a")["env"])["URL"], "h");
    assert_eq!(cluster.config("a")["envFrom"], json!(["low", "high", "own"].map(source)));
}

#[test]
fn a_tie_that_disagrees_is_a_conflict_and_changes_nothing() {
    let mut cluster = Cluster::of("a");
    cluster.apply("one", json!({"config": env("A=1")}));
    cluster.apply("two", json!({"config": env("A=2 B=2")}));
    assert_eq!((cluster.config("a"), cluster.notes("a")), (env("A=1 B=2"), vec![NoteKind::Conflict]));
    cluster.assert_state("two", "a", HeldBack, "The policies one and two disagree about the variable A");
    cluster.apply("two", json!({"priority": 1, "config": env("A=2 B=2")}));
    assert_eq!(cluster.config("a"), env("A=2 B=2"));
}

#[test]
fn all_of_match_must_hold_and_exclude_wins() {
    let selector = |it: Value| json!({"match": {"namespaceSelector": it}});
    let expression = |operator: &str, values: &[&str]| {
        selector(json!({"matchExpressions": [{"key": "team", "operator": operator, "values": values}]}))
    };
    for (mut spec, expected) in [
        (json!({}), "a b"),
        (
            json!({"match": {"namespaceSelector": {}, "packages": []}, "exclude": {"namespaces": [], "packages": []}}),
            "a b",
        ),
        (json!({"match": {"packages": ["b"]}}), "b"),
        (selector(json!({"matchLabels": {"team": "a"}})), "a b"),
        (json!({"match": {"packages": ["b"], "namespaceSelector": {"matchLabels": {"team": "z"}}}}), ""),
        (expression("In", &["z", "a"]), "a b"),
        (expression("NotIn", &["a"]), ""),
        (expression("Exists", &[]), "a b"),
        (expression("DoesNotExist", &[]), ""),
        (json!({"match": {"packages": ["a", "b"]}, "exclude": {"packages": ["a"]}}), "b"),
        (json!({"exclude": {"namespaces": ["ns"]}}), ""),
    ] {
        spec["config"] = env("A=1");
        assert_eq!(Cluster::of("a b").apply("p", spec.clone()).join(" "), expected, "{spec}");
    }
}

#[test]
fn only_a_subscription_with_a_policys_entry_gets_version_two() {
    let mut cluster = Cluster::of("parent>child parent>other");
    cluster.world.offer("parent", tolerations(&["k"]));
    cluster.apply("p", json!({"match": {"packages": ["child"]}, "config": env("A=1")}));
    let from_parent = json!({"field": "tolerations", "value": toleration("k"), "from": [{"name": "parent", "uid": "uid-parent"}]});
    let from_policy = json!({"field": "env", "value": {"name": "A", "value": "1"}, "from": [{"kind": "SubscriptionPolicy", "name": "p", "uid": "uid-1"}]});
    assert_eq!(cluster.world.record("other"), Some(json!({"version": 1, "entries": [from_parent]})));
    assert_eq!(
        cluster.world.record("child"),
        Some(json!({"version": 2, "entries": [from_parent, from_policy]}))
    );
    cluster.apply("p", json!({}));
    assert_eq!(cluster.world.record("child"), cluster.world.record("other"));
}

#[test]
fn retraction_is_exact_and_doubt_removes_nothing() {
    type Step = fn(&mut Cluster);
    let spec = json!({"match": {"namespaceSelector": {"matchLabels": {"team": "a"}}}, "config": on_infra(), "propagate": ["env"]});
    let retracting: [Step; 4] = [
        |it| _ = it.store("p", json!({})),
        |it| it.namespace["metadata"]["labels"]["team"] = "b".into(),
        |it| it.policies.get_mut("p").unwrap()["spec"]["exclude"] = json!({"namespaces": ["ns"]}),
        |it| it.policies.get_mut("p").unwrap()["metadata"]["annotations"] = json!({RETRACT: "true"}),
    ];
    let doubtful: [(Step, &[NoteKind]); 6] = [
        (|it| it.policies.clear(), &[NoteKind::Orphan; 3]),
        (
            |it| {
                it.policies.get_mut("p").unwrap()["metadata"]["deletionTimestamp"] =
                    "2030-01-01T00:00:00Z".into()
            },
            &[NoteKind::Orphan; 3],
        ),
        (
            |it| _ = it.store("p", json!({"config": {"tolerations": [{"key": "not valid"}]}})),
            &[NoteKind::Hold; 3],
        ),
        (|it| _ = it.store("p", json!({"mode": "Report"})), &[]),
        (|it| it.may_list_policies = false, &[]),
        (|it| it.namespace["metadata"]["name"] = "its labels are not known".into(), &[]),
    ];
    let mut start = Cluster::of("parent>child");
    start.world.configure("parent", env("A=1")).configure("child", tolerations(&["own"]));
    let mut placed = start.clone();
    placed.apply("p", spec);
    assert_eq!(placed.config("child")["env"], variables("A=1"));

    for step in retracting {
        let mut cluster = placed.clone();
        step(&mut cluster);
        cluster.reconcile();
        for name in ["parent", "child"] {
            assert_eq!(
                (
                    cluster.config(name),
                    cluster.world.stored(name).metadata.annotations.unwrap_or_default().len()
                ),
                (start.config(name), 0)
            );
        }
    }
    for (at, (step, notes)) in doubtful.into_iter().enumerate() {
        let mut cluster = placed.clone();
        step(&mut cluster);
        cluster.reconcile();
        assert_eq!(
            (cluster.config("child"), cluster.notes("child")),
            (placed.config("child"), notes.to_vec()),
            "{at}"
        );
        assert_eq!(
            (cluster.config("parent"), cluster.reconcile()),
            (placed.config("parent"), vec![]),
            "{at}"
        );
    }

    let (unreadable, snapshot) =
        (Policies { unreadable: vec!["p".to_owned()], ..start.known() }, placed.world.snapshot());
    let family = Family::under(&unreadable, &snapshot, &[]);
    assert!(family.graph.ids().all(|id| family.plan(id).after == *family.graph[id].subscription));
}

#[test]
fn an_orphan_is_taken_over_by_the_same_value_or_the_same_name_and_yields_only_to_a_parent() {
    let mut orphaned = Cluster::of("parent>a");
    orphaned.apply("old", json!({"priority": 9, "config": env("A=1")}));
    orphaned.delete("old");
    for (name, offered, kept, notes) in [
        ("new", "A=1", "A=1", vec![]),
        ("old", "A=2", "A=2", vec![]),
        ("new", "A=2", "A=1", vec![NoteKind::Orphan]),
    ] {
        let mut cluster = orphaned.clone();
        cluster.apply(name, json!({"config": env(offered)}));
        assert_eq!((cluster.config("a"), cluster.notes("a")), (env(kept), notes));
        cluster.assert_state(name, "a", if kept == offered { InPlace } else { HeldBack }, "");
    }
    orphaned.world.offer("parent", env("A=parent"));
    orphaned.reconcile();
    assert_eq!(orphaned.config("a"), env("A=parent"));
}

#[test]
fn report_mode_says_what_differs_and_writes_nothing() {
    let mut cluster = Cluster::of("a b");
    cluster.world.configure("b", on_infra());
    assert_eq!(
        cluster.apply("p", json!({"mode": "Report", "config": on_infra(), "propagate": ["env"]})),
        NOTHING
    );
    cluster.assert_state("p", "a", WouldChange, "It gets the node selector and the toleration infra.");
    cluster.assert_state("p", "b", InPlace, "");
}

#[test]
fn propagate_is_the_default_for_the_annotation() {
    let mut cluster = Cluster::of("parent>child quiet>its-child");
    cluster
        .world
        .configure("parent", on_infra())
        .configure("quiet", on_infra())
        .annotate("quiet", PROPAGATE, "none");
    cluster.store("p", json!({"propagate": ["nodeSelector", "tolerations"]}));
    cluster.assert_state("p", "parent", WouldChange, "Its config is to reach child.");
    cluster.reconcile();
    assert_eq!((cluster.config("child"), cluster.config("its-child")), (on_infra(), Value::Null));
    assert_eq!(
        (cluster.annotation("parent", PROPAGATE), cluster.world.record("child").unwrap()["version"].take()),
        (None, json!(1))
    );
    cluster.assert_state("p", "parent", InPlace, "");
    cluster.assert_state("p", "quiet", Overriding, "Its own annotation");

    assert_eq!(
        cluster.apply("tie", json!({"propagate": ["tolerations"]})).len(),
        3,
        "only the records name both"
    );
    assert_eq!(cluster.config("child"), on_infra());
    cluster.assert_state("tie", "parent", HeldBack, "disagree about propagate");
    cluster.apply("tie", json!({"priority": 1, "propagate": []}));
    assert_eq!(
        (cluster.config("child"), cluster.annotation("parent", PROPAGATE_DEFAULT)),
        (Value::Null, None)
    );
}

#[test]
fn a_save_writes_the_annotation_only_where_it_differs_from_the_default_whoever_saves() {
    for may_list_policies in [true, false] {
        let mut cluster = Cluster::of("parent>child");
        cluster.world.configure("parent", on_infra());
        cluster.apply("p", json!({"config": env("PROXY=1"), "propagate": ["nodeSelector", "tolerations"]}));
        cluster.may_list_policies = may_list_policies;
        cluster.save("parent", tolerations(&["infra", "more"]));
        cluster.save("parent", json!({"propagate": ["tolerations", "nodeSelector"]}));
        assert_eq!(cluster.annotation("parent", PROPAGATE), None);
        assert_eq!(
            cluster.config("child"),
            json!({"nodeSelector": {INFRA: ""}, "tolerations": tolerations(&["infra", "more"])["tolerations"], "env": variables("PROXY=1")})
        );

        let plan = cluster.save("parent", json!({"propagate": ["tolerations"]}));
        assert_eq!(
            (plan.undo.unwrap().propagate().text(), plan.confirmations.len()),
            ("+nodeSelector".to_owned(), 1)
        );
        assert_eq!(cluster.annotation("parent", PROPAGATE).as_deref(), Some("tolerations"));
        assert_eq!(
            (cluster.annotation("parent", PROPAGATE_DEFAULT), &cluster.config("child")["nodeSelector"]),
            (None, &Value::Null)
        );
    }
}

#[test]
fn a_save_beside_a_deleted_default_keeps_its_orphans() {
    let mut cluster = Cluster::of("parent>child");
    cluster.world.configure("parent", on_infra());
    cluster.apply("p", json!({"propagate": ["nodeSelector", "tolerations"]}));
    cluster.delete("p");
    cluster.save("parent", env("A=1"));
    assert_eq!((cluster.config("child"), cluster.reconcile()), (on_infra(), vec![]));
    assert_eq!(cluster.annotation("child", PROPAGATE_DEFAULT), None, "it has no orphans to explain");
}

#[test]
fn odfs_children_get_their_tolerations_from_odf_operator_alone() {
    let mut cluster = Cluster::of("odf-operator early late");
    cluster.world.adopt("odf-operator", "late");
    cluster.apply("p", json!({"config": on_infra(), "propagate": ["tolerations"]}));
    assert_eq!(
        (cluster.config("early"), cluster.config("late")),
        (on_infra(), json!({"nodeSelector": {INFRA: ""}}))
    );
    cluster.assert_state("p", "late", WouldChange, "from odf-operator");

    cluster
        .world
        .adopt("odf-operator", "early")
        .patch("late", json!({"spec": {"config": tolerations(&["infra"])}}));
    cluster.reconcile();
    for name in ["early", "late"] {
        assert_eq!(cluster.config(name), on_infra());
        assert_eq!(cluster.world.record(name).unwrap()["entries"].as_array().unwrap().len(), 1);
        cluster.assert_state("p", name, InPlace, "");
    }
    cluster.apply("other", json!({"match": {"packages": ["late"]}, "config": tolerations(&["more"])}));
    assert_eq!(cluster.config("late"), on_infra());
    cluster.assert_state("other", "late", HeldBack, "odf-operator overwrites its tolerations");
}

#[test]
fn the_engine_that_acms_hub_manages_is_never_written() {
    let labels = json!({"multiclusterhubs.operator.open-cluster-management.io/managed-by": "true", "installer.namespace": "ns"});
    let mut cluster = Cluster::of("multicluster-engine");
    cluster.world.patch("multicluster-engine", json!({"metadata": {"labels": labels}}));
    for (spec, state, words) in [
        (json!({"config": on_infra(), "propagate": ["env"]}), WouldChange, "ACM's hub writes its config"),
        (json!({"config": env("HTTP_PROXY=p")}), WouldChange, "ACM's hub writes its config"),
        (json!({"config": env("A=1")}), HeldBack, "doesn't pass on the variable A"),
        (
            json!({"config": on_infra(), "match": {"packages": ["multicluster-engine"]}}),
            HeldBack,
            "doesn't match the hub",
        ),
    ] {
        assert_eq!(cluster.apply("p", spec), NOTHING);
        cluster.assert_state("p", "multicluster-engine", state, words);
    }
    cluster.world.configure("multicluster-engine", on_infra());
    cluster.assert_state("p", "multicluster-engine", InPlace, "");
}

#[test]
fn an_entry_says_which_policy_it_came_from_also_to_a_user_who_may_not_list_them() {
    let mut cluster = Cluster::of("a");
    cluster.apply("p", json!({"config": env("A=1"), "propagate": ["env"]}));
    let view = views::subscription(&cluster.world.snapshot(), "a", &Default::default()).unwrap();
    assert_eq!(
        (view.inherited[0].provenance().as_str(), view.inherited[0].from.len()),
        ("Inherited from the policy p", 0)
    );
    assert_eq!(view.progress(), "No dependencies. Passing on env, because of the policy p.");
}
