use serde_json::{Value, json};
use shared::{
    api::{Approval, Edit, UpdatesEdit},
    objects::Object,
    propagation::{INHERIT, PROPAGATE},
    save::config_etag,
    write::Write,
};

use crate::fixtures::{World, selector, toleration, tolerations};

#[test]
fn an_absent_field_stays_and_an_empty_one_goes() {
    let stored = json!({"tolerations": [toleration("k")], "nodeSelector": {"a": "1", "b": "2"}, "resources": {"limits": {"cpu": "1"}}});
    for (body, expected) in [
        (json!({}), stored.clone()),
        (json!({"tolerations": [], "resources": null}), json!({"nodeSelector": {"a": "1", "b": "2"}})),
        (
            json!({"tolerations": null, "resources": {}, "nodeSelector": {"b": "3"}}),
            json!({"nodeSelector": {"b": "3"}}),
        ),
        (
            json!({"tolerations": [], "resources": {}, "nodeSelector": {}, "affinity": {"podAntiAffinity": {}}}),
            Value::Null,
        ),
    ] {
        let mut world = World::of("a");
        world.configure("a", stored.clone()).save("a", body.clone()).unwrap();
        assert_eq!(world.config("a"), expected, "{body}");
    }
}

#[test]
fn a_save_sets_propagate_only_where_it_must() {
    for (stored, body, expected) in [
        (None, selector("x"), "none"),
        (None, json!({"propagate": [" Tolerations", "NODESELECTOR"]}), "nodeSelector,tolerations"),
        (Some("env"), json!({"propagate": []}), "none"),
        (Some("Env , typo"), selector("x"), "Env , typo"),
        (Some("Env , Affinity"), json!({"propagate": ["affinity", "env"]}), "Env , Affinity"),
    ] {
        let mut world = World::of("a");
        world.annotate("a", PROPAGATE, json!(stored)).save("a", body).unwrap();
        assert_eq!(world.stored("a").annotation(PROPAGATE), Some(expected));
    }
}

#[test]
fn each_object_gets_one_guarded_patch_and_a_repeat_gets_none() {
    let mut world = World::of("a>b");
    let body = json!({"nodeSelector": {"zone": "x"}, "propagate": ["nodeSelector"]});
    let save = world.save("a", body.clone()).unwrap();
    let patch = json!({"metadata": {"resourceVersion": "1", "annotations": {PROPAGATE: "nodeSelector"}}, "spec": {"config": selector("x")}});
    assert_eq!(save.writes.iter().map(Write::body).collect::<Vec<_>>(), [&patch]);
    assert_eq!(save.dependents[0].body()["metadata"]["resourceVersion"], "1");
    let again = world.save("a", body).unwrap();
    assert!(again.writes.is_empty() && again.dependents.is_empty());
}

#[test]
fn saving_own_entries_leaves_inherited_ones_in_their_places() {
    let mut world = World::of("a>b");
    world.configure("b", tolerations(&["first"])).offer("a", tolerations(&["p", "q"])).reconcile();
    world.save("b", tolerations(&["changed", "new"])).unwrap();
    assert_eq!(world.config("b"), tolerations(&["changed", "p", "q", "new"]));
}

#[test]
fn an_inherited_entry_saved_as_own_outlasts_the_parents() {
    let mut world = World::of("a>b");
    world.offer("a", tolerations(&["p", "q"])).reconcile();
    world.save("b", tolerations(&["p"])).unwrap();
    assert_eq!(world.config("b"), tolerations(&["p", "q"]));
    world.save("a", tolerations(&[])).unwrap();
    assert_eq!(world.config("b"), tolerations(&["p"]));
}

#[test]
fn dropping_an_override_brings_back_the_parents_entry_in_the_same_patch() {
    let mut world = World::of("a>b");
    world.configure("b", selector("own")).offer("a", selector("parent")).reconcile();
    let save = world.save("b", json!({"nodeSelector": {}})).unwrap();
    assert_eq!(save.writes[0].body()["spec"]["config"], selector("parent"));
}

#[test]
fn the_etag_covers_own_entries_and_the_users_annotations_only() {
    let mut world = World::of("a>b");
    let etag = config_etag(&world.stored("b"));
    world.offer("a", selector("x")).reconcile();
    world.patch("b", json!({"status": {"state": "UpgradePending"}, "metadata": {"labels": {"a": "b"}}}));
    assert_eq!(config_etag(&world.stored("b")), etag);
    for change in [
        json!({"spec": {"config": {"resources": {}}}}),
        json!({"spec": {"config": selector("own")}}),
        json!({"metadata": {"annotations": {PROPAGATE: "none"}}}),
        json!({"metadata": {"annotations": {INHERIT: "false"}}}),
        json!({"metadata": {"uid": "recreated"}}),
    ] {
        assert_ne!(config_etag(&world.clone().patch("b", change.clone()).stored("b")), etag, "{change}");
    }
}

