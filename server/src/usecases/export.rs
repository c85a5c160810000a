//! A save's writes, for other tools to make.

use serde_json::Value;
use shared::{
    api::Change,
    export::{Export, Exported},
};

use super::{Berth, Result, side_by_side};

impl Berth {
    /// Each change comes with its merge patch.
    pub(super) async fn export(&self, writes: Vec<(&Change, &Value)>) -> Result<Export> {
        let reads =
            writes.iter().map(|(change, _)| self.cluster.whole(change.kind, &change.namespace, &change.name));
        let mut objects = Vec::new();
        for (stored, (_, patch)) in side_by_side(reads.collect()).await.into_iter().zip(writes) {
            objects.push(Exported::Patched(stored?, patch.clone()));
        }
        Ok(Export::new(&objects))
    }
}
