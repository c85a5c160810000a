//! Views that follow the cluster.

use std::{sync::Arc, time::Duration};

use futures::Stream;

use super::Result;
use crate::cluster::{Changes, ClusterError, TIMEOUT};

/// A rollout changes dozens of objects at once. They are shown together.
const GATHER: Duration = Duration::from_millis(80);

pub(super) trait Follow: Send {
    type View: Send;

    /// `None` while its mirrors are loading.
    fn view(&mut self) -> impl Future<Output = Option<Result<Self::View>>> + Send;
}

/// The view once it has loaded, and again after every change. Its watches end with the stream.
pub(super) fn follow<F: Follow>(
    follower: F,
    changes: Arc<Changes>,
) -> impl Stream<Item = Result<F::View>> + Send {
    futures::stream::unfold((follower, changes, false), |(mut follower, changes, started)| async move {
        let next = async {
            if started {
                tokio::time::sleep(GATHER).await;
            }
            loop {
                changes.next().await;
                if let Some(view) = follower.view().await {
                    return view;
                }
            }
        };
        let view = match started {
            true => next.await,
            false => tokio::time::timeout(TIMEOUT, next)
                .await
                .unwrap_or_else(|_| Err(ClusterError::silent().into())),
        };
        Some((view, (follower, changes, true)))
    })
}
