use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{Tone, WhatIf},
    doctor::what_if,
    health::Survey,
    objects::{Node, Unreadable},
    scheduling::DEFAULT_TOLERATIONS,
    views,
    what_if::WorkloadSurvey,
};

use crate::{
    component_fixtures::{Stored, inventory},
    fixtures::{World, parse, toleration},
    policy_fixtures::INFRA,
    what_if_input::typed,
};

fn node(name: &str, labels: Value, taints: Value) -> Arc<Node> {
    let room = json!({"cpu": if name == "large" { "64" } else { "4" }, "pods": "10"});
    parse(
        json!({"metadata": {"name": name, "labels": labels}, "spec": {"taints": taints}, "status": {"allocatable": room}}),
    )
}

/// Two plain nodes, one of them large, and a tainted infra node.
fn cluster() -> WorkloadSurvey {
    let nodes = vec![
        node("small", json!({"zone": "x"}), json!([])),
        node("large", json!({"zone": "y"}), json!([])),
        node("infra", json!({INFRA: ""}), json!([{"key": INFRA, "effect": "NoSchedule"}])),
    ];
    WorkloadSurvey::new(Survey::default(), nodes, Vec::new())
}

/// `workload` is "Kind/name", in the namespace "ns" unless it begins with another.
fn add_pod(cluster: &mut WorkloadSurvey, workload: &str, node: &str, mut spec: Value) {
    let (namespace, workload) = workload.split_once(' ').unwrap_or(("ns", workload));
    let (kind, name) = workload.split_once('/').unwrap();
    let owner = |kind, name: &str| json!([{"apiVersion": "v1", "kind": kind, "name": name, "uid": "1", "controller": true}]);
    let owners = match kind {
        "Pod" => json!([]),
        "Deployment" => owner("ReplicaSet", &format!("{name}-1")),
        _ => owner(kind, name),
    };
    spec["nodeName"] = node.into();
    let metadata = json!({"name": name, "namespace": namespace, "labels": {"pod-template-hash": "1"}, "ownerReferences": owners});
    cluster.pods.push(parse(json!({"metadata": metadata, "spec": spec})));
}

fn add_template(cluster: &mut WorkloadSurvey, kind: &'static str, name: &str, replicas: u32, pod: Value) {
    let controller = json!({"metadata": {"name": name, "namespace": "ns"}, "spec": {"replicas": replicas, "template": {"spec": pod}}});
    cluster.controllers.entry(kind).or_default().push(parse(controller));
}

fn ask(cluster: &WorkloadSurvey, query: &str) -> WhatIf {
    what_if(cluster, &typed(query).parse().unwrap()).unwrap()
}

/// Each list that is not empty, by its heading.
fn outcome(cluster: &WorkloadSurvey, query: &str) -> String {
    ask(cluster, query).lists().into_iter().map(|it| it.heading.text).collect::<Vec<_>>().join("; ")
}

const AT_ONCE: &str = "Evicted at once, with no node to go to (1)";
const AT_RESTART: &str = "Running until the next restart, then unschedulable (1)";
const MOVES: &str = "Evicted, and scheduled again (1)";

