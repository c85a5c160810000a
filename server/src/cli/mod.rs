//! The command line.

mod serve;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

use crate::{cluster::Cluster, controller, usecases::Berth};

/// Decide where operators run, and pass that on to the operators they depend on.
#[derive(Parser)]
#[command(name = "berth", version)]
pub struct Arguments {
    /// The kubeconfig file [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,

    /// The kubeconfig context [default: the current one]
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the console, the API and the controller
    Serve(serve::Options),
    /// Run the controller alone
    Controller,
}

pub async fn run(arguments: Arguments) -> Result<()> {
    let stop = stop_on_signal()?;
    let berth = Berth::new(Cluster::connect(arguments.kubeconfig.as_deref(), arguments.context).await?);
    match arguments.command {
        Command::Serve(options) => serve::run(&berth, options, stop).await?,
        Command::Controller => controller::run(berth.clone(), stop).await,
    }
    berth.finish().await;
    tracing::info!("stopped");
    Ok(())
}

/// The first signal lets writes under way finish. A second one doesn't wait.
fn stop_on_signal() -> Result<CancellationToken> {
    let (mut interrupt, mut terminate) = (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let stop = CancellationToken::new();
    let trigger = stop.clone();
    tokio::spawn(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => {}
                _ = terminate.recv() => {}
            }
            if trigger.is_cancelled() {
                std::process::exit(130);
            }
            trigger.cancel();
        }
    });
    Ok(stop)
}
