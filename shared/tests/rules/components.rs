//! Editing components.

use proptest::{prelude::*, test_runner::TestRunner};
use serde_json::{Value, json};
use shared::{
    api::{ChangedKind, ComponentKind},
    component_save::{ComponentForecast, ORIGINAL, Surroundings, check_probe, etag},
    config::Config,
    flags::Flags,
    health::Survey,
    scheduling::{ALLOWED_TOLERATIONS, DEFAULT_TOLERATIONS},
    views,
};

use crate::{component_fixtures::*, fixtures::*};

fn with(keys: &[&str]) -> Value {
    json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Value>()})
}

#[test]
fn a_list_that_replaces_the_built_in_tolerations_has_them_too() {
    let control_plane = "node-role.kubernetes.io/control-plane";
    for (kind, pointer, expected) in [
        ("storagecluster", "/spec/placement/all", vec![STORAGE, "x"]),
        ("storagecluster", "/spec/placement/noobaa-core", vec![STORAGE, "x"]),
        ("storagecluster", "/spec/placement/osd", vec![]),
        ("storagecluster", "/spec/placement/noobaa-standalone", vec![]),
        ("driver", "/spec/nodePlugin", vec![STORAGE, "x"]),
        ("hyperconverged", "/spec/deployment/nodePlacements/infra", vec![control_plane, MASTER, "x"]),
        ("hyperconverged", "/spec/deployment/nodePlacements/workload", vec!["x"]),
        ("hostedcluster", "/spec", vec!["x"]),
        ("dns", "/spec/nodePlacement", vec![MASTER, "x"]),
        ("clusterlogforwarder", "/spec/collector", vec!["x"]),
        ("clusterpolicy", "/spec/daemonsets", vec!["nvidia.com/gpu", "x"]),
        ("multiclusterhub", "/spec", vec![INFRA, "x"]),
    ] {
        let mut stored = Stored::new(kind, json!({}));
        let start = stored.clone();
        stored.save(with(&["x"])).unwrap();
        assert_eq!(stored.keys(pointer), expected, "{kind} {pointer}");
        assert!(stored.object["metadata"]["annotations"].is_null(), "{kind} needs no record");
        stored.save(with(&[])).unwrap();
        assert_eq!(stored, start);
    }
}

#[test]
fn a_selector_alone_would_drop_kubevirts_tolerations_so_they_are_written() {
    let mut stored = Stored::new("kubevirt", json!({}));
    let start = stored.clone();
    stored.save(json!({"part": " INFRA ", "nodeSelector": {"zone": "a"}})).unwrap();
    assert_eq!(
        (stored.keys("/spec/infra/nodePlacement").len(), &stored.object["spec"]["workloads"]),
        (2, &Value::Null)
    );
    stored.save(json!({"part": ["infra"], "nodeSelector": null})).unwrap();
    assert_eq!(stored, start);
}

