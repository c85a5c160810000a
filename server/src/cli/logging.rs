use std::io::{IsTerminal, stderr};

use clap::ValueEnum;
use tracing_subscriber::EnvFilter;

#[derive(Clone, Copy, ValueEnum)]
pub enum Format {
    Text,
    Json,
}

/// A command that ends by itself reports in its own words, and logs only on request.
pub fn start(format: Format, is_service: bool) {
    let level = if is_service { "info" } else { "off" };
    // Berth reports the client's failures itself, once.
    let filter = EnvFilter::try_from_default_env()
        .unwrap_or_else(|_| format!("{level},kube_client=off,kube_runtime=off").into());
    let logs = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr);
    match format {
        Format::Text => logs.with_ansi(stderr().is_terminal()).init(),
        Format::Json => logs.json().flatten_event(true).with_span_list(false).init(),
    }
}
