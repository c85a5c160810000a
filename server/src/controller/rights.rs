//! Finding out which rights the controller lacks. Without some it would look active, and do nothing.

use std::{convert::Infallible, time::Duration};

use shared::{objects::SubscriptionPolicy, text};

use super::Status;
use crate::{cluster::ClusterError, usecases::Berth};

const PAUSE: Duration = Duration::from_secs(5);

/// A controller can go without these for good, where nobody uses policies.
const PAUSE_FOR_POLICY_RIGHTS: Duration = Duration::from_secs(60);

/// Asks at the start, while any is missing, and after a refusal. With all its rights it costs the cluster nothing.
pub(super) async fn follow(berth: &Berth, status: &Status, holds_lease: bool) -> Infallible {
    let mut last_said = None;
    loop {
        if let Ok(Missing { essential, for_policies, has_crd }) = Missing::find(berth).await {
            if for_policies != last_said {
                for_policies.iter().for_each(|fault| tracing::warn!("{fault}"));
                last_said.clone_from(&for_policies);
            }
            let noted = essential.as_deref().or(for_policies.as_deref().filter(|_| has_crd));
            let is_noted = !holds_lease || berth.cluster.note_on_lease(noted).await.is_ok();
            status.set_rights(essential.clone());
            if essential.is_none() && is_noted {
                let longest = if for_policies.is_some() { PAUSE_FOR_POLICY_RIGHTS } else { Duration::MAX };
                _ = tokio::time::timeout(longest, berth.refusals.notified()).await;
            }
        }
        tokio::time::sleep(PAUSE).await;
    }
}

/// Each in a sentence.
#[derive(Default)]
struct Missing {
    essential: Option<String>,
    for_policies: Option<String>,
    has_crd: bool,
}

impl Missing {
    async fn find(berth: &Berth) -> Result<Self, ClusterError> {
        let cluster = &berth.cluster;
        let essential = cluster.missing_controller_rights().await?;
        if !essential.is_empty() {
            let fault = format!("The controller may not {} in all namespaces.", text::list(&essential));
            return Ok(Self { essential: Some(fault), ..Self::default() });
        }
        let (missing, has_crd) =
            tokio::try_join!(cluster.missing_policy_rights(), cluster.serves::<SubscriptionPolicy>())?;
        let fault = || {
            format!(
                "The controller may not {}, which it needs for policies. All else works.",
                text::list(&missing)
            )
        };
        Ok(Self { essential: None, for_policies: (!missing.is_empty()).then(fault), has_crd })
    }
}