#[test]
fn an_object_that_was_written_another_way_gets_that_form_back() {
    let annotated = |text: &str| json!({"metadata": {"annotations": {DEFAULT_TOLERATIONS: text}}});
    for (kind, changes) in [
        ("driver", json!({"spec": {"nodePlugin": with(&["own"])}})),
        ("driver", json!({"spec": {"nodePlugin": {"tolerations": []}}})),
        ("dns", json!({"spec": {"nodePlacement": with(&[MASTER])}})),
        ("storagecluster", json!({"spec": {"placement": {"mds": {}, "noobaa-standalone": with(&["own"])}}})),
        ("kubevirt", json!({"spec": {"infra": {"nodePlacement": {}}, "workloads": {}}})),
        ("kubevirt", json!({"spec": {"infra": {"nodePlacement": {"nodeSelector": {"a": "b"}}}}})),
        ("lokistack", json!({"spec": {"template": {}}})),
        ("namespace", annotated("[]")),
        ("namespace", annotated(r#"[{"operator": "Exists", "key": "own"}]"#)),
    ] {
        let mut stored = Stored::new(kind, changes);
        let start = stored.clone();
        let view = |stored: &Stored| views::component(&Survey::default(), &stored.component(), true);
        let by_flag = |stored: &Stored, typed: &str| {
            let flags = Flags { tolerations: vec![typed.to_owned()], ..Flags::default() };
            json!({"parts": flags.edit_parts(&view(stored).parts, &[], &Config::default()).unwrap().0})
        };
        stored.save(by_flag(&stored, "x")).unwrap();
        assert!(
            view(&stored).parts.iter().all(|part| part.lost.is_empty() && part.own.text().contains('x')),
            "{stored:?}"
        );
        stored.save(by_flag(&stored, "x-")).unwrap();
        assert_eq!(stored, start);
    }
}

#[test]
fn a_record_that_was_tampered_with_brings_nothing_in() {
    let record = json!({"version": 1, "parts": {"dns": {"own": {}, "tolerations": [{"operator": "Exists"}], "depth": 99}}});
    for text in [record.to_string(), "{".to_owned()] {
        let mut stored = Stored::new(
            "dns",
            json!({"metadata": {"annotations": {ORIGINAL: text}}, "spec": {"nodePlacement": with(&["x"])}}),
        );
        stored.save(with(&[])).unwrap();
        assert_eq!(stored.object["spec"], json!({}));
    }
}

#[test]
fn an_edit_of_several_parts_keeps_what_only_some_have() {
    let parts = json!({"compactor": with(&["both", "own"]), "ruler": with(&["both"])});
    let mut stored = Stored::new("lokistack", json!({"spec": {"template": parts}}));
    let mut body = with(&["new"]);
    body["part"] = json!(["compactor", "ruler"]);
    let plan = stored.save(body.clone()).unwrap();
    assert_eq!(
        [stored.keys("/spec/template/compactor"), stored.keys("/spec/template/ruler")],
        [vec!["own", "new"], vec!["new"]]
    );
    assert!(stored.save(body).unwrap().writes.is_empty(), "sending it again changes nothing");
    let change = &plan.writes[0].change;
    let lines: Vec<String> = change
        .before
        .lines_to(&change.after)
        .into_iter()
        .map(|it| format!("{} {}", it.label, it.text))
        .collect();
    assert_eq!(lines, ["Toleration of compactor and ruler both", "Toleration of compactor and ruler new"]);

    stored.save(json!({"parts": {"ruler": with(&["new", "later"])}})).unwrap();
    stored.undo(&plan);
    assert_eq!(stored.keys("/spec/template/ruler"), ["later", "both"], "Undo keeps a later edit");
    assert_eq!(
        plan.undo.unwrap().command(&[]),
        "berth set component lokistack/it -n here --part compactor --part ruler --toleration new- --toleration both"
    );
}

#[test]
fn a_refusal_names_the_field_and_the_cause() {
    let selector = json!({"nodeSelector": {"a": "b"}});
    let default_catalog =
        json!({"metadata": {"name": "redhat-operators", "namespace": "openshift-marketplace"}});
    let annotations = |all: Value| json!({"metadata": {"annotations": all}});
    let allowed = json!([{"key": "node.kubernetes.io/not-ready", "operator": "Exists"}, {"key": "node.kubernetes.io/unreachable", "operator": "Exists"}]);
    for (kind, changes, body, field, words) in [
        ("dns", json!({}), selector.clone(), "nodeSelector", "must run on every node"),
        ("driver", json!({}), selector.clone(), "nodeSelector", "must run on every node"),
        (
            "clusterlogforwarder",
            json!({}),
            json!({"parts": {"collector": selector}}),
            "parts.collector.nodeSelector",
            "every node",
        ),
        ("storagecluster", json!({}), selector.clone(), "nodeSelector", "openshift-storage"),
        ("storagecluster", json!({}), json!({"part": "osd"}), "part", "It has all, arbiter, mds"),
        (
            "storagecluster",
            json!({"status": {"version": "4.19.7"}}),
            with(&["x"]),
            "component",
            "spec.placement.all",
        ),
        ("catalogsource", default_catalog, with(&["x"]), "component", "reverts every edit"),
        (
            "cdi",
            json!({"metadata": {"labels": {"app.kubernetes.io/managed-by": "hco-operator"}}}),
            with(&["x"]),
            "component",
            "HyperConverged owns it",
        ),
        (
            "namespace",
            annotations(json!({DEFAULT_TOLERATIONS: "[{"})),
            with(&["x"]),
            "component",
            "not a JSON list",
        ),
        (
            "namespace",
            annotations(json!({ALLOWED_TOLERATIONS: allowed.to_string()})),
            with(&["x"]),
            "tolerations",
            "No pod could be created",
        ),
        (
            "dns",
            json!({}),
            json!({"tolerations": [{"key": "k", "operator": "Maybe"}]}),
            "tolerations[0].operator",
            "Exists",
        ),
        ("dns", json!({}), json!({"affinity": {}}), "affinity", "Unknown field"),
        ("dns", json!({}), json!({"part": "dns", "parts": {"dns": {}}}), "parts", "either"),
    ] {
        let errors = Stored::new(kind, changes).save(body).unwrap_err();
        assert!(errors[0].field == field && errors[0].message.contains(words), "{kind}: {errors:?}");
    }
}

#[test]
fn a_confirmation_says_what_restarts_what_stops_and_what_has_too_few_nodes() {
    let effects = |stored: &Stored, pods: &[Value], body: Value| {
        let around = Surroundings {
            inventory: inventory(&[stored], pods),
            fleet: Some(tainted_fleet()),
            ..Surroundings::default()
        };
        let plan = stored.plan_in(&around, body).unwrap();
        assert_eq!(plan.unconfirmed.is_some(), !plan.confirmations.is_empty());
        plan.confirmations.into_iter().map(|it| it.effect).collect::<Vec<_>>()
    };
    let router = Stored::new("ingresscontroller", json!({"spec": {"replicas": 3}}));
    let pods = [
        pod("openshift-ingress", "Deployment/router-it", None, json!({})),
        pod("openshift-ingress", "Deployment/router-other", None, json!({})),
    ];
    let said =
        effects(&router, &pods, json!({"tolerations": [toleration(INFRA)], "nodeSelector": {INFRA: ""}}));
    assert!(
        said[0].starts_with("This restarts router-it. ") && said[0].contains("this very console"),
        "{said:?}"
    );
    assert!(said[1].starts_with("That leaves 2 nodes for the 3 replicas of router-it."), "{said:?}");

    let virt = Stored::new(
        "kubevirt",
        json!({"spec": {"workloads": {"nodePlacement": with(&[INFRA, "nvidia.com/gpu"])}}}),
    );
    let handlers =
        ["infra-0", "gpu"].map(|node| pod("here", "DaemonSet/virt-handler", Some(node), json!({})));
    assert_eq!(
        effects(&virt, &handlers, json!({"nodeSelector": {INFRA: ""}}))[1],
        "virt-handler will stop on gpu."
    );
    let pods = ["Deployment/virt-api", "Job/virt-operator-install-strategy-a"]
        .map(|workload| pod("here", workload, Some("master"), json!({})));
    let said = effects(&virt, &pods, json!({"part": "infra", "tolerations": [toleration(INFRA)]}));
    assert!(said[0].starts_with("This restarts virt-api. "), "{said:?}");

    let storage = Stored::new("storagecluster", json!({"status": null, "spec": {"placement": {"mds": {}}}}));
    let said = effects(&storage, &[], with(&["x"]));
    assert!(
        said[0].contains("Berth has found none")
            && said[1].contains("not reported a version")
            && said[2].starts_with("spec.placement.mds is empty"),
        "{said:?}"
    );
    assert!(effects(&Stored::new("namespace", json!({})), &[], with(&["x"])).is_empty());
}

#[test]
fn the_forecast_knows_which_defaults_an_edit_ends() {
    let stored = Stored::new("hyperconverged", json!({"spec": {"unrelated": "secret"}}));
    let pods = ["virt-api", "cdi-deployment"]
        .map(|name| pod("here", &format!("Deployment/{name}"), None, json!({})));
    let forecast = ComponentForecast::new(&stored.component(), &inventory(&[&stored], &pods));
    assert!(!json!(forecast).to_string().contains("secret"));
    let nodes = |body: Value| -> Vec<String> {
        let workloads = parse::<ComponentForecast>(json!(forecast)).workloads(&parse(body));
        workloads
            .iter()
            .map(|it| format!("{}: {}", it.name, it.demand.nodes_in(&tainted_fleet()).join(" ")))
            .collect()
    };
    assert_eq!(nodes(json!({})), ["cdi-deployment: ", "virt-api: master"]);
    assert_eq!(
        nodes(with(&[INFRA])),
        ["cdi-deployment: infra-0 infra-1 master", "virt-api: infra-0 infra-1 master"]
    );
}

#[test]
fn only_placement_makes_a_save_stale() {
    let tag = |changes| etag(&Stored::new("imageregistry", changes).component());
    assert_eq!(tag(json!({})), tag(json!({"spec": {"replicas": 3}, "metadata": {"resourceVersion": "9"}})));
    assert_ne!(tag(json!({})), tag(json!({"spec": with(&["x"])})));
}

#[test]
fn a_probe_without_the_plugins_toleration_shows_that_defaults_are_ignored() {
    let admitted = |key: &str| json!({"spec": with(&[key])});
    assert!(check_probe(&admitted("node.kubernetes.io/memory-pressure")).is_ok());
    assert!(
        check_probe(&admitted("node.kubernetes.io/not-ready")).unwrap_err()[0]
            .message
            .contains("PodTolerationRestriction")
    );
}

#[test]
fn a_kind_is_known_however_it_is_typed_and_has_one_name_in_json() {
    for typed in ["IngressController", " ingresscontrollers "] {
        assert_eq!(ComponentKind::recognise(typed).unwrap().name(), "ingresscontroller");
    }
    assert!(ComponentKind::recognise("configmaps").unwrap_err().contains("monitoring"));
    for kind in ComponentKind::all().into_iter().map(ChangedKind::Component).chain([ChangedKind::Namespace]) {
        assert_eq!(parse::<ChangedKind>(json!(kind)), kind);
    }
}

#[test]
fn any_saves_keep_the_built_in_tolerations_and_undoing_them_restores_the_start() {
    /// The tolerations' keys, whether there is a selector, and the part's place.
    type Step = (Vec<&'static str>, bool, usize);
    let kinds: Vec<ComponentKind> = ComponentKind::versions().collect();
    let step = (proptest::sample::subsequence(vec!["a", "b", "c", INFRA], 0..3), any::<bool>(), 0..20_usize);
    let cases = (proptest::sample::select(kinds), proptest::collection::vec(step, 1..4));
    let run = |(kind, steps): (ComponentKind, Vec<Step>)| {
        let mut stored = Stored::of(
            kind,
            json!({"spec": {"other": {"kept": 1}}, "data": {"config.yaml": "# Kept.\nother: 1\n"}}),
        );
        let (start, mut plans) = (stored.clone(), Vec::new());
        for (keys, selects, at) in steps {
            let (mut body, component) = (with(&keys), stored.component());
            let chosen = component.placement.parts().nth(at);
            body["part"] = chosen.map(|it| it.row.name).into();
            if component.placement.parts().all(|it| it.row.takes_selector()) {
                body["nodeSelector"] = json!(selects.then(|| json!({"zone": "true"})));
            }
            plans.push(stored.save(body.clone()).unwrap());
            prop_assert!(stored.component().placement.parts().all(|part| part.lost().is_empty()));
            prop_assert!(stored.save(body).unwrap().writes.is_empty());
        }
        plans.iter().rev().filter(|plan| plan.undo.is_some()).for_each(|plan| stored.undo(plan));
        prop_assert_eq!(stored, start);
        Ok(())
    };
    TestRunner::new(seeded(200)).run(&cases, run).unwrap();
}

#[test]
#[ignore = "needs BERTH_REFERENCE_DATA"]
fn the_reference_samples_come_back_as_they_were() {
    let folder = std::path::PathBuf::from(std::env::var_os("BERTH_REFERENCE_DATA").unwrap())
        .join("components/samples");
    let mut seen = Vec::new();
    for file in std::fs::read_dir(folder).unwrap() {
        let mut object: Value =
            serde_saphyr::from_str(&std::fs::read_to_string(file.unwrap().path()).unwrap()).unwrap();
        let is_its =
            |it: &ComponentKind| object["kind"] == it.row.kind && object["apiVersion"] == it.row.api_version;
        let Some(kind) = ComponentKind::versions().find(is_its) else { continue };
        object["metadata"]["resourceVersion"] = "1".into();
        let mut stored = Stored { kind, object };
        let (start, parts) =
            (stored.clone(), views::component(&Survey::default(), &stored.component(), true).parts);
        let flags = Flags { tolerations: vec!["added".to_owned()], ..Flags::default() };
        let plan = stored
            .save(json!({"parts": flags.edit_parts(&parts, &[], &Config::default()).unwrap().0}))
            .unwrap();
        assert!(
            stored
                .component()
                .placement
                .parts()
                .all(|part| part.lost().is_empty() && part.own().text().contains("added"))
        );
        stored.undo(&plan);
        assert_eq!(stored, start);
        seen.push(kind);
    }
    assert!(ComponentKind::all().iter().all(|kind| seen.contains(kind)));
}
