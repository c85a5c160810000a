//! Single reads that fill pickers and the Details tab.

use base64::{Engine, prelude::BASE64_STANDARD};
use shared::{
    api::{ChangedKind, CsvView, Namespaces, NodeTraits, RecentEvent},
    health::Survey,
    objects::{Csv, CsvDetails, Subscription},
    views,
};

use super::{Berth, Error, Result, side_by_side};
use crate::cluster::{ClusterError, Image, optional, visible};

impl Berth {
    pub async fn namespaces(&self) -> Result<Namespaces> {
        Ok(Namespaces { names: self.cluster.namespace_names().await? })
    }

    /// `context` is that of Berth's own kubeconfig. A pod has none and sees only a Service's address, so there OpenShift is asked.
    pub async fn cluster_name(&self, context: Option<&str>) -> Option<String> {
        if let Some(name) = views::cluster_name(&self.cluster.address, context) {
            return Some(name);
        }
        let infrastructure = self
            .platform_config(["config.openshift.io/v1", "Infrastructure", "infrastructures"])
            .await
            .ok()?;
        views::cluster_name(infrastructure.status["apiServerURL"].as_str()?, None)
    }

    /// Where the caller may list Subscriptions. Kubernetes can't be asked for those, so each namespace is tried. `own`
    /// has Berth's own rights, and only supplies the names to try.
    pub async fn usable_namespaces(&self, own: &Self) -> Result<Namespaces> {
        let (user, all, subscriptions) = tokio::join!(
            self.cluster.user(),
            own.cluster.namespace_names(),
            own.cluster.list::<Subscription>(None)
        );
        let (user, subscriptions) = (user?, visible(subscriptions)?.unwrap_or_default());
        let home = views::home_namespace(user.as_deref(), self.cluster.default_namespace());
        let candidates = views::namespaces_to_try(home, &subscriptions, &optional(all)?.unwrap_or_default());
        let may_list = |name| self.cluster.may_do("list", ChangedKind::Subscription, Some(name), None);
        let answers = side_by_side(candidates.iter().map(|name| may_list(name)).collect()).await;
        let mut names = Vec::new();
        for (name, allowed) in candidates.iter().zip(answers) {
            names.extend(allowed?.then(|| name.clone()));
        }
        Ok(Namespaces { names })
    }

    /// `None` where they can't be listed, which spoils no page.
    pub(super) async fn recent_events(
        &self,
        kind: ChangedKind,
        namespace: &str,
        name: &str,
    ) -> Option<Vec<RecentEvent>> {
        Some(views::recent_events(&self.cluster.events_of(kind, namespace, name).await.ok()?))
    }

    pub async fn node_traits(&self) -> Result<NodeTraits> {
        Ok(views::node_traits(&self.cluster.list(None).await?))
    }

    pub async fn csv(&self, namespace: &str, name: &str) -> Result<CsvView> {
        let (csv, details, may_delete) = tokio::try_join!(
            self.cluster.get::<Csv>(namespace, name),
            self.cluster.get::<CsvDetails>(namespace, name),
            self.cluster.may_delete_csvs(Some(namespace))
        )?;
        let survey = match self.survey_operators(Some(namespace)).await {
            Err(Error::Cluster(ClusterError::Forbidden(_))) => Survey::default(),
            survey => survey?,
        };
        Ok(views::csv_in(&survey, &csv, &details, may_delete))
    }

    pub async fn icon(&self, namespace: &str, name: &str) -> Result<Image> {
        let details: CsvDetails = self.cluster.get(namespace, name).await?;
        let image = details.spec.icon.into_iter().filter(|icon| icon.is_image()).find_map(|icon| {
            let bytes =
                BASE64_STANDARD.decode(icon.base64data.split_whitespace().collect::<String>()).ok()?;
            Some(Image { media_type: icon.mediatype, bytes })
        });
        image.ok_or_else(|| Error::NotFound(format!("{name} has no icon.")))
    }
}
