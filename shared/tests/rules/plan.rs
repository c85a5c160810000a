//! What a child inherits, and how it gives that back.

use serde_json::{Value, json};
use shared::propagation::{INHERIT, NoteKind, PROPAGATE};

use crate::fixtures::{World, selector, toleration, tolerations};

fn sources(names: &[&str]) -> Value {
    json!({"envFrom": names.iter().map(|name| json!({"configMapRef": {"name": name}})).collect::<Vec<_>>()})
}

fn affinity(topology: &str) -> Value {
    json!({"requiredDuringSchedulingIgnoredDuringExecution": [{"topologyKey": topology}]})
}

#[test]
fn descendants_at_any_depth_inherit_and_nobody_else_does() {
    let mut world = World::of("top>a a>b b>c other");
    assert_eq!(world.offer("a", selector("x")).reconcile(), ["b", "c"]);
    assert_eq!(world.config("c"), selector("x"));
}

#[test]
fn the_record_has_this_format() {
    let mut world = World::of("a>b");
    let config = json!({"nodeSelector": {"zone": ""}, "affinity": {"podAffinity": affinity("zone")}, "tolerations": [{"key": "k", "effect": ""}]});
    world.offer("a", config).reconcile();
    let from = json!([{"name": "a", "uid": "uid-a"}]);
    let entries = json!([
        {"field": "nodeSelector", "value": {"zone": ""}, "from": from},
        {"field": "tolerations", "value": {"key": "k"}, "from": from},
        {"field": "affinity.podAffinity", "value": affinity("zone"), "from": from},
    ]);
    assert_eq!(world.record("b"), Some(json!({"version": 1, "entries": entries})));
}

#[test]
fn own_entries_stay_and_win() {
    let env = |pairs: &[(&str, &str)]| json!({"env": pairs.iter().map(|(name, value)| json!({"name": name, "value": value})).collect::<Vec<_>>()});
    for (parent, own, expected, overrides) in [
        (tolerations(&["p", "both"]), tolerations(&["both", "own"]), tolerations(&["both", "own", "p"]), 0),
        (env(&[("A", "p"), ("B", "p")]), env(&[("B", "own")]), env(&[("B", "own"), ("A", "p")]), 1),
        (env(&[("A", "first"), ("A", "last")]), json!({}), env(&[("A", "last")]), 0),
        (sources(&["p", "q", "own"]), sources(&["own"]), sources(&["p", "q", "own"]), 0),
        (
            selector("p"),
            json!({"nodeSelector": {"disk": "ssd"}}),
            json!({"nodeSelector": {"disk": "ssd"}}),
            1,
        ),
        (selector("p"), json!({"nodeSelector": {}}), json!({"nodeSelector": {}}), 1),
        (json!({"nodeSelector": {}}), json!({}), json!({}), 0),
        (
            json!({"affinity": {"podAffinity": affinity("p")}}),
            json!({"affinity": {}}),
            json!({"affinity": {}}),
            1,
        ),
        (
            json!({"affinity": {"podAffinity": affinity("p"), "podAntiAffinity": affinity("p")}}),
            json!({"affinity": {"podAffinity": affinity("own")}}),
            json!({"affinity": {"podAffinity": affinity("own"), "podAntiAffinity": affinity("p")}}),
            1,
        ),
    ] {
        let mut world = World::of("a>b");
        world.offer("a", parent.clone()).configure("b", own).reconcile();
        assert_eq!(world.config("b"), expected, "{parent}");
        assert_eq!(world.notes("b"), vec![NoteKind::Override; overrides], "{parent}");
    }
}

#[test]
fn a_later_source_keeps_the_parents_order_and_stays_before_the_childs_own() {
    let mut world = World::of("a>b");
    world.offer("a", sources(&["q"])).configure("b", sources(&["own"])).reconcile();
    world.configure("a", sources(&["p", "q", "r"])).reconcile();
    assert_eq!(world.config("b"), sources(&["p", "q", "r", "own"]));
}

#[test]
fn only_the_listed_fields_are_passed_however_they_are_typed() {
    for typed in [
        "tolerations",
        " Tolerations ",
        "TOLERATIONS,",
        "tolerations,\r\ntolerations",
        "tolerations, Env From",
    ] {
        let mut world = World::of("a>b");
        let config = json!({"tolerations": [toleration("k")], "nodeSelector": {"zone": "x"}, "resources": {"limits": {"cpu": "1"}}});
        world.configure("a", config).annotate("a", PROPAGATE, typed).reconcile();
        assert_eq!(world.config("b"), tolerations(&["k"]), "{typed}");
    }
}

#[test]
fn the_nearer_ancestor_wins() {
    let mut world = World::of("a>b b>c a>c");
    world.offer("a", selector("far")).offer("b", selector("near")).reconcile();
    assert_eq!(world.config("c"), selector("near"));
    world.annotate("b", PROPAGATE, "none").reconcile();
    assert_eq!(world.config("c"), selector("far"));
}

