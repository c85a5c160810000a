//! What the Overview says of components, and what `--wait` waits for.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::{
    api::{ComponentKind, Finding},
    component_save::plan_retry,
    config::Config,
    doctor::{Survey, overview},
    objects::Hosting,
    views::{self, awaited_pods},
};

use crate::{component_fixtures::*, fixtures::*};

fn survey(stored: &[&Stored], pods: &[Value]) -> Survey {
    Survey {
        components: inventory(stored, pods),
        unscheduled_pods: pods
            .iter()
            .filter(|it| it["spec"]["nodeName"].is_null())
            .map(|it| Arc::new(parse(it.clone())))
            .collect(),
        fleet: Some(tainted_fleet()),
        pods: Some(Vec::new()),
        groups: Some(Vec::new()),
        ..Survey::default()
    }
}

/// Each finding's kind, with its command or else its fix's label or else its advice.
fn findings(survey: &Survey) -> Vec<String> {
    let line = |it: Finding| {
        format!("{:?}: {}", it.kind, it.fix.map_or(it.advice, |fix| fix.command().unwrap_or(fix.label)))
    };
    overview(survey).findings.into_iter().map(line).collect()
}

#[test]
fn a_pending_pod_leads_to_its_own_part_and_to_those_that_would_wait_next() {
    let manager = Stored::new("certmanager", json!({}));
    let pods = [
        pod("cert-manager", "Deployment/cert-manager", None, json!({})),
        pod("cert-manager", "Deployment/cert-manager-webhook", Some("master"), json!({})),
    ];
    assert_eq!(
        findings(&survey(&[&manager], &pods)),
        [format!(
            "Pending: berth set component certmanager/it --part controller --part cainjector --node-selector '{INFRA}=' --toleration {INFRA}:NoSchedule"
        )]
    );
}

#[test]
fn a_pending_job_leads_to_the_editor_and_then_says_that_it_keeps_its_placement() {
    let pods = [pod("here", "Job/onboarding-validation-keys-generator", None, json!({}))];
    let mut storage = Stored::new("storagecluster", json!({}));
    let found = findings(&survey(&[&storage], &pods));
    assert!(found.len() == 1 && found[0].contains(" --part api-server "), "{found:?}");
    storage.save(json!({"tolerations": [toleration(INFRA)]})).unwrap();
    let found = findings(&survey(&[&storage], &pods));
    assert!(found.len() == 1 && found[0].ends_with("or delete the Job."), "{found:?}");
}

#[test]
fn a_running_job_is_not_a_running_component() {
    let storage = Stored::new("storagecluster", json!({}));
    let seen =
        survey(&[&storage], &[pod("here", "Job/rook-ceph-detect-version", Some("infra-0"), json!({}))]);
    assert_eq!(views::component(&seen, &storage.component(), true).status.text, "Starting");
    assert_eq!(awaited_pods(&seen, &storage.component(), None), ["its first pod"]);
}

#[test]
fn a_hub_is_not_running_while_its_engine_is_pending_or_unseen() {
    let hub = Stored::new("multiclusterhub", json!({}));
    let seen = |node| {
        let pods = [
            pod("here", "Deployment/grc-policy-propagator", Some("infra-0"), json!({})),
            pod("multicluster-engine", "Deployment/ocm-webhook", node, json!({})),
        ];
        survey(&[&hub], &pods)
    };
    let said = |survey: &Survey| {
        let status = views::component(survey, &hub.component(), true).status.text;
        (
            status == "Running",
            awaited_pods(survey, &hub.component(), None).len(),
            overview(survey).unchecked.len(),
        )
    };
    assert_eq!(said(&seen(Some("infra-1"))), (true, 0, 0));
    assert_eq!(said(&seen(None)), (false, 1, 0));
    let found = findings(&seen(None));
    assert!(found.len() == 1 && found[0].starts_with("Pending:"), "{found:?}");
    let mut partial = seen(Some("infra-1"));
    partial.components.pods.remove("multicluster-engine");
    assert_eq!(said(&partial), (false, 1, 1));
}

