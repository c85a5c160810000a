//! The `berth` binary. Imports point one way: `cli, http, controller -> usecases -> cluster`.

mod cli;
mod cluster;
mod controller;
mod http;
mod memory;
mod metrics;
mod usecases;
mod version;

use std::process::ExitCode;

#[tokio::main]
async fn main() -> ExitCode {
    tokio::spawn(memory::return_freed());
    cli::run(cli::Arguments::read()).await.unwrap_or_else(|error| cli::Exit::report(&error)).into()
}
