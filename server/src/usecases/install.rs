//! Installing an operator.

use futures::future::try_join_all;
use shared::{
    api::{Change, ChangedKind, Install, InstallSite, Report},
    catalog::{self, Inventory},
    export::{Export, Exported},
    fit::Prospect,
    install::{self, Refusal, Site, Step},
    json::canonical,
    text,
};

use super::{Berth, Error, Result, Terms};
use crate::cluster::ClusterError;

impl Berth {
    pub async fn install_site(&self, namespace: &str) -> Result<InstallSite> {
        let (site, admission) = tokio::try_join!(self.site(namespace), self.admission(namespace))?;
        Ok(InstallSite { exists: site.exists, manual_subscriptions: site.manual_subscriptions(), admission })
    }

    /// Nothing is undone after a failure. The error says what exists, and a second try goes on from there.
    pub async fn install(&self, namespace: String, request: Install, terms: Terms) -> Result<Report> {
        let berth = self.clone();
        self.to_the_end(async move {
            let mut created = Vec::new();
            match berth.install_now(&namespace, &request, terms, &mut created).await {
                Ok(report) => Ok(Report { changes: created, ..report }),
                Err(cause) if created.is_empty() => Err(cause),
                Err(cause) => {
                    let made = text::list(created.iter().map(Change::subject));
                    Err(Error::Partial {
                        done: format!(
                            "Berth created {made}, and left that in place. Install again to go on."
                        ),
                        cause: Box::new(cause),
                    })
                }
            }
        })
        .await
    }

    async fn install_now(
        &self,
        namespace: &str,
        request: &Install,
        Terms { dry_run, with_fit, with_export }: Terms,
        created: &mut Vec<Change>,
    ) -> Result<Report> {
        install::check_package(&request.package).map_err(Error::Invalid)?;
        // Something that appears between the plan and its write may not suit, so plan again.
        'plan: for _ in 0..3 {
            let (site, manifest) =
                tokio::join!(self.site(namespace), self.cluster.package(namespace, &request.package));
            let site = Site {
                package: manifest?.map(|manifest| catalog::package(&manifest, &Inventory::default())),
                ..site?
            };
            let steps = install::plan(request, &site).map_err(|refusal| match refusal {
                Refusal::Invalid(errors) => Error::Invalid(errors),
                Refusal::Blocked(blocker) => Error::Blocked(blocker),
            })?;
            try_join_all(steps.iter().map(|step| self.check(step, site.exists))).await?;
            let mut warnings = self.environment_warnings(namespace, &request.config, Vec::new()).await;
            warnings.extend(shared::save::tolerance_warning(&request.config.entries()));

            let export = with_export.then(|| {
                Export::new(
                    &steps.iter().map(|step| Exported::Created(step.object.clone())).collect::<Vec<_>>(),
                )
            });
            let mut report = Report { warnings, export, ..Report::default() };
            if let Some(ground) = self.ground(namespace, with_fit).await {
                let template = steps.iter().find(|step| step.change.kind == ChangedKind::Namespace);
                let annotations = template.and_then(|step| {
                    serde_json::from_value(step.object["metadata"]["annotations"].clone()).ok()
                });
                ground.annotated(annotations).foresee(
                    Prospect::Package(request.package.name.clone()),
                    &request.config,
                    &mut report,
                );
            }
            for step in steps {
                match if dry_run { Ok(()) } else { self.cluster.create(&step, false).await } {
                    Ok(()) => created.push(step.change),
                    Err(ClusterError::Conflict)
                        if matches!(step.change.kind, ChangedKind::Role | ChangedKind::RoleBinding) => {}
                    // A create whose reply was lost makes its own retry find the object.
                    Err(ClusterError::Conflict) if self.is_as_planned(&step).await => {
                        created.push(step.change)
                    }
                    Err(ClusterError::Conflict) => continue 'plan,
                    Err(error) => return Err(error.into()),
                }
            }
            return Ok(report);
        }
        Err(ClusterError::Conflict.into())
    }

    async fn is_as_planned(&self, Step { change, object }: &Step) -> bool {
        change.kind == ChangedKind::Subscription
            && self
                .cluster
                .whole(change.kind, &change.namespace, &change.name)
                .await
                .is_ok_and(|stored| canonical(&stored["spec"]) == canonical(&object["spec"]))
    }

    /// A dry run where there can be one. In a namespace that doesn't exist yet, only rights can be checked.
    async fn check(&self, step: &Step, namespace_exists: bool) -> Result<()> {
        let Change { kind, namespace, .. } = &step.change;
        if !self.cluster.may_create(*kind, Some(namespace.as_str()).filter(|name| !name.is_empty())).await? {
            return Err(ClusterError::Forbidden(format!(
                "This install needs the {}, which you may not create.",
                step.change.subject()
            ))
            .into());
        }
        // A binding can't be judged before its role exists.
        if *kind == ChangedKind::Namespace || (namespace_exists && *kind != ChangedKind::RoleBinding) {
            match self.cluster.create(step, true).await {
                Ok(()) | Err(ClusterError::Conflict) => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    async fn site(&self, namespace: &str) -> Result<Site> {
        let cluster = &self.cluster;
        let (state, groups, subscriptions) = tokio::join!(
            cluster.namespace(namespace),
            cluster.list_widely(namespace),
            cluster.list_widely(namespace)
        );
        let (exists, terminating) = match state {
            Ok(found) => (true, found.deletion_timestamp.is_some()),
            Err(ClusterError::NotFound(_)) => (false, false),
            // Whoever may not read it can't create it either, and the dry run finds out.
            Err(ClusterError::Forbidden(_)) => (true, false),
            Err(error) => return Err(error.into()),
        };
        Ok(Site {
            namespace: namespace.to_owned(),
            exists,
            terminating,
            groups: groups?,
            subscriptions: subscriptions?,
            package: None,
        })
    }
}
