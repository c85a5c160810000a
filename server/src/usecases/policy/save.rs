//! A policy on the write path, and its CRD.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use backon::{ConstantBuilder, Retryable};
use serde::de::IgnoredAny;
use shared::{
    api::{ChangedKind, Report},
    health::Clock,
    objects::{Object, Pod, Snapshot, SubscriptionPolicy, by_namespace},
    policy::{INSTALL_CRD, Policies},
    policy_save::{self, Operators, PolicyEdit, Refusal},
    save, unstick,
    write::{Attempt, Plan, Write},
};

use super::pages::forbidden;
use crate::{
    cluster::ClusterError,
    usecases::{
        Berth, Error, Result, Saved, Target, WriteOptions,
        write::{Read, Saveable, Workloads},
    },
};

pub struct Context {
    name: String,
    exists: bool,
    policies: Policies,
    snapshots: BTreeMap<String, Snapshot>,
    /// Read only where an operator may need a reinstall.
    pods: Vec<Arc<Pod>>,
}

impl Saveable for PolicyEdit {
    type Object = SubscriptionPolicy;
    type Context = Context;

    async fn read(&self, berth: &Berth, target: &Target, earlier: Option<&Context>) -> Result<Read<Self>> {
        let rest = async {
            match earlier {
                Some(earlier) => earlier.with_current_subscriptions(berth).await,
                None => Context::read(berth, &target.name).await,
            }
        };
        let (stored, context) = tokio::join!(berth.stored_policies(), rest);
        let stored = stored?;
        let all = Some(stored.policies.all.ok_or_else(forbidden)?);
        if stored.lacks_crd && !target.options.dry_run && matches!(self, Self::Create(_)) {
            return Err(Error::blocked(
                "The CRD is not installed",
                format!("Install it first: {INSTALL_CRD}"),
            ));
        }
        berth.cluster.notice_new_crd();
        let object = stored.objects.into_iter().find(|it| it.name() == target.name);
        if stored.policies.unreadable.contains(&target.name)
            || (object.is_none() && !matches!(self, Self::Create(_) | Self::Delete))
        {
            return Err(berth.no_policy(&target.name));
        }
        let context = context?;
        let policies = Policies { all, unreadable: stored.policies.unreadable, ..context.policies };
        Ok(Read {
            context: Context { exists: object.is_some(), policies, ..context },
            object: object.unwrap_or_default(),
        })
    }

    fn etag(&self, policy: &SubscriptionPolicy) -> String {
        policy_save::etag(policy)
    }

    fn plan(&self, Read { object, context }: &Read<Self>, attempt: &Attempt) -> Result<Plan> {
        let Context { name, exists, policies, snapshots, pods } = context;
        let operators = Operators { snapshots, unreadable: &attempt.unreadable };
        let planned = policy_save::plan(name, exists.then_some(object), self, policies, operators, attempt);
        let mut plan = planned.map_err(|refusal| match refusal {
            Refusal::Invalid(errors) => Error::Invalid(errors),
            Refusal::NotFound => Error::no_policy(name),
            Refusal::Exists => Error::blocked(
                "The policy exists",
                format!("There is a policy named {name} already, and it says something else."),
            ),
            Refusal::Stale => Error::Stale,
        })?;
        let pods = by_namespace(pods.clone());
        let is_needless = |write: &Write| {
            let (snapshot, pods) =
                snapshots.get(&write.change.namespace).zip(pods.get(&write.change.namespace))?;
            Some(save::is_needless(write, snapshot, pods, Clock::at(attempt.now)))
        };
        plan.reinstalls.retain(|write| is_needless(write) != Some(true));
        Ok(plan)
    }

    /// The plan has checked each operator against the nodes.
    fn workloads(&self, _: &Read<Self>) -> Option<Workloads> {
        None
    }
}

impl Context {
    async fn read(berth: &Berth, name: &str) -> Result<Self> {
        let (policies, snapshots) =
            tokio::join!(berth.with_nodes(Policies::default(), None), berth.all_snapshots());
        let snapshots = snapshots?;
        let may_be_stuck = |snapshot: &Snapshot| {
            snapshot.subscriptions.iter().any(|it| unstick::csv_ignoring_config(it, snapshot).is_some())
        };
        let stuck: BTreeSet<String> =
            snapshots.iter().filter(|(_, it)| may_be_stuck(it)).map(|(name, _)| name.clone()).collect();
        let pods = berth.cluster.list_among(&stuck).await.unwrap_or_default();
        Ok(Self { name: name.to_owned(), exists: false, policies: policies?, snapshots, pods })
    }

