//! The command line.

mod doctor;
mod exit;
mod output;
mod serve;

use std::path::PathBuf;

use anyhow::Result;
use clap::{Parser, Subcommand};
use shared::validate::names::{self, NameError};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

pub use exit::Exit;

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
    /// List every operator and NodePool that is stuck or misplaced, with the cause and the fix
    Doctor(doctor::Options),
}

pub async fn run(arguments: Arguments) -> Result<Exit> {
    let berth = Berth::new(Cluster::connect(arguments.kubeconfig.as_deref(), arguments.context).await?);
    let exit = match arguments.command {
        Command::Serve(options) => serve::run(&berth, options, stop_on_signal()?).await.map(|()| Exit::Done),
        Command::Controller => {
            controller::run(berth.clone(), stop_on_signal()?).await;
            Ok(Exit::Done)
        }
        Command::Doctor(options) => doctor::run(&berth, options).await,
    };
    berth.finish().await;
    exit
}

fn namespace_name(typed: &str) -> Result<String, NameError> {
    let name = typed.trim().to_lowercase();
    names::dns_label(&name).map(|()| name)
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
