//! `berth set subscription`.

use clap::Args;
use shared::{
    api::{ChangedKind, ConfigEdit, Edit, Report},
    config::Config,
    flags::Flags,
    propagation::PropagateChange,
    validate::FieldError,
    yaml::Reading,
};

use super::kind::{Current, Kind};
use crate::usecases::{Berth, Error, Result};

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
    /// Set a variable; NAME- removes it
    #[arg(short, long, value_name = "NAME=VALUE", help_heading = "Changes")]
    env: Vec<String>,
    /// Take all keys of secret/NAME or configmap/NAME as variables; a trailing - removes it
    #[arg(long, value_name = "KIND/NAME", help_heading = "Changes")]
    env_from: Vec<String>,
    /// All that dependent operators get: any of nodeSelector, tolerations, affinity, env and envFrom; or none. +env and env- change one
    #[arg(long, value_name = "FIELDS", value_parser = propagate, help_heading = "Changes")]
    propagate: Option<PropagateChange>,
}

impl Kind for SubscriptionFlags {
    const KIND: ChangedKind = ChangedKind::Subscription;
    const FIELDS: &[&str] = &[];
    type Edit = Edit;

    async fn name(berth: &Berth, namespace: &str, typed: &str) -> Result<String> {
        berth.subscription_name(namespace, typed).await
    }

    async fn current(berth: &Berth, namespace: &str, name: &str) -> Result<Current> {
        berth.subscription(namespace, name).await.map(|view| Current {
            propagate: view.passed_on(),
            own: view.own,
            etag: view.etag,
        })
    }

    fn config_flags(&self) -> Flags {
        Flags { env: self.env.clone(), env_from: self.env_from.clone(), ..Flags::default() }
    }

    fn edit(&self, fields: Config, file: &Reading, current: &Current) -> Result<Option<Edit>> {
        let of_file = file
            .propagate
            .clone()
            .map(|it| it.fault.map_or(Ok(it.fields), |fault| Err(FieldError::new("propagate", fault))));
        let propagate =
            self.propagate.as_ref().map(|it| it.applied_to(current.propagate.as_ref())).or(of_file);
        let edit = ConfigEdit {
            fields,
            propagate: propagate.transpose().map_err(|error| Error::Invalid(vec![error]))?,
        };
        Ok((edit != ConfigEdit::default()).then(|| edit.into()))
    }

    async fn awaited(berth: &Berth, namespace: &str, name: &str, _: &Report) -> Result<Vec<String>> {
        berth.awaited_operators(namespace, name).await
    }
}

fn propagate(typed: &str) -> std::result::Result<PropagateChange, String> {
    PropagateChange::parse(typed).map_err(|error| error.message)
}
