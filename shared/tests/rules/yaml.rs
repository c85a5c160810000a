use proptest::{prelude::*, test_runner::RngSeed};
use serde_json::{Value, json};
use shared::{
    config::Config,
    yaml::{self, Pasted, Reading},
};

use crate::fixtures::*;

fn read(text: &str, fields: &[&str]) -> Reading {
    yaml::read(&Pasted {
        text: text.to_owned(),
        fields: fields.iter().map(|it| it.to_string()).collect(),
        stored: Config::default(),
    })
}

#[track_caller]
fn config(text: &str, fields: &[&str]) -> Value {
    let reading = read(text, fields);
    assert_eq!(reading.errors, [], "{text}");
    json!(reading.config)
}

fn indented(text: &str, by: &str) -> String {
    text.lines().map(|line| format!("{by}{line}\n")).collect()
}

#[test]
fn the_ordinary_spellings_of_a_toleration_all_read_the_same() {
    let clean = json!({"tolerations": [{"key": "gpu", "operator": "Equal", "value": "true", "effect": "NoSchedule"}]});
    let list = "- key: gpu\n  operator: Equal\n  value: \"true\"\n  effect: NoSchedule\n";
    let field = format!("tolerations:\n{list}");
    let subscription = format!(
        "apiVersion: operators.coreos.com/v1alpha1\nkind: Subscription\nmetadata: {{name: a}}\nspec:\n  name: a\n  config:\n{}",
        indented(&field, "    ")
    );
    let patch =
        json!([{"op": "add", "path": "/spec/template/spec/tolerations/-", "value": clean["tolerations"][0]}])
            .to_string();
    for text in [
        list.to_owned(),
        field.clone(),
        clean.to_string(),
        serde_json::to_string_pretty(&clean).unwrap().replace("  ", "\t"),
        format!("config:\n{}", indented(&field, "  ")),
        format!("spec:\n  config:\n{}", indented(&field, "    ")),
        format!("kind: Namespace\n---\n{subscription}---\n"),
        format!("kind: List\nitems:\n-\n{}", indented(&subscription, "  ")),
        subscription,
        json!({"kind": "NodePool", "metadata": {"annotations": {shared::nodepool::JSON_PATCH: patch}}, "spec": {}}).to_string(),
        format!("\u{feff}# for the GPUs\r\n\r\n{}", field.replace('\n', "  \r\n")),
        indented(&field, "      "),
        indented(&field.replace("\n  ", "\n\u{a0}\u{a0}"), "\u{a0} "),
        format!("```yaml\n{field}```\n"),
        "Tolerations:\n- Key: gpu\n  operator: equal\n  value: true\n  effect: noschedule # sic\n-\n".to_owned(),
        "key: gpu\noperator: Equal\nvalue: true\neffect: NoSchedule".to_owned(),
        "- gpu=true:NoSchedule".to_owned(),
        " gpu=true:noschedule\n".to_owned(),
    ] {
        for fields in [&[][..], &["tolerations"]] {
            assert_eq!(config(&text, fields), clean, "{text}");
        }
    }
}

#[test]
fn an_unquoted_value_stays_as_it_was_spelt() {
    for spelling in [
        "8080",
        "true",
        "True",
        "yes",
        "off",
        "1.10",
        "0755",
        "089",
        "0x1F",
        "1e3",
        "1_000",
        "+1",
        ".inf",
        "12345678901234567890123",
        "-12345678901234567890123",
        "2026-01-01",
    ] {
        let text =
            format!("# é\nenv:\n- name: A\n  value: {spelling}  # why\nannotations: {{a: {spelling}}}");
        assert_eq!(
            config(&text, &[]),
            json!({"env": [{"name": "A", "value": spelling}], "annotations": {"a": spelling}})
        );
    }
    let selector = json!({"nodeSelector": {"role": "", "gpu": "true", "Name": "1.0"}});
    assert_eq!(config("role:\ngpu: true\nName: 1.0", &["nodeSelector"]), selector);
    assert_eq!(config("role=,gpu=true\nName=1.0", &["nodeSelector"]), selector);
    assert_eq!(config("A=1\n", &["env", "envFrom"]), json!({"env": [{"name": "A", "value": "1"}]}));
    assert_eq!(config("A=1 # why\nB=2", &["env", "envFrom"])["env"][1], json!({"name": "B", "value": "2"}));
    let volume = config("- name: a\n  secret: {secretName: 1, defaultMode: 0440, optional: true}", &[]);
    assert_eq!(
        volume["volumes"][0]["secret"],
        json!({"secretName": "1", "defaultMode": 0o440, "optional": true})
    );
}

