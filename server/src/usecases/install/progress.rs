//! Following an install, and approving it.

use shared::{
    api::Installation,
    install::{InstallContext, installation},
    validate::names::dns_label,
};

use crate::cluster::optional;
use crate::usecases::{Berth, Result};

impl Berth {
    pub async fn installation(&self, namespace: &str, name: &str) -> Result<Installation> {
        let (cluster, scope) = (&self.cluster, Some(namespace));
        let (tab, plans, groups, may_approve) = tokio::join!(
            self.subscription_in_snapshot(namespace, name),
            cluster.list(scope),
            cluster.list(scope),
            cluster.may_approve(namespace)
        );
        let (view, snapshot) = tab?;
        let catalog = snapshot
            .subscription(name)
            .map(|it| it.spec.source_namespace.as_str())
            .filter(|it| dns_label(it).is_ok());
        let context = InstallContext {
            plans: optional(plans)?.unwrap_or_default(),
            groups: optional(groups)?,
            unpack_pods: optional(cluster.list(catalog.or(scope)).await)?,
            may_approve: may_approve?,
        };
        Ok(installation(view, &snapshot, &context))
    }

    pub async fn approve(&self, namespace: &str, plan: &str, dry_run: bool) -> Result<()> {
        Ok(self.cluster.approve(namespace, plan, dry_run).await?)
    }
}
