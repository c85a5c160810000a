//! `berth set`: the editors, from a shell.

mod component;
mod file;
mod kind;
mod nodepool;
mod options;
mod run;
mod subscription;

use anyhow::Result;
use clap::Subcommand;

use super::Exit;
use crate::usecases::Berth;
use run::Set;

#[derive(Subcommand)]
pub enum Command {
    /// Edit a Subscription's config, and pass it on
    #[command(visible_alias = "sub", alias = "subscriptions")]
    Subscription(Set<subscription::SubscriptionFlags>),
    /// Edit where a KubeVirt NodePool's VMs run
    #[command(visible_alias = "np", alias = "nodepools")]
    Nodepool(Set<nodepool::NodePoolFlags>),
    /// Edit where a component's pods run
    #[command(alias = "components")]
    Component(Set<component::ComponentFlags>),
}

/// `connection` has the flags that chose the cluster.
pub async fn run(berth: &Berth, command: Command, connection: &[String]) -> Result<Exit> {
    match command {
        Command::Subscription(set) => set.run(berth, connection).await,
        Command::Component(set) => set.run(berth, connection).await,
        Command::Nodepool(set) => set.run(berth, connection).await,
    }
}
