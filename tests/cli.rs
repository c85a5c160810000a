//! The commands that need no server.

use std::{fs, process::Command};

use anyhow::Result;
use sandbox::{OlmOptions, Sandbox, hosted, sample};
use serde_json::{Value, json};

use crate::support::*;

async fn run(sandbox: &Sandbox, line: &str) -> Result<Ended> {
    Berth::run(sandbox, &line.split_whitespace().collect::<Vec<_>>()).await
}

#[tokio::test]
async fn odf_and_a_nodepool_are_each_placed_by_one_command() -> Result<()> {
    let mut sandbox = Sandbox::live(OlmOptions::default()).await?;
    sandbox.add_hypershift().await?;
    sample::strand(&sandbox.objects, &[sample::ODF]).await?;
    hosted::sample(&sandbox.objects).await?;
    let odf = "set subscription odf-operator -n openshift-storage";

    let nowhere = run(&sandbox, &format!("{odf} --node-selector typo=")).await?;
    assert!(nowhere.code == 3 && nowhere.err.contains("No node could run"), "{nowhere:?}");
    assert_eq!(run(&sandbox, &format!("{odf} --wait --timeout 1s")).await?.code, 5);
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0], "neither a refused change nor waiting writes anything");

    let flags = format!(
        "--node-selector {STORAGE_LABEL}= --toleration node-role.kubernetes.io/infra=reserved:NoSchedule --propagate nodeSelector,tolerations --wait"
    );
    let placed = run(&sandbox, &format!("{odf} {flags}")).await?;
    assert!(
        placed.code == 0
            && placed.out.contains("Saved 12 Subscriptions.")
            && placed.err.ends_with("Everything runs.\n"),
        "{placed:?}"
    );
    assert!(placed.out.contains(&format!("\n+ Node selector {STORAGE_LABEL}\n")), "no colour in a pipe");
    let tree = run(&sandbox, "tree odf-operator -n openshift-storage").await?.out;
    assert_eq!(tree.matches(": Running on storage-").count(), 10, "{tree}");
    assert!(tree.contains(&format!("Node selector {STORAGE_LABEL} (inherited from odf-operator)")), "{tree}");

    // The doctor's own command, which needs a confirmation since it replaces nodes.
    let doctor = run(&sandbox, "doctor -n clusters").await?.out;
    let fix = doctor.lines().find_map(|line| line.strip_prefix("  Fix: berth ")).unwrap().replace('\'', "");
    assert_eq!(run(&sandbox, &fix).await?.code, 3);
    let pool = run(&sandbox, &format!("{fix} --isolate --yes --wait")).await?;
    assert!(pool.code == 0 && pool.out.contains("+ Isolation"), "{pool:?}");
    let nodes = vm_nodes(&sandbox.objects, "tenant-a").await?;
    assert_eq!(nodes.iter().filter(|node| node.starts_with("tenant-a-")).count(), 2, "{nodes:?}");
    Ok(())
}

#[tokio::test]
async fn files_flags_and_failures() -> Result<()> {
    let (sandbox, space) = Space::shared("a>b").await?;
    let namespace = &space.namespace;
    let set = async |flags: &str, input: &str| {
        Berth::run_with(
            &sandbox,
            &format!("set sub a -n {namespace} {flags}").split_whitespace().collect::<Vec<_>>(),
            input,
        )
        .await
    };
    let text = "config:\r\n  env:\r\n  - {name: PORT, value: 8080}\r\n";
    let (windows, latin) =
        (sandbox.control_plane.file("utf16.yaml"), sandbox.control_plane.file("latin.yaml"));
    fs::write(
        &windows,
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    )?;
    fs::write(&latin, b"env: [{name: A, value: caf\xe9}]")?;

    let preview = set("-f - --env A=1 --dry-run -o json", text).await?;
    let env = json!([{"name": "PORT", "value": "8080"}, {"name": "A", "value": "1"}]);
    assert_eq!(serde_json::from_str::<Value>(&preview.out)?["changes"][0]["after"]["env"], env);
    for (flags, input, code, cause) in [
        ("-f -", "env:\n- nmae: A", 2, "Line 2: env[0].nmae: Unknown field. Write name."),
        ("-f -", "", 2, "holds no config"),
        (&format!("-f {}", latin.display()), "", 2, "not UTF-8"),
        ("--toleration a=b/c", "", 2, "tolerations[0].value"),
        ("--propagate all", "", 2, "is not one of"),
        ("", "", 2, "say what to change"),
        ("-f -", "- operator: Exists", 3, "tolerates every taint"),
        // Only the API server knows that a GPU can't be requested without a limit.
        ("-f -", "resources: {requests: {nvidia.com/gpu: 1}}", 2, "The cluster would refuse its Deployment"),
    ] {
        let ended = set(flags, input).await?;
        assert!(ended.code == code && ended.err.contains(cause), "{ended:?}");
    }
    assert_eq!(run(&sandbox, &format!("tree missing -n {namespace}")).await?.code, 4);
    assert_eq!(writes_by_berth(&sandbox)?, [""; 0]);

    assert_eq!(set(&format!("-f {} -e A=1 --propagate env", windows.display()), "").await?.code, 0);
    assert_eq!(space.config("b").await?, json!({"env": env}));
    space.freeze(&["b"]).await?;
    assert_eq!(set("--env A- --env PORT-", "").await?.code, 1);
    assert_eq!(space.config("a").await?, Value::Null);

    let link = format!("ln -s '{}' kubectl-berth; PATH=$PWD:$PATH", env!("CARGO_BIN_EXE_berth"));
    let plugin =
        shell(&sandbox, &format!("{link}; kubectl berth tree a -n {namespace}; kubectl berth --help"))
            .await?;
    assert!(plugin.contains("1 dependency.") && plugin.contains("Usage: kubectl berth"), "{plugin}");
    Ok(())
}

#[tokio::test]
async fn completions_need_no_cluster_and_are_valid_bash() -> Result<()> {
    let mut command = Berth::command();
    command.args(["completions", "bash"]).env("KUBECONFIG", "missing");
    let script = Ended::of(command, "").await?.out;
    assert!(script.contains("--node-selector"));
    assert_eq!(Ended::of(Command::new("bash"), &script).await?.code, 0);
    Ok(())
}
