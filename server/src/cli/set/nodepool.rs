//! `berth set nodepool`.

use clap::Args;
use shared::{
    api::{ChangedKind, PlacementEdit, Report},
    config::Config,
    yaml::Reading,
};

use super::kind::{Current, Kind};
use crate::usecases::{Berth, Result};

#[derive(Args)]
#[command(after_help = "Example:
  berth set nodepool tenant-a-workers -n clusters --node-selector example.com/tenant=a \\
    --toleration example.com/tenant=a:NoSchedule --isolate --yes --wait")]
pub struct NodePoolFlags {
    /// Never share a node with another hosted cluster
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = clap::builder::BoolishValueParser::new(), value_name = "BOOL", help_heading = "Changes")]
    isolate: Option<bool>,
}

impl Kind for NodePoolFlags {
    const KIND: ChangedKind = ChangedKind::NodePool;
    const FIELDS: &[&str] = &["tolerations", "nodeSelector"];
    type Edit = PlacementEdit;

    async fn current(berth: &Berth, namespace: &str, name: &str) -> Result<Current> {
        berth.pool(namespace, name).await.map(|view| Current {
            own: view.own,
            propagate: None,
            etag: view.etag,
        })
    }

    fn edit(&self, fields: Config, _: &Reading, _: &Current) -> Result<Option<PlacementEdit>> {
        let has_changes = !fields.is_empty() || self.isolate.is_some();
        // The command has asked already, or was told not to.
        Ok(has_changes.then_some(PlacementEdit { fields, isolate: self.isolate, confirm_rollout: true }))
    }

    async fn awaited(berth: &Berth, namespace: &str, name: &str, saved: &Report) -> Result<Vec<String>> {
        berth.awaited_vms(namespace, name, saved.rollout.as_ref().map_or(0, |it| it.replaced)).await
    }
}
