//! In doubt, remove nothing.

use serde_json::{Value, json};
use shared::{
    api::{Edit, InheritanceEdit},
    config::{Entry, Part},
    propagation::{INHERIT, INHERITED, NoteKind, PROPAGATE},
};

use crate::fixtures::{World, properties, selector, toleration, tolerations};

type Event = fn(&mut World);

fn placed() -> World {
    let mut world = World::of("a>b b>c");
    world.offer("a", tolerations(&["k"])).reconcile();
    world
}

#[test]
fn a_dropped_entry_is_held_while_anything_is_unclear() {
    let doubts: [(&str, Event); 12] = [
        ("parent's CSV missing", |world| _ = world.csvs.remove("a")),
        ("middle CSV missing", |world| _ = world.csvs.remove("b")),
        ("own CSV missing", |world| _ = world.csvs.remove("c")),
        ("being replaced", |world| _ = world.patch_csv("a", json!({"status": {"phase": "Replacing"}}))),
        ("upgrading", |world| _ = world.patch("b", json!({"status": {"currentCSV": "b.v2"}}))),
        ("unreadable", |world| _ = world.set_properties("a", "{")),
        ("unknown word", |world| _ = world.annotate("a", PROPAGATE, "nodeSelector,tolerashuns")),
        ("empty annotation", |world| _ = world.annotate("a", PROPAGATE, " ")),
        ("none beside a field", |world| _ = world.annotate("a", PROPAGATE, "none,env")),
        ("unclear opt-out on the way", |world| _ = world.annotate("b", INHERIT, "no")),
        ("parent's record damaged", |world| _ = world.annotate("a", INHERITED, "{")),
        ("entry mistyped", |world| {
            _ = world.configure("a", json!({"tolerations": [{"key": "k", "operator": "exists"}]}))
        }),
    ];
    for (doubt, arise) in doubts {
        let mut world = placed();
        let before = world.clone();
        arise(world.configure("a", json!({})));
        world.reconcile();
        assert_eq!(
            (world.config("c"), world.notes("c")),
            (tolerations(&["k"]), vec![NoteKind::Hold]),
            "{doubt}"
        );

        world.csvs = before.csvs;
        world.patch("b", json!({"status": {"currentCSV": "b.v1"}})).annotate("b", INHERIT, Value::Null);
        world.offer("a", json!({})).annotate("a", INHERITED, Value::Null).reconcile();
        assert_eq!(world.config("c"), Value::Null, "after {doubt}");
    }
}

#[test]
fn a_new_selector_reaches_a_child_whose_upgrade_is_stuck() {
    let mut world = World::of("a>b");
    world.offer("a", selector("typo")).reconcile();
    world.patch("b", json!({"status": {"currentCSV": "b.v2"}})).configure("a", selector("right")).reconcile();
    assert_eq!(world.config("b"), selector("right"));
}

#[test]
fn a_record_that_cannot_be_read_stops_all_writes() {
    for record in [
        "",
        "{",
        r#"{"entries":[]}"#,
        r#"{"version":3,"entries":[]}"#,
        r#"{"version":1,"entries":[{"field":"x"}]}"#,
    ] {
        let mut world = placed();
        world.annotate("c", INHERITED, record).configure("a", tolerations(&["new"]));
        assert_eq!(world.reconcile(), ["b"], "{record}");
        assert_eq!(world.notes("c"), [NoteKind::Hold], "{record}");
    }
}

#[test]
fn entries_of_a_parent_that_is_gone_stay_as_orphans() {
    let departures: [Event; 4] = [
        |world| _ = world.subscriptions.remove("a"),
        |world| _ = world.patch("a", json!({"metadata": {"deletionTimestamp": "2030-01-01T00:00:00Z"}})),
        |world| _ = world.set_properties("a", &properties([])).configure("a", json!({})),
        |world| {
            _ = world.patch(
                "a",
                json!({"metadata": {"uid": "reinstalled", "annotations": null}, "spec": {"config": null}}),
            )
        },
    ];
    for depart in departures {
        let mut world = placed();
        depart(&mut world);
        assert_eq!(world.reconcile(), [""; 0]);
        assert_eq!((world.config("c"), world.notes("c")), (tolerations(&["k"]), vec![NoteKind::Orphan]));
    }
}

#[test]
fn a_restored_parent_takes_its_entries_back() {
    let mut world = placed();
    world.patch("a", json!({"metadata": {"uid": "restored"}})).reconcile();
    assert_eq!(world.notes("c"), []);
    world.configure("a", json!({})).reconcile();
    assert_eq!(world.config("c"), Value::Null);
}

#[test]
fn an_orphan_can_be_kept_or_dropped() {
    let mut world = placed();
    world.subscriptions.remove("a");
    let entry = vec![Entry { part: Part::Tolerations, value: toleration("k") }];
    world
        .edit("b", &Edit::Inheritance(InheritanceEdit { keep: entry.clone(), ..Default::default() }))
        .unwrap();
    world
        .edit("c", &Edit::Inheritance(InheritanceEdit { drop: entry.clone(), ..Default::default() }))
        .unwrap();
    assert_eq!((world.config("b"), world.record("b")), (tolerations(&["k"]), None));
    assert_eq!((world.config("c"), world.record("c")), (Value::Null, None));

    world.edit("b", &Edit::Inheritance(InheritanceEdit { drop: entry, ..Default::default() })).unwrap();
    assert_eq!(world.config("b"), tolerations(&["k"]), "an own entry is not an orphan to drop");
}
