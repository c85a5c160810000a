use std::time::Duration;

use serde_json::{Value, json};
use shared::unstick::{Tries, Turn, diagnose};

use crate::fixtures::{World, merge_patch, selector, toleration};

/// An operator that is `Installing`, with an unready Deployment whose pod is the bundle's.
fn installing(config: Value, deployment_patch: Value) -> World {
    let template = json!({"spec": {"containers": [{"name": "m", "env": [{"name": "A", "value": "1"}]}]}});
    let mut world = World::of("a");
    let install = json!({"spec": {"deployments": [{"name": "d", "spec": {"template": template}}]}});
    world
        .patch_csv("a", json!({"spec": {"install": install}, "status": {"phase": "Installing"}}))
        .configure("a", config);
    let mut deployment = json!({"metadata": {"name": "d"}, "spec": {"selector": {}, "template": template}});
    merge_patch(&mut deployment, &deployment_patch);
    world.deployments.push(deployment);
    world
}

fn stuck_on(world: &World) -> Vec<&'static str> {
    diagnose(&world.stored("a"), &world.snapshot()).map(|stuck| stuck.fields).unwrap_or_default()
}

fn pod(spec: Value) -> Value {
    json!({"spec": {"template": {"spec": spec}}})
}

fn container(mut fields: Value) -> Value {
    fields["name"] = "m".into();
    let more = fields["env"].as_array().cloned().unwrap_or_default();
    fields["env"] = [json!({"name": "A", "value": "1"})].into_iter().chain(more).collect();
    pod(json!({"containers": [fields]}))
}

#[test]
fn only_phases_in_which_olm_ignores_config_are_stuck() {
    for (phase, reason, stuck) in [
        ("Installing", "InstallWaiting", true),
        ("Failed", "InstallCheckFailed", true),
        ("Failed", "ComponentUnhealthy", false),
        ("Failed", "NoOperatorGroup", false),
        ("Succeeded", "InstallSucceeded", false),
        ("Pending", "NeedsReinstall", false),
        ("Replacing", "BeingReplaced", false),
    ] {
        let mut world = installing(selector("x"), json!({}));
        world.patch_csv("a", json!({"status": {"phase": phase, "reason": reason}}));
        assert_eq!(!stuck_on(&world).is_empty(), stuck, "{phase} {reason}");
    }
}

#[test]
fn only_the_installed_csv_and_an_unready_deployment_count() {
    let available = json!([{"type": "Available", "status": "True"}]);
    let status =
        |replicas| json!({"status": {"replicas": replicas, "updatedReplicas": 1, "conditions": available}});
    assert_eq!(stuck_on(&installing(selector("x"), status(1))), [""; 0]);
    assert_eq!(stuck_on(&installing(selector("x"), status(2))), ["nodeSelector"], "an old pod still runs");
    assert_eq!(stuck_on(&installing(selector("x"), json!({"spec": {"replicas": 0}}))), [""; 0]);
    assert_eq!(
        stuck_on(installing(selector("x"), json!({})).patch("a", json!({"status": {"installedCSV": null}}))),
        [""; 0]
    );
}

#[test]
fn a_removed_entry_is_a_difference() {
    for (left_over, field) in [
        (pod(selector("x")), "nodeSelector"),
        (pod(json!({"tolerations": [toleration("k")]})), "tolerations"),
        (pod(json!({"affinity": {"podAffinity": {}}})), "affinity"),
        (pod(json!({"volumes": [{"name": "v", "emptyDir": {}}]})), "volumes"),
        (container(json!({"env": [{"name": "B"}]})), "env"),
        (container(json!({"envFrom": [{"secretRef": {"name": "s"}}]})), "envFrom"),
        (container(json!({"resources": {"limits": {"cpu": "1"}}})), "resources"),
        (container(json!({"volumeMounts": [{"name": "v", "mountPath": "/v"}]})), "volumeMounts"),
        (json!({"spec": {"template": {"metadata": {"annotations": {"team": "x"}}}}}), "annotations"),
    ] {
        assert_eq!(stuck_on(&installing(json!({}), left_over)), [field]);
    }
}

#[test]
fn what_olm_injects_and_the_api_server_defaults_is_no_difference() {
    let proxies = container(
        json!({"env": [{"name": "HTTP_PROXY", "value": "p"}, {"name": "NO_PROXY", "value": "n"}, {"name": "OPERATOR_CONDITION_NAME"}]}),
    );
    let volume =
        |mode: Value| json!({"volumes": [{"name": "v", "secret": {"secretName": "s", "defaultMode": mode}}]});
    for (config, deployment) in [
        (json!({}), proxies.clone()),
        (json!({}), pod(json!({"volumes": [{"name": "webhook-cert", "secret": {}}]}))),
        (json!({}), container(json!({"volumeMounts": [{"name": "apiservice-cert", "mountPath": "/c"}]}))),
        (
            json!({}),
            json!({"spec": {"template": {"metadata": {"annotations": {"olmcahash": "1", "kubectl.kubernetes.io/restartedAt": "now"}}}}}),
        ),
        (
            json!({"annotations": {"team": "x"}}),
            json!({"spec": {"template": {"metadata": {"annotations": {"team": "x"}}}}}),
        ),
        (
            json!({"resources": {"limits": {"memory": "0.5Gi", "cpu": 1}}}),
            container(json!({"resources": {"limits": {"memory": "512Mi", "cpu": "1"}}})),
        ),
        (volume(Value::Null), pod(volume(420.into()))),
        (json!({"tolerations": [{"key": "k", "effect": ""}]}), pod(json!({"tolerations": [{"key": "k"}]}))),
    ] {
        assert_eq!(stuck_on(&installing(config, deployment.clone())), [""; 0], "{deployment}");
    }
    let own_proxy = json!({"env": [{"name": "HTTP_PROXY", "value": "p"}]});
    assert_eq!(stuck_on(&installing(own_proxy, proxies)), ["env"], "config's proxy ends OLM's injection");
}

#[test]
fn there_are_three_tries_for_each_config_with_growing_pauses() {
    let seconds = Duration::from_secs;
    let mut world = installing(selector("x"), json!({}));
    let old = world.patch("a", json!({"metadata": {"generation": 1}})).stored("a");
    let mut tries = Tries::default();
    tries.follow(&old);
    let turns = [0, 1, 2, 3, 10, 9999].map(|at| tries.claim(seconds(at)));
    assert_eq!(
        turns,
        [Turn::Now, Turn::After(seconds(1)), Turn::Now, Turn::After(seconds(7)), Turn::Now, Turn::Spent]
    );

    assert!(tries.follow(
        &world.configure("a", selector("y")).patch("a", json!({"metadata": {"generation": 2}})).stored("a")
    ));
    assert_eq!(tries.claim(seconds(9999)), Turn::Now);
    assert!(!tries.follow(&old), "a stale copy must not start the count again");
    assert_eq!(tries.claim(seconds(9999)), Turn::After(seconds(2)));
}
