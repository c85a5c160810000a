//! Acting only while holding the Lease. Should two ever overlap, no write is lost or doubled: both
//! plan the same, and each patch is guarded by `resourceVersion`.

use std::time::Duration;

use tokio_util::sync::CancellationToken;

use super::{Phase, Status};
use crate::{cluster::ClusterError, usecases::Berth};

const PAUSE: Duration = Duration::from_secs(2);

pub async fn run_elected(berth: &Berth, status: &Status, duration: Duration, stop: CancellationToken) {
    let identity = format!(
        "{}-{}",
        std::env::var("HOSTNAME").unwrap_or("berth".to_owned()),
        hex::encode(rand::random::<[u8; 4]>())
    );
    while !stop.is_cancelled() {
        if let Err(error) = term(berth, status, &identity, duration, &stop).await {
            status.set(Phase::Waiting(ClusterError::Failed(format!("The Lease can't be used: {error}"))));
            stop.run_until_cancelled(tokio::time::sleep(PAUSE)).await;
        }
    }
}

/// Waits for the Lease, and leads until it is lost or can't be renewed.
async fn term(
    berth: &Berth,
    status: &Status,
    identity: &str,
    duration: Duration,
    stop: &CancellationToken,
) -> kube_lease_manager::Result<()> {
    let Some(lease) = stop.run_until_cancelled(berth.cluster.lease(identity, duration)).await.transpose()?
    else {
        return Ok(());
    };
    status.set(Phase::Standby);
    tracing::info!(identity, "waiting for the Lease");
    if stop.run_until_cancelled(lease.changed()).await.transpose()? != Some(true) {
        return Ok(());
    }
    tracing::info!(identity, "leading");
    let term = stop.child_token();
    let renewal = async {
        let ended = term.run_until_cancelled(lease.changed()).await;
        term.cancel();
        ended
    };
    match tokio::join!(super::run(berth, status, true, term.clone()), renewal).1 {
        Some(lost) => lost.map(drop),
        None => lease.release().await,
    }
}
