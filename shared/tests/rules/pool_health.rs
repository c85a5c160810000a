//! A NodePool's verdict and its advice, and who can share a node.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{PlacementEdit, Tone},
    config::Config,
    doctor::overview,
    fit::{Fleet, KVM, SCHEDULABLE},
    forecast::WorkloadSource,
    health::{Clock, Survey},
    json::patched,
    nodepool::{JSON_PATCH, isolation_term, plan_edit, pool_health},
    objects::{Hosting, INFRA_LABEL, POOL_LABEL},
    scheduling::DEFAULT_TOLERATIONS,
    views,
};

use crate::{fixtures::*, scene::*};

const VIRT: &str = "kubevirt.io/schedulable=true";

fn nodes() -> Fleet {
    Fleet::new(&[
        node("one", &format!("tenant=one {VIRT} !tenant")),
        node("two", &format!("tenant=two {VIRT} !tenant")),
        node("storage", "tenant=one disk=big !tenant"),
    ])
}

fn add(path: &str, value: Value) -> Value {
    json!({"op": "add", "path": format!("/spec/template/spec/{path}"), "value": value})
}

fn isolate(cluster: &str) -> Value {
    add("affinity/podAntiAffinity/requiredDuringSchedulingIgnoredDuringExecution/-", isolation_term(cluster))
}

/// The pool of `cluster`, on the nodes with this tenant label.
fn pool(cluster: &str, tenant: &str, operations: &[Value]) -> Value {
    let operations = json!([&[add("tolerations/-", toleration("tenant"))], operations].concat()).to_string();
    let machine = json!({"nodeSelector": {"tenant": tenant}, "compute": {"cores": 2, "memory": "4Gi"}});
    json!({
        "metadata": {"name": cluster, "namespace": "c", "annotations": {JSON_PATCH: operations}, "creationTimestamp": ago(LONG_AGO)},
        "spec": {"clusterName": cluster, "replicas": 1, "platform": {"type": "KubeVirt", "kubevirt": machine}},
        "status": {"conditions": [condition("Ready", "True", "", "")]},
    })
}

/// On `node`, or unschedulable.
fn vm(cluster: &str, tenant: &str, node: Option<&str>, has_term: bool) -> Value {
    let selector = json!({"tenant": tenant, SCHEDULABLE: "true"});
    let terms = json!({"podAntiAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": [isolation_term(cluster)]}});
    let state = if node.is_some() {
        condition("Ready", "True", "", "")
    } else {
        condition("PodScheduled", "False", "Unschedulable", "0/3 nodes")
    };
    json!({
        "metadata": {"name": "vm", "namespace": format!("c-{cluster}"), "labels": {POOL_LABEL: cluster, INFRA_LABEL: cluster}, "creationTimestamp": ago(LONG_AGO)},
        "spec": {"nodeName": node, "nodeSelector": selector, "tolerations": [toleration("tenant")], "affinity": has_term.then_some(terms), "containers": [{"name": "compute", "resources": {"limits": {KVM: "1"}}}]},
        "status": {"phase": if node.is_some() { "Running" } else { "Pending" }, "conditions": [state]},
    })
}

fn survey(pools: &[Value], vms: &[Value]) -> Survey {
    let clusters = ["a", "b"]
        .map(|name| json!({"metadata": {"name": name, "namespace": "c"}, "spec": {"infraID": name}}));
    Survey {
        clock: Clock::at(now()),
        hosting: Hosting {
            pools: parse(json!(pools)),
            clusters: Some(parse(json!(clusters))),
            launchers: Some(parse(json!(vms))),
        },
        fleet: Some(nodes()),
        ..Survey::default()
    }
}

