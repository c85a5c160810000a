//! Saving a policy, its status, and what the Overview says of it.

use serde_json::json;
use shared::{
    api::{FindingKind, Report},
    doctor::overview,
    health::Survey,
    policy::{ComplianceState, Counts, RETRACT},
    policy_save::{self, Manifest, PolicyEdit, Refusal},
};

use crate::{fixtures::*, policy_fixtures::*};

fn manifest(spec: serde_json::Value) -> Manifest {
    Manifest::parse(&json!({"spec": spec})).unwrap()
}

#[test]
fn a_plan_has_what_this_policy_changes_and_nothing_else() {
    let mut cluster = Cluster::of("a held parent>child");
    cluster
        .bundle_asks("held", json!({"nodeSelector": {"tenant": "a"}}))
        .world
        .offer("parent", selector("not passed on yet"));
    let spec = json!({"match": {"packages": ["a", "held"]}, "config": on_infra()});
    let plan = cluster.plan("p", &PolicyEdit::Create(manifest(spec.clone()))).unwrap();
    assert_eq!(Vec::from_iter(plan.dependents.iter().map(|it| &it.change.name)), ["a", "held"]);
    assert_eq!(
        (plan.awaits_uid(), plan.warnings),
        (true, vec!["The policy p is held back on held.".to_owned()])
    );
    let report = Report {
        changes: plan.writes.into_iter().map(|it| it.change).collect(),
        operators: plan.operators,
        ..Report::default()
    };
    assert_eq!(
        report.restart_summary(),
        "2 operators: 1 would change and 1 held back. This restarts 2 operators."
    );

    cluster.store("p", spec.clone());
    assert!(cluster.plan("p", &PolicyEdit::Create(manifest(spec))).unwrap().writes.is_empty());
    assert_eq!(cluster.plan("p", &PolicyEdit::Create(manifest(json!({})))).unwrap_err(), Refusal::Exists);
    let reporting = cluster.plan("p", &PolicyEdit::Merge(json!({"spec": {"mode": "report"}}))).unwrap();
    assert_eq!(
        (reporting.writes[0].body()["spec"]["mode"].as_str(), reporting.dependents.len()),
        (Some("Report"), 0)
    );
    let stale = Manifest::parse(&json!({"metadata": {"resourceVersion": "0"}, "spec": {}})).unwrap();
    assert_eq!(cluster.plan("p", &PolicyEdit::Replace(stale)).unwrap_err(), Refusal::Stale);
}

#[test]
fn taking_an_operators_last_node_away_takes_a_confirmation() {
    let mut cluster = Cluster::of("needs-it runs-anyway");
    cluster.bundle_asks("runs-anyway", tolerations(&["tenant"])).apply("p", json!({"config": on_infra()}));
    assert!(cluster.plan("p", &PolicyEdit::Delete).unwrap().warnings[0].contains("as orphans"));
    let plan = cluster.edit("p", &PolicyEdit::Retract);
    assert_eq!(
        plan.confirmations[0].effect,
        "This takes placement away from ns/needs-it, and no node would fit afterwards."
    );
    assert_eq!((cluster.config("needs-it"), cluster.reconcile()), (json!(null), vec![]));
    assert!(cluster.plan("p", &PolicyEdit::Delete).unwrap().warnings.is_empty());

    cluster.edit("p", &PolicyEdit::Merge(json!({})));
    assert_eq!(
        (cluster.config("needs-it"), &cluster.policies["p"]["metadata"]["annotations"][RETRACT]),
        (on_infra(), &json!(null))
    );
}

#[test]
fn the_status_is_written_only_when_it_changes() {
    let mut cluster = Cluster::of("");
    let mut write = |spec, states: &[ComplianceState], now| {
        let write = policy_save::status_write(
            &cluster.store("p", spec).stored("p").unwrap(),
            Counts::from_iter(states.iter().copied()),
            now,
        )?;
        merge_patch(cluster.policies.get_mut("p").unwrap(), write.body());
        let ready = &write.body()["status"]["conditions"][1];
        Some(
            ["status", "reason", "lastTransitionTime", "message"]
                .map(|it| ready[it].as_str().unwrap())
                .join(" "),
        )
    };
    assert_eq!(write(json!({}), &[], "t1").unwrap(), "False NoMatch t1 It matches no Subscription.");
    assert_eq!(write(json!({}), &[], "t2"), None);
    assert!(write(json!({}), &[ComplianceState::HeldBack], "t3").unwrap().starts_with("False HeldBack t1"));
    assert!(
        write(json!({}), &[ComplianceState::InPlace, ComplianceState::Overriding], "t4")
            .unwrap()
            .starts_with("True InPlace t4")
    );
    let invalid = write(json!({"config": {"nodeSelector": {"a b": ""}}}), &[], "t5").unwrap();
    assert!(
        invalid.starts_with("False Invalid t5 It changes nothing. spec.config.nodeSelector[a b]: "),
        "{invalid}"
    );
}

#[test]
fn the_overview_lists_what_is_invalid_held_back_or_differs_and_what_it_could_not_check() {
    let mut cluster = Cluster::of("a held");
    cluster.bundle_asks("held", json!({"nodeSelector": {"tenant": "a"}}));
    cluster
        .store("bad", json!({"config": {"env": [{"name": ""}]}}))
        .store("audit", json!({"mode": "Report", "config": {"env": variables("A=secret")}}));
    cluster.apply("p", json!({"config": on_infra()}));
    let look = |cluster: &Cluster| {
        overview(&Survey {
            snapshots: [("ns".to_owned(), cluster.world.snapshot())].into(),
            policies: cluster.known(),
            ..Survey::default()
        })
    };
    let mut findings = look(&cluster).findings;
    findings.retain(|it| it.about.address().starts_with("SubscriptionPolicy"));
    let kinds: Vec<_> = findings.iter().map(|it| (it.kind, it.about.name.as_str())).collect();
    assert_eq!(
        kinds,
        [
            (FindingKind::PolicyInvalid, "bad"),
            (FindingKind::PolicyHeldBack, "p"),
            (FindingKind::PolicyDiffers, "audit")
        ]
    );
    assert_eq!(
        findings[2].cause,
        [
            "In Apply mode it would change 2 operators.",
            "ns/a: It gets the variable A.",
            "ns/held: It gets the variable A."
        ]
    );

    let is_unchecked =
        |cluster: &Cluster| look(cluster).unchecked.contains(&"SubscriptionPolicies".to_owned());
    assert!(!is_unchecked(&cluster));
    cluster.may_list_policies = false;
    assert!(is_unchecked(&cluster));
}
