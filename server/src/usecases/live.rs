//! Views that follow the cluster.

use std::time::Duration;

use futures::Stream;

use super::{Berth, Result};

/// A rollout changes dozens of objects at once. They are shown together.
const GATHER: Duration = Duration::from_millis(80);

/// What is starting becomes overdue with no change to any object.
const RECHECK: Duration = Duration::from_secs(15);

impl Berth {
    /// Makes `view` now, and again whenever something that it listed changes.
    pub fn follow<T, F, V>(&self, view: V) -> impl Stream<Item = Result<T>> + Send + use<T, F, V>
    where
        V: Fn(Self) -> F + Send,
        F: Future<Output = Result<T>> + Send,
    {
        let (cluster, watching) = self.cluster.watched();
        let berth = self.through(cluster);
        futures::stream::unfold(false, move |started| {
            let (next, watching, cluster) =
                (Box::pin(view(berth.clone())), watching.clone(), berth.cluster.clone());
            async move {
                if !started {
                    return Some((cluster.in_turn(next).await, true));
                }
                tokio::time::sleep(GATHER).await;
                _ = tokio::time::timeout(RECHECK, watching.changed()).await;
                Some((next.await, true))
            }
        })
    }
}
