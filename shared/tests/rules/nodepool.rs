use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};
use shared::{
    api::PlacementEdit,
    nodepool::{
        AnnotationError, EditError, JSON_PATCH, NATIVE_FIELD, OperationError, PatchError, RewriteError,
        Template, isolation_term, plan_edit, rollout,
    },
    objects::{HostedCluster, NodePool},
    validate::FieldError,
    write::Attempt,
};

use crate::{
    fixtures::{merge_patch, parse, toleration},
    reference::{cases, data},
};

const LIST: &str = "/spec/template/spec/tolerations";

fn op(verb: &str, below: &str, value: Value) -> Value {
    json!({"op": verb, "path": format!("{LIST}{below}"), "value": value})
}

fn append(key: &str) -> Value {
    op("add", "/-", toleration(key))
}

fn template(cluster: Value, pool: Value) -> Template {
    let text = |patch: Value| (!patch.is_null()).then(|| patch.to_string());
    Template {
        cluster_patch: text(cluster),
        pool_patch: text(pool),
        infra_id: "a-1".to_owned(),
        ..Template::default()
    }
}

fn edit(template: &Template, body: Value, natively: bool) -> Result<Template, String> {
    let edited = template.edit(&PlacementEdit::parse(&body).unwrap(), natively);
    edited.map(|it| it.template).map_err(|error| Vec::<FieldError>::from(error).remove(0).message)
}

fn operations(template: &Template) -> Value {
    template.pool_patch.as_ref().map_or(Value::Null, |text| serde_json::from_str(text).unwrap())
}

fn keys(keys: &[&str]) -> Value {
    json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Vec<_>>()})
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn the_effective_placement_is_what_hypershift_renders() {
    let path = data("hypershift/jsonpatch-cases.json");
    for case in cases(path) {
        let template = Template {
            cluster_patch: parse(case["hostedClusterPatch"].clone()),
            pool_patch: parse(case["nodePoolPatch"].clone()),
            node_selector: parse::<Option<_>>(case["nodeSelector"].clone()).unwrap_or_default(),
            ..Template::default()
        };
        match template.evaluate().map_err(|error| error.to_string()).and_then(|rendered| rendered.effective) {
            Err(fault) => assert!(case["result"]["error"].is_string(), "{}: {fault}", case["name"]),
            Ok(effective) => {
                let mut found = json!({"tolerations": [], "nodeSelector": {}, "affinity": {}});
                merge_patch(&mut found, &json!(effective));
                assert_eq!(found, case["result"], "{}", case["name"]);
            }
        }
    }
}

#[test]
fn tolerations_are_replaced_in_every_form_and_other_operations_stay() {
    let cpu = json!({"op": "replace", "path": "/spec/template/spec/domain/cpu/cores", "value": 4});
    let noted = json!({"op": "add", "path": format!("{LIST}/-"), "value": toleration("a"), "comment": "why"});
    let (inherited, hide) = (json!([append("hc")]), op("add", "", json!([])));
    let drop_first = json!({"op": "remove", "path": format!("{LIST}/0")});
    for (before, wanted, after) in [
        (json!(null), &["a"][..], json!([append("a")])),
        (json!([append("a")]), &[], json!(null)),
        (json!([noted, cpu, append("b")]), &["a", "c"], json!([noted, cpu, append("c")])),
        (json!([noted, cpu]), &["c", "a"], json!([cpu, append("c"), noted])),
        (json!([op("add", "/0", toleration("a")), cpu]), &["b"], json!([cpu, append("b")])),
        (json!([op("add", "", json!([toleration("a")])), cpu]), &["b"], json!([hide, cpu, append("b")])),
        (json!([op("add", "", json!([toleration("a")]))]), &[], json!([hide])),
        (json!([op("replace", "/0", toleration("a"))]), &["b"], json!([drop_first, append("b")])),
        (json!([append("a"), op("replace", "/1/key", "b".into())]), &["c"], json!([append("c")])),
        (
            json!([op("test", "/0/key", "hc".into()), append("a")]),
            &["b"],
            json!([op("test", "/0/key", "hc".into()), append("b")]),
        ),
    ] {
        let edited = edit(&template(inherited.clone(), before.clone()), keys(wanted), false).unwrap();
        assert_eq!(operations(&edited), after, "{before}");
    }
}