#[test]
fn each_change_has_its_outcome_for_a_pod_on_the_small_node() {
    let pinned = json!({"nodeSelector": {"zone": "x"}});
    let staying = |seconds: &[Value]| {
        let each = seconds.iter().map(
            |it| json!({"key": "k", "operator": "Exists", "effect": "NoExecute", "tolerationSeconds": it}),
        );
        json!({"nodeSelector": {"zone": "x"}, "tolerations": each.collect::<Value>()})
    };
    for (kind, spec, change, expected) in [
        ("Deployment", pinned.clone(), "taint=k:NoSchedule", AT_RESTART),
        ("Deployment", pinned.clone(), "taint=k:NoExecute", AT_ONCE),
        ("Deployment", pinned.clone(), "taint=k:PreferNoSchedule", ""),
        ("StatefulSet", pinned.clone(), "cordon=true", AT_RESTART),
        ("Job", pinned.clone(), "label=zone-", AT_RESTART),
        ("Deployment", pinned.clone(), "remove=true", AT_ONCE),
        ("Deployment", json!({}), "remove=true", MOVES),
        ("Deployment", json!({}), "taint=k:NoSchedule", ""),
        ("Pod", json!({}), "taint=k:NoExecute", AT_ONCE),
        ("Node", pinned.clone(), "remove=true", ""),
        ("Deployment", staying(&[json!(60)]), "taint=k:NoExecute", MOVES),
        (
            "Deployment",
            staying(&[json!(60)]),
            "taint=k:NoExecute&cordon=true",
            "Evicted later, with no node to go to (1)",
        ),
        ("Deployment", staying(&[Value::Null, json!(60)]), "taint=k:NoExecute", ""),
        ("Pod", staying(&[json!(-1)]), "taint=k:NoExecute", AT_ONCE),
        ("Deployment", json!({"nodeSelector": {"gone": "yes"}}), "taint=k:NoExecute", AT_ONCE),
        (
            "Deployment",
            json!({"nodeSelector": {"gone": "yes"}}),
            "cordon=true",
            "Unschedulable after a restart even without this change (1)",
        ),
    ] {
        let mut cluster = cluster();
        add_pod(&mut cluster, &format!("{kind}/a"), "small", spec.clone());
        assert_eq!(outcome(&cluster, &format!("nodes=small&{change}")), expected, "{kind} {spec} {change}");
    }
}

#[test]
fn workloads_that_differ_only_in_size_or_namespace_get_answers_of_their_own() {
    let (mut cluster, cpu) =
        (cluster(), |cpu| json!({"containers": [{"name": "m", "resources": {"requests": {"cpu": cpu}}}]}));
    cluster.survey.namespaces.insert(
        "lenient".to_owned(),
        [(DEFAULT_TOLERATIONS.to_owned(), json!([toleration("k")]).to_string())].into(),
    );
    for (workload, amount) in
        [("Deployment/light", "1"), ("Deployment/heavy", "8"), ("lenient Deployment/heavy", "8")]
    {
        add_pod(&mut cluster, workload, "large", cpu(amount));
    }
    let stranded = ask(&cluster, "nodes=large&taint=k:NoSchedule").stranded;
    assert_eq!(Vec::from_iter(stranded.iter().map(|it| (&*it.namespace, &*it.name))), [("ns", "heavy")]);
}

#[test]
fn a_template_counts_beside_its_pods_and_between_two_of_them() {
    let (mut cluster, pinned) = (cluster(), json!({"nodeSelector": {"zone": "x"}}));
    add_pod(&mut cluster, "StatefulSet/edited", "small", json!({}));
    for (name, replicas) in [("edited", 1), ("idle", 0), ("restarting", 1)] {
        add_template(&mut cluster, "StatefulSet", name, replicas, pinned.clone());
    }
    let stranded = ask(&cluster, "nodes=small&cordon=true").stranded;
    assert_eq!(Vec::from_iter(stranded.iter().map(|it| &it.name)), ["edited", "restarting"]);
}

#[test]
fn a_daemon_set_loses_nodes_as_its_controller_decides() {
    let mut cluster = cluster();
    let zoned = json!({"nodeSelectorTerms": [{"matchExpressions": [{"key": "zone", "operator": "Exists"}]}]});
    let affinity = json!({"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": zoned}});
    add_template(&mut cluster, "DaemonSet", "agent", 1, json!({"affinity": affinity}));
    add_pod(&mut cluster, "DaemonSet/agent", "small", json!({}));
    for (change, evicted) in [
        ("cordon=true", None),
        ("label=zone=z", None),
        ("taint=k:NoSchedule", Some(false)),
        ("taint=k:NoExecute", Some(true)),
        ("label=zone-", Some(true)),
        ("remove=true", Some(true)),
    ] {
        let answer = ask(&cluster, &format!("nodes=small,infra&{change}"));
        let found = answer.uncovered.first().map(|it| (it.nodes.join(" "), it.evicted));
        assert_eq!(
            (found, answer.stranded.len()),
            (evicted.map(|it| ("small".to_owned(), it)), 0),
            "{change}"
        );
    }
}