#[test]
fn no_fix_is_offered_where_an_edit_would_not_help_or_not_last() {
    let pending = |workload| [pod("here", workload, None, json!({}))];
    let placed = Stored::new(
        "lokistack",
        json!({"spec": {"template": {"ruler": {"tolerations": [toleration(INFRA)]}}}}),
    );
    assert!(
        findings(&survey(&[&placed], &pending("StatefulSet/it-ruler")))[0]
            .contains("these pods are older than that")
    );
    let old = Stored::new("storagecluster", json!({"status": {"version": "4.18.0"}}));
    assert!(
        findings(&survey(&[&old], &pending("Deployment/rook-ceph-mon-a")))[0].contains("Before ODF 4.20")
    );

    let owner = Stored::new("hyperconverged", json!({}));
    let owned = Stored::new(
        "kubevirt",
        json!({"metadata": {"ownerReferences": [{"kind": "HyperConverged", "name": "it"}]}}),
    );
    let mut both = survey(&[&owned, &owner], &pending("Deployment/virt-api"));
    both.fleet = Some(fleet_of(&[("infra", INFRA, INFRA)]));
    let found = findings(&both);
    assert!(
        found.len() == 1
            && found[0].contains("component hyperconverged/it -n here --part infra --node-selector"),
        "{found:?}"
    );
    let view = views::component(&both, &owned.component(), true);
    assert_eq!((view.may_edit, view.owner.unwrap().kind.name()), (false, "hyperconverged"));
}

#[test]
fn nodes_without_the_csi_node_plugin_are_found_with_or_without_its_pods() {
    let driver = Stored::new("driver", json!({"spec": {"nodePlugin": {"tolerations": [toleration(INFRA)]}}}));
    let on = |nodes: &[&str]| {
        nodes
            .iter()
            .map(|node| pod("here", "DaemonSet/it-nodeplugin", Some(node), json!({})))
            .collect::<Vec<_>>()
    };
    let fix = format!(
        "NoNodePlugin: berth set component driver/it -n here --part nodePlugin --toleration {INFRA} --toleration nvidia.com/gpu:NoSchedule"
    );
    let mut seen = survey(&[&driver], &on(&["infra-0", "infra-1"]));
    assert_eq!(findings(&seen), std::slice::from_ref(&fix));
    seen.components.pods.clear();
    assert_eq!(
        (findings(&seen), overview(&seen).unchecked),
        (vec![fix], vec!["the pods of some components".to_owned()])
    );
    assert!(findings(&survey(&[&driver], &on(&["infra-0", "gpu"])))[0].contains("Its operator has to run"));
    assert_eq!(findings(&survey(&[&driver], &on(&["infra-0", "infra-1", "gpu"]))), [""; 0]);
}

#[test]
fn a_pod_that_is_down_or_on_a_gpu_node_is_a_finding_and_an_unread_kind_is_named() {
    let registry = Stored::new("imageregistry", json!({}));
    let mut on_gpu = pod("openshift-image-registry", "Deployment/image-registry", Some("gpu"), json!({}));
    assert!(
        findings(&survey(&[&registry], &[on_gpu.clone()]))[0]
            .starts_with("OnGpuNodes: berth set component imageregistry/it --part registry")
    );
    on_gpu["status"] =
        json!({"containerStatuses": [{"name": "c", "state": {"waiting": {"reason": "CrashLoopBackOff"}}}]});
    assert!(findings(&survey(&[&registry], &[on_gpu]))[0].starts_with("CrashLoop"));

    let mut partial = survey(&[], &[]);
    partial.components.forbidden.extend(ComponentKind::named("dns"));
    assert_eq!(overview(&partial).all_clear().unwrap().1, "Nothing needs attention in what could be checked");
    partial
        .components
        .failed
        .push((ComponentKind::named("hyperconverged").unwrap(), "No webhook.".to_owned()));
    assert_eq!(overview(&partial).all_clear(), None);
}

