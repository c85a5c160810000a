//! Reading all that the one judgement of health needs. Every page and command starts here.

use std::{collections::BTreeSet, sync::Arc};

use k8s_openapi::jiff::Timestamp;
use shared::{
    health::{Clock, Survey},
    objects::{CATALOG_LABEL, CatalogSource, Hosting, Namespace, Object, Pod, Subscription, Unreadable},
    scheduling::Fleet,
    validate::names::dns_label,
};

use super::{Berth, Error, Result};
use crate::cluster::{ClusterError, Listing, Selection, optional, visible};

impl Berth {
    /// `None` means all namespaces.
    pub(super) async fn survey_operators(&self, scope: Option<&str>) -> Result<Survey> {
        let berth = self.noting_unreadable();
        let (operators, nodes, policies) =
            tokio::join!(berth.read_operators(scope), berth.read_nodes(scope), berth.policies(scope));
        let survey = with_nodes(operators?, nodes?);
        Ok(Survey { unreadable: berth.cluster.unreadable(), policies: policies?, ..survey })
    }

    pub(super) async fn survey_pools(&self, scope: Option<&str>) -> Result<Survey> {
        // VMs are in other namespaces than their pools.
        let berth = self.noting_unreadable();
        let (hosting, nodes) = tokio::join!(berth.hosting_with_vms(scope), berth.read_nodes(None));
        Ok(Survey { hosting: hosting?, unreadable: berth.cluster.unreadable(), ..nodes? })
    }

    pub(super) async fn read_operators(
        &self,
        scope: Option<&str>,
    ) -> std::result::Result<Survey, ClusterError> {
        let cluster = &self.cluster;
        let subscriptions = cluster.list::<Subscription>(scope).await?;
        let own = names(subscriptions.iter().map(|it| it.namespace()).chain(scope));
        let unpacking = names(
            subscriptions.iter().filter(|it| it.awaits_bundle()).map(|it| it.spec.source_namespace.as_str()),
        );
        let (snapshot, pods, groups, catalogs, unpack_pods) = tokio::join!(
            cluster.snapshot_with(scope, async { Ok(subscriptions.clone()) }),
            cluster.list_among::<Pod>(&own),
            cluster.list(scope),
            self.catalogs(scope, &subscriptions),
            cluster.list_among(&unpacking),
        );
        let mut survey =
            Survey { snapshots: snapshot?.by_namespace(), groups: visible(groups)?, ..Survey::default() };
        survey.catalogs = noting(&mut survey, Survey::CATALOGS, catalogs)?;
        survey.unpack_pods = noting(&mut survey, Survey::UNPACK_PODS, unpack_pods)?;

        // A CSV that has no Subscription can be in a namespace that has none.
        let more = names(survey.snapshots.keys().filter(|name| !own.contains(*name)).map(String::as_str));
        let unready =
            names(survey.catalogs.iter().filter(|it| it.connection != "READY").map(|it| it.namespace()));
        let (more_pods, catalog_pods) = tokio::join!(
            cluster.list_among(&more),
            cluster.select_among(Selection::all(None).labelled(CATALOG_LABEL), &unready)
        );
        survey.pods = optional(pods)?.zip(optional(more_pods)?).map(|(pods, more)| [pods, more].concat());
        survey.catalog_pods = optional(catalog_pods)?.unwrap_or_default();
        Ok(survey)
    }

    /// Those in `scope`, and those that its Subscriptions use.
    async fn catalogs(
        &self,
        scope: Option<&str>,
        subscriptions: &[Arc<Subscription>],
    ) -> Listing<CatalogSource> {
        let Some(scope) = scope else { return self.cluster.list(None).await };
        let namespaces =
            names(subscriptions.iter().map(|it| it.spec.source_namespace.as_str()).chain([scope]));
        let mut catalogs = self.cluster.list_among::<CatalogSource>(&namespaces).await?;
        catalogs.retain(|catalog| {
            let uses_it = |it: &Arc<Subscription>| {
                it.spec.source == catalog.name() && it.spec.source_namespace == catalog.namespace()
            };
            catalog.namespace() == scope || subscriptions.iter().any(uses_it)
        });
        Ok(catalogs)
    }

    /// The nodes, and what admission adds to the pods of `namespace`, or of every namespace.
    pub(super) async fn read_nodes(&self, namespace: Option<&str>) -> Result<Survey> {
        let (nodes, survey) = tokio::join!(self.cluster.list(None), self.read_admission(namespace));
        Ok(Survey { fleet: optional(nodes)?.map(|nodes| Fleet::new(&nodes)), ..survey? })
    }

    pub(super) async fn read_admission(&self, namespace: Option<&str>) -> Result<Survey> {
        let (admission, namespaces) = tokio::join!(
            self.cluster_admission(),
            self.cluster.select::<Namespace>(Selection::named(namespace))
        );
        let mut survey =
            Survey { clock: Clock::at(Timestamp::now()), admission: admission?, ..Survey::default() };
        let annotations =
            |it: &Arc<Namespace>| (it.name().to_owned(), it.metadata.annotations.clone().unwrap_or_default());
        survey.namespaces =
            noting(&mut survey, Survey::NAMESPACES, namespaces)?.iter().map(annotations).collect();
        Ok(survey)
    }

    /// With the pods of every cluster's VMs or, for a user who may not list those, of these clusters' own.
    pub(super) async fn hosting_with_vms(
        &self,
        scope: Option<&str>,
    ) -> std::result::Result<Hosting, ClusterError> {
        let hosting = self.hosting(scope).await?;
        let own: Vec<String> = hosting.local_pools().map(|pool| pool.vm_namespace()).collect();
        let launchers = match self.cluster.list(None).await {
            Err(ClusterError::Forbidden(_)) if scope.is_some() => {
                self.cluster.list_among(&names(own.iter().map(String::as_str))).await
            }
            listing => listing,
        };
        Ok(Hosting { launchers: optional(launchers)?, ..hosting })
    }
}

/// Where the object that a page is for is missing from its list.
pub(super) fn absence<T: Object>(unreadable: &[Unreadable], namespace: &str, name: &str) -> Error {
    match unreadable.iter().find(|it| it.is_named::<T>(namespace, name)) {
        Some(object) => ClusterError::Failed(object.to_string()).into(),
        None => Error::NotFound(format!("The namespace {namespace} has no {} {name}.", T::KIND)),
    }
}

/// `nodes` is from [`Berth::read_nodes`].
pub(super) fn with_nodes(mut survey: Survey, nodes: Survey) -> Survey {
    survey.unseen.extend(nodes.unseen);
    Survey {
        clock: Clock::at(Timestamp::now()),
        fleet: nodes.fleet,
        admission: nodes.admission,
        namespaces: nodes.namespaces,
        ..survey
    }
}

/// Nothing where the cluster lacks the kind, or the user may not list it. The survey then notes the latter.
pub(super) fn noting<T>(survey: &mut Survey, kind: &'static str, listing: Listing<T>) -> Listing<T> {
    survey.unseen.extend(matches!(listing, Err(ClusterError::Forbidden(_))).then_some(kind));
    Ok(visible(listing)?.unwrap_or_default())
}

/// Those that can be a namespace's, since they come from objects and go into addresses.
pub(super) fn names<'a>(all: impl IntoIterator<Item = &'a str>) -> BTreeSet<String> {
    all.into_iter().filter(|name| dns_label(name).is_ok()).map(str::to_owned).collect()
}
