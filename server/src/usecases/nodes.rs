//! What runs on each group of nodes, and what a change to some nodes would do.

use futures::future::join_all;
use shared::{
    api::{Nodes, TypedChange, WhatIf},
    doctor,
    health::Survey,
    objects::{Snapshot, WorkloadController},
    views,
    what_if::WorkloadSurvey,
};

use super::{Berth, Error, Result, survey::noting};
use crate::cluster::{ClusterError, Selection, visible};

impl Berth {
    pub async fn nodes(&self) -> Result<Nodes> {
        Ok(views::nodes(&self.noting_unreadable().survey_workloads().await?))
    }

    pub async fn what_if(&self, typed: &TypedChange) -> Result<WhatIf> {
        let change = typed.parse().map_err(Error::Invalid)?;
        let cluster = self.noting_unreadable().survey_workloads().await?;
        let mut answer =
            doctor::what_if(&cluster, &change).map_err(|error| Error::NotFound(error.to_string()))?;
        let affected = answer.stranded.iter_mut().chain(&mut answer.uncovered);
        self.mark_editable(affected.filter_map(|it| it.fix.as_mut()).collect()).await?;
        Ok(answer)
    }

    /// The Nodes page reads all that a what-if does, so that its watches are there for each new question.
    async fn survey_workloads(&self) -> Result<WorkloadSurvey> {
        let cluster = &self.cluster;
        let controllers = WorkloadController::KINDS.map(|[kind, plural]| {
            cluster.select(Selection { resource: Some(["apps/v1", kind, plural]), ..Selection::all(None) })
        });
        let (nodes, pods, controllers, survey, snapshot, hosting, policies, components) = tokio::join!(
            cluster.list(None),
            cluster.list(None),
            join_all(controllers),
            self.read_admission(None),
            cluster.snapshot_with(None, cluster.list(None)),
            self.hosting_with_vms(None),
            self.stored_policies(),
            Box::pin(self.all_components_without_pods(None)),
        );
        let mut found = WorkloadSurvey::new(survey?, nodes?, pods?);
        for ([kind, plural], listing) in WorkloadController::KINDS.into_iter().zip(controllers) {
            found.controllers.insert(kind, noting(&mut found.survey, plural, listing)?);
        }
        found.survey.unseen.extend(matches!(hosting, Err(ClusterError::Forbidden(_))).then_some("NodePools"));
        found.survey = Survey {
            snapshots: visible(snapshot)?.map(Snapshot::by_namespace).unwrap_or_default(),
            hosting: visible(hosting)?.unwrap_or_default(),
            policies: policies?.policies,
            components: components?,
            unreadable: cluster.unreadable(),
            ..found.survey
        };
        Ok(found)
    }
}
