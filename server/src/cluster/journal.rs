//! A log line and a count for each write: who, what and which fields, and never a value.

use serde_json::Value;
use shared::json::field_paths;

use super::{Cluster, ClusterError};
use crate::metrics::METRICS;

pub(super) struct Entry<'a> {
    pub verb: &'static str,
    pub kind: &'a str,
    pub namespace: &'a str,
    pub name: &'a str,
    /// The patch, or the new object.
    pub body: &'a Value,
}

impl Cluster {
    pub(super) async fn journal<T>(
        &self,
        Entry { verb, kind, namespace, name, body }: Entry<'_>,
        write: impl Future<Output = Result<T, ClusterError>>,
    ) -> Result<T, ClusterError> {
        let (result, user) = tokio::join!(write, self.user());
        let outcome = match &result {
            Ok(_) => "done",
            Err(ClusterError::Conflict { .. }) => "conflict",
            Err(error) if error.leaves_outcome_open() => "unknown",
            Err(_) => "refused",
        };
        METRICS.count_write(kind, outcome);
        let (user, fields) =
            (user.ok().flatten().unwrap_or("unknown".to_owned()), field_paths(body).join(","));
        tracing::info!(user, verb, kind, namespace, name, fields, outcome, "write");
        result
    }
}
