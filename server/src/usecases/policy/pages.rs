//! Reading policies, with the operators that they match.

use std::{cmp::Reverse, collections::BTreeMap};

use shared::{
    api::{ChangedKind, PolicyList, PolicyPreview, PolicyView},
    objects::{Object, Snapshot, SubscriptionPolicy},
    policy_save::{Manifest, Operators},
    text, views,
};

use crate::{
    cluster::{ClusterError, optional},
    usecases::{Berth, Error, Result},
};

const KIND: ChangedKind = ChangedKind::SubscriptionPolicy;

pub(super) fn forbidden() -> Error {
    ClusterError::Forbidden("You may not list SubscriptionPolicies.".to_owned()).into()
}

impl Berth {
    pub async fn policy_list(&self) -> Result<PolicyList> {
        let berth = self.noting_unreadable();
        let (stored, may_create) = tokio::try_join!(berth.policies_to_apply(None), async {
            Ok(self.cluster.may_create(KIND, None).await?)
        })?;
        let is_forbidden = stored.policies.all.is_none();
        if stored.lacks_crd || (is_forbidden && !self.cluster.serves::<SubscriptionPolicy>().await?) {
            let may_install = self.cluster.may_create(ChangedKind::CustomResourceDefinition, None).await?;
            return Ok(PolicyList { may_install, may_create, ..PolicyList::default() });
        } else if is_forbidden {
            return Err(forbidden());
        }
        let snapshots = if stored.objects.is_empty() {
            Some(BTreeMap::new())
        } else {
            optional(berth.all_snapshots().await)?
        };
        let unreadable = berth.cluster.unreadable();
        let operators = snapshots.as_ref().map(|snapshots| Operators { snapshots, unreadable: &unreadable });
        let summary = |it: &SubscriptionPolicy| {
            views::policy_summary(
                it,
                operators.map(|all| all.compliance(&stored.policies, it.name())).as_deref(),
            )
        };
        let mut policies: Vec<_> =
            stored.objects.iter().filter(|it| !it.is_being_deleted()).map(|it| summary(it)).collect();
        policies.sort_by_key(|it| Reverse(it.priority));
        let notices = views::policy_notices(&stored.policies, operators, &unreadable);
        Ok(PolicyList { installed: true, may_install: false, may_create, policies, notices })
    }

    pub async fn policy(&self, name: &str) -> Result<PolicyView> {
        let berth = self.noting_unreadable();
        let (stored, snapshots, may_edit, may_delete, events) = tokio::join!(
            berth.policies_to_apply(None),
            berth.all_snapshots(),
            self.cluster.may_patch(KIND, None, Some(name)),
            self.cluster.may_do("delete", KIND, None, Some(name)),
            self.recent_events(KIND, "", name),
        );
        let (stored, unreadable) = (stored?, berth.cluster.unreadable());
        stored.policies.all.as_ref().ok_or_else(forbidden)?;
        let object = stored
            .objects
            .iter()
            .find(|it| it.name() == name && !it.is_being_deleted())
            .ok_or_else(|| berth.no_policy(name))?;
        let snapshots = optional(snapshots)?;
        let operators = snapshots.as_ref().map(|snapshots| Operators { snapshots, unreadable: &unreadable });
        Ok(PolicyView {
            may_edit: may_edit?,
            may_delete: may_delete?,
            notices: views::policy_notices(&stored.policies, operators, &unreadable),
            events,
            ..views::policy(object, &stored.policies, operators)
        })
    }

    /// Takes only the rights to list. It fails rather than answer from a part of the cluster.
    pub async fn preview_policies(&self, manifests: &[Manifest]) -> Result<PolicyPreview> {
        let berth = self.noting_unreadable();
        let (stored, snapshots) = tokio::join!(berth.stored_policies(), berth.all_snapshots());
        let (mut policies, snapshots) = (berth.with_nodes(stored?.policies, None).await?, snapshots?);
        if policies.all.is_none() && !self.cluster.serves::<SubscriptionPolicy>().await? {
            policies.all = Some(Vec::new());
        }
        let mut unseen = policies.unseen();
        unseen.extend(snapshots.values().any(|it| it.csvs.is_none()).then_some("ClusterServiceVersions"));
        if !unseen.is_empty() {
            let message =
                format!("A preview takes the right to list {}, which you lack.", text::list(unseen));
            return Err(ClusterError::Forbidden(message).into());
        }
        Ok(views::policy_preview(
            &policies,
            manifests,
            Operators { snapshots: &snapshots, unreadable: &berth.cluster.unreadable() },
        ))
    }

    pub(super) async fn all_snapshots(
        &self,
    ) -> std::result::Result<BTreeMap<String, Snapshot>, ClusterError> {
        Ok(self.cluster.snapshot_with(None, self.cluster.list(None)).await?.by_namespace())
    }

    pub(super) fn no_policy(&self, name: &str) -> Error {
        match self.cluster.unreadable().iter().find(|it| it.is_named::<SubscriptionPolicy>("", name)) {
            Some(object) => ClusterError::Failed(object.to_string()).into(),
            None => Error::no_policy(name),
        }
    }
}
