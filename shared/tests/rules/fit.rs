use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use shared::{
    api::ConfigEdit,
    config::Config,
    fit::{Admission, Demand, Fleet, Forecast, NodeFit, Workload, fits},
    forecast::WorkloadSource,
    merge::merge,
};

use crate::fixtures::*;

fn workloads(world: &World, body: Value) -> Vec<Workload> {
    let edit = ConfigEdit::parse(&body).unwrap();
    let prospect = WorkloadSource::of_tree(&world.snapshot(), "a").unwrap();
    // The browser gets it as JSON.
    let forecast: Forecast = parse(json!(Forecast { admission: Admission::Kubernetes, prospect }));
    forecast.workloads(&edit.fields, edit.propagate.as_ref())
}

#[test]
fn each_rejected_node_has_its_reason() {
    let world = World::of("a").with_pods(json!({}));
    for (config, reason) in [
        (json!({}), "The taint infra:NoSchedule is not tolerated."),
        (
            json!({"tolerations": [toleration("infra")], "nodeSelector": {"zone": "x"}}),
            "The label zone=x is missing.",
        ),
        (
            json!({"tolerations": [toleration("infra")], "resources": {"limits": {"memory": "17Gi"}}}),
            "The node has less memory than the 17Gi requested.",
        ),
    ] {
        let fit = fits(&fleet(), &workloads(&world, config)).remove(0);
        assert_eq!(fit.rejected.iter().find(|it| it.node == "infra").unwrap().reason, reason);
    }
}

