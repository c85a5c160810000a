//! The list of installed operators.

use std::collections::BTreeMap;

use shared::{
    api::Operators,
    objects::{Csv, Object, Snapshot, Subscription},
    views,
};

use super::{Berth, Result};
use crate::cluster::{Listing, optional};

impl Berth {
    /// `None` means all namespaces.
    pub async fn operators(&self, namespace: Option<&str>) -> Result<Operators> {
        let (subscriptions, csvs) = tokio::join!(self.cluster.list(namespace), self.cluster.list(namespace));
        view(subscriptions, csvs)
    }
}

fn view(subscriptions: Listing<Subscription>, csvs: Listing<Csv>) -> Result<Operators> {
    let (subscriptions, csvs) = (subscriptions?, optional(csvs)?);
    let empty = Snapshot { csvs: csvs.as_ref().map(|_| Vec::new()), ..Snapshot::default() };
    let mut namespaces: BTreeMap<String, Snapshot> = BTreeMap::new();
    for subscription in subscriptions {
        namespaces
            .entry(subscription.namespace().to_owned())
            .or_insert_with(|| empty.clone())
            .subscriptions
            .push(subscription);
    }
    for csv in csvs.into_iter().flatten() {
        namespaces
            .entry(csv.namespace().to_owned())
            .or_insert_with(|| empty.clone())
            .csvs
            .get_or_insert_default()
            .push(csv);
    }
    Ok(views::operators(&namespaces.into_values().collect::<Vec<_>>()))
}
