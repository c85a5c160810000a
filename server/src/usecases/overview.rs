//! What runs where, and what needs attention.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use k8s_openapi::api::core::v1::Namespace;
use shared::{
    api::Overview,
    doctor::{Survey, overview},
    environment::has_references,
    objects::{Object, Subscription},
    scheduling::{Admission, Fleet},
    validate::names::dns_label,
};

use super::{Berth, Result};
use crate::cluster::{ClusterError, optional, visible};

impl Berth {
    /// `None` means all namespaces.
    pub async fn overview(&self, scope: Option<&str>) -> Result<Overview> {
        let mut overview = overview(&self.survey(scope).await?);
        let kinds: BTreeSet<_> =
            overview.findings.iter().filter_map(|it| Some(it.fix.as_ref()?.kind)).collect();
        for kind in kinds {
            let mut fixes: Vec<_> = overview
                .findings
                .iter_mut()
                .filter_map(|it| it.fix.as_mut())
                .filter(|fix| fix.kind == kind)
                .collect();
            let namespaces: Vec<String> = fixes.iter().map(|fix| fix.target.namespace.clone()).collect();
            let editable = self
                .cluster
                .namespaces_to_patch(kind, namespaces.iter().map(String::as_str).collect())
                .await?;
            fixes
                .iter_mut()
                .for_each(|fix| fix.target.may_edit = editable.contains(fix.target.namespace.as_str()));
        }
        Ok(overview)
    }

    async fn survey(&self, scope: Option<&str>) -> Result<Survey> {
        let cluster = &self.cluster;
        let (snapshot, hosting, pods, groups, nodes, admission, rivals) = tokio::join!(
            cluster.snapshot_of(scope),
            self.hosting(scope),
            cluster.list(scope),
            cluster.list(scope),
            cluster.list(None),
            self.cluster_admission(),
            self.rivals(scope),
        );
        let mut survey = Survey { admission: admission?, rivals, ..Survey::default() };
        // Either half is worth showing without the other.
        match (snapshot, hosting) {
            (Err(error @ ClusterError::Forbidden(_)), Err(_)) => return Err(error.into()),
            (snapshot, hosting) => {
                survey
                    .unseen
                    .extend(matches!(snapshot, Err(ClusterError::Forbidden(_))).then_some("Subscriptions"));
                survey
                    .unseen
                    .extend(matches!(hosting, Err(ClusterError::Forbidden(_))).then_some("NodePools"));
                survey.snapshots = visible(snapshot)?.unwrap_or_default().by_namespace();
                survey.hosting = visible(hosting)?.unwrap_or_default();
            }
        }
        survey.pods = optional(pods)?;
        survey.groups = optional(
            groups.or_else(|error| if error == ClusterError::NoOlm { Ok(Vec::new()) } else { Err(error) }),
        )?;
        survey.fleet = optional(nodes)?.map(|nodes| Fleet::new(&nodes));
        self.read_referenced(survey, scope).await
    }

    /// Reads what only the objects in `survey` can point to.
    async fn read_referenced(&self, mut survey: Survey, scope: Option<&str>) -> Result<Survey> {
        let cluster = &self.cluster;
        let namespaces_from = |reference: fn(&Subscription) -> Option<&str>| -> BTreeSet<String> {
            let subscriptions = survey.snapshots.values().flat_map(|it| &it.subscriptions);
            subscriptions
                .filter_map(|it| reference(it))
                .filter(|name| dns_label(name).is_ok())
                .map(str::to_owned)
                .collect()
        };
        let catalogs = namespaces_from(|it| it.awaits_bundle().then_some(&it.spec.source_namespace));
        let referring = namespaces_from(|it| has_references(it.config()).then(|| it.namespace()));
        let vm_namespaces = survey
            .hosting
            .local_pools()
            .map(|pool| pool.vm_namespace())
            .filter(|name| dns_label(name).is_ok())
            .collect();
        let launchers = async {
            match scope {
                None if !survey.hosting.pools.is_empty() => optional(cluster.list(None).await),
                _ => cluster.list_across(&vm_namespaces).await.map(Some),
            }
        };
        let namespaces = async {
            match survey.admission {
                Admission::Kubernetes => Ok(None),
                Admission::OpenShift { .. } => optional(cluster.list::<Namespace>(None).await),
            }
        };
        let sources = try_join_all(referring.iter().map(|namespace| self.env_sources(namespace)));
        let (unpack_pods, launchers, namespaces, sources) =
            tokio::join!(cluster.list_across(&catalogs), launchers, namespaces, sources);
        (survey.unpack_pods, survey.hosting.launchers, survey.sources) = (unpack_pods?, launchers?, sources?);
        survey.namespaces = namespaces?
            .iter()
            .flatten()
            .map(|it| (it.name().to_owned(), it.metadata.annotations.clone().unwrap_or_default()))
            .collect();
        Ok(survey)
    }
}
