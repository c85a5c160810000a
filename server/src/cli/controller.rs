use std::{net::SocketAddr, time::Duration};

use anyhow::Result;
use clap::Args;
use tokio_util::sync::CancellationToken;

use crate::{
    controller::{self, Status},
    http::{self, Listener, Probes},
    usecases::Berth,
};

#[derive(Args)]
pub struct Election {
    /// Act only while holding the Lease berth-controller, in the context's namespace
    #[arg(long)]
    pub leader_elect: bool,
    /// How long after a leader's death another takes over
    #[arg(long, default_value = "15s", value_parser = humantime::parse_duration, value_name = "DURATION")]
    lease_duration: Duration,
}

impl Election {
    pub async fn run(&self, berth: &Berth, status: &Status, stop: CancellationToken) {
        match self.leader_elect {
            true => controller::run_elected(berth, status, self.lease_duration, stop).await,
            false => controller::run(berth, status, false, stop).await,
        }
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  berth controller --leader-elect")]
pub struct Options {
    #[command(flatten)]
    election: Election,
    /// Serve /healthz, /readyz and /metrics on this address
    #[arg(long, value_name = "ADDR", value_parser = super::arguments::address)]
    listen: Option<SocketAddr>,
}

pub async fn run(
    berth: &Berth,
    Options { election, listen }: Options,
    stop: CancellationToken,
) -> Result<()> {
    let status = Status::new(&berth.cluster, true);
    let probes = async {
        let Some(address) = listen else { return Ok(()) };
        let listener = Listener::bind(address, None).await?;
        println!("Probes and metrics: http://{}", listener.address()?);
        listener
            .serve(
                http::probe_router(Probes { cluster: berth.cluster.clone(), controller: status.clone() }),
                stop.clone(),
            )
            .await
    };
    tokio::try_join!(probes, async {
        election.run(berth, &status, stop.clone()).await;
        Ok(())
    })
    .map(drop)
}
