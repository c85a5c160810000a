//! Asking the cluster what it would make of a plan, and writing nothing.

use std::collections::{BTreeMap, BTreeSet};

use futures::future::try_join_all;
use shared::{
    api::{Change, ChangedKind, Export, Report},
    export::Exported,
    save::olm_will_be_slow,
    write::{ObjectId, Plan, Write},
};

use super::Target;
use crate::{
    cluster::ClusterError,
    usecases::{Berth, Result, side_by_side},
};

impl Berth {
    /// Covers the edit's own writes. A dry run for each dependent would double a save's calls.
    pub(super) async fn dry_run(&self, plan: &Plan) -> Result<()> {
        try_join_all(plan.writes.iter().map(|write| self.dry_run_one(plan, write))).await.map(drop)
    }

    async fn dry_run_one(&self, plan: &Plan, write: &Write) -> Result<()> {
        let Change { kind, namespace, .. } = &write.change;
        // Where there can be no dry run, at least the right is checked.
        if write.is_create()
            && !self.cluster.may_create(*kind, Some(namespace.as_str()).filter(|it| !it.is_empty())).await?
        {
            let subject = write.change.subject();
            let message = match kind {
                ChangedKind::SubscriptionPolicy
                | ChangedKind::CustomResourceDefinition
                | ChangedKind::Component(_) => {
                    format!("You may not create the {subject}.")
                }
                _ => format!("This install needs the {subject}, which you may not create."),
            };
            return Err(ClusterError::Forbidden(message).into());
        }
        match if plan.can_dry_run(write) { self.cluster.dry_run(write).await } else { Ok(()) } {
            Err(ClusterError::Conflict { .. }) if write.is_create() => Ok(()),
            // A policy can be previewed and exported before its CRD is installed.
            Err(ClusterError::NotFound(_))
                if write.is_create() && *kind == ChangedKind::SubscriptionPolicy =>
            {
                Ok(())
            }
            verdict => Ok(verdict?),
        }
    }

    /// The dependents that the user may not patch.
    pub(super) async fn forbidden_among(&self, dependents: &[Write]) -> Result<BTreeSet<ObjectId>> {
        let mut by_namespace: BTreeMap<&str, Vec<&Change>> = BTreeMap::new();
        for Write { change, .. } in dependents {
            by_namespace.entry(&change.namespace).or_default().push(change);
        }
        let mut forbidden = BTreeSet::new();
        if by_namespace.len() > 1 && self.cluster.may_patch(ChangedKind::Subscription, None, None).await? {
            return Ok(forbidden);
        }
        for (namespace, changes) in by_namespace {
            let names: Vec<String> = changes.iter().map(|it| it.name.clone()).collect();
            let editable = self.cluster.editable(namespace, &names).await?;
            forbidden
                .extend(changes.into_iter().filter(|it| !editable.includes(&it.name)).map(Change::object));
        }
        Ok(forbidden)
    }

    /// Reports the plan's writes as they would turn out.
    pub(super) async fn preview(
        &self,
        target: &Target,
        plan: &Plan,
        forbidden: &BTreeSet<ObjectId>,
        report: &mut Report,
    ) -> Result<()> {
        let may_reinstall = plan.reinstalls.is_empty() || self.cluster.may_unstick(&target.namespace).await?;
        if target.options.with_export {
            report.export = Some(self.export(target, plan).await?);
        }
        let reinstalls = plan.reinstalls.iter().filter(|_| may_reinstall);
        for write in plan.writes.iter().chain(&plan.dependents).chain(reinstalls) {
            let mut change = write.change.clone();
            if forbidden.contains(&change.object()) {
                change.fail("You may not patch this Subscription.");
            }
            report.changes.push(change);
        }
        report.warnings.extend((!may_reinstall).then(|| olm_will_be_slow(plan.reinstalls.len())));
        Ok(())
    }

    /// Reinstalls are left to the controller, and so is all that follows from a policy.
    async fn export(&self, target: &Target, plan: &Plan) -> Result<Export> {
        let dependents = plan.dependents.iter().filter(|it| it.change.namespace == target.namespace);
        let objects = plan.writes.iter().chain(dependents).map(|write| self.exported(write));
        let objects: Result<Vec<_>> = side_by_side(objects.collect()).await.into_iter().collect();
        Ok(Export::new(&objects?))
    }

    async fn exported(&self, write: &Write) -> Result<Exported> {
        let (Change { kind, namespace, name, .. }, body) = (&write.change, write.body().clone());
        Ok(match write.is_create() {
            true => Exported::Created(body),
            false => Exported::Patched(self.cluster.whole(*kind, namespace, name).await?, body),
        })
    }
}
