//! The command line.

mod arguments;
mod auth;
mod components;
mod controller;
mod doctor;
mod exit;
mod input;
mod logging;
mod output;
mod preview;
mod report;
mod serve;
mod set;
mod tree;
mod wait;
mod what_if;

use std::{path::PathBuf, time::Duration};

use anyhow::Result;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use shared::{policy, yaml};
use tokio::signal::unix::{SignalKind, signal};
use tokio_util::sync::CancellationToken;

pub use exit::Exit;

use crate::{cluster::Cluster, usecases::Berth};

/// Decide where operators run, and pass that on to the operators they depend on.
#[derive(Parser)]
#[command(name = "berth", version = crate::version::VERSION, after_help = exit::CODES)]
pub struct Arguments {
    /// The kubeconfig file [default: $KUBECONFIG, ~/.kube/config, or the pod's service account]
    #[arg(long, global = true, value_name = "FILE")]
    kubeconfig: Option<PathBuf>,

    /// The kubeconfig context [default: the current one]
    #[arg(long, global = true, value_name = "NAME")]
    context: Option<String>,

    /// How long one call to the cluster may take
    #[arg(long, global = true, default_value = "15s", value_parser = humantime::parse_duration, value_name = "DURATION")]
    request_timeout: Duration,
    /// The format of the log, which goes to standard error
    #[arg(
        long,
        global = true,
        value_enum,
        ignore_case = true,
        default_value = "text",
        value_name = "FORMAT"
    )]
    log_format: logging::Format,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run the console, the API and the controller
    Serve(Box<serve::Options>),
    /// Run the controller alone
    Controller(controller::Options),
    /// List every operator, NodePool and component that is stuck or misplaced, with the cause and the fix
    Doctor(doctor::Options),
    /// Show a Subscription's dependency tree, with config and each pod's node
    Tree(tree::Options),
    /// List the components, such as storage, routers and monitoring, with their placement and pods
    Components(components::Options),
    /// Edit a Subscription's config, or the placement of a NodePool or a component
    #[command(subcommand)]
    Set(Box<set::Command>),
    /// Show what the policies in a file would change, and change nothing
    Preview(preview::Options),
    /// Show what a taint, a label, a cordon or removing nodes would strand, and change nothing
    WhatIf(what_if::Options),
    /// Print the CRD for SubscriptionPolicies
    #[command(after_help = "Example:\n  berth crds | oc apply -f -")]
    Crds,
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(berth completions bash)")]
    Completions { shell: clap_complete::Shell },
}

impl Arguments {
    /// Those that chose the cluster, for a command that is to reach the same one.
    fn connection_flags(&self) -> Vec<String> {
        let kubeconfig = self.kubeconfig.iter().map(|path| {
            format!("--kubeconfig={}", std::path::absolute(path).unwrap_or(path.clone()).display())
        });
        kubeconfig.chain(self.context.iter().map(|name| format!("--context={name}"))).collect()
    }

    /// Linked as `kubectl-berth` or `oc-berth`, it calls itself what the user typed.
    pub fn read() -> Self {
        let program = std::env::args_os()
            .next()
            .map(PathBuf::from)
            .and_then(|path| Some(path.file_name()?.to_str()?.to_owned()));
        let name = program
            .filter(|name| ["kubectl-berth", "oc-berth"].contains(&name.as_str()))
            .map_or("berth".to_owned(), |name| name.replace('-', " "));
        Self::from_arg_matches(&Self::command().bin_name(name).get_matches())
            .unwrap_or_else(|error| error.exit())
    }
}

pub async fn run(arguments: Arguments) -> Result<Exit> {
    logging::start(
        arguments.log_format,
        matches!(arguments.command, Command::Serve(_) | Command::Controller(_)),
    );
    // These need no cluster, and errors in the input come before a kubeconfig's.
    let manifests = match &arguments.command {
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "berth", &mut script);
            return output::print(&[String::from_utf8(script)?]).map(|()| Exit::Done);
        }
        Command::Crds => {
            return output::print(&[yaml::write(&policy::crd()).trim_end().to_owned()]).map(|()| Exit::Done);
        }
        Command::Preview(options) => options.manifests()?,
        Command::WhatIf(options) => options.check().map(|()| Vec::new())?,
        _ => Vec::new(),
    };
    let connection = arguments.connection_flags();
    let berth = Berth::new(
        Cluster::connect(arguments.kubeconfig.as_deref(), arguments.context, arguments.request_timeout)
            .await?,
    );
    let exit = match arguments.command {
        Command::Serve(options) => serve::run(&berth, *options, arguments.request_timeout, stop_on_signal()?)
            .await
            .map(|()| Exit::Done),
        Command::Controller(options) => {
            controller::run(&berth, options, stop_on_signal()?).await.map(|()| Exit::Done)
        }
        Command::Doctor(options) => doctor::run(&berth, options).await,
        Command::Tree(options) => tree::run(&berth, options).await,
        Command::Components(options) => components::run(&berth, options).await,
        Command::Set(command) => set::run(&berth, *command, &connection).await,
        Command::Preview(options) => preview::run(&berth, &options, &manifests).await,
        Command::WhatIf(options) => what_if::run(&berth, &options).await,
        Command::Completions { .. } | Command::Crds => Ok(Exit::Done),
    };
    berth.finish().await;
    exit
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
