//! Asking the cluster who the user is, and what they may do.

use std::collections::BTreeSet;

use futures::{TryFutureExt, future::try_join_all};
use k8s_openapi::Resource;
use k8s_openapi::api::{
    authentication::v1::SelfSubjectReview,
    authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec},
};
use kube::{Api, api::PostParams};
use shared::{
    api::ChangedKind,
    objects::{OLM_GROUP, Scheduler, SubscriptionPolicy},
    views::Editable,
};

use super::{Cluster, ClusterError, kinds, lock, visible};

const CSVS: &str = "clusterserviceversions";

impl Cluster {
    /// Asked once. `None` on a cluster too old to say; it refuses bad credentials all the same.
    pub async fn user(&self) -> Result<Option<String>, ClusterError> {
        self.credentials.login().user.get_or_try_init(|| self.ask_for_user()).await.cloned()
    }

    /// Fails unless the cluster accepts the credentials now.
    pub async fn authenticate(&self) -> Result<(), ClusterError> {
        let user = self.ask_for_user().await?;
        self.credentials.login().user.get_or_init(async || user).await;
        Ok(())
    }

    async fn ask_for_user(&self) -> Result<Option<String>, ClusterError> {
        let (api, options, question) =
            (Api::all(self.client.clone()), PostParams::default(), SelfSubjectReview::default());
        Ok(visible(self.call(|| api.create(&options, &question)).await)?
            .and_then(|it| it.status?.user_info?.username))
    }

    /// The user, where the cluster has been asked already.
    pub fn known_user(&self) -> Option<String> {
        self.credentials.login().user.get()?.clone()
    }

    /// Which of these Subscriptions the user may patch. A role may name single ones.
    pub async fn editable(&self, namespace: &str, names: &[String]) -> Result<Editable, ClusterError> {
        let may_patch = |name| self.may_patch(ChangedKind::Subscription, Some(namespace), name);
        if may_patch(None).await? {
            return Ok(Editable { all: true, ..Editable::default() });
        }
        let allowed = try_join_all(names.iter().map(|name| may_patch(Some(name)))).await?;
        let names = names.iter().zip(allowed).filter(|(_, allowed)| *allowed).map(|(name, _)| name.clone());
        Ok(Editable { all: false, names: names.collect() })
    }

