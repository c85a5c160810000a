//! Policies as people write and type them.

use serde_json::json;
use shared::{
    config::Config,
    editors::PolicyForm,
    policy::{LabelSelector, Spec, crd},
    yaml::{self, read_policies},
};

use crate::fixtures::parse;

const HEAD: &str = "apiVersion: berth.console/v1alpha1\nkind: SubscriptionPolicy\nmetadata: {name: infra}\n";
const CLEAN: &str = "spec:
  mode: Report
  priority: 5
  match: {packages: [orders]}
  propagate: [tolerations, nodeSelector]
  config:
    nodeSelector: {infra: 'true'}
    tolerations:
      - {key: infra, operator: Exists, effect: NoSchedule}
";

#[test]
fn the_charts_crd_is_the_derived_one() {
    assert_eq!(
        include_str!("../../../deploy/berth/crds/subscriptionpolicies.yaml"),
        yaml::write(&crd()),
        "write it again with `berth crds`"
    );
}

#[test]
fn an_invalid_spec_names_its_field() {
    let reference = json!({"name": "A", "valueFrom": {"secretKeyRef": {"name": "s", "key": "k"}}});
    for (spec, field) in [
        (json!({"mode": "Enforce"}), "spec.mode"),
        (json!({"priority": 1.5}), "spec.priority"),
        (json!({"mach": {}}), "spec.mach"),
        (json!({"match": {"packages": [" "]}}), "spec.match.packages[0]"),
        (json!({"match": {"namespaceSelector": {"team": "a"}}}), "spec.match.namespaceSelector.team"),
        (
            json!({"match": {"namespaceSelector": {"matchExpressions": [{"key": "a", "operator": "In"}]}}}),
            "spec.match.namespaceSelector.matchExpressions[0].values",
        ),
        (json!({"exclude": {"namespaces": ["a", "openshift-*"]}}), "spec.exclude.namespaces[1]"),
        (json!({"exclude": {"packages": vec!["a"; 1001]}}), "spec.exclude.packages"),
        (json!({"propagate": ["resources"]}), "spec.propagate[0]"),
        (json!({"config": {"resources": {}}}), "spec.config.resources"),
        (
            json!({"config": {"tolerations": [{"key": "a", "operator": "Exists", "value": "b"}]}}),
            "spec.config.tolerations[0].value",
        ),
        (json!({"config": {"env": [reference]}}), "spec.config.env[0].valueFrom.secretKeyRef.optional"),
        (
            json!({"config": {"envFrom": [{"configMapRef": {"name": "c", "optional": false}}]}}),
            "spec.config.envFrom[0].configMapRef.optional",
        ),
        (json!("text"), "spec"),
    ] {
        let fields: Vec<String> = Spec::parse(&spec).unwrap_err().into_iter().map(|it| it.field).collect();
        assert_eq!(fields, [field]);
    }
    let hollow = json!({"config": {"nodeSelector": {}, "affinity": {"nodeAffinity": {}}, "tolerations": []}});
    assert_eq!(Spec::parse(&hollow), Ok(Spec::default()), "to OLM these would erase the bundle's");
}

#[test]
fn a_file_gives_the_same_policy_however_it_is_saved() {
    let clean = format!("{HEAD}{CLEAN}");
    let expected = read_policies(&clean);
    assert_eq!((expected.manifests.len(), &expected.errors, &expected.respelt), (1, &vec![], &vec![]));
    let object = expected.manifests[0].object();
    let exported = clean.replace("{name: infra}", "{name: infra, uid: x, creationTimestamp: null}")
        + "status: {matched: 3}\n";
    for text in [
        clean.replace('\n', "\r\n"),
        format!("\u{feff}---\n# A comment\n{clean}---\n---\napiVersion: v1\nkind: Namespace\n"),
        object.to_string(),
        json!({"apiVersion": "v1", "kind": "List", "items": [object]}).to_string(),
        exported,
    ] {
        assert_eq!(read_policies(&text), expected, "{text}");
    }
    for (from, to) in [
        ("'true'", "true"),
        ("Report", "report"),
        ("5", "'5'"),
        ("Exists", "exists"),
        ("[orders]", "[' Orders', '']"),
        ("priority", "Priority"),
        ("SubscriptionPolicy", "subscriptionpolicy"),
    ] {
        let file = read_policies(&clean.replace(from, to));
        assert_eq!(
            (&file.manifests, file.respelt),
            (&expected.manifests, vec!["infra".to_owned()]),
            "{to}: {:?}",
            file.errors
        );
    }
}

#[test]
fn a_files_error_has_its_line() {
    let clean = format!("{HEAD}{CLEAN}");
    for (from, to, start) in [
        ("NoSchedule", "Never", "Line 12: spec.config.tolerations[0].effect: "),
        ("SubscriptionPolicy", "SubscriptionPolicies", "Line 2: kind: Write SubscriptionPolicy."),
        ("v1alpha1", "v1", "Line 1: apiVersion: "),
        ("{name: infra}", "{}", "Line 3: metadata.name: "),
        ("spec:", "config:", "Line 4: config: Unknown field."),
        ("5", "{{ .Values.priority }}", "Line 6: This is a template"),
        ("  mode", "\tmode", "Line 5: This can't be read as YAML"),
    ] {
        let errors: Vec<String> =
            read_policies(&clean.replace(from, to)).errors.iter().map(ToString::to_string).collect();
        assert!(errors.iter().any(|it| it.starts_with(start)), "{to}: {errors:?}");
    }
}

#[test]
fn a_selector_is_typed_as_for_kubectl() {
    for (typed, spelt) in [
        ("", ""),
        (" team = a ,, tier==b,", "team=a, tier=b"),
        (
            "tier IN (a,b), !old, new, env!=dev, x NotIn(y)",
            "tier in (a, b), !old, new, env notin (dev), x notin (y)",
        ),
    ] {
        let selector: LabelSelector = typed.parse().unwrap();
        assert_eq!((selector.to_string(), spelt.parse()), (spelt.to_owned(), Ok(selector)));
    }
    for typed in ["team a", "tier (a)", "tier in (a", "a=1, a=2"] {
        assert!(typed.parse::<LabelSelector>().is_err(), "{typed}");
    }
}

#[test]
fn the_form_keeps_what_it_shows_and_both_admins_changes() {
    let spec = |packages: &[&str], priority: i32| {
        parse::<Spec>(json!({"priority": priority, "match": {"packages": packages}, "propagate": []}))
    };
    let mut form = PolicyForm::new("p", &spec(&["a", "b"], 0));
    assert_eq!(form.manifest(Config::default()).unwrap().spec, spec(&["a", "b"], 0));
    form.packages += "  Mine,";
    form.rebase(&spec(&["a", "b"], 0), &spec(&["b", "theirs"], 3));
    assert_eq!(form.manifest(Config::default()).unwrap().spec, spec(&["b", "mine", "theirs"], 3));

    (form.priority, form.namespace_selector) = ("high".to_owned(), "a b".to_owned());
    let fields: Vec<String> =
        form.manifest(Config::default()).unwrap_err().into_iter().map(|it| it.field).collect();
    assert_eq!(fields, ["spec.priority", "spec.match.namespaceSelector"]);
}
