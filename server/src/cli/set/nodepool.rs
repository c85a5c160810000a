//! `berth set nodepool`.

use clap::Args;
use shared::{
    api::{ChangedKind, PlacementEdit, Report},
    flags::Flags,
    yaml::Reading,
};

use super::kind::{Address, Asked, Current, Kind};
use crate::{
    cli::arguments::Named,
    usecases::{Berth, Error, Result},
};

#[derive(Args)]
#[command(after_help = "Example:
  berth set nodepool tenant-a-workers -n clusters --node-selector example.com/tenant=a \\
    --toleration example.com/tenant=a:NoSchedule --isolate --yes --wait")]
pub struct NodePoolFlags {
    #[command(flatten)]
    object: Named,
    /// Never share a node with another hosted cluster
    #[arg(long, num_args = 0..=1, require_equals = true, default_missing_value = "true", value_parser = clap::builder::BoolishValueParser::new(), value_name = "BOOL", help_heading = "Changes")]
    isolate: Option<bool>,
}

impl Kind for NodePoolFlags {
    const FIELDS: &[&str] = &["tolerations", "nodeSelector"];

    type Edit = PlacementEdit;
    type View = ();

    fn kind(&self) -> ChangedKind {
        ChangedKind::NodePool
    }

    async fn read(&self, berth: &Berth) -> Result<Current<()>> {
        let address =
            Address { namespace: self.object.namespace(berth).to_owned(), name: self.object.name.clone() };
        let view = berth.pool(&address.namespace, &address.name).await?;
        Ok(Current { address, own: view.own, etag: view.etag, view: () })
    }

    fn edit(&self, flags: Flags, file: &Reading, current: &Current<()>) -> Result<Asked<PlacementEdit>> {
        let (fields, warnings) = flags.edit(&current.own, &file.config).map_err(Error::Invalid)?;
        let has_changes = !fields.is_empty() || self.isolate.is_some();
        // The command has asked already, or was told not to.
        let edit = PlacementEdit { fields, isolate: self.isolate, confirm_rollout: true };
        Ok(Asked { edit: has_changes.then_some(edit), warnings })
    }

    async fn awaited(&self, berth: &Berth, address: &Address, saved: &Report) -> Result<Vec<String>> {
        berth
            .awaited_vms(
                &address.namespace,
                &address.name,
                saved.rollout.as_ref().map_or(0, |it| it.replaced),
            )
            .await
    }
}