#[test]
fn a_dispute_leaves_the_entry_as_it_is() {
    for links in ["a>c b>c", "a>b b>a b>c"] {
        let mut fresh = World::of(links);
        fresh.offer("a", selector("x")).offer("b", selector("y")).reconcile();
        assert_eq!((fresh.config("c"), fresh.notes("c")), (Value::Null, vec![NoteKind::Conflict]), "{links}");

        let mut placed = World::of(links);
        placed.offer("a", selector("x")).reconcile();
        placed
            .offer("b", selector("y"))
            .annotate("b", shared::propagation::INHERITED, Value::Null)
            .reconcile();
        assert_eq!(
            (placed.config("c"), placed.notes("c")),
            (selector("x"), vec![NoteKind::Conflict]),
            "{links}"
        );
    }
}

#[test]
fn an_entry_stays_until_its_last_parent_drops_it() {
    let mut world = World::of("a>c b>c");
    world.offer("a", tolerations(&["k"])).offer("b", tolerations(&["k"])).reconcile();
    world.configure("a", json!({})).reconcile();
    assert_eq!(world.config("c"), tolerations(&["k"]));
    world.configure("b", json!({})).reconcile();
    assert_eq!((world.config("c"), world.record("c")), (Value::Null, None));
}

#[test]
fn a_cycle_keeps_no_value_alive() {
    let mut world = World::of("a>b b>a");
    world.offer("b", json!({})).offer("a", tolerations(&["k"])).reconcile();
    assert_eq!(world.config("b"), tolerations(&["k"]));
    world.configure("a", Value::Null).reconcile();
    assert_eq!((world.config("a"), world.config("b")), (Value::Null, Value::Null));
}

#[test]
fn an_entry_that_somebody_changed_is_theirs() {
    let mut world = World::of("a>b");
    world.offer("a", selector("x")).reconcile();
    world.configure("b", selector("mine")).reconcile();
    assert_eq!(world.record("b"), None);
    world.configure("a", json!({})).reconcile();
    assert_eq!(world.config("b"), selector("mine"));
}

#[test]
fn a_go_clients_rewrite_is_no_change() {
    let mut world = World::of("a>b");
    let limit = |more: Value| json!({"name": "B", "valueFrom": {"resourceFieldRef": {"resource": "limits.cpu", "divisor": more}}});
    world.offer("a", json!({"tolerations": [{"key": "k", "value": "", "effect": ""}], "env": [limit(Value::Null), {"name": "A", "value": ""}]})).reconcile();
    world.configure("b", json!({"tolerations": [{"key": "k"}], "env": [limit("0".into()), {"name": "A"}]}));
    assert_eq!(world.reconcile(), [""; 0]);
    world.configure("a", json!({})).reconcile();
    assert_eq!(world.config("b"), Value::Null);
}

#[test]
fn retraction_is_exact_and_spares_unknown_fields() {
    let own = json!({"tolerations": [{"key": "own", "future": 1}], "future": {"a": []}, "resources": {}});
    let stops: [fn(&mut World) -> &mut World; 4] = [
        |world| world.configure("a", json!({})),
        |world| world.annotate("a", PROPAGATE, "None"),
        |world| world.annotate("a", PROPAGATE, Value::Null),
        |world| world.annotate("b", INHERIT, " False "),
    ];
    for stop in stops {
        let mut world = World::of("a>b");
        world
            .configure("b", own.clone())
            .offer("a", json!({"tolerations": [toleration("k")], "nodeSelector": {"zone": "x"}}));
        assert_eq!(world.reconcile(), ["b"]);
        stop(&mut world).reconcile();
        assert_eq!((world.config("b"), world.record("b")), (own.clone(), None));
    }
}

#[test]
fn an_opt_out_passes_nothing_through_but_still_offers_its_own() {
    let mut world = World::of("a>b b>c b>d a>d");
    world.offer("a", tolerations(&["a"])).offer("b", tolerations(&["b"])).reconcile();
    world.annotate("b", INHERIT, "false").reconcile();
    assert_eq!(world.config("b"), tolerations(&["b"]));
    assert_eq!(world.config("c"), tolerations(&["b"]));
    assert_eq!(world.config("d"), tolerations(&["a", "b"]));
}

#[test]
fn a_reference_is_kept_from_children_where_odf_would_blank_it() {
    let mut world = World::of("odf-operator cephcsi-operator rook");
    let reference = json!({"env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}}]});
    world
        .adopt("odf-operator", "cephcsi-operator")
        .adopt("odf-operator", "rook")
        .offer("odf-operator", reference);
    assert_eq!(world.reconcile(), ["rook"]);
    assert_eq!(world.notes("cephcsi-operator"), [NoteKind::Hold]);
}
