use serde_json::json;
use shared::validate::MOST_ENTRIES;

use crate::fixtures::{World, toleration};

#[test]
fn errors_name_the_field_and_the_cause() {
    for (body, field, cause) in [
        (json!({"tolerations": [toleration("ok"), toleration("a b")]}), "tolerations[1].key", "Spaces"),
        (json!({"tolerations": [toleration("a=b:NoSchedule")]}), "tolerations[0].key", "whole taint"),
        (json!({"tolerations": [{}]}), "tolerations[0].key", "Enter a key"),
        (
            json!({"tolerations": [{"key": "a", "effect": "noschedule"}]}),
            "tolerations[0].effect",
            "as NoSchedule",
        ),
        (json!({"tolerations": [{"key": "a", "value": true}]}), "tolerations[0].value", "in quotes"),
        (
            json!({"tolerations": [{"key": "a", "operator": "Exists", "value": "b"}]}),
            "tolerations[0].value",
            "takes no value",
        ),
        (
            json!({"tolerations": [{"key": "a", "tolerationSeconds": 5}]}),
            "tolerations[0].effect",
            "NoExecute",
        ),
        (
            json!({"tolerations": [{"key": "a", "tolerationSeconds": 1.5}]}),
            "tolerations[0].tolerationSeconds",
            "whole number",
        ),
        (json!({"tolerations": [{"kye": "a", "operator": "Exists"}]}), "tolerations[0].kye", "Unknown field"),
        (json!({"tolerations": [null]}), "tolerations[0]", "wrong form"),
        (json!({"tolerations": "a"}), "tolerations", "a list"),
        (json!({"tolerations": vec![toleration("a"); MOST_ENTRIES + 1]}), "tolerations", "at most 1000"),
        (json!({"nodeSelector": {"a": "b/c"}}), "nodeSelector[a]", "\"/\" is not allowed"),
        (json!({"nodeSelector": {"a": true}}), "nodeSelector[a]", "in quotes"),
        (json!({"nodeSelector": {"a": null}}), "nodeSelector[a]", "in quotes"),
        (json!({"nodeSelector": {"a=b": ""}}), "nodeSelector[a=b]", "Invalid key"),
        (json!({"nodeselector": {"a": "b"}}), "nodeselector", "Write nodeSelector"),
        (json!({"toleration": null}), "toleration", "Unknown field"),
        (json!({"propagate": ["resources"]}), "propagate", "not one of"),
        (json!({"propagate": "env"}), "propagate", "wrong form"),
        (
            json!({"env": [{"name": "A", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k", "optinal": true}}}]}),
            "env[0].valueFrom.secretKeyRef.optinal",
            "Unknown",
        ),
        (json!({"volumeMounts": [{"name": "ca", "mountPath": "/ca"}]}), "volumeMounts[0].name", "no volume"),
    ] {
        let errors = World::of("a").save("a", body).unwrap_err();
        assert!(
            errors.len() == 1 && errors[0].field == field && errors[0].message.contains(cause),
            "{field}: {errors:?}"
        );
    }
}

#[test]
fn odd_stored_entries_are_saved_back_with_a_warning_and_never_passed_on() {
    let odd = json!({"key": "a", "operator": "exists", "future": true});
    let mut world = World::of("a>b");
    world.configure("a", json!({"tolerations": [odd], "nodeSelector": {"site": "zürich"}}));
    let config =
        json!({"tolerations": [odd, toleration("new")], "nodeSelector": {"site": "zürich", "zone": "x"}});
    let mut body = config.clone();
    body["propagate"] = json!(["tolerations", "nodeSelector"]);
    let warnings = world.save("a", body).unwrap().warnings;
    assert_eq!(world.config("a"), config);
    assert_eq!(world.config("b"), json!({"tolerations": [toleration("new")]}));
    assert_eq!(warnings.iter().filter(|warning| warning.contains("no pod can have it")).count(), 2);
}

#[test]
fn a_mount_may_use_a_volume_of_the_bundle() {
    let deployment = json!({"name": "d", "spec": {"template": {"spec": {"containers": [], "volumes": [{"name": "tmp", "emptyDir": {}}]}}}});
    let mut world = World::of("a");
    world.patch_csv("a", json!({"spec": {"install": {"spec": {"deployments": [deployment]}}}}));
    assert!(world.save("a", json!({"volumeMounts": [{"name": "tmp", "mountPath": "/scratch"}]})).is_ok());
}
