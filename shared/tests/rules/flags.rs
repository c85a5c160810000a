use serde_json::{Value, json};
use shared::{
    config::Config,
    flags::{FlagError, Flags, parse_labels, parse_toleration},
};

use crate::fixtures::*;

fn edit(own: Value, flag: &str, given: &[&str]) -> Result<(Value, Vec<String>), String> {
    let mut flags = Flags::default();
    *match flag {
        "toleration" => &mut flags.tolerations,
        "node-selector" => &mut flags.node_selector,
        "env" => &mut flags.env,
        _ => &mut flags.env_from,
    } = given.iter().map(|it| it.to_string()).collect();
    flags
        .edit(&parse(own), &Config::default())
        .map(|(fields, warnings)| (json!(fields), warnings))
        .map_err(|errors| errors[0].message.clone())
}

#[test]
fn flags_add_replace_and_remove_as_kubectls_do() {
    let equal = |value: &str, effect: &str| json!({"key": "a", "operator": "Equal", "value": value, "effect": effect});
    let own = json!({
        "tolerations": [equal("1", "NoSchedule"), equal("2", "NoExecute")],
        "nodeSelector": {"zone": "x"},
        "env": [{"name": "A", "value": "1"}, {"name": "B", "value": "2"}],
        "envFrom": [{"secretRef": {"name": "s"}, "prefix": "P"}],
    });
    for (flag, given, expected) in [
        ("toleration", &["a=1:noschedule"][..], json!({"tolerations": own["tolerations"]})),
        ("toleration", &["a-", "b"], tolerations(&["b"])),
        ("toleration", &["a:NoSchedule-"], json!({"tolerations": [equal("2", "NoExecute")]})),
        ("toleration", &["a=2-"], json!({"tolerations": [equal("1", "NoSchedule")]})),
        ("node-selector", &["role=, zone = y"], json!({"nodeSelector": {"role": "", "zone": "y"}})),
        ("node-selector", &["zone-"], json!({"nodeSelector": null})),
        ("env", &["A=x=y,z-", "B-"], json!({"env": [{"name": "A", "value": "x=y,z-"}]})),
        (
            "env-from",
            &["Secret/s", "cm/c"],
            json!({"envFrom": [own["envFrom"][0], {"configMapRef": {"name": "c"}}]}),
        ),
        ("env-from", &["secret/s-"], json!({"envFrom": null})),
    ] {
        assert_eq!(edit(own.clone(), flag, given), Ok((expected, vec![])), "{given:?}");
    }
    assert_eq!(
        edit(own, "env", &["C-"]).unwrap().1,
        ["\"C-\" removes nothing: it has no such entry of its own."]
    );
}

#[test]
fn a_flag_that_makes_no_sense_says_why() {
    for (flag, given, cause) in [
        ("toleration", "a:Never", "is not one of"),
        ("toleration", ":NoSchedule", "has no key"),
        ("node-selector", "zone", "has no \"=\""),
        ("env", "A", "has no \"=\""),
        ("env-from", "s", "neither secret/NAME"),
    ] {
        assert!(edit(json!({}), flag, &[given]).unwrap_err().contains(cause), "{given}");
    }
    assert_eq!(parse_toleration("a:Never"), Err(FlagError::UnknownEffect("Never".to_owned())));
    assert_eq!(parse_labels("a=1, zone"), Err(FlagError::NoLabelValue("zone".to_owned())));
}

#[test]
fn a_save_warns_where_git_will_undo_it() {
    let argo = json!([{"manager": "argocd-controller", "fieldsV1": {"f:spec": {}}}]);
    for (metadata, keeper) in [
        (
            json!({"annotations": {"argocd.argoproj.io/tracking-id": "shop:group/Subscription:ns/a"}}),
            Some("Argo CD (application shop)"),
        ),
        (
            json!({"labels": {"app.kubernetes.io/instance": "shop"}, "managedFields": argo}),
            Some("Argo CD (application shop)"),
        ),
        (json!({"labels": {"kustomize.toolkit.fluxcd.io/name": "shop"}}), Some("Flux (Kustomization shop)")),
        (json!({"labels": {"app.kubernetes.io/instance": "a-helm-release"}}), None),
    ] {
        let warnings = World::of("a")
            .patch("a", json!({"metadata": metadata}))
            .save("a", selector("x"))
            .unwrap()
            .warnings;
        assert_eq!(
            warnings.first().and_then(|it| it.split_once(" manages a,")).map(|(keeper, _)| keeper),
            keeper
        );
    }
}