#[test]
fn an_error_has_its_line_and_its_cause() {
    let bomb: String =
        (1..12).map(|at| format!("a{at}: &a{at} [{}]\n", format!("*a{},", at - 1).repeat(9))).collect();
    for (text, line, cause) in [
        ("env: []\ntolerashons:\n- key: a", Some(2), "Write tolerations."),
        ("tolerations:\n- key:\u{a0}a\n  operator: Exists", Some(2), "no-break space"),
        ("// exported\n{\"env\":[]}", Some(1), "starts with #"),
        (
            "tolerations:\n- key: a\n  operator: Exists\n- key: b\n  efect: NoSchedule",
            Some(5),
            "tolerations[1].efect: Unknown field. Write effect.",
        ),
        ("nodeSelector:\n  a: b\n  example.com/c: not ok", Some(3), "Spaces are not allowed."),
        ("- a:NoSchedule\n- b:Never", Some(2), "\"Never\" is not one of"),
        ("env:\n- name: A\n   value: b", Some(3), "can't be read as YAML"),
        ("env: []\nenv: []", Some(2), "duplicate"),
        ("apiVersion: v1\nkind: Pod", Some(1), "This is a Pod"),
        ("kind: NodePool\n---\nkind: NodePool", None, "Give one."),
        (&"#".repeat(600_000), None, "at most 512 KiB"),
        (&"[".repeat(100), Some(1), "can't be read as YAML"),
    ] {
        let errors = read(text, &[]).errors;
        assert!(
            errors.len() == 1 && errors[0].line == line && errors[0].message.contains(cause),
            "{cause}: {errors:?}"
        );
    }
    assert!(read(&format!("a0: &a0 x\n{bomb}"), &[]).errors[0].message.contains("can't be read as YAML"));
}

#[test]
fn an_editor_takes_only_its_own_fields_and_no_inherited_entry() {
    let reading = read("nodeSelector: {a: b}\nenv: [{name: A}]", &["nodeSelector"]);
    assert_eq!(
        (json!(reading.config), reading.left_out),
        (json!({"nodeSelector": {"a": "b"}}), vec!["env".to_owned()])
    );
    assert_eq!(
        read("env: [{name: A}]", &["tolerations"]).errors[0].message,
        "This has env, and no tolerations."
    );

    let mut world = World::of("a>b");
    world.configure("b", tolerations(&["own"])).offer("a", tolerations(&["passed"])).reconcile();
    let mut child = world.subscriptions["b"].clone();
    child["kind"] = "Subscription".into();
    assert_eq!(config(&yaml::write(&child), &[]), tolerations(&["own"]));
}

#[test]
fn an_odd_stored_entry_comes_back_as_it_was() {
    let stored: Config = parse(json!({"tolerations": [{"key": "a b", "operator": "exists", "effect": ""}]}));
    let reading =
        yaml::read(&Pasted { text: yaml::write(&stored), fields: Vec::new(), stored: stored.clone() });
    assert_eq!((reading.config, reading.errors), (stored, vec![]));
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 500, rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_text_survives_being_written_and_read(value in "( |\n|\r|\t|\u{a0}|\u{feff}|\u{85}|\u{2028}|```|---|: |#|- |'|\"|\\\\|null|~|true|0|1e3|é|[a-z*&!|>%@{\\[]){1,8}") {
        let written = json!({"env": [{"name": "A", "value": value}], "annotations": {"a": value}});
        prop_assert_eq!(config(&yaml::write(&written), &[]), written);
    }
}
