//! Following an install, and approving it.

use std::sync::Arc;

use futures::Stream;
use shared::{
    api::Installation,
    install::{Backstage, installation},
    objects::{OperatorGroup, PlanDetails, UnpackPod},
};

use super::{
    Berth, Error, Result,
    live::{Follow, follow},
    subscription,
};
use crate::cluster::{Changes, Cluster, Mirror, optional};

impl Berth {
    pub async fn installation(&self, namespace: &str, name: &str) -> Result<Installation> {
        let views = std::pin::pin!(self.follow_installation(namespace, name));
        futures::StreamExt::into_future(views).await.0.unwrap_or(Err(Error::Interrupted))
    }

    pub fn follow_installation(
        &self,
        namespace: &str,
        name: &str,
    ) -> impl Stream<Item = Result<Installation>> + Send + use<> {
        let (cluster, scope, changes) = (&self.cluster, Some(namespace), Arc::default());
        let follower = Follower {
            tab: subscription::Follower::new(cluster, namespace, name, &changes),
            plans: Mirror::new(cluster, scope, &changes),
            groups: Mirror::new(cluster, scope, &changes),
            unpacking: None,
            may_approve: None,
            cluster: cluster.clone(),
            changes: changes.clone(),
        };
        follow(follower, changes)
    }

    pub async fn approve(&self, namespace: &str, plan: &str, dry_run: bool) -> Result<()> {
        self.cluster.approve(namespace, plan, dry_run).await?;
        tracing::info!(namespace, plan, dry_run, "approved an InstallPlan");
        Ok(())
    }
}

struct Follower {
    tab: subscription::Follower,
    plans: Mirror<PlanDetails>,
    groups: Mirror<OperatorGroup>,
    /// Started once the Subscription has told where its catalog is.
    unpacking: Option<Mirror<UnpackPod>>,
    may_approve: Option<bool>,
    cluster: Cluster,
    changes: Arc<Changes>,
}

impl Follow for Follower {
    type View = Installation;

    async fn view(&mut self) -> Option<Result<Installation>> {
        let (view, snapshot) = match self.tab.view_with_snapshot().await? {
            Ok(both) => both,
            Err(error) => return Some(Err(error)),
        };
        let catalog_namespace = snapshot.subscription(&view.name).map(|it| it.spec.source_namespace.as_str());
        let catalog_namespace = catalog_namespace
            .filter(|name| shared::validate::names::dns_label(name).is_ok())
            .unwrap_or(&view.namespace);
        let unpacking = self
            .unpacking
            .get_or_insert_with(|| Mirror::new(&self.cluster, Some(catalog_namespace), &self.changes));
        let (plans, groups, unpack_pods) =
            (self.plans.read(None)?, self.groups.read(None)?, unpacking.read(None)?);
        let whole = async {
            let may_approve = match self.may_approve {
                Some(known) => known,
                None => *self.may_approve.insert(self.cluster.may_approve(&view.namespace).await?),
            };
            let backstage = Backstage {
                plans: optional(plans)?.unwrap_or_default(),
                groups: optional(groups)?,
                unpack_pods: optional(unpack_pods)?,
                may_approve,
            };
            Ok(installation(view, &snapshot, &backstage))
        };
        Some(whole.await)
    }
}
