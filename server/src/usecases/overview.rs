//! What runs where, and what needs attention.

use std::collections::BTreeSet;

use futures::future::try_join_all;
use shared::{
    api::{ChangedKind, Finding, Fix, Overview},
    doctor::{Survey, overview},
    environment::has_references,
    objects::{Namespace, Object, SubscriptionPolicy, Unreadable},
};

use super::{
    Berth, Error, Result,
    survey::{names, with_nodes},
};
use crate::cluster::{ClusterError, Selection, optional, visible};

impl Berth {
    /// `None` means all namespaces.
    pub async fn overview(&self, scope: Option<&str>) -> Result<Overview> {
        let survey = self.noting_unreadable().survey_everything(scope).await?;
        let mut overview = overview(&survey);
        self.mark_editable(overview.findings.iter_mut().flat_map(Finding::fixes_mut).collect()).await?;
        // A policy is for the whole cluster, which one namespace's Overview doesn't show.
        overview.policy_fix.take_if(|_| scope.is_some());
        if let Some(fix) = &mut overview.policy_fix {
            fix.may_edit = self.cluster.may_create(ChangedKind::SubscriptionPolicy, None).await?;
            fix.lacks_crd =
                survey.policies.list().is_empty() && !self.cluster.serves::<SubscriptionPolicy>().await?;
        }
        // It could clash with one that this user can't see.
        overview.policy_fix.take_if(|fix| survey.policies.all.is_none() && !fix.lacks_crd);
        Ok(overview)
    }

    /// Says in each fix whether the user may make it.
    pub(super) async fn mark_editable(&self, mut fixes: Vec<&mut Fix>) -> Result<()> {
        for kind in fixes.iter().map(|fix| fix.kind).collect::<BTreeSet<_>>() {
            let namespaces =
                fixes.iter().filter(|fix| fix.kind == kind).map(|fix| fix.target.namespace.clone());
            let namespaces: BTreeSet<String> = namespaces.collect();
            let editable = self
                .cluster
                .namespaces_to_edit(kind, namespaces.iter().map(String::as_str).collect())
                .await?;
            for fix in fixes.iter_mut().filter(|fix| fix.kind == kind) {
                fix.target.may_edit = editable.contains(fix.target.namespace.as_str());
            }
        }
        Ok(())
    }

    async fn survey_everything(&self, scope: Option<&str>) -> Result<Survey> {
        let (operators, hosting, nodes, unscheduled, rivals, controller_faults, policies, components) = tokio::join!(
            self.read_operators(scope),
            self.hosting_with_vms(scope),
            self.read_nodes(None),
            self.cluster.select(Selection::all(scope).with_fields("spec.nodeName=")),
            self.rivals(scope),
            self.cluster.controller_faults(),
            self.policies(scope),
            Box::pin(self.all_components(scope)),
        );
        if let (Err(error @ ClusterError::Forbidden(_)), Err(_)) = (&operators, &hosting) {
            return Err(error.clone().into());
        }
        // Either half is worth showing without the other.
        let is_forbidden = |error: Option<&ClusterError>| matches!(error, Some(ClusterError::Forbidden(_)));
        let halves = [
            (is_forbidden(operators.as_ref().err()), Survey::SUBSCRIPTIONS),
            (is_forbidden(hosting.as_ref().err()), "NodePools"),
        ];
        let without_operators =
            || Survey { pods: Some(Vec::new()), groups: Some(Vec::new()), ..Survey::default() };
        let mut survey = with_nodes(visible(operators)?.unwrap_or_else(without_operators), nodes?);
        survey.unseen.extend(halves.into_iter().filter(|(is_unseen, _)| *is_unseen).map(|(_, kind)| kind));
        (survey.policies, survey.components) = (policies?, components?);
        survey.hosting = visible(hosting)?.unwrap_or_default();
        match optional(unscheduled)? {
            Some(pods) => survey.unscheduled_pods = pods,
            None => survey.pods = None,
        }
        survey.unreadable = self.cluster.unreadable();
        if let Some(name) = scope.filter(|name| {
            survey.unreadable::<Namespace>("", name).is_none()
                && !survey.unseen.contains(Survey::NAMESPACES)
                && !survey.namespaces.contains_key(*name)
        }) {
            return Err(Error::NotFound(format!("There is no namespace {name}.")));
        }

        let subscriptions = survey.snapshots.values().flat_map(|it| &it.subscriptions);
        let referring =
            names(subscriptions.filter(|it| has_references(it.config())).map(|it| it.namespace()));
        let sources = try_join_all(referring.iter().map(|namespace| self.env_sources(namespace))).await?;
        // All namespaces are listed, whatever the scope.
        let is_relevant = |it: &Unreadable| !it.is::<Namespace>() || scope.is_none_or(|name| it.name == name);
        let unreadable = self.cluster.unreadable().into_iter().filter(is_relevant).collect();
        Ok(Survey { sources, rivals, controller_faults, unreadable, ..survey })
    }
}