#[test]
fn the_headline_says_where_only_some_workloads_can_run() {
    let world = World::of("a>b").with_pods(json!({"tolerations": [toleration("gpu")]}));
    let headline = |body| NodeFit::new(&fleet(), &workloads(&world, body)).headline(&fleet()).unwrap().text;
    for (body, expected) in [
        (json!({}), r#"Can run on "GPU""#),
        (tolerations(&["infra"]), r#"Can run on "GPU", and in part on "infra" and "infra, ns""#),
        (
            json!({"tolerations": [toleration("infra")], "nodeSelector": {"example.com/ns": ""}}),
            r#"Can run, divided among "GPU" and "infra, ns""#,
        ),
        (json!({"nodeSelector": {"zone": "none"}}), "1 workload would be unschedulable"),
    ] {
        assert_eq!(headline(body), expected);
    }
}

#[test]
fn node_fit_covers_children_gpu_nodes_and_a_replaced_selector() {
    let world = World::of("a>b")
        .with_pods(json!({"tolerations": [toleration("gpu")], "nodeSelector": {"os": "linux"}}));
    let node_fit = |body| NodeFit::new(&fleet(), &workloads(&world, body));
    let alone =
        node_fit(json!({"tolerations": [toleration("infra")], "nodeSelector": {"example.com/ns": ""}}));
    assert_eq!(alone.unschedulable, ["b"]);
    assert_eq!(alone.warnings, ["The node selector replaces the bundle's own on a, and so drops os=linux."]);
    let lit: Vec<&str> =
        alone.groups.iter().map(|it| it.badge.text.as_str()).filter(|it| *it != "Can't run here").collect();
    assert_eq!(lit, ["1 of 2 can run here"]);

    let world = World::of("a>b").with_pods(json!({"tolerations": [toleration("gpu")]}));
    let warnings = |body| NodeFit::new(&fleet(), &workloads(&world, body)).warnings;
    assert!(warnings(tolerations(&["infra"]))[0].starts_with("a and b could still land on GPU nodes."));
    assert_eq!(
        warnings(json!({"nodeSelector": {"nvidia.com/gpu.present": "true"}, "propagate": ["nodeSelector"]})),
        [""; 0]
    );
}

#[test]
fn children_of_odf_are_forecast_with_the_tolerations_that_it_copies() {
    let mut world = World::of("odf-operator rook").with_pods(json!({}));
    world.adopt("odf-operator", "rook");
    let source = WorkloadSource::of_tree(&world.snapshot(), "odf-operator").unwrap();
    let workloads = source.workloads(&parse(tolerations(&["infra"])), Some(&Default::default()));
    let nodes: Vec<_> =
        workloads.iter().map(|it| (it.name.as_str(), it.demand.nodes_in(&fleet()).len())).collect();
    assert_eq!(nodes, [("odf-operator", 2), ("rook", 2)]);
}

#[test]
fn the_namespace_comes_before_the_default_selector_and_an_empty_one_turns_it_off() {
    let openshift =
        Admission::OpenShift { annotations: None, default_selector: Some("role=worker".to_owned()) };
    for (annotations, imposed) in [
        (json!({}), json!({"role": "worker"})),
        (json!({"openshift.io/node-selector": ""}), json!({})),
        (json!({"openshift.io/node-selector": "a=1, b = 2,c="}), json!({"a": "1", "b": "2", "c": ""})),
        (
            json!({"openshift.io/node-selector": "a=1", "scheduler.alpha.kubernetes.io/node-selector": "k=v"}),
            json!({"k": "v"}),
        ),
    ] {
        assert_eq!(json!(openshift.in_namespace(Some(&parse(annotations.clone()))).imposed()), imposed);
        assert!(Admission::Kubernetes.in_namespace(Some(&parse(annotations))).imposed().is_empty());
    }
    assert!(openshift.caveat().is_some() && openshift.imposed().is_empty());
}

#[test]
fn a_pick_is_the_smallest_that_gives_the_group_and_keeps_present_tolerations() {
    let fleet = fleet();
    for (name, selector, nodes) in [
        ("storage", json!({"example.com/ns": ""}), &["storage"][..]),
        // No label tells these from the storage nodes.
        ("infra", json!({"node-role.kubernetes.io/infra": ""}), &["infra", "storage"]),
        ("gpu", json!({"nvidia.com/gpu.present": "true"}), &["gpu"]),
        ("tenant", json!({"tenant": "a"}), &["tenant"]),
    ] {
        let group = fleet.groups.iter().find(|group| group.nodes[0].name == name).unwrap();
        let picked = fleet.pick(group, &[toleration("kept")]);
        assert_eq!(
            (&picked.0["nodeSelector"], &picked.0["tolerations"][0]),
            (&selector, &toleration("kept"))
        );
        assert_eq!(picked.0["tolerations"].as_array().unwrap().len(), 2);
        assert_eq!(Demand::default().configured(&picked).nodes_in(&fleet), nodes);
    }
}

#[test]
fn five_thousand_nodes_make_few_groups() {
    let nodes: Vec<_> = (0..5000)
        .map(|at| {
            node(
                &format!("n{at}"),
                &format!("node-role.kubernetes.io/r{} rack=r{} serial=s{at} !t{}", at % 3, at % 200, at % 2),
            )
        })
        .collect();
    assert_eq!(Fleet::new(&nodes).groups.len(), 6);
}

fn placements() -> impl Strategy<Value = Value> {
    let affinity = |key: &str| json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [{"matchExpressions": [{"key": key, "operator": "Exists"}]}]}}});
    let one_of = |values: Vec<Value>| prop::sample::select([vec![Value::Null], values].concat());
    (
        one_of(vec![json!({"tenant": "a"}), json!({"example.com/ns": ""})]),
        one_of(vec![json!([toleration("infra")]), json!([toleration("tenant"), toleration("gpu")])]),
        one_of(vec![affinity("tenant"), affinity("example.com/ns")]),
    )
        .prop_map(|(selector, tolerations, affinity)| json!({"nodeSelector": selector, "tolerations": tolerations, "affinity": affinity}))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_forecast_is_what_saving_and_olms_merge_give(
        bundle in placements(),
        stored in prop::collection::vec((placements(), any::<bool>()), 5),
        mut body in placements(),
        propagate in prop::sample::subsequence(vec!["nodeSelector", "tolerations", "affinity"], 0..=3),
    ) {
        let mut world = World::of("top>a a>b b>c other>c").with_pods(bundle);
        for (name, (config, offers)) in ["top", "a", "b", "c", "other"].into_iter().zip(stored) {
            if offers { world.offer(name, config) } else { world.configure(name, config) };
        }
        world.reconcile();
        body["propagate"] = json!(propagate);
        let forecast = fits(&fleet(), &workloads(&world, body.clone()));

        world.save("a", body).unwrap();
        let snapshot = world.snapshot();
        let merged = ["a", "b", "c"].map(|name| {
            let bundle = snapshot.csv(&format!("{name}.v1")).unwrap().deployments[0].template.as_ref().unwrap();
            let config: &Config = snapshot.subscription(name).unwrap().config();
            let demand = Demand::of_pod(&merge(bundle, &config.typed().unwrap()).spec.unwrap());
            Workload { name: name.to_owned(), demand, ..Workload::default() }
        });
        prop_assert_eq!(forecast, fits(&fleet(), &merged));
    }
}
