//! The YAML in monitoring's ConfigMaps.

use serde_json::{Value, json};

use crate::{component_fixtures::*, fixtures::toleration};

fn monitoring(text: &str) -> Stored {
    Stored::new("monitoring", json!({"data": {"config.yaml": text}}))
}

fn text(stored: &Stored) -> &str {
    stored.object["data"]["config.yaml"].as_str().unwrap()
}

fn on_prometheus(tolerations: Value) -> Value {
    json!({"part": "prometheusK8s", "tolerations": tolerations})
}

#[test]
fn an_edit_touches_only_its_own_lines() {
    let mut stored =
        monitoring("# Top\nprometheusK8s:\n  retention: 15d # agreed\n\n# Next\nenableUserWorkload: true\n");
    let value = json!({"key": "k", "value": "true"});
    stored.save(json!({"part": "prometheusK8s", "tolerations": [value], "nodeSelector": {"a": "yes", "b": "", "c": "010"}})).unwrap();
    let expected = "# Top\nprometheusK8s:\n  retention: 15d # agreed\n  nodeSelector:\n    a: \"yes\"\n    b: \"\"\n    c: \"010\"\n  tolerations:\n    - key: k\n      value: \"true\"\n\n# Next\nenableUserWorkload: true\n";
    assert_eq!(text(&stored), expected);
}

#[test]
fn adding_and_removing_gives_the_very_text_back() {
    for start in [
        "",
        "# Nothing yet.\n",
        "---\n# Top\nenableUserWorkload: true\n# End\n",
        "prometheusK8s:\n    retention: 15d",
        "prometheusK8s:\r\n  retention: 15d # why\r\n",
        "\u{feff}enableUserWorkload: true\n",
        "prometheusK8s: {retention: 15d}\n",
        "prometheusK8s:\n  # Ours\n  tolerations:\n  # First\n  - key: a # mine\n    value: true\n  # Then\n  nodeSelector:\n    node-role.kubernetes.io/infra:\n",
        "prometheusK8s:\n  tolerations: &taints\n    - key: a\nalertmanagerMain:\n  tolerations: *taints\n",
        "prometheusK8s:\n  additionalAlertmanagerConfigs:\n    - pathPrefix: |\n        a # b\n      timeout: '30s'\n",
    ] {
        let mut stored = monitoring(start);
        let plan = stored
            .save(json!({"tolerations": [toleration("x")]}))
            .unwrap_or_else(|errors| panic!("{start:?}: {errors:?}"));
        assert!(
            stored.component().placement.parts().all(|part| part.own().text().contains('x')),
            "{start:?}"
        );
        assert!(
            start
                .lines()
                .filter_map(|line| line.split_once('#'))
                .all(|(_, comment)| text(&stored).contains(comment))
        );
        stored.undo(&plan);
        assert_eq!(text(&stored), start);
    }
}

#[test]
fn a_part_that_follows_an_anchor_keeps_its_value_when_only_the_anchor_changes() {
    let start =
        "prometheusK8s:\n  tolerations: &taints\n    - key: a\nalertmanagerMain:\n  tolerations: *taints\n";
    for tolerations in [json!([{"key": "a"}, toleration("x")]), json!([toleration("x")])] {
        let mut stored = monitoring(start);
        stored.save(on_prometheus(tolerations.clone())).unwrap();
        let document = stored.component().placement.document;
        assert_eq!(
            document,
            json!({"prometheusK8s": {"tolerations": tolerations}, "alertmanagerMain": {"tolerations": [{"key": "a"}]}})
        );
    }
}

#[test]
fn text_that_cannot_be_edited_safely_is_left_alone_with_the_cause() {
    let bomb =
        format!("a: &a [x, x]\n{}", (0..30).map(|at| format!("k{at}: &a [*a, *a]\n")).collect::<String>());
    for (start, words) in [
        ("prometheusK8s:\n  retention: [", "can't be read as YAML"),
        ("prometheusK8s:\n\tretention: 1d\n", "line 2"),
        ("prometheusK8s: {}\nprometheusK8s: {}\n", "duplicate"),
        ("a: 1\n---\nb: 2\n", "several YAML documents"),
        ("- a\n", "not a map of settings"),
        ("prometheusK8s: yes please\n", "prometheusK8s in config.yaml is not a map"),
        ("prometheusK8s:\n  tolerations:\n    key: a\n", "not a list of maps"),
        ("prometheusK8s:\n  nodeSelector: infra\n", "not a map of labels"),
        (
            "thanosQuerier: &base\n  tolerations: [{key: a}]\nprometheusK8s:\n  <<: *base\n  retention: 1d\n",
            "Edit it by hand",
        ),
        (&"[".repeat(100_000), "can't be read as YAML"),
        (&"# long\n".repeat(50_000), "more than 256 KiB"),
        (&bomb, "can't be read as YAML"),
    ] {
        let errors = monitoring(start).save(on_prometheus(json!([]))).map(drop).unwrap_err();
        assert!(errors[0].message.contains(words), "{words}: {errors:?}");
    }
}