#[test]
fn a_control_plane_that_can_share_a_node_is_sent_to_nodes_of_its_own() {
    let tolerating = |name: &str, key: &str| {
        Stored::new(
            "hostedcluster",
            json!({"metadata": {"name": name}, "spec": {"tolerations": [toleration(key)]}}),
        )
    };
    let found = |clusters: [Stored; 2]| {
        let hosting = Hosting {
            clusters: Some(clusters.iter().map(|it| Arc::new(parse(it.object.clone()))).collect()),
            ..Hosting::default()
        };
        let fleet = fleet_of(&[("infra", INFRA, INFRA), ("of-a", "example.com/a", "a")]);
        findings(&Survey { hosting, fleet: Some(fleet), ..survey(&[&clusters[0], &clusters[1]], &[]) })
    };
    let shared = found([tolerating("a", INFRA), tolerating("b", INFRA)]);
    assert!(shared[0].starts_with("SharedNodes: berth set component hostedcluster/a -n here --part controlPlane --node-selector 'example.com/a='"), "{shared:?}");
    assert_eq!(shared[1], "SharedNodes: Choose nodes");
    assert_eq!(found([tolerating("a", "a"), tolerating("b", INFRA)]), [""; 0]);
}

#[test]
fn a_fix_that_is_older_than_its_object_takes_no_toleration_away() {
    let config = |keys: &[&str]| {
        parse::<Config>(json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Value>()}))
    };
    let stored = config(&["old", "since"]);
    assert_eq!(stored.tolerations_kept_in(&config(&["old", "fix"])), config(&["old", "since", "fix"]));
    assert_eq!(json!(stored.tolerations_kept_in(&parse(selector("a")))), selector("a"));
}

#[test]
fn waiting_ends_only_when_every_pod_has_the_new_placement() {
    let mut stored = Stored::new("imageregistry", json!({"spec": {"tolerations": [toleration("old")]}}));
    let plan = stored.save(json!({"tolerations": [toleration("new")]})).unwrap();
    let awaited = |keys: Option<&[&str]>| {
        let spec =
            |keys: &[&str]| json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Value>()});
        let pods =
            Vec::from_iter(keys.map(|keys| {
                pod("openshift-image-registry", "Deployment/image-registry", Some("n"), spec(keys))
            }));
        awaited_pods(&survey(&[&stored], &pods), &stored.component(), Some(&plan.writes[0].change))
    };
    assert_eq!(awaited(None), ["its first pod"]);
    assert_eq!(awaited(Some(&[])), ["image-registry-n: Outdated"]);
    assert_eq!(awaited(Some(&["old", "new"])), ["image-registry-n: Outdated"]);
    assert_eq!(awaited(Some(&["new"])), [""; 0]);
}

#[test]
fn a_retry_deletes_only_olms_own_jobs_that_are_stuck() {
    let job = |name: &str, container: &str, failed: &str| {
        let containers =
            json!([{"name": container, "env": [{"name": "CONTAINER_IMAGE", "value": "bundle"}]}]);
        let status = json!({"conditions": [{"type": "Failed", "status": failed}]});
        Arc::new(parse(
            json!({"metadata": {"name": name, "uid": name}, "spec": {"template": {"spec": {"containers": containers}}}, "status": status}),
        ))
    };
    let jobs = [
        job("failed", "extract", "True"),
        job("pending", "extract", "False"),
        job("running", "extract", "False"),
        job("backup", "main", "True"),
    ];
    let pods =
        [pod("here", "Job/pending", None, json!({})), pod("here", "Job/running", Some("n"), json!({}))]
            .map(|it| Arc::new(parse(it)));
    let deleted: Vec<Value> =
        plan_retry(&jobs, &pods).writes.iter().map(|write| write.body().clone()).collect();
    assert_eq!(deleted, [json!({"uid": "failed"}), json!({"uid": "pending"})]);
}