#[test]
fn a_pool_gets_its_true_cause_and_advice() {
    let (running, pending) = (|| vm("a", "one", Some("one"), false), |tenant| vm("a", tenant, None, false));
    let reporting = |kind, seconds| {
        let condition = patched(
            condition(kind, "False", "", "in HyperShift's words"),
            &json!({"lastTransitionTime": ago(seconds)}),
        );
        patched(pool("a", "one", &[]), &json!({"status": {"conditions": [condition]}}))
    };
    let unreadable = json!({"op": "copy", "from": "/spec/template/metadata/labels", "path": "/spec/template/spec/nodeSelector"});
    let with_extra_labels = patched(
        pending("one"),
        &json!({"spec": {"nodeSelector": {"machine-type.node.kubevirt.io/q35": "true", "kubernetes.io/arch": "amd64"}}}),
    );
    let huge = add("domain/memory/guest", "2000Gi".into());
    for (expected, words, pool, vms) in [
        ("Ready", "", pool("a", "one", &[]), vec![running()]),
        ("Ready", "may be valid", pool("a", "one", &[unreadable]), vec![running()]),
        ("Starting", "", reporting("Ready", 60), vec![]),
        ("Down: not ready", "in HyperShift's words", reporting("Ready", 2000), vec![]),
        ("Degraded: not ready", "AllNodesHealthy=False", reporting("AllNodesHealthy", 120), vec![running()]),
        (
            "Blocked: stopped by HyperShift",
            "in HyperShift's words",
            reporting("ValidMachineTemplate", 1),
            vec![running()],
        ),
        (
            "Blocked: stopped by HyperShift",
            "HostedCluster gone doesn't exist",
            pool("gone", "one", &[]),
            vec![],
        ),
        (
            "Degraded: unschedulable after a restart",
            "tenant=retired",
            pool("a", "retired", &[]),
            vec![running()],
        ),
        ("Down: unschedulable", "Delete their Machines", pool("a", "one", &[]), vec![pending("retired")]),
        ("Down: unschedulable", "Free up resources", pool("a", "one", &[]), vec![with_extra_labels]),
        ("Down: unschedulable", "larger than the nodes", pool("a", "two", &[huge]), vec![pending("two")]),
        (
            "Down: unschedulable",
            "Isolation keeps it off",
            pool("a", "two", &[]),
            vec![pending("two"), vm("b", "two", Some("two"), true)],
        ),
        (
            "Down: no virt-handler",
            "HyperConverged",
            pool("a", "one", &[add("nodeSelector/disk", "big".into())]),
            vec![pending("one")],
        ),
    ] {
        let survey = survey(&[pool], &vms);
        let (verdict, findings) =
            (pool_health(&survey.hosting.pools[0], &survey), overview(&survey).findings);
        let said: String =
            findings.iter().map(|it| format!("{} {}", it.cause.join(" "), it.advice)).collect();
        assert!(
            verdict.pool_badge().text == expected
                && said.contains(words)
                && findings.len() == usize::from(!words.is_empty()),
            "{expected}, {words}: {verdict:?} {said}"
        );
        assert_eq!(said.contains("Delete their Machines"), words == "Delete their Machines");
        assert_eq!(
            views::pools_in(&survey).clusters.iter().flat_map(|it| &it.pools).next().unwrap().health.text,
            expected
        );
    }
}

#[test]
fn a_pending_pool_is_sent_to_the_nodes_that_can_run_vms() {
    let unplaced = json!({"metadata": {"annotations": null}, "spec": {"platform": {"kubevirt": {"nodeSelector": null}}}});
    let launcher = patched(
        vm("a", "", None, false),
        &json!({"spec": {"tolerations": null, "nodeSelector": {"tenant": null}}}),
    );
    let mut survey = survey(&[patched(pool("a", "", &[]), &unplaced)], &[launcher]);
    survey.fleet = Some(Fleet::new(&[
        node("worker", ""),
        node("metal", &format!("node-role.kubernetes.io/infra {VIRT} !infra")),
    ]));
    let found = overview(&survey).findings.remove(0);
    assert_eq!(
        (found.fix.unwrap().label.as_str(), &found.cause[1..]),
        (
            "Run on infra nodes",
            &["On \"infra\": The taint infra:NoSchedule is not tolerated.".to_owned()][..]
        )
    );
}

#[test]
fn the_isolation_term_counts_both_ways_and_takes_the_confirmation() {
    for (own_term, their_term, fits) in [(false, false, true), (true, false, false), (false, true, false)] {
        let survey = survey(
            &[pool("a", "two", &[])],
            &[vm("b", "two", Some("two"), their_term), vm("a", "two", Some("two"), true)],
        );
        let (hosting, pool) = (&survey.hosting, &survey.hosting.pools[0]);
        let source = WorkloadSource::Pool {
            name: "a".to_owned(),
            template: Box::new(hosting.template_among_neighbours(pool)),
        };
        let workloads = source.with_isolation(Some(own_term)).workloads(&Config::default(), None);
        assert_eq!(workloads[0].demand.fits_any(&nodes()), fits);

        let edit = PlacementEdit { isolate: Some(own_term), ..PlacementEdit::default() };
        let writes = plan_edit(pool, hosting.cluster_of(pool), &edit, &Default::default()).unwrap().writes;
        let mut report = shared::api::Report {
            changes: writes.into_iter().map(|it| it.change).collect(),
            ..Default::default()
        };
        report.add_node_fit(&nodes(), &workloads);
        assert_eq!(
            report.risks(),
            Vec::from_iter(own_term.then_some("No node could run a, so new pods would be unschedulable."))
        );
    }
}

