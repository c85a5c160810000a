use std::{path::PathBuf, time::Duration};

use clap::{Args, Subcommand, ValueEnum};
use shared::propagation::Propagate;

use crate::cli::{arguments::Named, output::Format};

#[derive(Subcommand)]
pub enum Command {
    /// Edit a Subscription's config, and pass it on
    #[command(
        visible_alias = "sub",
        alias = "subscriptions",
        after_help = "Examples:
  berth set subscription odf-operator -n openshift-storage \\
    --node-selector cluster.ocs.openshift.io/openshift-storage= \\
    --toleration node-role.kubernetes.io/infra=reserved:NoSchedule \\
    --propagate nodeSelector,tolerations --wait
  berth set subscription orders -n shop --env LOG_LEVEL=debug --env-from secret/shop-credentials
  berth set subscription orders -n shop --env LOG_LEVEL- --dry-run
  berth set subscription orders -n shop -f config.yaml --export kustomize"
    )]
    Subscription {
        #[command(flatten)]
        common: Common,
        /// Set a variable; NAME- removes it
        #[arg(short, long, value_name = "NAME=VALUE", help_heading = "Changes")]
        env: Vec<String>,
        /// Take all keys of secret/NAME or configmap/NAME as variables; a trailing - removes it
        #[arg(long, value_name = "KIND/NAME", help_heading = "Changes")]
        env_from: Vec<String>,
        /// All that dependent operators get: any of nodeSelector, tolerations, affinity, env and envFrom; or none
        #[arg(long, value_name = "FIELDS", value_parser = propagate, help_heading = "Changes")]
        propagate: Option<Propagate>,
    },
    /// Edit where a KubeVirt NodePool's VMs run
    #[command(
        visible_alias = "np",
        alias = "nodepools",
        after_help = "Example:
  berth set nodepool tenant-a-workers -n clusters --node-selector example.com/tenant=a \\
    --toleration example.com/tenant=a:NoSchedule --isolate --yes --wait"
    )]
    Nodepool {
        #[command(flatten)]
        common: Common,
        /// Never share a node with another hosted cluster
        #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = clap::builder::BoolishValueParser::new(), value_name = "BOOL", help_heading = "Changes")]
        isolate: Option<bool>,
    },
}

#[derive(Args)]
pub struct Common {
    #[command(flatten)]
    pub object: Named,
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
    /// Don't ask before replacing nodes, tolerating every taint or leaving a pod with no node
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

fn propagate(typed: &str) -> Result<Propagate, String> {
    let parsed = Propagate::parse(typed);
    parsed.fault.clone().map_or(Ok(parsed), Err)
}
