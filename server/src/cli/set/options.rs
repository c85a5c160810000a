//! The flags that `set` has for every kind.

use std::{path::PathBuf, time::Duration};

use clap::{Args, ValueEnum};

use crate::cli::output::Format;

#[derive(Args)]
pub struct Common {
    /// Add a toleration; KEY:Effect takes any value, and a trailing - removes
    #[arg(long, value_name = "KEY=VALUE:Effect", help_heading = "Changes")]
    pub toleration: Vec<String>,
    /// Set a label in the node selector; KEY- removes it
    #[arg(long, value_name = "KEY=VALUE", help_heading = "Changes")]
    pub node_selector: Vec<String>,
    /// YAML or JSON whose fields replace the stored ones; - reads standard input
    #[arg(short, long, value_name = "FILE", help_heading = "Changes")]
    pub filename: Option<PathBuf>,
    /// Show what would change, and change nothing
    #[arg(long, value_enum, ignore_case = true, num_args = 0..=1, require_equals = true, default_value = "none", default_missing_value = "server", value_name = "MODE")]
    pub dry_run: DryRun,
    /// Print the change for another tool to make, and change nothing
    #[arg(long, value_enum, ignore_case = true, value_name = "FORM", conflicts_with_all = ["output", "wait"])]
    pub export: Option<Form>,
    /// The report's format
    #[arg(short, long, value_enum, ignore_case = true, default_value_t)]
    pub output: Format,
    /// Don't ask before a risky change, such as replacing nodes or leaving a pod with no node
    #[arg(short, long)]
    pub yes: bool,
    /// Show progress until the pods run; with no change, only wait
    #[arg(long)]
    pub wait: bool,
    /// How long to wait
    #[arg(long, default_value = "5m", value_parser = humantime::parse_duration, value_name = "DURATION")]
    pub timeout: Duration,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum DryRun {
    #[value(alias = "false")]
    None,
    #[value(aliases = ["client", "true"])]
    Server,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Form {
    Manifests,
    Kustomize,
    Commands,
}
