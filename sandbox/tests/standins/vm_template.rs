//! Berth's edits, judged by the stand-in's own rendering of the whole VM.

use proptest::{prelude::*, test_runner::RngSeed};
use sandbox::{hosted, items, render_vm};
use serde_json::{Value, json};
use shared::{
    api::PlacementEdit,
    nodepool::{self, Template},
    write::Attempt,
};

fn toleration() -> impl Strategy<Value = Value> {
    "[a-e]".prop_map(|key| json!({"key": key, "operator": "Exists"}))
}

fn operation() -> impl Strategy<Value = Value> {
    let op = |verb: &str, below: &str, value: Value| json!({"op": verb, "path": format!("/spec/template/spec/{below}"), "value": value});
    prop_oneof![
        4 => toleration().prop_map(hosted::append),
        1 => toleration().prop_map(move |it| op("add", "tolerations/0", it)),
        1 => toleration().prop_map(move |it| op("replace", "tolerations/0", it)),
        1 => prop::collection::vec(toleration(), 0..3).prop_map(move |all| op("add", "tolerations", all.into())),
        1 => Just(op("remove", "tolerations/0", Value::Null)),
        2 => (1..9u8).prop_map(move |cores| op("replace", "domain/cpu/cores", cores.into())),
        2 => "[xy]".prop_map(move |name| op("add", "networks/-", json!({"name": name}))),
        1 => Just(op("add", "nodeSelector/disk", "ssd".into())),
        1 => Just(op("add", "affinity/nodeAffinity", json!({}))),
        1 => Just(json!({"op": "copy", "from": "/spec/template/spec/tolerations/0/key", "path": "/metadata/labels/first"})),
    ]
}

/// The VM without its placement, and its tolerations.
fn split(mut vm: Value) -> (Value, Vec<Value>) {
    let spec = vm["spec"]["template"]["spec"].as_object_mut().unwrap();
    let [tolerations, ..] =
        ["tolerations", "nodeSelector", "affinity"].map(|field| spec.remove(field).unwrap_or_default());
    (vm, items(&tolerations).to_vec())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 600, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_edit_changes_nothing_in_the_vm_but_its_placement(
        of_cluster in prop::collection::vec(operation(), 0..3),
        of_pool in prop::collection::vec(operation(), 0..5),
        wanted in prop::collection::vec(toleration(), 0..3),
        (isolate, natively) in any::<(bool, bool)>(),
    ) {
        let has_index = of_cluster.iter().chain(&of_pool).any(|it| it.to_string().contains("tolerations/0"));
        let cluster = hosted::cluster("c", &hosted::patched(of_cluster.into()));
        let mut pool = hosted::pool("c", "p", &hosted::patched(of_pool.into()));
        let edit = PlacementEdit::parse(&json!({"tolerations": wanted, "nodeSelector": {"zone": "a"}, "isolate": isolate})).unwrap();
        let read = |pool: &Value| (serde_json::from_value(pool.clone()).unwrap(), serde_json::from_value(cluster.clone()).unwrap());
        let unknown_fields = (!natively).then(|| nodepool::NATIVE_FIELD.to_owned()).into_iter().collect();
        let attempt = Attempt { unknown_fields, ..Attempt::default() };
        let plan = |pool: &Value| {
            let (pool, cluster) = read(pool);
            nodepool::plan_edit(&pool, Some(&cluster), &edit, &attempt)
        };
        let (Ok(before), Ok(save)) = (render_vm(&cluster, &pool), plan(&pool)) else {
            prop_assert!(has_index && plan(&pool).is_err(), "only an index can be in the way");
            return Ok(());
        };
        let (stored, its_cluster) = read(&pool);
        let effective = Template::of(&stored, Some(&its_cluster)).edit(&edit, natively).unwrap().effective;
        json_patch::merge(&mut pool, save.writes[0].body());
        let after = render_vm(&cluster, &pool).unwrap();
        prop_assert_eq!(&shared::config::Config::placement_in(&after["spec"]["template"]["spec"]), &effective);

        let ((rest_before, had), (rest_after, has)) = (split(before), split(after));
        prop_assert_eq!(rest_before, rest_after);
        prop_assert!(wanted.iter().all(|it| has.contains(it)) && has.iter().all(|it| wanted.contains(it) || had.contains(it)));
        prop_assert!(plan(&pool).unwrap().writes.is_empty());
    }
}
