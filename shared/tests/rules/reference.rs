//! The rules against what the real OLM and API server did.

use std::{collections::BTreeSet, fs, path::PathBuf, sync::Arc};

use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use shared::{
    config::{Config, Labels},
    drift::differing_fields,
    graph::Graph,
    merge::{merge, merge_annotations},
    objects::{Object, Pod, Snapshot},
    unstick::diagnose,
};

use crate::fixtures::{World, parse};

/// For tests that are ignored unless the folder is named.
pub fn data(path: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("BERTH_REFERENCE_DATA").expect("BERTH_REFERENCE_DATA is not set"))
        .join(path)
}

pub fn cases(path: PathBuf) -> Vec<Value> {
    let cases: Vec<Value> = serde_json::from_slice(&fs::read(path).unwrap()).unwrap();
    assert!(!cases.is_empty());
    cases
}

pub fn list<T: DeserializeOwned>(path: PathBuf) -> Vec<Arc<T>> {
    let Ok(yaml) = fs::read_to_string(path) else { return Vec::new() };
    let mut document: Value = serde_saphyr::from_str(&yaml).unwrap();
    parse(if document["items"].is_array() { document["items"].take() } else { json!([document]) })
}

pub fn capture(folder: &std::path::Path) -> Snapshot {
    Snapshot {
        subscriptions: list(folder.join("subscriptions.yaml")),
        csvs: Some(list(folder.join("clusterserviceversions.yaml"))),
        install_plans: list(folder.join("installplans.yaml")),
        deployments: Some(list(folder.join("deployments.yaml"))),
    }
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn the_graph_has_exactly_the_true_edges_of_both_captures() {
    for name in ["olm/odf-installed", "olm/dependency-kinds"] {
        let folder = data(name);
        let snapshot = capture(&folder);
        let graph = Graph::new(&snapshot);
        let mut found = BTreeSet::new();
        for parent in graph.ids() {
            assert_eq!(graph[parent].doubt, None, "{}", graph.name(parent));
            for (&child, why) in &graph[parent].children {
                found.insert(
                    json!({"parent": graph.name(parent), "child": graph.name(child), "why": why}).to_string(),
                );
            }
        }
        assert_eq!(
            found,
            cases(folder.join("expected-edges.json")).iter().map(Value::to_string).collect(),
            "{name}"
        );
    }
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn the_merge_gives_each_of_olms_results() {
    let path = data("olm/merge-cases.json");
    for case in cases(path) {
        let config = parse::<Config>(case["config"].clone()).typed().unwrap();
        assert_eq!(
            merge(&parse(case["before"].clone()), &config),
            parse(case["after"].clone()),
            "{}",
            case["name"]
        );
        if let Some(before) = case.get("deploymentAnnotationsBefore") {
            let after: Labels = parse(case["deploymentAnnotationsAfter"].clone());
            assert_eq!(merge_annotations(&parse(before.clone()), &config), after);
        }
    }
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn validation_agrees_with_every_verdict_of_the_api_server() {
    let path = data("config-verdicts.json");
    for case in cases(path) {
        let accepted = case["subscriptionAccepts"] == true && case["deploymentError"].is_null();
        let errors = World::of("a").save("a", case["config"].clone()).err().unwrap_or_default();
        assert_eq!(errors.is_empty(), accepted, "{}: {errors:?}", case["name"]);
        let fields: Vec<&String> = case["config"].as_object().unwrap().keys().collect();
        assert!(
            errors.iter().all(|error| fields.iter().any(|field| error.field.starts_with(*field))),
            "{errors:?}"
        );
    }
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn deployments_that_the_real_olm_rendered_count_as_applied() {
    let folder = data("olm/odf-installed");
    let snapshot = capture(&folder);
    let pods: Vec<Arc<Pod>> = list(folder.join("pods.yaml"));
    let mut compared = 0;
    for subscription in &snapshot.subscriptions {
        let (csv, config) = (
            snapshot.csv(&subscription.status.installed_csv).unwrap(),
            subscription.config().typed().unwrap(),
        );
        for bundle in &csv.deployments {
            let deployment = snapshot.deployment(&bundle.name).unwrap();
            assert_eq!(
                differing_fields(csv, bundle.template.as_ref().unwrap(), &config, deployment),
                [""; 0],
                "{}",
                bundle.name
            );
            assert!(deployment.ready, "{}", deployment.name());
            assert_eq!(
                pods.iter().filter(|pod| pod.belongs_to(deployment)).count() as i32,
                deployment.replicas
            );
            compared += 1;
        }
    }
    assert_eq!(compared, 12);
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn only_captures_with_unapplied_config_need_unsticking() {
    let unapplied = Some(vec!["nodeSelector", "tolerations", "env"]);
    for (name, expected) in [("installing", None), ("config-not-applied", unapplied), ("failed", None)] {
        let folder = data(&format!("olm/stuck-rollout/{name}"));
        let snapshot = capture(&folder);
        let mut subscription = (*snapshot.subscriptions[0]).clone();
        assert_eq!(diagnose(&subscription, &snapshot).map(|stuck| stuck.fields), expected, "{name}");

        subscription.spec.config = parse(json!({"nodeSelector": {"zone": "a"}}));
        assert_eq!(diagnose(&subscription, &snapshot).unwrap().fields, ["nodeSelector"], "{name}");
    }
}
