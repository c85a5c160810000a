//! `berth set`: what it asks first, and the way back.

use anyhow::Result;
use sandbox::{Sandbox, hosted, kinds::NODE_POOL};
use serde_json::{Value, json};

use crate::support::*;

async fn run(sandbox: &Sandbox, line: &str, input: &str) -> Result<Ended> {
    Berth::run_with(sandbox, &line.split_whitespace().collect::<Vec<_>>(), input).await
}

/// Runs a line as a user would paste it.
async fn paste(sandbox: &Sandbox, output: &str, after: &str) -> Result<()> {
    let command = output
        .lines()
        .find_map(|line| line.trim_start().strip_prefix(after))
        .unwrap_or_else(|| panic!("{output}"));
    shell(sandbox, &format!("berth() {{ '{}' \"$@\"; }}\n{command} --yes", env!("CARGO_BIN_EXE_berth")))
        .await
        .map(drop)
}

#[tokio::test]
async fn it_asks_before_surprises_and_prints_the_command_that_undoes_a_save() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let set = async |flags: &str, input: &str| {
        run(&sandbox, &format!("set sub a -n {} {flags}", space.namespace), input).await
    };
    set("--node-selector zone=x -e HOST=h -e URL=$(HOST)\u{7f}' --propagate nodeSelector --yes", "").await?;
    let state = async || {
        anyhow::Ok([
            space.config("a").await?,
            space.config("b").await?,
            space.annotation("a", PROPAGATE).await?,
        ])
    };
    let start = state().await?;
    assert!(space.event("a", "Saved").await?.ends_with(" By admin."));

    for (flags, input, question) in [
        ("-e A=b --propagate env", "", "This takes nodeSelector away from b."),
        ("-f -", "resources: {limits: {memory: 512m}}", "Did you mean 512Mi?"),
    ] {
        let ended = set(flags, input).await?;
        assert!(ended.code == 3 && ended.err.contains(question) && state().await? == start, "{ended:?}");
    }

    let manifest =
        json!({"kind": "Subscription", "metadata": {"name": "other"}, "spec": {"config": env("NEW=1")}})
            .to_string();
    for (flags, input, warnings) in [
        ("-e A=b --propagate +env", "", &[][..]),
        (
            "--node-selector zone- --toleration k=v:NoSchedule --propagate nodeSelector-,+tolerations --yes",
            "",
            &[],
        ),
        ("-e HOST-", "", &[]),
        ("-f -", &manifest, &["is named other, not a.", "drops the variable HOST and variable URL."]),
    ] {
        let ended = set(flags, input).await?;
        assert!(
            ended.code == 0 && state().await? != start && warnings.iter().all(|it| ended.err.contains(it)),
            "{ended:?}"
        );
        paste(&sandbox, &ended.err, "To undo it: ").await?;
        assert_eq!(state().await?, start, "{ended:?}");
    }
    Ok(())
}

#[tokio::test]
async fn a_pool_is_undone_on_the_cluster_that_was_named() -> Result<()> {
    let sandbox = Sandbox::inert().await?;
    sandbox.install_hypershift_crds(false).await?;
    hosted::create(&sandbox.objects, "a", &json!({})).await?;
    let stored = async || {
        let pool = sandbox.objects.get(NODE_POOL, hosted::NAMESPACE, "a-workers").await?;
        anyhow::Ok([pool["spec"].clone(), pool["metadata"]["annotations"].clone()])
    };
    let (start, kubeconfig) = (stored().await?, sandbox.control_plane.kubeconfig(sandbox::User::Admin));
    let flag = format!("--kubeconfig={}", kubeconfig.display());
    let ended = run(
        &sandbox,
        &format!("set np a-workers -n clusters --toleration k --node-selector a=b --isolate --yes {flag}"),
        "",
    )
    .await?;
    assert!(stored().await? != start && ended.err.contains(&flag), "{ended:?}");
    paste(&sandbox, &ended.err, "To undo it: ").await?;
    assert_eq!(stored().await?, start);
    Ok(())
}

#[tokio::test]
async fn a_package_names_its_only_subscription_and_odd_stored_keys_can_be_removed() -> Result<()> {
    let (sandbox, space) = Space::shared("long-name twin-1 twin-2").await?;
    for (name, package) in [("long-name", "short"), ("twin-1", "twin"), ("twin-2", "twin")] {
        space.patch(name, json!({"spec": {"name": package}})).await?;
    }
    let run = async |line: &str| run(&sandbox, &format!("{line} -n {}", space.namespace), "").await;
    assert!(run("tree short").await?.out.contains("(long-name)"));
    let ambiguous = run("set sub twin -e A=1").await?;
    assert!(ambiguous.code == 4 && ambiguous.err.contains("twin-1 and twin-2 are all"), "{ambiguous:?}");

    space.configure("long-name", json!({"nodeSelector": {"a,b": "", "a=b": "", "-x": ""}})).await?;
    let removed =
        run("set sub short --yes --node-selector a,b- --node-selector a=b- --node-selector=-x-").await?;
    assert_eq!((removed.code, space.config("long-name").await?), (0, Value::Null), "{removed:?}");
    Ok(())
}
