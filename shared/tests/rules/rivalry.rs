use std::time::Duration;

use serde_json::json;
use shared::{
    objects::Subscription,
    propagation::{BACK_OFF, Move, Rivalry},
};

use crate::fixtures::{World, selector, toleration};

/// A child as a rival leaves it each time, and as Berth wants it.
struct Duel {
    world: World,
    rivalry: Rivalry,
}

impl Duel {
    fn new() -> Self {
        let mut world = World::of("a>b");
        world.offer("a", selector("x"));
        Self { world, rivalry: Rivalry::default() }
    }

    fn states(&self) -> (Subscription, Subscription) {
        let mut reconciled = self.world.clone();
        reconciled.reconcile();
        (self.world.stored("b"), reconciled.stored("b"))
    }

    /// Berth's move at this second, after which the rival undoes any write.
    fn round(&mut self, second: u64) -> Move {
        let (before, after) = self.states();
        let decision = self.rivalry.decide(&before, &after, Duration::from_secs(second));
        if decision == Move::Write {
            self.rivalry.wrote(&before, &after);
            self.world.patch("b", json!({}));
        }
        decision
    }
}

#[test]
fn three_undos_in_a_minute_bring_minutes_of_quiet() {
    let mut duel = Duel::new();
    let moves = [0, 1, 2, 3, 103, 303].map(|second| duel.round(second));
    let left = Duration::from_secs(200);
    assert_eq!(
        moves,
        [Move::Write, Move::Write, Move::Write, Move::BackOff(BACK_OFF), Move::BackOff(left), Move::Write]
    );
}

#[test]
fn undos_that_are_far_apart_are_no_fight() {
    let mut duel = Duel::new();
    assert!((0..10).all(|round| duel.round(round * 31) == Move::Write));
}

#[test]
fn a_stale_copy_is_not_taken_for_an_undo() {
    let mut duel = Duel::new();
    let (before, after) = duel.states();
    duel.rivalry.wrote(&before, &after);
    assert!((0..5).all(|second| duel.round(second) == Move::AwaitEcho));
}

#[test]
fn a_new_entry_gets_through_a_back_off() {
    let mut duel = Duel::new();
    (0..4).for_each(|second| _ = duel.round(second));
    duel.world.patch("a", json!({"spec": {"config": {"tolerations": [toleration("k")]}}}));
    assert_eq!(duel.round(5), Move::Write);
    assert!(matches!(duel.round(6), Move::BackOff(_)));
}

#[test]
fn a_user_switching_back_and_forth_is_no_rival() {
    let mut duel = Duel::new();
    for second in 0..10 {
        assert_eq!(duel.round(second), Move::Write);
        duel.rivalry.at_rest(&duel.world.stored("b"));
    }
}

#[test]
fn the_rival_is_named_where_managed_fields_has_one() {
    let entry = |manager: &str, field: &str, year: u32| json!({"manager": manager, "time": format!("{year}-01-01T00:00:00Z"), "fieldsV1": {"f:spec": {"f:config": {field: {}}}}});
    for (entries, rival) in [
        (
            vec![
                entry("argocd", "f:nodeSelector", 2020),
                entry("kubectl", "f:env", 2021),
                entry("berth", "f:nodeSelector", 2022),
            ],
            "argocd",
        ),
        (vec![entry("kubectl", "f:env", 2020), entry("odf-operator", "f:tolerations", 2021)], "odf-operator"),
        (vec![json!({"manager": "catalog", "fieldsV1": {"f:status": {}}})], "Another manager"),
    ] {
        let mut duel = Duel::new();
        duel.world.patch("b", json!({"metadata": {"managedFields": entries}}));
        let (before, after) = duel.states();
        assert!(
            Rivalry::note(&before, &after, "berth")
                .message
                .starts_with(&format!("{rival} undid the change to nodeSelector"))
        );
    }
}