    /// Those of `namespaces` in which the user may patch this kind, or delete it where it is Jobs.
    pub async fn namespaces_to_edit<'a>(
        &self,
        kind: ChangedKind,
        namespaces: BTreeSet<&'a str>,
    ) -> Result<BTreeSet<&'a str>, ClusterError> {
        let verb = if kind == ChangedKind::Job { "delete" } else { "patch" };
        if namespaces.is_empty() || self.may_do(verb, kind, None, None).await? {
            return Ok(namespaces);
        }
        let questions: Vec<_> =
            namespaces.iter().map(|namespace| self.may_do(verb, kind, Some(namespace), None)).collect();
        let allowed = try_join_all(questions).await?;
        Ok(namespaces
            .into_iter()
            .zip(allowed)
            .filter(|(_, allowed)| *allowed)
            .map(|(namespace, _)| namespace)
            .collect())
    }

    pub async fn may_patch(
        &self,
        kind: ChangedKind,
        namespace: Option<&str>,
        name: Option<&str>,
    ) -> Result<bool, ClusterError> {
        self.may_do("patch", kind, namespace, name).await
    }

    pub async fn may_patch_everything(&self) -> Result<bool, ClusterError> {
        self.may(ResourceAttributes { group: Some("*".to_owned()), ..olm("*", "*", None) }).await
    }

    pub async fn may_do(
        &self,
        verb: &str,
        kind: ChangedKind,
        namespace: Option<&str>,
        name: Option<&str>,
    ) -> Result<bool, ClusterError> {
        let resource = kinds::resource(kind);
        self.may(ResourceAttributes {
            group: Some(resource.group),
            name: name.map(str::to_owned),
            ..olm(verb, &resource.plural, namespace)
        })
        .await
    }

    pub async fn may_unstick(&self, namespace: &str) -> Result<bool, ClusterError> {
        self.may(ResourceAttributes {
            subresource: Some("status".to_owned()),
            ..olm("patch", CSVS, Some(namespace))
        })
        .await
    }

    pub async fn may_approve(&self, namespace: &str) -> Result<bool, ClusterError> {
        self.may(olm("patch", "installplans", Some(namespace))).await
    }

    pub async fn may_delete_csvs(&self, namespace: Option<&str>) -> Result<bool, ClusterError> {
        self.may(olm("delete", CSVS, namespace)).await
    }

    pub async fn may_uninstall(&self, namespace: Option<&str>) -> Result<bool, ClusterError> {
        Ok(tokio::try_join!(
            self.may(olm("delete", "subscriptions", namespace)),
            self.may_delete_csvs(namespace)
        )? == (true, true))
    }

    pub async fn may_create(&self, kind: ChangedKind, namespace: Option<&str>) -> Result<bool, ClusterError> {
        self.may_do("create", kind, namespace, None).await
    }

    /// Those that the controller needs in all namespaces, such as "list clusterserviceversions".
    pub async fn missing_controller_rights(&self) -> Result<Vec<String>, ClusterError> {
        let read = [
            (OLM_GROUP, "subscriptions"),
            (OLM_GROUP, CSVS),
            (OLM_GROUP, "installplans"),
            ("apps", "deployments"),
        ];
        self.missing_rights(
            &read,
            &[(OLM_GROUP, "subscriptions"), (OLM_GROUP, "clusterserviceversions/status")],
        )
        .await
    }

    /// Those that it needs beside them, to apply policies.
    pub async fn missing_policy_rights(&self) -> Result<Vec<String>, ClusterError> {
        let mut read =
            vec![(SubscriptionPolicy::GROUP, "subscriptionpolicies"), ("", "namespaces"), ("", "nodes")];
        read.extend(self.serves::<Scheduler>().await?.then_some((Scheduler::GROUP, "schedulers")));
        self.missing_rights(&read, &[(SubscriptionPolicy::GROUP, "subscriptionpolicies/status")]).await
    }

    /// Each resource comes with its group.
    async fn missing_rights(
        &self,
        read: &[(&str, &str)],
        patched: &[(&str, &str)],
    ) -> Result<Vec<String>, ClusterError> {
        let mut needed: Vec<_> = read
            .iter()
            .flat_map(|&(group, resource)| ["list", "watch"].map(|verb| (verb, group, resource)))
            .collect();
        needed.extend(patched.iter().map(|&(group, resource)| ("patch", group, resource)));
        let mut questions = Vec::new();
        for (verb, group, path) in needed {
            let (resource, subresource) = path.split_once('/').unwrap_or((path, ""));
            let attributes = ResourceAttributes {
                group: Some(group.to_owned()),
                subresource: Some(subresource.to_owned()),
                ..olm(verb, resource, None)
            };
            questions.push(
                self.may(attributes).map_ok(move |allowed| (!allowed).then(|| format!("{verb} {path}"))),
            );
        }
        Ok(try_join_all(questions).await?.into_iter().flatten().collect())
    }

    async fn may(&self, attributes: ResourceAttributes) -> Result<bool, ClusterError> {
        let key = format!("{attributes:?}");
        if let Some(known) =
            self.watching.as_ref().and_then(|watching| lock(&watching.rights).get(&key).copied())
        {
            return Ok(known);
        }
        let spec = SelfSubjectAccessReviewSpec {
            resource_attributes: Some(attributes),
            non_resource_attributes: None,
        };
        let question = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
        let (api, options) = (Api::all(self.client.clone()), PostParams::default());
        let allowed =
            self.call(|| api.create(&options, &question)).await?.status.is_some_and(|status| status.allowed);
        if let Some(watching) = &self.watching {
            lock(&watching.rights).insert(key, allowed);
        }
        Ok(allowed)
    }
}

fn olm(verb: &str, resource: &str, namespace: Option<&str>) -> ResourceAttributes {
    ResourceAttributes {
        verb: Some(verb.to_owned()),
        group: Some(OLM_GROUP.to_owned()),
        resource: Some(resource.to_owned()),
        namespace: namespace.map(str::to_owned),
        ..ResourceAttributes::default()
    }
}