#[test]
fn isolation_promises_nothing_that_a_restart_or_an_uncordon_would_break() {
    let tone = |survey: &Survey| views::isolation_in(survey, |_| true).verdict.tone;
    let apart = || {
        survey(
            &[pool("a", "one", &[]), pool("b", "two", &[])],
            &[vm("a", "one", Some("one"), false), vm("b", "two", Some("two"), false)],
        )
    };
    assert_eq!(tone(&apart()), Tone::Success);
    let table = views::isolation_in(&apart(), |_| true).groups;
    let rows: Vec<String> = table
        .iter()
        .flat_map(|group| {
            group.tenants.iter().map(|it| format!("{}: {} {}", group.title, it.cluster, it.summary()))
        })
        .collect();
    assert_eq!(rows, ["tenant=one: c/a 1 VM", "tenant=two: c/b 1 VM"]);

    let old_vm =
        patched(vm("a", "one", Some("one"), false), &json!({"spec": {"nodeSelector": {"tenant": null}}}));
    assert_eq!(
        tone(&survey(&[pool("a", "one", &[isolate("a")]), pool("b", "two", &[])], &[old_vm])),
        Tone::Warning
    );

    let mut cordoned = survey(&[pool("a", "two", &[]), pool("b", "two", &[])], &[]);
    let mut shared =
        (*node("two", "tenant=two kubevirt.io/schedulable=false !tenant !node.kubernetes.io/unschedulable"))
            .clone();
    shared.cordoned = true;
    cordoned.fleet = Some(Fleet::new(&[Arc::new(shared)]));
    assert_eq!(tone(&cordoned), Tone::Warning);

    let etcd = json!({"metadata": {"name": "etcd-0", "namespace": "c-b"}, "spec": {"nodeName": "one"}});
    let beside = views::isolation_in(&Survey { control_planes: parse(json!([etcd])), ..apart() }, |_| true);
    assert!(
        beside.verdict.tone == Tone::Danger
            && beside.overlaps[0].fix.contains("HostedCluster")
            && beside.overlaps[0].pools.is_empty(),
        "{beside:?}"
    );

    let defaults = [(DEFAULT_TOLERATIONS.to_owned(), json!([toleration("tenant")]).to_string())];
    assert_eq!(
        tone(&Survey { namespaces: [("c-b".to_owned(), defaults.into())].into(), ..apart() }),
        Tone::Warning,
        "its control plane can then run anywhere"
    );
}

#[test]
fn the_annotation_sets_a_vms_size_and_can_replace_its_whole_selector() {
    let demand = |operations: &[Value]| {
        let survey = survey(&[pool("a", "one", operations)], &[]);
        shared::nodepool::pool_demand(&survey.hosting.pools[0], &survey).unwrap()
    };
    let size = |operations: &[Value]| {
        ["cpu", "memory"].map(|name| shared::quantity::text(demand(operations).requests()[name]))
    };
    assert_eq!(size(&[]), ["200m", "4Gi"]);
    assert_eq!(
        size(&[
            add("domain/cpu", json!({"cores": 4, "sockets": 2})),
            add("domain/memory/guest", "2000Gi".into())
        ]),
        ["800m", "2000Gi"]
    );
    assert_eq!(
        size(&[
            add("domain/resources/requests", json!({"cpu": 3, "memory": "1Gi"})),
            add("domain/memory/guest", "8Gi".into())
        ]),
        ["3", "1Gi"]
    );
    // KubeVirt decodes a VM's spec afresh, so the pool's own keys go with the old selector.
    assert_eq!(
        json!(demand(&[add("nodeSelector", json!({"disk": "big"}))]).selector),
        json!({"disk": "big", SCHEDULABLE: "true"})
    );
}
