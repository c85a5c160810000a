//! `make demo`: the sandbox with the sample cluster, and Berth on top of it.

use std::{process::Command, time::Duration};

use anyhow::{Result, bail};
use clap::Parser;
use sandbox::{OidcProvider, OlmOptions, Process, Sandbox, User, components, hosted, sample, troubles};
use tokio::signal::unix::{SignalKind, signal};
use tracing_subscriber::EnvFilter;

const BANNER: &str = "Sandbox: a real Kubernetes control plane with stand-ins for OLM, ODF, HyperShift, KubeVirt, OpenShift's operators and the kubelet. No container runs.";

/// Start a local cluster with stuck operators, and Berth's console for it.
#[derive(Parser)]
struct Arguments {
    /// The console's address
    #[arg(long, default_value = "127.0.0.1:9000")]
    listen: String,

    /// Whose rights the console has
    #[arg(long = "as", value_enum, default_value_t = User::Admin)]
    user: User,
    /// Add operators that crash, fail, or wait for an upgrade
    #[arg(long)]
    troubles: bool,
    /// Leave out storage, virt-handler, hosted control planes, the router and monitoring
    #[arg(long)]
    no_components: bool,
    /// Log in through a real OIDC provider, as admin, editor, viewer or guest
    #[arg(long, value_parser = ["oidc"], ignore_case = true, conflicts_with = "user")]
    auth: Option<String>,
}

#[tokio::main]
async fn main() -> Result<()> {
    tracing_subscriber::fmt()
        .with_env_filter(EnvFilter::from_default_env().add_directive("kube=off".parse()?))
        .init();
    let arguments = Arguments::parse();
    let [interrupt, terminate, hangup] =
        [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()].map(signal);
    let (mut interrupt, mut terminate, mut hangup) = (interrupt?, terminate?, hangup?);
    // Leaving the demo's future, however far it got, ends every process and removes their files.
    tokio::select! {
        biased;
        _ = interrupt.recv() => Ok(()),
        _ = terminate.recv() => Ok(()),
        _ = hangup.recv() => Ok(()),
        result = demo(arguments) => result,
    }
}

async fn demo(
    Arguments { listen, user, troubles: with_troubles, no_components, auth }: Arguments,
) -> Result<()> {
    println!("Starting the control plane...");
    let provider = if auth.is_some() { Some(OidcProvider::start().await?) } else { None };
    let sandbox = Sandbox::from_scratch(provider.as_ref()).await?;
    let mut sandbox =
        sandbox.with_olm(OlmOptions { offers_troubles: with_troubles, ..OlmOptions::default() }).await?;
    sandbox.add_console().await?;
    sandbox.add_hypershift().await?;
    sandbox.install_policy_crd().await?;
    println!("Installing the sample operators, then removing the last plain worker...");
    sample::strand(&sandbox.objects, &[sample::ODF, sample::SHOP, sample::GPU]).await?;
    if !no_components {
        sandbox.add_components().await?;
        components::sample(&sandbox.objects).await?;
    }
    hosted::sample(&sandbox.objects).await?;
    if with_troubles {
        println!("Adding the operators in trouble...");
        troubles::add_all(&sandbox.objects).await?;
    }
    println!("For kubectl: export KUBECONFIG={}", sandbox.control_plane.kubeconfig(User::Admin).display());
    println!("Ctrl-C stops everything.\n");

    let mut command = Command::new(std::env::current_exe()?.with_file_name("berth"));
    command
        .args(["serve", "--listen", &listen, "--banner", BANNER])
        .arg("--kubeconfig")
        .arg(sandbox.control_plane.kubeconfig(user));
    if let Some(provider) = &provider {
        provider.configure(&mut command);
        println!(
            "Log in as admin, editor or viewer, with any password. Your browser will ask once whether to trust"
        );
        println!("the provider's certificate, which is made for this run.\n");
    }
    let mut berth = Process::spawn(&mut command)?;
    loop {
        tokio::time::sleep(Duration::from_millis(250)).await;
        if let Some(status) = berth.exit_status() {
            bail!("berth ended with {status}");
        }
    }
}
