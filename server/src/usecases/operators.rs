//! The list of installed operators.

use shared::{api::Operators, objects::Snapshot, views};

use super::{Berth, Result};
use crate::cluster::optional;

impl Berth {
    /// `None` means all namespaces.
    pub async fn operators(&self, namespace: Option<&str>) -> Result<Operators> {
        let (subscriptions, csvs) = tokio::join!(self.cluster.list(namespace), self.cluster.list(namespace));
        let all = Snapshot { subscriptions: subscriptions?, csvs: optional(csvs)?, ..Snapshot::default() };
        Ok(views::operators(&all.by_namespace().into_values().collect::<Vec<_>>()))
    }
}
