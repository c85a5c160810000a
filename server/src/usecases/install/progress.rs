//! Following an install, and approving it.

use shared::{
    api::Installation,
    health::Survey,
    install::{InstallContext, installation_of},
    objects::PlanDetails,
};

use crate::cluster::optional;
use crate::usecases::{Berth, Error, Result};

impl Berth {
    pub async fn installation(&self, namespace: &str, name: &str) -> Result<Installation> {
        let (tab, plans, may_approve) = tokio::join!(
            self.subscription_in_survey(namespace, name),
            self.cluster.list(Some(namespace)),
            self.cluster.may_approve(namespace)
        );
        let (view, mut survey) = tab?;
        let context = InstallContext {
            plans: optional(plans)?.unwrap_or_default(),
            groups: survey.groups,
            unpack_pods: (!survey.unseen.contains(Survey::UNPACK_PODS)).then_some(survey.unpack_pods),
            may_approve: may_approve?,
        };
        Ok(installation_of(view, &survey.snapshots.remove(namespace).unwrap_or_default(), &context))
    }

    pub async fn is_approved(&self, namespace: &str, plan: &str) -> Result<bool> {
        Ok(self.cluster.get::<PlanDetails>(namespace, plan).await?.spec.approved)
    }

    pub async fn approve(&self, namespace: &str, plan: &str, dry_run: bool) -> Result<()> {
        self.cluster
            .approve(namespace, plan, dry_run)
            .await
            .map_err(|error| if dry_run { error.into() } else { Error::of_write(error) })
    }
}
