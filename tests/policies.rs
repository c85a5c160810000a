//! Policies that are applied with kubectl, and the controller.

use anyhow::Result;
use rustix::process::Signal;
use sandbox::{
    Kind, OlmOptions, Sandbox, User,
    kinds::{NODE, POD, POLICY},
    sample, text,
};
use serde_json::{Value, json};

use crate::support::*;

const NAMESPACE: Kind = Kind::new("v1", "Namespace");

async fn controller_with_metrics(sandbox: &Sandbox, flags: &[&str]) -> Result<(Berth, String)> {
    let berth = Berth::controller_on(
        &install_chart(sandbox, "").await?,
        &[&["--listen", "127.0.0.1:0"], flags].concat(),
    )?;
    let origin = berth.line_after("Probes and metrics: ").await?;
    berth.line_after("the controller is watching").await?;
    Ok((berth, origin))
}

async fn get(url: String) -> Result<Reply> {
    Reply::to(http_client("").get(url)).await
}

async fn metric(origin: &str, name: &str) -> Result<String> {
    let metrics = get(format!("{origin}/metrics")).await?.body;
    Ok(text(&metrics).lines().find_map(|line| line.strip_prefix(name)).unwrap_or_default().trim().to_owned())
}

async fn record_version(space: &Space, name: &str) -> Result<Value> {
    Ok(serde_json::from_str::<Value>(text(&space.annotation(name, INHERITED).await?))?["version"].take())
}