#[test]
fn what_cannot_be_edited_safely_is_refused_with_its_cause() {
    let whole =
        json!({"op": "replace", "path": "/spec/template/spec", "value": {"tolerations": [toleration("a")]}});
    let copy = |from: &str, path: &str| json!({"op": "copy", "from": from, "path": path});
    let doubling = (0..40)
        .map(|at| copy("/spec/template/spec/affinity", &format!("/spec/template/spec/affinity/x{at}")))
        .collect();
    for (before, cause) in [
        (json!({"op": "add"}), "is not a JSON list"),
        (json!([{"op": "append", "path": "/a"}]), "is no operation"),
        (json!([{"op": "add", "path": "/a"}]), "has no \"value\""),
        (
            json!([op("add", "/0", toleration("a")), {"op": "remove", "path": format!("{LIST}/1")}]),
            "operation 2",
        ),
        (json!([append("a"), op("test", "/1/key", "a".into())]), "the test fails"),
        (json!([append("a"), copy(LIST, "/metadata/x")]), "what operation 2"),
        (json!([whole]), "Another operation"),
        (json!([copy("/metadata/x", LIST)]), "can't evaluate"),
        (json!([{"op": "add", "path": "/spec/template/spec/Tolerations/-", "value": {}}]), "letter case"),
        (json!([op("add", "/99999999999/key", "a".into())]), "no index above"),
        (
            json!(
                [vec![json!({"op": "add", "path": "/spec/template/spec/affinity", "value": {}})], doubling]
                    .concat()
            ),
            "copies more",
        ),
    ] {
        let refusal =
            edit(&template(json!([append("hc")]), before.clone()), keys(&["b"]), false).unwrap_err();
        assert!(refusal.contains(cause), "{before}: {refusal}");
    }
}

#[test]
fn a_caller_can_tell_one_refusal_from_another() {
    let refusal =
        |template: Template, body: Value| template.edit(&PlacementEdit::parse(&body).unwrap(), false).err();
    let refused = |cause| Some(EditError::Refused { field: "tolerations", cause });
    let whole = json!([{"op": "replace", "path": "/spec/template/spec", "value": keys(&["a"])}]);
    assert_eq!(
        refusal(template(json!(null), whole), keys(&["b"])),
        refused(RewriteError::TolerationsSetElsewhere)
    );
    assert_eq!(refusal(Template::default(), json!({"isolate": true})), Some(EditError::NoInfraId));

    let failing = template(json!([append("a"), op("test", "/0/key", "b".into())]), json!(null));
    let Err(AnnotationError { kind, fault: PatchError::Fails { number, fault, .. } }) = failing.evaluate()
    else {
        panic!("it passed")
    };
    assert_eq!((kind, number, fault), ("HostedCluster", 2, OperationError::TestFails));
}

#[test]
fn a_value_of_the_wrong_type_can_be_mended() {
    let broken = template(json!(null), json!([op("add", "/-", json!({"key": "a", "value": true}))]));
    assert!(
        edit(&broken, json!({"nodeSelector": {"a": "b"}}), false)
            .unwrap_err()
            .contains("tolerations[0].value")
    );
    assert_eq!(operations(&edit(&broken, keys(&["a"]), false).unwrap()), json!([append("a")]));
}

#[test]
fn the_native_field_is_used_unless_a_patch_would_erase_it() {
    let moved =
        edit(&template(json!([append("hc")]), json!([append("a")])), keys(&["a", "b"]), true).unwrap();
    assert_eq!((json!(moved.native), moved.pool_patch), (keys(&["a", "b"])["tolerations"].clone(), None));

    let erasing = template(json!([op("add", "", json!([toleration("hc")]))]), json!(null));
    let kept = edit(&erasing, keys(&["a"]), true).unwrap();
    assert_eq!((kept.native.len(), operations(&kept)), (0, json!([append("a")])));
}

