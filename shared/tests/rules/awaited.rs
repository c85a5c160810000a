//! What `--wait` waits for.

use serde_json::{Value, json};
use shared::views::awaited_operators;

use crate::fixtures::{World, merge_patch, selector};

fn awaited(world: &World) -> Vec<String> {
    awaited_operators(&world.snapshot(), "a", Some(&[])).unwrap()
}

fn deployed(config: Value, changes: Value) -> World {
    let mut world = World::of("a").with_pods(json!({}));
    let mut deployment = json!({
        "metadata": {"name": "a", "generation": 1},
        "spec": {"replicas": 1, "selector": {}, "template": {"spec": {"containers": [{"name": "m"}]}}},
        "status": {"observedGeneration": 1, "replicas": 1, "updatedReplicas": 1, "readyReplicas": 1, "availableReplicas": 1, "conditions": [{"type": "Available", "status": "True"}]},
    });
    merge_patch(&mut deployment, &changes);
    world.configure("a", config).deployments.push(deployment);
    world
}

#[test]
fn an_operator_is_awaited_until_it_runs_with_its_config() {
    let none: &[&str] = &[];
    for (config, changes, expected) in [
        (json!({}), json!({}), none),
        (json!({}), json!({"spec": {"replicas": 0}, "status": null}), none),
        (json!({}), json!({"status": null}), &["a: Not ready"]),
        (json!({}), json!({"metadata": {"name": "another"}}), &["a: Waiting for OLM"]),
        (selector("x"), json!({}), &["a: Not applied: nodeSelector"]),
    ] {
        assert_eq!(awaited(&deployed(config, changes.clone())), expected, "{changes}");
    }
}

#[test]
fn a_child_is_awaited_until_it_has_what_it_inherits() {
    let mut world = World::of("a>b");
    world.offer("a", selector("x"));
    assert!(matches!(&awaited(&world)[..], [line] if line.starts_with("b: ")));
    world.reconcile();
    assert_eq!(awaited(&world), [""; 0], "neither has a Deployment");
    assert_eq!(awaited_operators(&world.snapshot(), "missing", None), None);
}