    /// A namespace that has had its first Subscription meanwhile is left to the controller.
    async fn with_current_subscriptions(&self, berth: &Berth) -> Result<Self> {
        let (mut current, mut snapshots) =
            (by_namespace(berth.cluster.list(None).await?), self.snapshots.clone());
        snapshots
            .iter_mut()
            .for_each(|(namespace, it)| it.subscriptions = current.remove(namespace).unwrap_or_default());
        Ok(Self {
            name: self.name.clone(),
            exists: false,
            policies: self.policies.clone(),
            snapshots,
            pods: self.pods.clone(),
        })
    }
}

struct InstallCrd;

impl Saveable for InstallCrd {
    type Object = IgnoredAny;
    /// Whether it is installed.
    type Context = bool;

    async fn read(&self, berth: &Berth, _: &Target, _: Option<&bool>) -> Result<Read<Self>> {
        Ok(Read { object: Arc::default(), context: berth.cluster.serves::<SubscriptionPolicy>().await? })
    }

    fn etag(&self, _: &IgnoredAny) -> String {
        String::new()
    }

    fn plan(&self, read: &Read<Self>, _: &Attempt) -> Result<Plan> {
        Ok(Plan {
            writes: (!read.context).then(policy_save::install_crd).into_iter().collect(),
            ..Plan::default()
        })
    }

    fn workloads(&self, _: &Read<Self>) -> Option<Workloads> {
        None
    }
}

impl Berth {
    /// Returns once the API server serves policies.
    pub async fn install_policy_crd(&self, options: WriteOptions) -> Result<Report> {
        let dry_run = options.dry_run;
        let report = self.save(Target::unguarded("", "", options), InstallCrd).await?.report;
        let is_served = || async {
            let pending = || {
                ClusterError::Failed("The CRD is created, and the cluster doesn't serve it yet.".to_owned())
            };
            (dry_run || self.cluster.serves::<SubscriptionPolicy>().await?).then_some(()).ok_or_else(pending)
        };
        is_served
            .retry(ConstantBuilder::new().with_delay(Duration::from_millis(100)).with_max_times(100))
            .await?;
        self.cluster.notice_new_crd();
        Ok(report)
    }

    /// Two saves. The policy stays, marked as being retracted, unless every Subscription could be written.
    pub async fn retract_and_delete_policy(&self, target: Target) -> Result<Saved> {
        let berth = self.clone();
        self.to_the_end(async move {
            let (name, dry_run) = (target.name.clone(), target.options.dry_run);
            let aimed =
                |dry_run| Target::unguarded("", &name, WriteOptions { dry_run, ..WriteOptions::default() });
            // Whoever may not delete it is told so before anything is taken back.
            let mut deletion = berth.save(aimed(true), PolicyEdit::Delete).await?.report;
            let Saved { mut report, etag } = berth.save(target, PolicyEdit::Retract).await?;
            if report.failures().any(|it| it.kind == ChangedKind::Subscription) {
                report.warnings.push(
                    "The policy is not deleted until it is taken back from every Subscription.".to_owned(),
                );
                return Ok(Saved { report, etag });
            }
            report.undo = deletion.undo.take();
            if !dry_run {
                let retracted = etag.clone();
                let target =
                    Target { is_current: Box::new(move |stored| stored == retracted), ..aimed(false) };
                let done = "The policy's entries were taken back, and it is not deleted yet.".to_owned();
                deletion = berth
                    .save(target, PolicyEdit::Delete)
                    .await
                    .map_err(|cause| Error::Partial { done, cause: cause.into() })?
                    .report;
                report.warnings.extend(deletion.warnings);
            }
            report.changes.retain(|it| it.kind != ChangedKind::SubscriptionPolicy);
            report.changes.splice(..0, deletion.changes);
            Ok(Saved { report, etag })
        })
        .await
    }
}