#[test]
fn shared_children_are_named() {
    let save = World::of("a>b a>c b>c other>b")
        .save("a", json!({"nodeSelector": {"zone": "x"}, "propagate": ["nodeSelector"]}))
        .unwrap();
    let shared: Vec<_> = save.dependents.iter().map(|write| write.change.shared_with.join(",")).collect();
    assert_eq!(shared, ["other", ""]);
    assert_eq!(save.warnings, ["b is shared: it is also required by other."]);
}

#[test]
fn tolerations_on_a_child_of_odf_get_a_warning_that_names_the_parent() {
    let mut world = World::of("odf-operator rook");
    world.adopt("odf-operator", "rook");
    assert!(
        world.save("rook", tolerations(&["k"])).unwrap().warnings[0]
            .ends_with("Edit the tolerations of odf-operator instead.")
    );
    assert_eq!(world.save("rook", selector("x")).unwrap().warnings, [""; 0]);
    assert_eq!(
        world
            .save("odf-operator", json!({"tolerations": [toleration("p")], "propagate": ["tolerations"]}))
            .unwrap()
            .warnings,
        [""; 0]
    );
}

#[test]
fn tolerating_everything_is_saved_with_a_warning() {
    let save = World::of("a").save("a", json!({"tolerations": [{"operator": "Exists"}]})).unwrap();
    assert!(save.writes.len() == 1 && save.warnings[0].contains("every taint"));
}

#[test]
fn a_summary_names_variables_without_their_values() {
    let body = json!({"env": [{"name": "TOKEN", "value": "hunter2"}], "annotations": {"a": "hunter2"}});
    let write =
        World::of("a").configure("a", tolerations(&["old"])).save("a", body).unwrap().writes.remove(0);
    assert_eq!(write.change.summary(), "Set: variable TOKEN. Changed: annotation, propagation.");
}

#[test]
fn changing_the_channel_touches_nothing_else() {
    let edit =
        Edit::Updates(UpdatesEdit { channel: Some(" fast ".into()), approval: Some(Approval::Automatic) });
    let save = World::of("a>b").offer("a", selector("x")).plan_edit("a", &edit).unwrap();
    assert_eq!(save.writes[0].body()["spec"], json!({"channel": "fast"}));
    assert!(save.dependents.is_empty());
}

#[test]
fn keeping_tolerations_from_odfs_children_gets_a_warning() {
    let mut world = World::of("odf-operator rook");
    world.adopt("odf-operator", "rook").offer("odf-operator", tolerations(&["k"])).reconcile();
    assert_eq!(
        world.save("odf-operator", json!({"propagate": []})).unwrap().warnings,
        [shared::odf::COPIES_ANYWAY]
    );
    assert_eq!(world.save("odf-operator", selector("x")).unwrap().warnings, [""; 0]);
}

#[test]
fn nulls_and_hollow_values_never_leave_an_erasing_map_behind() {
    let hollow = json!({"resources": {"limits": null, "requests": {}}, "affinity": {"nodeAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": []}}});
    let mut world = World::of("a");
    world.configure("a", json!({"resources": {"limits": {"cpu": "1"}}})).save("a", hollow).unwrap();
    assert_eq!(world.config("a"), Value::Null);

    world.save("a", json!({"tolerations": [{"key": "k", "value": null}]})).unwrap();
    assert_eq!(world.config("a"), json!({"tolerations": [{"key": "k"}]}));
    assert!(world.save("a", json!({"tolerations": [{"key": "k", "effect": ""}]})).unwrap().writes.is_empty());
}

#[test]
fn a_toleration_is_one_entry_with_or_without_its_default_operator() {
    let (bare, spelled) =
        (json!({"key": "k", "value": "v"}), json!({"key": "k", "operator": "Equal", "value": "v"}));
    let only = |toleration: &Value| json!({"tolerations": [toleration]});
    let mut world = World::of("a>b");
    world.configure("b", only(&bare)).offer("a", only(&spelled)).reconcile();
    assert_eq!((world.config("b"), world.record("b")), (only(&bare), None));
    world.save("a", tolerations(&[])).unwrap();
    assert_eq!(world.config("b"), only(&bare));
}
