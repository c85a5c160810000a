//! Input that looks like something else, or that needs its own message.

use serde_json::{Value, json};
use shared::{
    api::{ChangedKind, Fix},
    config::Config,
    flags::Flags,
    propagation::{Propagate, PropagateChange},
    yaml::{self, Pasted, Reading},
};

use crate::fixtures::{World, parse, selector, variables};

fn read(text: &str, fields: &[&str]) -> Reading {
    yaml::read(&Pasted {
        text: text.to_owned(),
        fields: fields.iter().copied().map(str::to_owned).collect(),
        ..Pasted::default()
    })
}

#[test]
fn yaml_is_read_as_it_was_meant() {
    let waiting = json!([{"key": "k", "effect": "NoExecute", "tolerationSeconds": 3600}]);
    for (text, field, expected) in [
        ("env: prod", "nodeSelector", json!({"env": "prod"})),
        ("env: prod\r\nresources: 2\r\n", "annotations", json!({"env": "prod", "resources": "2"})),
        ("nodeSelector: {env: prod}", "nodeSelector", json!({"env": "prod"})),
        ("- {key: k, effect: NoExecute, tolerationSeconds: \"3600\"}", "tolerations", waiting),
        (
            "- secretRef: {name: s, optional: 'True'}",
            "envFrom",
            json!([{"secretRef": {"name": "s", "optional": true}}]),
        ),
        ("- {name: A, value: '{{ .Kept }}'}", "env", json!([{"name": "A", "value": "{{ .Kept }}"}])),
    ] {
        let reading = read(text, &[field]);
        assert_eq!((json!(reading.config), reading.errors), (json!({field: expected}), Vec::new()), "{text}");
    }
}

#[test]
fn a_template_is_named_as_one() {
    for text in [
        "tolerations:\n{{- with .Values.tolerations }}\n{{- toYaml . | nindent 2 }}\n{{- end }}",
        "tolerations:\n- key: {{ .Values.key }}",
    ] {
        assert_eq!(
            read(text, &[]).errors[0].to_string(),
            "Line 2: This is a template, not YAML. Render it first, such as with helm template."
        );
    }
}

#[test]
fn a_file_warns_of_another_name_and_of_what_it_drops() {
    let manifest = json!({"kind": "Subscription", "metadata": {"name": "other", "namespace": "ns"}, "spec": {"config": {"env": variables("A=new")}}});
    let own = parse(json!({"env": variables("A=old B=secret")}));
    assert_eq!(
        read(&manifest.to_string(), &[]).warnings_for("ns", "a", &own),
        [
            "The file's object is named other, not a.",
            "The file's lists replace the stored ones, which drops the variable B."
        ]
    );
    assert_eq!(read("nodeSelector: {a: b}", &[]).warnings_for("ns", "a", &own), [""; 0]);
}

#[test]
fn propagate_takes_a_whole_list_or_single_changes() {
    let after = |typed: &str, stored: &str| {
        Some(Propagate::annotation(
            &PropagateChange::parse(typed).ok()?.applied_to(Some(&Propagate::parse(stored))).ok()?,
        ))
    };
    for (typed, stored, expected) in [
        ("env", "tolerations", Some("env")),
        ("+env", "tolerations", Some("tolerations,env")),
        (" + ENV , tolerations- ", "tolerations", Some("env")),
        ("env-", "env", Some("none")),
        ("+env,tolerations", "none", None),
        ("+everything", "none", None),
        ("+env", "typo", None),
    ] {
        assert_eq!(after(typed, stored).as_deref(), expected, "{typed}");
    }
}

#[test]
fn a_fix_removes_stored_keys_however_odd() {
    let own: Config = parse(json!({"nodeSelector": {"a,b": "", "a=b": "", "-x": "", " c": ""}}));
    let fix =
        Fix::new("Fix", ChangedKind::Subscription, &World::of("a").stored("a"), &own, parse(selector("x")));
    assert!(fix.command().unwrap().contains(" '--node-selector=-x-' "));
    let node_selector =
        fix.dropped_labels.iter().map(|key| format!("{key}-")).chain(["zone=x".to_owned()]).collect();
    let (fields, warnings) =
        Flags { node_selector, ..Flags::default() }.edit(&own, &Config::default()).unwrap();
    assert_eq!((json!(fields), warnings), (selector("x"), Vec::new()));
}

#[test]
fn a_mount_may_use_the_certificate_that_olm_adds_for_webhooks() {
    let mount = json!({"volumeMounts": [{"name": "apiservice-cert", "mountPath": "/certs"}]});
    for (webhooks, is_accepted) in [(json!([{"deploymentName": "a"}]), true), (Value::Null, false)] {
        let mut world = World::of("a").with_pods(json!({}));
        world.patch_csv("a", json!({"spec": {"webhookdefinitions": webhooks}}));
        assert_eq!(world.save("a", mount.clone()).is_ok(), is_accepted);
        assert_eq!(
            json!(shared::merge::deployments(&world.csvs["a"], &Default::default()))
                .to_string()
                .contains("apiservice-cert"),
            is_accepted
        );
    }
}
