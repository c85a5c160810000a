//! Inherited variables and sources follow their parent's order.

use std::time::Duration;

use proptest::{collection::vec, prelude::*, sample::subsequence};
use serde_json::{Value, json};
use shared::{
    config::Sign,
    propagation::{Family, ImportWait, Move, Rivalry},
};

use crate::fixtures::{World, expanded, seeded, variables};

fn env(list: &str) -> Value {
    json!({"env": variables(list)})
}

#[test]
fn a_new_variable_above_its_user_and_swapped_sources_reach_the_children() {
    let config = |list, names: [&str; 2]| json!({"env": variables(list), "envFrom": names.map(|name| json!({"secretRef": {"name": name}}))});
    let mut world = World::of("a>b b>c");
    world.offer("a", config("URL=x", ["one", "two"])).reconcile();
    let wanted = config("HOST=h URL=$(HOST)", ["two", "one"]);
    world.save("a", wanted.clone()).unwrap();
    assert_eq!([world.config("b"), world.config("c")], [wanted.clone(), wanted]);
}

#[test]
fn a_childs_own_variables_keep_their_order_and_expand() {
    for (own, first, second, expected) in [
        ("HOST=own", "Z=1 HOST=h URL=$(HOST)", "HOST=h URL=$(HOST) Z=1", "HOST=own URL=$(HOST) Z=1"),
        ("X=$(HOST) Y=1", "HOST=h URL=u", "URL=u HOST=h", "URL=u HOST=h X=$(HOST) Y=1"),
    ] {
        let mut world = World::of("a>b");
        world.configure("b", env(own)).offer("a", env(first)).reconcile();
        world.offer("a", env(second)).reconcile();
        assert_eq!(world.config("b"), env(expected));
    }
}

#[test]
fn a_preview_and_an_event_show_a_change_of_order_without_values() {
    let mut world = World::of("a>b");
    world.offer("a", env("A=1 B=2 C=3 D=4")).reconcile();
    let plan = world.save("a", env("A=1 C=3 B=2 D=4")).unwrap();
    for change in [&plan.writes[0].change, &plan.dependents[0].change] {
        let lines: Vec<_> =
            change.before.lines_to(&change.after).into_iter().map(|it| (it.sign, it.text)).collect();
        assert_eq!(lines, [(Sign::Removed, "B, C".to_owned()), (Sign::Added, "C, B".to_owned())]);
        assert_eq!(change.summary(), "Changed: order of variables.");
    }
}

#[test]
fn variables_that_odf_operator_sorts_are_left_in_its_order() {
    let mut world = World::of("odf-operator>cephcsi-operator");
    world.adopt("odf-operator", "cephcsi-operator").offer("odf-operator", env("B=1 A=2")).reconcile();
    assert_eq!(world.configure("cephcsi-operator", env("A=2 B=1")).reconcile(), [""; 0]);
}

#[test]
fn an_admin_who_reorders_back_and_forth_is_no_rival() {
    let (mut world, mut rivalry) = (World::of("a>b"), Rivalry::default());
    for list in ["A=1 B=2", "B=2 A=1"].repeat(4) {
        let snapshot = world.offer("a", env(list)).snapshot();
        let (before, after) = (world.stored("b"), Family::new(&snapshot).plan(1).after);
        assert_eq!(rivalry.decide(&before, &after, Duration::ZERO), Move::Write);
        rivalry.wrote(&before, &after);
        world.reconcile();
    }
}

#[test]
fn the_controller_waits_once_for_the_parent_of_a_child_whose_record_was_replaced() {
    let (mut world, mut wait, at) = (World::of("a>b"), ImportWait::default(), Duration::from_secs);
    assert_eq!(wait.remaining(&world.stored("b"), at(0)), None);
    world.offer("a", env("A=1")).reconcile();
    assert_eq!(
        [0, 2, 3].map(|now| wait.remaining(&world.stored("b"), at(now))),
        [Some(at(3)), Some(at(1)), None]
    );
    wait.accept(&world.stored("b"));
    assert_eq!(wait.remaining(&world.stored("b"), at(4)), None);
}

/// Some of `names` in any order. Each may refer to one of `known`, or to one before it.
fn list(names: &'static [&'static str], known: &'static [&'static str]) -> impl Strategy<Value = Value> {
    (subsequence(names, 1..=names.len()).prop_shuffle(), vec(0..8usize, names.len())).prop_map(
        move |(names, picks)| {
            let value = |at: usize| match [known, &names[..at]].concat().get(picks[at]) {
                Some(other) => format!("{at}$({other})"),
                None => at.to_string(),
            };
            names.iter().enumerate().map(|(at, name)| json!({"name": name, "value": value(at)})).collect()
        },
    )
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_childs_environment_equals_its_parents(saves in vec((list(&["A", "B", "C", "D"], &[]), list(&["B", "X", "Y"], &[]), list(&["P", "Q"], &["A", "D"])), 1..4)) {
        let mut world = World::of("top>overriding overriding>leaf top>plain top>using using>end");
        for (top, overriding, using) in saves {
            for (name, env) in [("top", top), ("overriding", overriding), ("using", using)] {
                world.save(name, json!({"env": env, "propagate": ["env"]})).unwrap();
                for (parent, child) in [("top", "plain"), ("overriding", "leaf"), ("using", "end")] {
                    prop_assert_eq!(expanded(&world.config(child)["env"]), expanded(&world.config(parent)["env"]));
                }
                prop_assert_eq!(world.reconcile(), [""; 0]);
            }
        }
    }
}
