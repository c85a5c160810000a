use serde_json::{Value, json};
use shared::graph::{Doubt, Graph, Link};

use crate::fixtures::{World, properties, requires};

fn children(world: &World, name: &str) -> Vec<(String, Link)> {
    let snapshot = world.snapshot();
    let graph = Graph::new(&snapshot);
    graph[graph.find(name).unwrap()]
        .children
        .iter()
        .map(|(&id, &link)| (graph.name(id).to_owned(), link))
        .collect()
}

fn doubt(world: &World, name: &str) -> Option<Doubt> {
    let snapshot = world.snapshot();
    let graph = Graph::new(&snapshot);
    graph[graph.find(name).unwrap()].doubt
}

#[test]
fn constraints_choose_children() {
    let gvk = json!({"group": "example.com", "version": "v1", "kind": "Queue"});
    let (api, package) = (json!({"gvk": gvk}), |name: &str| json!({"package": {"packageName": name}}));
    let of = |kind: &str, members: &[Value]| json!({kind: {"constraints": members}});
    for (constraint, expected) in [
        (api.clone(), "x y"),
        (of("any", &[package("x"), package("z")]), "x z"),
        (of("all", &[package("x"), api.clone()]), "x"),
        (of("all", &[package("z"), api.clone()]), ""),
        (of("not", &[package("x")]), ""),
        (of("all", &[api.clone(), of("not", &[package("x")])]), "y"),
        (of("all", &[package("x"), of("not", &[package("x")])]), "x"),
        (of("any", &[of("all", &[package("y"), api.clone()]), of("not", &[package("z")])]), "y"),
        (json!({"cel": {"rule": "true"}}), ""),
    ] {
        let mut world = World::of("a x y z");
        for provider in ["x", "y"] {
            world.set_properties(provider, &properties([json!({"type": "olm.gvk", "value": gvk})]));
        }
        world.set_properties("a", &properties([json!({"type": "olm.constraint", "value": constraint})]));
        let names: Vec<String> = children(&world, "a").into_iter().map(|(name, _)| name).collect();
        assert_eq!(names.join(" "), expected, "{constraint}");
    }
}

#[test]
fn required_crds_and_api_services_make_links() {
    let mut world = World::of("a b c other-version");
    let crd = |version| json!([{"name": "queues.example.com", "version": version, "kind": "Queue"}]);
    let service = json!([{"name": "v1.metrics.example.com", "group": "example.org", "version": "v1", "kind": "Metric"}]);
    world.patch_csv("a", json!({"spec": {"customresourcedefinitions": {"required": crd("v1")}, "apiservicedefinitions": {"required": service}}}));
    world.patch_csv("b", json!({"spec": {"customresourcedefinitions": {"owned": crd("v1")}}}));
    world.patch_csv("c", json!({"spec": {"apiservicedefinitions": {"owned": service}}}));
    world.patch_csv("other-version", json!({"spec": {"customresourcedefinitions": {"owned": crd("v2")}}}));
    assert_eq!(children(&world, "a"), [("b".into(), Link::Crd), ("c".into(), Link::ApiService)]);
}

#[test]
fn a_subscriptions_name_makes_no_link_and_its_package_does() {
    let mut world = World::of("a>db mine");
    world
        .patch("db", json!({"spec": {"name": "something-else"}}))
        .patch("mine", json!({"spec": {"name": "db"}}));
    assert_eq!(children(&world, "a"), [("mine".into(), Link::Package)]);
}

#[test]
fn an_owner_is_known_by_its_uid() {
    let mut world = World::of("a b");
    assert_eq!(children(world.adopt("a", "b"), "a"), [("b".into(), Link::Owner)]);
    assert_eq!(children(world.patch("a", json!({"metadata": {"uid": "another"}})), "a"), []);
}

#[test]
fn an_install_plan_speaks_for_a_csv_that_does_not_exist_yet() {
    let mut world = World::of("a b unrelated");
    world.csvs.clear();
    world.patch("a", json!({"status": null, "spec": {"startingCSV": "a.v1"}}));
    let lookups = json!([{"identifier": "a.v1", "properties": properties([requires("b")])}, {"identifier": "unrelated.v1", "properties": "{}"}]);
    world.plans.push(json!({"status": {"bundleLookups": lookups}}));
    assert_eq!(children(&world, "a"), [("b".into(), Link::Package)]);
    assert_eq!(doubt(&world, "a"), Some(Doubt::Missing));
}

#[test]
fn an_upgrade_is_a_doubt_once_it_is_under_way() {
    let waiting = json!([{"type": "InstallPlanPending", "status": "True", "reason": "RequiresApproval"}]);
    for (status, expected) in [
        (json!({"currentCSV": "a.v2"}), Some(Doubt::Upgrading)),
        (json!({"currentCSV": "a.v2", "conditions": waiting}), None),
        (json!({"conditions": waiting}), None),
    ] {
        assert_eq!(doubt(World::of("a").patch("a", json!({"status": status})), "a"), expected, "{status}");
    }
}

#[test]
fn malformed_csvs_load_and_are_in_doubt() {
    let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
    for broken in ["{", "[1]", r#"{"properties":[{"type":"olm.package.required","value":7}]}"#, &deep] {
        assert_eq!(doubt(World::of("a").set_properties("a", broken), "a"), Some(Doubt::Unreadable));
    }
    let odd = json!({"spec": {"displayName": 7, "icon": "x", "install": {"spec": {"deployments": [{"name": "d", "spec": {"template": []}}]}}}});
    assert_eq!(doubt(World::of("a").patch_csv("a", odd), "a"), None);
}
