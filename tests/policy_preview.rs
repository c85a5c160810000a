//! `berth preview` and `berth crds`.

use std::fs;

use anyhow::Result;
use sandbox::{Sandbox, User, kinds::NODE};
use serde_json::{Value, json};

use crate::support::*;

#[tokio::test]
async fn a_preview_needs_no_crd_writes_nothing_and_exits_by_what_it_finds() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    let space = Space::with(&sandbox.objects, "one", "a b").await?;
    let status = json!({"allocatable": {"pods": "10"}});
    let node = json!({"apiVersion": NODE.api_version, "kind": NODE.name, "metadata": {"name": "n", "labels": {"zone": "x"}}, "status": status});
    let node = sandbox.objects.create(&node).await?;
    sandbox.objects.patch(&node, &json!({"spec": {"taints": null}})).await?;
    let folder = sandbox.control_plane.file("git");
    fs::create_dir_all(folder.join("deeper"))?;
    let zoned = |zone: &str| {
        policy("zoned", json!({"match": {"packages": ["a"]}, "config": selector(zone)})).to_string()
    };
    let proxy =
        policy("proxy", json!({"mode": "Report", "config": env("NO_PROXY=x HTTP_PROXY=x HTTPS_PROXY=x")}));
    fs::write(folder.join("policies.YAML"), format!("---\r\n{}\r\n---\r\n{proxy}\r\n", zoned("x")))?;
    fs::write(folder.join("kustomization.yaml"), "resources: [policies.YAML]")?;
    fs::write(folder.join("README.md"), "{ not YAML")?;
    fs::write(folder.join("deeper/again.yml"), zoned("y"))?;
    let folder = folder.to_str().unwrap();

    let fine = Berth::run(&sandbox, &["preview", "-f", folder]).await?;
    assert_eq!((fine.code, fine.err.as_str()), (0, ""), "{fine:?}");
    assert!(fine.out.ends_with("SubscriptionPolicy zoned\n  Would change: one/a\n    It gets the node selector.\n  1 operator: 1 would change. This restarts 1 operator.\n"), "{}", fine.out);
    let preview: Value =
        serde_json::from_str(&Berth::run(&sandbox, &["preview", "-f", folder, "-o", "json"]).await?.out)?;
    assert_eq!(
        (&preview["policies"][0]["counts"]["wouldChange"], preview["changes"].as_array().unwrap().len()),
        (&json!(2), 1)
    );

    for (arguments, input, code, words) in [
        (&["-f", "-"][..], zoned("typo"), 1, "no node would fit a."),
        (
            &["-f", "-"],
            policy("none", json!({"match": {"packages": ["z"]}})).to_string(),
            0,
            "matches no Subscription",
        ),
        (&["-f", "-"], zoned("not valid"), 2, "Line 1: spec.config.nodeSelector[zone]: "),
        (&["-f", "-"], "kind: ConfigMap".to_owned(), 2, "holds no SubscriptionPolicy"),
        (&["-f", folder, "-R"], String::new(), 2, "too, and differs"),
        (&["-f", "missing.yaml", "--kubeconfig", "/missing"], String::new(), 2, "missing.yaml"),
        (
            &["-f", folder, "--kubeconfig", sandbox.control_plane.kubeconfig(User::Guest).to_str().unwrap()],
            String::new(),
            4,
            "may not list",
        ),
    ] {
        let ended = Berth::run_with(&sandbox, &[&["preview"], arguments].concat(), &input).await?;
        assert!(
            ended.code == code && format!("{}{}", ended.out, ended.err).contains(words),
            "{arguments:?}: {ended:?}"
        );
    }
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);

    // A controller that started without the CRD notices it.
    let berth = Berth::with_controller(&sandbox).await?;
    berth.line_after("the controller is watching").await?;
    let berth_path = env!("CARGO_BIN_EXE_berth");
    shell(&sandbox, &format!("KUBECONFIG=/missing '{berth_path}' crds | oc apply -f -\noc wait --for condition=established crd/subscriptionpolicies.berth.console\noc apply -f git/policies.YAML")).await?;
    space.config_becomes("a", selector("x")).await?;
    policy_status_becomes(&sandbox.objects, "proxy", "Differs 2 0 0 0").await?;
    let doctor = Berth::run(&sandbox, &["doctor"]).await?;
    assert!(
        doctor.code == 1 && doctor.out.contains("Operators differ from a policy: SubscriptionPolicy proxy"),
        "{doctor:?}"
    );
    Ok(())
}