#[tokio::test]
async fn odf_runs_under_a_policy_with_no_fight_and_no_write_at_rest() -> Result<()> {
    let sandbox = Sandbox::live(OlmOptions::default()).await?;
    let (objects, odf) = (&sandbox.objects, Space::at(&sandbox.objects, sample::ODF.0));
    let (_berth, origin) = controller_with_metrics(&sandbox, &[]).await?;
    let storage = json!({"nodeSelector": {STORAGE_LABEL: ""}, "tolerations": [infra_toleration()]});

    // With only `propagate`, and ODF installed afterwards with no annotation.
    apply_policy(objects, "p", json!({"propagate": ["nodeSelector", "tolerations"]})).await?;
    policy_status_becomes(objects, "p", "NoMatch 0 0 0 0").await?;
    sample::subscribe(objects, &odf.namespace, "odf-operator", json!({"config": storage})).await?;
    odf.pods_run_on("storage", 10).await?;
    policy_status_becomes(objects, "p", "InPlace 12 12 0 0").await?;
    assert_eq!(
        (odf.annotation("odf-operator", PROPAGATE).await?, record_version(&odf, "odf-dependencies").await?),
        (Value::Null, json!(1))
    );

    // The policy takes the placement over, and moves it.
    let tenant = json!({"key": "example.com/tenant", "operator": "Exists"});
    apply_policy(
        objects,
        "p",
        json!({"config": {"nodeSelector": {"example.com/tenant": "a"}, "tolerations": [tenant]}}),
    )
    .await?;
    policy_status_becomes(objects, "p", "InPlace 12 0 0 12").await?;
    odf.patch("odf-operator", json!({"spec": {"config": {"nodeSelector": null}}})).await?;
    odf.pods_run_on("tenant-a", 10).await?;
    policy_status_becomes(objects, "p", "InPlace 12 12 0 0").await?;
    becomes("12", || metric(&origin, r#"berth_operators{state="ready"}"#)).await?;
    assert_eq!(metric(&origin, r#"berth_policy_operators{mode="Apply",state="inPlace"}"#).await?, "12");
    let table = shell(&sandbox, "oc get subscriptionpolicies").await?;
    assert!(
        table
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" ")
            .contains("STATUS AGE p Apply 0 12 12 0 0 0 InPlace"),
        "{table}"
    );

    // Heartbeats come through the same watch as a node's new label, which causes one pass.
    let (writes, passes) =
        (writes_by_berth(&sandbox)?, metric(&origin, "berth_controller_passes_total").await?.parse::<u64>()?);
    let node = objects.get(NODE, "", "infra-0").await?;
    for second in 10..40 {
        let condition = json!({"type": "Ready", "status": "True", "lastHeartbeatTime": format!("2030-01-01T00:00:{second}Z")});
        objects.patch_status(&node, &json!({"status": {"conditions": [condition]}})).await?;
    }
    objects.patch(&node, &json!({"metadata": {"labels": {"new": ""}}})).await?;
    becomes(true, || async {
        Ok(metric(&origin, "berth_controller_passes_total").await?.parse::<u64>()? > passes)
    })
    .await?;
    apply_policy(objects, "probe", json!({"mode": "Report"})).await?;
    policy_status_becomes(objects, "probe", "InPlace 12 12 0 0").await?;
    let mut since = writes_by_berth(&sandbox)?;
    since.retain(|it| !it.ends_with(" probe"));
    assert_eq!(since, writes);
    assert!(
        metric(&origin, "berth_controller_passes_total").await?.parse::<u64>()? < passes + 10,
        "a heartbeat causes no pass"
    );
    assert!(
        objects
            .list(sandbox::kinds::EVENT, &odf.namespace)
            .await?
            .iter()
            .all(|it| it["reason"] != "RivalManager")
    );

    // A new operator brings its dependencies, and none has a toleration of its own.
    sample::subscribe(objects, "later", "orders", json!({})).await?;
    Space::at(objects, "later").pods_run_on("tenant-a", 3).await?;
    assert!(
        objects.list(POD, "").await?.iter().all(|pod| !text(&pod["spec"]["nodeName"]).starts_with("gpu"))
    );
    Ok(())
}

#[tokio::test]
async fn conflicts_relabelling_invalid_policies_and_deletion() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let (objects, space) = (&sandbox.objects, Space::with(&sandbox.objects, "one", "a>b a>c").await?);
    let (_berth, origin) = controller_with_metrics(&sandbox, &[]).await?;
    let own = json!({"tolerations": [toleration("k")]});
    space.offer("a", own.clone()).await?;
    let relabel = async |team: Value| {
        objects
            .patch(
                &objects.get(NAMESPACE, "", "one").await?,
                &json!({"metadata": {"labels": {"team": team}}}),
            )
            .await
    };
    let with = |variables: &str| json!({"tolerations": own["tolerations"], "env": env(variables)["env"]});

    let matching = json!({"namespaceSelector": {"matchLabels": {"team": "x"}}, "packages": ["b"]});
    apply_policy(objects, "first", json!({"match": matching, "config": env("A=1")})).await?;
    policy_status_becomes(objects, "first", "NoMatch 0 0 0 0").await?;
    relabel("x".into()).await?;
    space.config_becomes("b", with("A=1")).await?;
    space.config_becomes("c", own.clone()).await?;
    assert_eq!([record_version(&space, "b").await?, record_version(&space, "c").await?], [2, 1]);
    relabel(Value::Null).await?;
    space.config_becomes("b", own.clone()).await?;
    assert_eq!(space.annotation("b", INHERITED).await?, space.annotation("c", INHERITED).await?);
    relabel("x".into()).await?;
    policy_status_becomes(objects, "first", "InPlace 1 1 0 0").await?;

    apply_policy(objects, "second", json!({"match": matching, "config": env("A=2")})).await?;
    assert_eq!(
        space.event("b", "PropagationConflict").await?,
        "The policies first and second disagree about the variable A, so it stays as it is."
    );
    policy_status_becomes(objects, "second", "HeldBack 1 0 1 0").await?;
    assert_eq!(space.config("b").await?, with("A=1"));
    apply_policy(objects, "second", json!({"priority": 1})).await?;
    space.config_becomes("b", with("A=2")).await?;
    policy_status_becomes(objects, "first", "InPlace 1 0 0 1").await?;

    for refused in [
        json!({"mode": "Enforce"}),
        json!({"propagate": ["resources"]}),
        json!({"exclude": {"namespaces": ["openshift-*"]}}),
        json!({"config": {"tolerations": [{"key": "k", "effect": "Never"}]}}),
        json!({"config": {"envFrom": [{"secretRef": {"name": "s"}}]}}),
        json!({"config": {"env": [{"name": "A", "valueFrom": {"configMapKeyRef": {"name": "c", "key": "k", "optional": false}}}]}}),
    ] {
        assert!(apply_policy(objects, "second", refused.clone()).await.is_err(), "{refused}");
    }
    apply_policy(objects, "second", json!({"config": {"env": null, "nodeSelector": {"not valid": ""}}}))
        .await?;
    policy_status_becomes(objects, "second", "Invalid 0 0 0 0").await?;
    let condition = objects.get(POLICY, "", "second").await?["status"]["conditions"][0].take();
    assert!(
        condition["status"] == "False"
            && text(&condition["message"]).starts_with("spec.config.nodeSelector[not valid]: "),
        "{condition}"
    );
    assert_eq!(metric(&origin, r#"berth_policies{state="invalid"}"#).await?, "1");
    objects.delete(POLICY, "", "second").await?;
    assert_eq!(
        space.event("b", "EntryOrphaned").await?,
        "The variable A came from the policy second, which was deleted."
    );
    assert_eq!(space.config("b").await?, with("A=2"));
    Ok(())
}

#[tokio::test]
async fn a_killed_controller_is_finished_by_the_next_and_one_with_the_old_rights_removes_nothing()
-> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let names: Vec<String> = (0..20).map(|index| format!("o{index}")).collect();
    let (objects, space) = (&sandbox.objects, Space::with(&sandbox.objects, "one", &names.join(" ")).await?);
    let with =
        |keys: &[&str]| json!({"tolerations": keys.iter().map(|key| toleration(key)).collect::<Vec<_>>()});
    for name in &names {
        space.configure(name, with(&["own"])).await?;
    }
    // However late the kill comes, this is still to be done.
    space.freeze(&["o7"]).await?;
    let mut berth = Berth::controller(&sandbox).await?;
    apply_policy(objects, "p", json!({"config": with(&["first", "kept"])})).await?;
    berth.line_after("outcome=\"done\"").await?;
    berth.stop(Signal::KILL).await?;
    assert_eq!(space.config("o7").await?, with(&["own"]));

    space.thaw("o7").await?;
    apply_policy(objects, "p", json!({"config": with(&["kept", "second"])})).await?;
    let mut berth = Berth::controller(&sandbox).await?;
    for name in &names {
        space.config_becomes(name, with(&["own", "kept", "second"])).await?;
    }
    berth.stop(Signal::TERM).await?;

    let mut role =
        objects.get(Kind::new("rbac.authorization.k8s.io/v1", "ClusterRole"), "", "berth-berth").await?;
    role["rules"].as_array_mut().unwrap().retain(|rule| {
        !["subscriptionpolicies", "subscriptionpolicies/status", "namespaces", "schedulers"]
            .contains(&text(&rule["resources"][0]))
    });
    objects.replace(&role).await?;
    apply_policy(objects, "p", json!({"config": null})).await?;
    let (berth, origin) = controller_with_metrics(&sandbox, &["--leader-elect"]).await?;
    let lacking = berth.line_after("The controller may not list subscriptionpolicies").await?;
    assert!(lacking.contains("list nodes") && lacking.contains("which it needs for policies"), "{lacking}");
    space.install("parent", &["o1"]).await?;
    space.offer("parent", with(&["passed"])).await?;
    space.config_becomes("o1", with(&["own", "kept", "second", "passed"])).await?;
    becomes(200, || async { Ok(get(format!("{origin}/readyz")).await?.status) }).await?;
    let console = Berth::api(&sandbox, User::Admin).await?;
    becomes(true, || async {
        Ok(console.get("/api/v1/overview").await?.body.to_string().contains("which it needs for policies"))
    })
    .await
}
