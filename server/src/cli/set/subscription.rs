//! `berth set subscription`.

use clap::Args;
use shared::{
    api::{ChangedKind, ConfigEdit, Edit, Report},
    config::Config,
    flags::Flags,
    propagation::Propagate,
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
    /// All that dependent operators get: any of nodeSelector, tolerations, affinity, env and envFrom; or none
    #[arg(long, value_name = "FIELDS", value_parser = propagate, help_heading = "Changes")]
    propagate: Option<Propagate>,
}

impl Kind for SubscriptionFlags {
    const KIND: ChangedKind = ChangedKind::Subscription;
    const FIELDS: &[&str] = &[];
    type Edit = Edit;

    async fn current(berth: &Berth, namespace: &str, name: &str) -> Result<Current> {
        berth.subscription(namespace, name).await.map(|view| Current { own: view.own, etag: view.etag })
    }

    fn config_flags(&self) -> Flags {
        Flags { env: self.env.clone(), env_from: self.env_from.clone(), ..Flags::default() }
    }

    fn edit(&self, fields: Config, file: &Reading) -> Result<Option<Edit>> {
        let propagate = self.propagate.as_ref().or(file.propagate.as_ref());
        if let Some(fault) = propagate.and_then(|it| it.fault.as_ref()) {
            return Err(Error::Invalid(vec![FieldError::new("propagate", fault)]));
        }
        let edit = ConfigEdit { fields, propagate: propagate.map(|it| it.fields.clone()) };
        Ok((edit != ConfigEdit::default()).then(|| edit.into()))
    }

    async fn awaited(berth: &Berth, namespace: &str, name: &str, _: &Report) -> Result<Vec<String>> {
        berth.awaited_operators(namespace, name).await
    }
}

fn propagate(typed: &str) -> std::result::Result<Propagate, String> {
    let parsed = Propagate::parse(typed);
    parsed.fault.clone().map_or(Ok(parsed), Err)
}
