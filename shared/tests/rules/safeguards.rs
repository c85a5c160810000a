//! What a save asks or warns of first, and what it refuses.

use serde_json::{Value, json};
use shared::{
    api::{Edit, Report, UpdatesEdit},
    lifecycle::removal,
    nodepool::{self, Template},
    save,
};

use crate::fixtures::{World, parse, selector, variables};

fn effects(world: &mut World, body: Value) -> Vec<String> {
    world.save("a", body).unwrap().confirmations.into_iter().map(|it| it.effect).collect()
}

#[test]
fn no_longer_passing_placement_on_takes_a_confirmation() {
    let mut start = World::of("a>b b>c");
    start.offer("a", json!({"nodeSelector": {"zone": "x"}, "env": variables("A=1")})).reconcile();
    let asked = "This takes nodeSelector away from b and c. Their pods restart, and may find no node.";
    for (body, expected) in [
        (json!({"propagate": ["env"]}), &[asked][..]),
        (json!({"nodeSelector": {"zone": "y"}, "propagate": []}), &[asked]),
        (json!({"propagate": ["nodeSelector"]}), &[]),
        (selector("y"), &[]),
    ] {
        assert_eq!(effects(&mut start.clone(), body), expected);
    }
}

#[test]
fn a_size_in_the_wrong_unit_takes_a_confirmation_once() {
    for (size, expected) in [
        ("512m", "0.512 bytes. Did you mean 512Mi?"),
        ("512", "512 bytes. Did you mean 512Mi?"),
        ("2", "2 bytes. Did you mean 2Gi?"),
    ] {
        let (mut world, body) =
            (World::of("a"), json!({"resources": {"limits": {"memory": size, "cpu": "512m"}}}));
        assert_eq!(effects(&mut world, body), [format!("{size} in limits.memory means {expected}")]);
        assert_eq!(effects(&mut world, selector("x")), [""; 0]);
    }
    assert_eq!(
        effects(&mut World::of("a"), json!({"volumes": [{"name": "v", "emptyDir": {"sizeLimit": "64m"}}]}))
            .len(),
        1
    );
    assert_eq!(effects(&mut World::of("a"), json!({"resources": {"limits": {"memory": "512M"}}})), [""; 0]);
}

#[test]
fn only_the_pools_own_pause_waives_the_confirmation() {
    for (of_pool, of_cluster, replaced) in
        [(None, Some("true"), 3), (Some("true"), None, 0), (Some("2999-01-01T00:00:00Z"), Some("true"), 3)]
    {
        let pool = parse(json!({"spec": {"replicas": 3, "pausedUntil": of_pool}}));
        let cluster = parse(json!({"spec": {"pausedUntil": of_cluster}}));
        assert_eq!(nodepool::rollout(&pool, Some(&cluster), Default::default()).replaced, replaced);
    }
}

#[test]
fn the_channel_of_an_odf_child_gets_a_warning() {
    let mut world = World::of("odf-operator>child");
    world.adopt("odf-operator", "child");
    let edit = Edit::Updates(UpdatesEdit { channel: Some("fast".to_owned()), approval: None });
    assert!(
        world.plan_edit("child", &edit).unwrap().warnings[0]
            .starts_with("odf-operator resets the channel of child")
    );
    assert_eq!(world.plan_edit("odf-operator", &edit).unwrap().warnings, [""; 0]);
}

#[test]
fn an_uninstall_shows_the_operators_message_and_names_what_stays() {
    let mut world = World::of("odf-operator");
    let annotations = json!({"operator.openshift.io/uninstall-message": "Delete the StorageSystem first.", "console.openshift.io/plugins": "[\"odf-console\"]"});
    world.patch_csv("odf-operator", json!({"metadata": {"uid": "csv", "annotations": annotations}}));
    world.csvs.insert("old".to_owned(), json!({"metadata": {"name": "odf-operator.v0", "uid": "old"}}));
    let removal = removal(&world.snapshot(), "odf-operator").unwrap();
    assert_eq!(removal.warnings[0], "odf-operator.v1 says: Delete the StorageSystem first.");
    assert!(removal.warnings[1].ends_with("oc delete mutatingwebhookconfiguration csv.odf.openshift.io"));
    assert!(
        ["odf-console", "odf-operator.v0"].iter().all(|name| removal.stays.concat().contains(name)),
        "{removal:?}"
    );
}

#[test]
fn a_refusal_reaches_an_event_only_where_it_can_quote_no_value() {
    for (config, is_quoted) in [(selector("x"), true), (json!({"env": variables("A=hunter2")}), false)] {
        let mut world = World::of("a");
        let write = &world.save("a", config).unwrap().writes[0];
        assert_eq!(
            save::failure_event(&world.stored("a"), write, "Failed", "hunter2").message.contains("hunter2"),
            is_quoted
        );
    }
}

#[test]
fn a_save_with_nothing_left_to_do_is_already_saved() {
    assert_eq!(Report::default().summary(), "Already saved.");
}

#[test]
fn one_budget_covers_all_that_an_annotation_builds() {
    let at = |rest: &str| format!("/spec/template/spec/affinity/{rest}");
    let list = json!({"op": "add", "path": at("list"), "value": vec![0; 50_000]});
    let deep = |name: &str| at(&format!("{name}{}", "/d".repeat(50)));
    let nesting = [("a", "b"), ("b", "a")].map(|(from, to)| {
        [
            json!({"op": "add", "path": deep(to), "value": 0}),
            json!({"op": "move", "from": at(from), "path": deep(to)}),
        ]
    });
    for (first, repeated) in [
        (list.clone(), vec![json!({"op": "copy", "from": at("list"), "path": "/x"})]),
        (list.clone(), vec![json!({"op": "add", "path": at("list/0"), "value": 0})]),
        (
            list,
            vec![
                json!({"op": "add", "path": at("n/999/999/999/999"), "value": 0}),
                json!({"op": "remove", "path": at("n")}),
            ],
        ),
        (json!({"op": "add", "path": at("a"), "value": 0}), nesting.concat()),
        (
            json!({"op": "add", "path": "/spec/template/spec/tolerations", "value": vec![Value::Null; 5000]}),
            Vec::new(),
        ),
    ] {
        let operations: Vec<&Value> =
            [&first].into_iter().chain(repeated.iter().cycle().take(2000)).collect();
        let template = Template { pool_patch: Some(json!(operations).to_string()), ..Template::default() };
        assert!(template.evaluate().is_err_and(|error| error.is_beyond_berth()), "{repeated:?}");
    }
    let most: Vec<Value> = (0..1000).map(|at| json!({"key": format!("example.com/key-{at}"), "operator": "Equal", "value": "v", "effect": "NoSchedule"})).collect();
    let edit = nodepool::PlacementEdit::parse(&json!({"tolerations": most})).unwrap();
    assert!(Template::default().edit(&edit, false).is_ok());
}
