//! From what OLM, the Deployments and the pods show to one state.

use std::collections::BTreeMap;

use super::{
    Cause, FindingKind, Health, HealthState, Survey, catalog, group_fault, olm, unpacking,
    workload::{WorkloadCheck, Workloads},
};
use crate::objects::{Csv, Deployment, InstallPlan, Object, Pod, Snapshot, Subscription, Unreadable};

/// A survey, with its pods sorted by namespace.
pub struct Judge<'a> {
    pub survey: &'a Survey,
    pods: BTreeMap<&'a str, Vec<&'a Pod>>,
}

impl<'a> Judge<'a> {
    pub fn new(survey: &'a Survey) -> Self {
        let mut pods: BTreeMap<&str, Vec<&Pod>> = BTreeMap::new();
        for pod in survey.pods.iter().flatten() {
            pods.entry(pod.namespace()).or_default().push(pod);
        }
        Self { survey, pods }
    }

    pub fn pods_in(&self, namespace: &str) -> &[&'a Pod] {
        self.pods.get(namespace).map_or(&[], Vec::as_slice)
    }

    /// `snapshot` is of the Subscription's namespace.
    pub fn operator(&self, subscription: &Subscription, snapshot: &Snapshot) -> Health {
        let (status, clock) = (&subscription.status, self.survey.clock);
        let installed = snapshot.csv(&status.installed_csv);
        let chosen = snapshot.csv(&status.current_csv).or(installed);
        let csv = chosen.map(|csv| snapshot.successor_of(csv.name()).unwrap_or(csv));
        if subscription.is_being_deleted() || csv.is_some_and(Object::is_being_deleted) {
            return Health::new(HealthState::Deleting, Vec::new());
        }

        let own_csvs = [&status.installed_csv, &status.current_csv]
            .map(|name| self.survey.unreadable::<Csv>(subscription.namespace(), name));
        if let Some(object) =
            own_csvs.into_iter().flatten().next().or_else(|| self.unreadable_deployment(csv?))
        {
            return Health::new(HealthState::Unknown, vec![Cause::unreadable(object)]);
        }
        let plan = status.install_plan_ref.as_ref().and_then(|plan| snapshot.install_plan(&plan.name));
        let is_unseen = snapshot.csvs.is_none();
        let lacks_next_csv = status.installed_csv.is_empty() && csv.is_none()
            || subscription.has_csv_pending() && snapshot.csv(&status.current_csv).is_none();
        let awaits_approval = lacks_next_csv
            && plan.map_or(subscription.awaits_approval(), |plan| plan.status.phase == "RequiresApproval");
        let has_succeeded = csv.is_some_and(|csv| csv.status.phase == "Succeeded");
        // An older version that is there to run while the next is installed.
        let has_older = csv.is_some_and(|csv| snapshot.predecessor_of(csv).is_some())
            || lacks_next_csv && !status.installed_csv.is_empty();
        let is_upgrading = has_older && !awaits_approval;

        let mut of_olm = Vec::from_iter(olm::resolution(subscription, snapshot, clock));
        of_olm.extend(olm::unpack_failure(subscription));
        if lacks_next_csv || !has_succeeded && !is_unseen {
            of_olm.extend(self.install_faults(subscription, plan, csv));
        } else if is_unseen {
            of_olm.extend(olm::plan_failure(subscription, plan));
        }
        if !awaits_approval && (lacks_next_csv || subscription.condition("BundleUnpacking").is_some()) {
            of_olm.extend(unpacking::fault(subscription, plan, self.survey));
        }
        let workloads = csv.map(|csv| self.workloads(csv, Some(subscription), snapshot)).unwrap_or_default();
        let catalog = catalog::of_subscription(subscription, self.survey);

        if of_olm.is_empty() && workloads.causes.is_empty() && !workloads.is_starting {
            of_olm.extend(match csv {
                _ if awaits_approval || is_unseen && !lacks_next_csv => None,
                Some(csv) if !lacks_next_csv => olm::csv_stall(csv, clock).filter(|_| !has_succeeded),
                _ => olm::subscription_stall(subscription, plan, clock),
            });
        }

        let has_run = has_older || has_succeeded || is_unseen && !status.installed_csv.is_empty();
        let is_failure = of_olm.iter().any(|it| it.kind.is_olm_failure());
        let state = match () {
            () if is_failure
                && !has_run
                && (csv.is_none()
                    || !workloads.is_down
                    || of_olm.iter().any(|it| it.kind != FindingKind::ResolutionFailed)) =>
            {
                HealthState::Failed
            }
            () if workloads.is_down => HealthState::Down,
            () if is_upgrading
                && (!of_olm.is_empty()
                    || workloads.causes.iter().any(|it| it.kind != FindingKind::NotReschedulable)) =>
            {
                HealthState::UpgradeStuck
            }
            () if !has_run
                && (!of_olm.is_empty() || csv.is_none() && catalog.is_some() && !awaits_approval) =>
            {
                HealthState::Blocked
            }
            () if awaits_approval && !has_run => HealthState::WaitingForApproval,
            () if !of_olm.is_empty() || !workloads.causes.is_empty() || catalog.is_some() => {
                HealthState::Degraded
            }
            () if is_upgrading => HealthState::Upgrading,
            () if is_unseen && has_run => HealthState::Unknown,
            () if has_succeeded && !workloads.is_starting => HealthState::Ready,
            () => HealthState::Starting,
        };
        let waiting = awaits_approval.then(|| {
            let name = status.install_plan_ref.as_ref().map_or("", |plan| &plan.name);
            Cause::new(FindingKind::AwaitingApproval, name, approval_message(subscription, installed))
        });
        Health::new(state, of_olm.into_iter().chain(workloads.causes).chain(catalog).chain(waiting).collect())
    }

