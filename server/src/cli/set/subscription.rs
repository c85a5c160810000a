//! `berth set subscription`.

use clap::Args;
use shared::{
    api::{ChangedKind, ConfigEdit, Edit, Report},
    flags::Flags,
    propagation::{Propagate, PropagateChange},
    validate::FieldError,
    yaml::Reading,
};

use super::kind::{Address, Asked, Current, Kind};
use crate::{
    cli::arguments::Named,
    usecases::{Berth, Error, Result},
};

#[derive(Args)]
#[command(after_help = "Examples:
  berth set subscription odf-operator -n openshift-storage \\
    --node-selector cluster.ocs.openshift.io/openshift-storage= \\
    --toleration node-role.kubernetes.io/infra=reserved:NoSchedule \\
    --propagate nodeSelector,tolerations --wait
  berth set subscription orders -n shop --env LOG_LEVEL=debug --env-from secret/shop-credentials
  berth set subscription orders -n shop --env LOG_LEVEL- --dry-run
  berth set subscription orders -n shop -f config.yaml --export kustomize")]
pub struct SubscriptionFlags {
    #[command(flatten)]
    object: Named,
    /// Set a variable; NAME- removes it
    #[arg(short, long, value_name = "NAME=VALUE", help_heading = "Changes")]
    env: Vec<String>,
    /// Take all keys of secret/NAME or configmap/NAME as variables; a trailing - removes it
    #[arg(long, value_name = "KIND/NAME", help_heading = "Changes")]
    env_from: Vec<String>,
    /// The fields that its dependencies get: any of nodeSelector, tolerations, affinity, env and envFrom; or none. +env and env- change one
    #[arg(long, value_name = "FIELDS", value_parser = propagate, help_heading = "Changes")]
    propagate: Option<PropagateChange>,
}

impl Kind for SubscriptionFlags {
    const FIELDS: &[&str] = &[];

    type Edit = Edit;
    /// What it passes on.
    type View = Option<Propagate>;

    fn kind(&self) -> ChangedKind {
        ChangedKind::Subscription
    }

    async fn read(&self, berth: &Berth) -> Result<Current<Self::View>> {
        let namespace = self.object.namespace(berth).to_owned();
        let name = berth.subscription_name(&namespace, &self.object.name).await?;
        let view = berth.subscription(&namespace, &name).await?;
        Ok(Current {
            address: Address { namespace, name },
            view: view.passed_on(),
            own: view.own,
            etag: view.etag,
        })
    }

    fn edit(&self, flags: Flags, file: &Reading, current: &Current<Self::View>) -> Result<Asked<Edit>> {
        let flags = Flags { env: self.env.clone(), env_from: self.env_from.clone(), ..flags };
        let (fields, warnings) = flags.edit(&current.own, &file.config).map_err(Error::Invalid)?;
        let of_file = file
            .propagate
            .clone()
            .map(|it| it.fault.map_or(Ok(it.fields), |fault| Err(FieldError::new("propagate", fault))));
        let propagate = self.propagate.as_ref().map(|it| it.applied_to(current.view.as_ref())).or(of_file);
        let edit = ConfigEdit {
            fields,
            propagate: propagate.transpose().map_err(|error| Error::Invalid(vec![error]))?,
        };
        Ok(Asked { edit: (edit != ConfigEdit::default()).then(|| edit.into()), warnings })
    }

    async fn awaited(&self, berth: &Berth, address: &Address, _: &Report) -> Result<Vec<String>> {
        berth.awaited_operators(&address.namespace, &address.name).await
    }
}

fn propagate(typed: &str) -> std::result::Result<PropagateChange, String> {
    PropagateChange::parse(typed).map_err(|error| error.message)
}
