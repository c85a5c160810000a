//! A Subscription on the write path.

use std::sync::Arc;

use shared::{
    api::{Edit, EnvSources},
    config::Config,
    environment::Setting,
    forecast::OperatorTree,
    health::Clock,
    objects::{Csv, Object, Pod, Snapshot, Subscription},
    policy::Policies,
    save, unstick,
    write::{Attempt, Plan},
};

use super::deployments;
use crate::usecases::{
    Berth, Error, Result, Target,
    survey::absence,
    write::{Read, Saveable, Workloads},
};

pub struct Context {
    snapshot: Snapshot,
    policies: Policies,
    sources: EnvSources,
    /// Read only where an operator may need a reinstall.
    pods: Vec<Arc<Pod>>,
}

impl Saveable for Edit {
    type Object = Subscription;
    type Context = Context;

    async fn read(&self, berth: &Berth, target: &Target, earlier: Option<&Context>) -> Result<Read<Self>> {
        let Target { namespace, name, .. } = target;
        let context = match earlier {
            Some(Context { snapshot, policies, sources, pods }) => Context {
                policies: berth.policies_since(policies, namespace).await?,
                pods: pods.clone(),
                snapshot: Snapshot {
                    subscriptions: berth.cluster.list(Some(namespace)).await?,
                    ..snapshot.clone()
                },
                sources: sources.clone(),
            },
            None => {
                let fields = fields(self);
                let (snapshot, policies, sources) = tokio::join!(
                    berth.cluster.snapshot(namespace),
                    berth.policies(Some(namespace)),
                    berth.env_sources_for(namespace, &fields)
                );
                let snapshot = snapshot?;
                let may_be_stuck = snapshot
                    .subscriptions
                    .iter()
                    .any(|it| unstick::csv_ignoring_config(it, &snapshot).is_some());
                let pods = if may_be_stuck {
                    berth.cluster.list(Some(namespace)).await.unwrap_or_default()
                } else {
                    Vec::new()
                };
                Context { snapshot, policies: policies?, sources, pods }
            }
        };
        let object = context.snapshot.subscriptions.iter().find(|it| it.name() == name).cloned();
        Ok(Read {
            object: object
                .ok_or_else(|| absence::<Subscription>(&berth.cluster.unreadable(), namespace, name))?,
            context,
        })
    }

    fn etag(&self, subscription: &Subscription) -> String {
        save::etag_for(self, subscription)
    }

    fn plan(&self, Read { object, context }: &Read<Self>, attempt: &Attempt) -> Result<Plan> {
        let mut plan = save::plan_edit_under(&context.policies, &context.snapshot, object, self, attempt)
            .map_err(Error::Invalid)?;
        plan.reinstalls
            .retain(|it| !save::is_needless(it, &context.snapshot, &context.pods, Clock::at(attempt.now)));
        let csv = object.csv_name().and_then(|name| context.snapshot.csv(name));
        let setting = Setting {
            sources: context.sources.clone(),
            built_in: csv.map(Csv::variables).unwrap_or_default(),
        };
        plan.warnings.extend(setting.warnings(&fields(self)));
        Ok(plan)
    }

    fn workloads(&self, Read { object, context }: &Read<Self>) -> Option<Workloads> {
        if let Self::Updates(_) = self {
            return None;
        }
        let tree = OperatorTree::under(
            &context.policies,
            &save::with_edit_under(&context.policies, &context.snapshot, object, self).ok()?,
            object.name(),
        )?;
        Some(Workloads {
            namespace: object.namespace().to_owned(),
            all: tree.workloads(&Config::default(), None),
        })
    }

    async fn check(&self, berth: &Berth, read: &Read<Self>, plan: &Plan) -> Result<Vec<String>> {
        let Some(write) = plan.writes.first() else { return Ok(Vec::new()) };
        Ok(deployments::dry_run(berth, &read.object, &write.change.after.config).await?.into_iter().collect())
    }
}

fn fields(edit: &Edit) -> Config {
    match edit {
        Edit::Config(edit) => edit.fields.clone(),
        Edit::Inheritance(_) | Edit::Updates(_) => Config::default(),
    }
}
