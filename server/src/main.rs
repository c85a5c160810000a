//! The `berth` binary. Imports point one way: `cli, http, controller -> usecases -> cluster`.

mod cli;
mod cluster;
mod controller;
mod http;
mod usecases;

use std::{io::IsTerminal, process::ExitCode};

use tracing_subscriber::EnvFilter;

#[tokio::main]
async fn main() -> ExitCode {
    let arguments = cli::Arguments::read();
    let level = if arguments.is_service() { "info" } else { "error" };
    // Berth reports the client's failures itself, once and in its own words.
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| format!("{level},kube_client=off,kube_runtime=off").into());
    tracing_subscriber::fmt()
        .with_env_filter(filter)
        .with_writer(std::io::stderr)
        .with_ansi(std::io::stderr().is_terminal())
        .init();
    cli::run(arguments).await.unwrap_or_else(|error| cli::Exit::report(&error)).into()
}
