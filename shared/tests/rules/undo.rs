//! The way back from a save.

use serde_json::json;
use shared::{
    api::{Approval, Edit, InheritanceEdit, UpdatesEdit},
    config::Field,
    editors::{Section, propagate_after_undo, propagate_at_start},
    propagation::Propagate,
};

use crate::fixtures::{World, selector, tolerations, variables};

#[test]
fn the_command_uses_flags_where_they_are_exact_and_otherwise_a_file() {
    for (before, body, expected) in [
        (
            selector("x"),
            json!({"nodeSelector": {"role": ""}}),
            "berth set subscription a -n ns --node-selector role- --node-selector 'zone=x'",
        ),
        (
            tolerations(&["k"]),
            json!({"tolerations": [], "propagate": ["env"]}),
            "berth set subscription a -n ns --propagate env- --toleration k",
        ),
        (
            json!({"env": variables("A=1 B=2")}),
            json!({"env": variables("A=9 B=2 C=3")}),
            "berth set subscription a -n ns --env C- --env 'A=1'",
        ),
        (
            json!({"env": variables("A=1 B=2")}),
            json!({"env": variables("B=2")}),
            r#"printf '%s' '{"env":[{"name":"A","value":"1"},{"name":"B","value":"2"}]}' | berth set subscription a -n ns -f -"#,
        ),
    ] {
        assert_eq!(
            World::of("a").configure("a", before).save("a", body).unwrap().undo.unwrap().command(&[]),
            expected
        );
    }
}

#[test]
fn it_holds_own_entries_alone_and_a_save_that_changes_nothing_has_none() {
    let mut world = World::of("a>b");
    world.offer("a", tolerations(&["inherited"])).reconcile();
    let start = world.config("b");
    let undo = world.save("b", tolerations(&["own"])).unwrap().undo.unwrap();
    assert_eq!(
        (json!(undo.fields()), Section::for_undo(&undo)),
        (json!({"tolerations": null}), vec![Section::Tolerations])
    );
    assert_eq!(world.save("b", tolerations(&["own"])).unwrap().undo, None);
    world.save("b", json!(undo.fields())).unwrap();
    assert_eq!(world.config("b"), start);
}

#[test]
fn channel_approval_inheritance_and_a_dropped_entry_go_back() {
    let mut world = World::of("a>b");
    world.offer("a", selector("x")).reconcile();
    let state =
        |world: &World| (world.config("b"), world.stored("b").spec.channel, world.stored("b").is_manual());
    let start = state(&world);
    let updates = UpdatesEdit { channel: Some("fast".to_owned()), approval: Some(Approval::Manual) };
    for edit in [Edit::from(updates), InheritanceEdit { inherit: Some(false), ..Default::default() }.into()] {
        let undo = world.edit("b", &edit).unwrap().undo.unwrap();
        assert_ne!(state(&world), start);
        world.edit("b", &undo.edit_beside_config().unwrap()).unwrap();
        assert_eq!(state(&world), start);
    }

    world.subscriptions.remove("a");
    let drop = InheritanceEdit { drop: world.stored("b").config().entries(), ..Default::default() };
    assert_eq!(json!(world.edit("b", &drop.into()).unwrap().undo.unwrap().fields()), selector("x"));
}

#[test]
fn a_kept_orphan_is_an_orphan_again_unless_it_has_changed_since() {
    let mut world = World::of("a>b");
    world.offer("a", selector("x")).reconcile();
    world.subscriptions.remove("a");
    let record = world.record("b");
    let keep =
        Edit::from(InheritanceEdit { keep: world.stored("b").config().entries(), ..Default::default() });

    let undo = world.edit("b", &keep).unwrap().undo.unwrap().edit_beside_config().unwrap();
    assert_eq!(world.record("b"), None);
    world.edit("b", &undo).unwrap();
    assert_eq!((world.config("b"), world.record("b")), (selector("x"), record));

    world.edit("b", &keep).unwrap();
    world.save("b", selector("y")).unwrap();
    world.edit("b", &undo).unwrap();
    assert_eq!((world.config("b"), world.record("b")), (selector("y"), None));
}

#[test]
fn it_takes_back_only_its_own_change_of_what_is_passed_on() {
    let undo = World::of("a")
        .save("a", json!({"tolerations": [{"key": "k"}], "propagate": ["tolerations"]}))
        .unwrap()
        .undo
        .unwrap();
    let start = propagate_at_start(Some(&Propagate::parse("tolerations,env")), Some(&undo.propagate()));
    for (on, expected) in [(false, vec![Field::Env]), (true, vec![Field::Tolerations, Field::Env])] {
        let sent = propagate_after_undo(start.as_ref(), &[Field::Tolerations], on);
        assert_eq!(sent, Some(expected.into_iter().collect()));
    }
}
