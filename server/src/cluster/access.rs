//! Asking the cluster who the user is, and what they may do.

use futures::future::try_join_all;
use k8s_openapi::api::{
    authentication::v1::SelfSubjectReview,
    authorization::v1::{ResourceAttributes, SelfSubjectAccessReview, SelfSubjectAccessReviewSpec},
};
use kube::{Api, api::PostParams};
use shared::{objects::OLM_GROUP, views::Editable};

use super::{Cluster, ClusterError, call};

impl Cluster {
    pub async fn user_name(&self) -> Option<String> {
        let (api, options, question) =
            (Api::all(self.client.clone()), PostParams::default(), SelfSubjectReview::default());
        call(|| api.create(&options, &question)).await.ok()?.status?.user_info?.username
    }

    /// Which of these Subscriptions the user may patch. A role may name single ones.
    pub async fn editable(&self, namespace: &str, names: &[String]) -> Result<Editable, ClusterError> {
        if self.may_patch(namespace, "subscriptions", None, None).await? {
            return Ok(Editable { all: true, ..Editable::default() });
        }
        let allowed = try_join_all(
            names.iter().map(|name| self.may_patch(namespace, "subscriptions", None, Some(name))),
        )
        .await?;
        let names = names.iter().zip(allowed).filter(|(_, allowed)| *allowed).map(|(name, _)| name.clone());
        Ok(Editable { all: false, names: names.collect() })
    }

    pub async fn may_unstick(&self, namespace: &str) -> Result<bool, ClusterError> {
        self.may_patch(namespace, "clusterserviceversions", Some("status"), None).await
    }

    async fn may_patch(
        &self,
        namespace: &str,
        resource: &str,
        subresource: Option<&str>,
        name: Option<&String>,
    ) -> Result<bool, ClusterError> {
        let attributes = ResourceAttributes {
            verb: Some("patch".to_owned()),
            group: Some(OLM_GROUP.to_owned()),
            resource: Some(resource.to_owned()),
            subresource: subresource.map(str::to_owned),
            namespace: Some(namespace.to_owned()),
            name: name.cloned(),
            ..ResourceAttributes::default()
        };
        let spec = SelfSubjectAccessReviewSpec {
            resource_attributes: Some(attributes),
            non_resource_attributes: None,
        };
        let question = SelfSubjectAccessReview { spec, ..SelfSubjectAccessReview::default() };
        let (api, options) = (Api::all(self.client.clone()), PostParams::default());
        Ok(call(|| api.create(&options, &question)).await?.status.is_some_and(|status| status.allowed))
    }
}