    /// Of a CSV that has no Subscription.
    pub fn lone_csv(&self, csv: &Csv, snapshot: &Snapshot) -> Health {
        let (phase, clock) = (csv.status.phase.as_str(), self.survey.clock);
        if csv.is_being_deleted() || phase == "Deleting" {
            return Health::new(HealthState::Deleting, Vec::new());
        }
        if let Some(object) = self.unreadable_deployment(csv) {
            return Health::new(HealthState::Unknown, vec![Cause::unreadable(object)]);
        }
        if phase == "Replacing" && snapshot.successor_of(csv.name()).is_none() {
            let message = format!(
                "{} waits to be replaced, but its successor and its Subscription are gone.",
                csv.name()
            );
            return Health::new(
                HealthState::Degraded,
                vec![Cause::new(FindingKind::LeftoverCsv, csv.name(), message)],
            );
        }
        let Workloads { mut causes, is_starting, is_down } = self.workloads(csv, None, snapshot);
        causes.extend(olm::csv_fault(csv, clock));
        if causes.is_empty() && !is_starting && phase != "Succeeded" {
            causes.extend(olm::csv_stall(csv, clock));
        }
        let state = match () {
            () if causes.iter().any(|it| it.kind.is_olm_failure()) => HealthState::Failed,
            () if is_down => HealthState::Down,
            () if causes.iter().any(|it| it.object == csv.name()) => HealthState::Blocked,
            () if !causes.is_empty() => HealthState::Degraded,
            () if phase == "Succeeded" && !is_starting => HealthState::Ready,
            () => HealthState::Starting,
        };
        Health::new(state, causes)
    }

    /// What keeps the next CSV from being created or installed. A failed plan leaves requirements unmet, and is their cause.
    fn install_faults(
        &self,
        subscription: &Subscription,
        plan: Option<&InstallPlan>,
        csv: Option<&Csv>,
    ) -> Vec<Cause> {
        let namespace = subscription.namespace();
        let groups = self.survey.groups_knowing(namespace).and_then(|all| group_fault(namespace, all));
        let own = olm::plan_failure(subscription, plan).or_else(|| olm::csv_fault(csv?, self.survey.clock));
        groups.into_iter().chain(own).collect()
    }

    fn unreadable_deployment(&self, csv: &Csv) -> Option<&Unreadable> {
        csv.deployments.iter().find_map(|it| self.survey.unreadable::<Deployment>(csv.namespace(), &it.name))
    }

    fn workloads(&self, csv: &Csv, subscription: Option<&Subscription>, snapshot: &Snapshot) -> Workloads {
        let pods = self.pods_in(csv.namespace());
        WorkloadCheck { survey: self.survey, snapshot, csv, subscription, pods }.run()
    }
}

fn approval_message(subscription: &Subscription, installed: Option<&Csv>) -> String {
    let version = |csv: &str| csv.split_once(".v").map_or(csv, |(_, version)| version).to_owned();
    let (status, next) = (&subscription.status, version(&subscription.status.current_csv));
    match installed
        .map(|csv| csv.version.clone())
        .filter(|it| !it.is_empty())
        .unwrap_or_else(|| version(&status.installed_csv))
    {
        present if present.is_empty() => format!("{next} is installed once its InstallPlan is approved."),
        present => format!("{present} is installed. {next} is available."),
    }
}