#[test]
fn commands_name_only_the_nodes_that_they_change() {
    let answer = ask(
        &cluster(),
        &format!("selector=!gone&taint={INFRA}-,{INFRA}:NoSchedule-,typo-,k:NoExecute&label=zone=x,{INFRA}-"),
    );
    let expected = [
        "oc adm taint nodes infra large small k:NoExecute --overwrite",
        "oc label nodes infra large 'zone=x' --overwrite",
        "oc label nodes infra node-role.kubernetes.io/infra-",
        "oc adm taint nodes infra node-role.kubernetes.io/infra-",
    ];
    assert_eq!(answer.commands, expected);
    assert_eq!(answer.notices[0].detail, "None of these nodes has the taint typo.");
    assert_eq!(
        ask(&cluster(), "nodes=small&label=zone=x").verdict().text,
        "This would change nothing on these nodes."
    );
}

#[test]
fn an_unreadable_pod_allows_no_all_clear() {
    let (mut cluster, name) = (cluster(), str::to_owned);
    assert_eq!(ask(&cluster, "nodes=small&cordon=true").verdict().tone, Tone::Success);
    cluster.survey.unreadable.push(Unreadable {
        kind: name("Pod"),
        namespace: name("ns"),
        name: name("odd"),
        cause: name("odd"),
    });
    let answer = ask(&cluster, "nodes=small&cordon=true");
    assert!(answer.inconclusive && answer.verdict().tone == Tone::Warning && answer.notices.len() == 1);
}

#[test]
fn one_edit_of_the_highest_stranded_operator_is_offered_first() {
    let (mut cluster, world) = (cluster(), World::of("a>b").with_pods(json!({"containers": []})));
    let snapshot = world.snapshot();
    for csv in snapshot.csvs.iter().flatten() {
        add_pod(&mut cluster, &format!("Deployment/{}", csv.deployments[0].name), "small", json!({}));
    }
    add_pod(&mut cluster, "Deployment/other", "small", json!({}));
    cluster.survey.snapshots.insert("ns".to_owned(), snapshot);
    let commands = |query| {
        Vec::from_iter(
            ask(&cluster, query)
                .edits()
                .into_iter()
                .map(|it| (it.workloads, it.command.unwrap_or(it.fix.label))),
        )
    };
    let set = |flags| [(2, format!("berth set subscription a -n ns {flags}"))];
    assert_eq!(
        commands("selector=zone&taint=k:NoExecute"),
        set("--toleration k:NoExecute --propagate tolerations".to_owned())
    );
    assert_eq!(
        commands("selector=zone&remove=true"),
        set(format!(
            "--node-selector '{INFRA}=' --toleration {INFRA}:NoSchedule --propagate 'nodeSelector,tolerations'"
        ))
    );
    assert_eq!(commands("selector=!gone&cordon=true"), [(2, "Choose nodes".to_owned())]);
    assert!(ask(&cluster, "selector=zone&remove=true").without_edit().unwrap().contains("for other."));
    assert_eq!(
        views::nodes(&cluster).groups.iter().flat_map(|it| &it.namespaces).map(|it| it.pods).sum::<usize>(),
        3
    );
}

#[test]
fn a_components_affected_parts_share_one_edit() {
    let mut cluster = cluster();
    let stored = Stored::new("certmanager", json!({}));
    cluster.survey.components = inventory(&[&stored], &[]);
    for name in ["cert-manager", "cert-manager-webhook"] {
        add_pod(&mut cluster, &format!("cert-manager Deployment/{name}"), "small", json!({}));
    }
    let edits = ask(&cluster, "selector=zone&taint=k:NoSchedule").edits();
    assert_eq!(
        (edits.len(), edits[0].workloads, edits[0].fix.parts.join(" ")),
        (1, 2, "controller webhook".to_owned())
    );
}