#[test]
fn isolation_is_one_term_beside_any_other_affinity() {
    let base = json!({"podAntiAffinity": {"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": {"topologyKey": "zone"}}]}});
    let open = Template { base_affinity: Some(base.clone()), ..template(json!(null), json!([append("a")])) };
    let isolated = edit(&open, json!({"isolate": true}), false).unwrap();
    let mut expected = base;
    expected["podAntiAffinity"]["requiredDuringSchedulingIgnoredDuringExecution"] =
        json!([isolation_term("a-1")]);
    assert_eq!(isolated.evaluate().unwrap().effective.unwrap().get("affinity"), Some(&expected));
    assert_eq!(operations(&edit(&isolated, json!({"isolate": false}), false).unwrap()), operations(&open));

    let from_cluster = Template { cluster_patch: isolated.pool_patch, ..template(json!(null), json!(null)) };
    assert!(edit(&from_cluster, json!({"isolate": false}), false).unwrap_err().contains("HostedCluster's"));
}

fn pool(changes: Value) -> NodePool {
    let mut pool = json!({"metadata": {"name": "p"}, "spec": {"replicas": 3, "management": {"upgradeType": "Replace"}, "platform": {"type": "KubeVirt"}}});
    merge_patch(&mut pool, &changes);
    parse(pool)
}

#[test]
fn an_edit_that_changes_nothing_for_the_vms_writes_nothing() {
    let annotated = |patch: Value| json!({"metadata": {"annotations": {JSON_PATCH: patch.to_string()}}});
    let cluster: HostedCluster = parse(annotated(json!([append("hc")])));
    let plain = json!({"key": "p", "value": "1"});
    let overriding =
        json!({"op": "add", "path": "/spec/template/spec/nodeSelector", "value": {"disk": "ssd"}});
    let pool = pool(annotated(json!([append("a"), op("add", "/-", plain.clone()), overriding])));
    for body in [
        json!({}),
        json!({"tolerations": [{"key": "p", "operator": "Equal", "value": "1"}, toleration("a")], "isolate": false}),
        json!({"tolerations": [toleration("a"), plain, toleration("hc")]}),
        json!({"nodeSelector": {"zone": "a"}}),
    ] {
        for natively in [false, true] {
            let unknown_fields = (!natively).then(|| NATIVE_FIELD.to_owned()).into_iter().collect();
            let (edit, attempt) =
                (PlacementEdit::parse(&body).unwrap(), Attempt { unknown_fields, ..Attempt::default() });
            let save = plan_edit(&pool, Some(&cluster), &edit, &attempt).unwrap();
            assert!(save.writes.is_empty(), "{body}");
            assert!(
                save.warnings[0].contains("overrides the node selector. VMs get: disk=ssd"),
                "{:?}",
                save.warnings
            );
        }
    }
}

#[test]
fn the_rollout_follows_the_strategy_and_any_pause() {
    let now: Timestamp = "2030-01-01T00:00:00Z".parse().unwrap();
    for (spec, replaced, words) in [
        (json!({}), 3, "replaces 3 nodes"),
        (json!({"replicas": 0}), 0, "no nodes"),
        (json!({"replicas": null, "autoScaling": {"min": 2, "max": 5}}), 2, "replaces 2 nodes"),
        (json!({"management": {"upgradeType": "InPlace"}}), 0, "Only new VMs"),
        (json!({"management": {"replace": {"strategy": "OnDelete"}}}), 0, "Only new VMs"),
        (json!({"pausedUntil": "true"}), 0, "is paused"),
        (json!({"pausedUntil": "2031-01-01T00:00:00Z"}), 3, "paused until 2031"),
        (json!({"pausedUntil": "2029-01-01T00:00:00Z"}), 3, "HyperShift replaces"),
    ] {
        let found = rollout(&pool(json!({"spec": spec})), None, now);
        assert!(found.replaced == replaced && found.message.contains(words), "{spec}: {found:?}");
    }
}
