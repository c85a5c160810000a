//! Finding out which rights the controller lacks. Without some it would look active, and do nothing.

use std::{convert::Infallible, time::Duration};

use shared::text;

use super::Status;
use crate::usecases::Berth;

const PAUSE: Duration = Duration::from_secs(5);

/// Asks at the start, while any is missing, and after a refusal. At rest it costs the cluster nothing.
pub(super) async fn follow(berth: &Berth, status: &Status, holds_lease: bool) -> Infallible {
    loop {
        if let Ok(missing) = berth.cluster.missing_controller_rights().await {
            let fault = (!missing.is_empty())
                .then(|| format!("The controller may not {} in all namespaces.", text::list(&missing)));
            let is_noted = !holds_lease || berth.cluster.note_on_lease(fault.as_deref()).await.is_ok();
            status.set_rights(fault);
            if missing.is_empty() && is_noted {
                berth.refusals.notified().await;
            }
        }
        tokio::time::sleep(PAUSE).await;
    }
}
