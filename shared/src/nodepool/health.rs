//! What state a NodePool is in, and why.

use super::JSON_PATCH;
use crate::{
    config::Part,
    health::{Cause, FindingKind, Grace, Health, HealthState, Survey, pod_fault},
    objects::{Condition, Demand, HostedCluster, Launcher, NodePool, Object, time_of},
    scheduling::Fleet,
    text,
};

const READINESS: [&str; 3] = ["AllMachinesReady", "AllNodesHealthy", "Ready"];

pub fn pool_health(pool: &NodePool, survey: &Survey) -> Health {
    if pool.is_being_deleted() {
        return Health::new(HealthState::Deleting, Vec::new());
    }
    if let Some(cluster) = survey.unreadable::<HostedCluster>(pool.namespace(), &pool.spec.cluster_name) {
        return Health::new(HealthState::Unknown, vec![Cause::unreadable(cluster)]);
    }
    let is = |kind, status| pool.condition(kind).is_some_and(|it| it.status == status);
    let launchers: Vec<&Launcher> = survey.hosting.launchers().filter(|it| pool.has(*it)).collect();
    let mut causes = Vec::from_iter(patch_fault(pool, survey));
    if !causes.iter().any(Cause::is_fault) {
        causes.extend(stop(pool, survey));
    }
    let is_stopped = causes.iter().any(Cause::is_fault);
    causes.extend(vm_faults(pool, &launchers, survey));
    let unready =
        READINESS.into_iter().filter_map(|kind| pool.condition(kind)).find(|it| it.status == "False");
    if !causes.iter().any(Cause::is_fault) {
        causes.extend(unready.and_then(|condition| stall(pool, condition, &launchers, survey)));
    }

    let has_nodes = pool.status.replicas > 0 || launchers.iter().any(|it| it.pod.is_running());
    let is_updating =
        pool.status.conditions.iter().any(|it| it.kind.starts_with("Updating") && it.status == "True");
    let state = match () {
        () if is_stopped => HealthState::Blocked,
        () if causes.iter().any(Cause::is_fault) => {
            match has_nodes || pool.wanted_replicas() == 0 && launchers.is_empty() {
                true => HealthState::Degraded,
                false => HealthState::Down,
            }
        }
        () if is("ReconciliationActive", "False") => HealthState::Paused,
        () if is_updating => HealthState::Upgrading,
        () if unready.is_some() && pool.wanted_replicas() > 0 => HealthState::Starting,
        () if pool.condition("Ready").is_some() => HealthState::Ready,
        () => HealthState::Unknown,
    };
    Health::new(state, causes)
}

/// What a new VM of the pool asks of a node; `None` where that is unknown, or is asked of another cluster.
pub fn pool_demand(pool: &NodePool, survey: &Survey) -> Option<Demand> {
    if !pool.is_kubevirt() || survey.hosting.is_external(pool) {
        return None;
    }
    let template = survey.hosting.template_among_neighbours(pool);
    let effective = template.evaluate().ok()?.effective.ok()?;
    Some(survey.admission_in(&pool.vm_namespace()).applied_to(template.demand(&effective)))
}

fn patch_fault(pool: &NodePool, survey: &Survey) -> Option<Cause> {
    let (kind, message) = match pool.is_kubevirt().then(|| survey.hosting.template(pool).evaluate())? {
        Err(error) if error.is_beyond_berth() => (FindingKind::Unchecked, error.to_string()),
        Err(error) => (FindingKind::BrokenPatch, error.to_string()),
        Ok(rendered) => (FindingKind::BrokenPatch, rendered.effective.err()?),
    };
    Some(Cause::new(kind, JSON_PATCH, message))
}

/// Why HyperShift does nothing with it. For a missing HostedCluster it sets no condition.
fn stop(pool: &NodePool, survey: &Survey) -> Option<Cause> {
    let (name, clock, hosting) = (pool.name(), survey.clock, &survey.hosting);
    let stopped = |message| Some(Cause::new(FindingKind::PoolStopped, name, message));
    if hosting.clusters.is_some()
        && hosting.cluster_of(pool).is_none()
        && clock.is_past(Grace::Reaction, pool.creation_time())
    {
        return stopped(format!("Its HostedCluster {} doesn't exist.", pool.spec.cluster_name));
    }
    if pool.status.conditions.is_empty() && clock.is_past(Grace::Pod, pool.creation_time()) {
        return stopped("HyperShift has reported nothing on it. Its operator may be down.".to_owned());
    }
    let is_invalid = |it: &&Condition| {
        (it.kind.starts_with("Valid") || it.kind == "SupportedVersionSkew") && it.status == "False"
    };
    // The payload is generated some minutes after a pool is created or changed.
    let is_pending = |it: &Condition| {
        it.kind == "ValidGeneratedPayload"
            && clock.is_within(Grace::Machine, time_of(&it.last_transition_time))
    };
    stopped(words(pool.status.conditions.iter().filter(is_invalid).find(|it| !is_pending(it))?))
}

fn vm_faults(pool: &NodePool, launchers: &[&Launcher], survey: &Survey) -> Vec<Cause> {
    let name = pool.name();
    let mut causes: Vec<Cause> =
        launchers.iter().filter_map(|it| pod_fault(&it.pod, name, survey.clock)).collect();
    let pending = causes.iter().filter(|it| it.kind == FindingKind::Pending).count();
    causes.retain(|it| it.kind != FindingKind::Pending);

    let predicted = survey.fleet_to_predict_on().and_then(|fleet| Some((fleet, pool_demand(pool, survey)?)));
    let without_node = predicted.filter(|(fleet, demand)| !demand.fits_any(fleet));
    let wants_vms = pool.wanted_replicas() > 0 || !launchers.is_empty();
    let no_handler = without_node
        .as_ref()
        .filter(|_| wants_vms)
        .and_then(|(fleet, demand)| without_handler(pool, fleet, demand, survey));
    causes.extend(match (no_handler, without_node) {
        (Some(cause), _) => Some(cause),
        _ if pending > 0 => Some(Cause::new(
            FindingKind::Pending,
            name,
            format!("{} can't be scheduled.", text::count(pending, "VM")),
        )),
        (None, Some((_, Demand { refusal: Some(refusal), .. }))) if wants_vms => Some(Cause::new(
            FindingKind::PodRefused,
            name,
            format!("Admission refuses the pods of new VMs: {refusal}."),
        )),
        (None, Some((fleet, demand))) => launchers.iter().find_map(|it| it.pod.node.as_ref()).map(|node| {
            let message = format!(
                "Its VMs run, but a new one would be unschedulable. On {node}: {}",
                demand.reason_on(fleet, node).unwrap_or_default()
            );
            Cause::new(FindingKind::NotReschedulable, name, message)
        }),
        (None, None) => None,
    });
    causes
}

/// A pool that chooses no nodes is better sent to those that run VMs already, if there are any.
fn without_handler(pool: &NodePool, fleet: &Fleet, demand: &Demand, survey: &Survey) -> Option<Cause> {
    let effective = survey.hosting.template(pool).evaluate().ok()?.effective.ok()?;
    let chooses_nodes =
        !effective.node_selector().is_empty() || !effective.values(Part::NodeAffinity).is_empty();
    let bare = demand.nodes_without_kubevirt(fleet);
    let message =
        format!("Its placement allows {}, where KubeVirt doesn't offer to run VMs.", text::few(&bare));
    (!bare.is_empty() && (chooses_nodes || !fleet.groups.iter().any(|group| group.runs_vms())))
        .then(|| Cause::new(FindingKind::NoVirtHandler, pool.name(), message))
}

/// New machines take a while. A pool whose VMs have all been there for long has no such excuse.
fn stall(pool: &NodePool, condition: &Condition, launchers: &[&Launcher], survey: &Survey) -> Option<Cause> {
    let (clock, since) = (survey.clock, time_of(&condition.last_transition_time));
    let has_new_vms = launchers.iter().any(|it| !clock.is_past(Grace::Machine, it.creation_time()));
    let is_updating =
        pool.status.conditions.iter().any(|it| it.kind.starts_with("Updating") && it.status == "True");
    let is_complete = launchers.len() >= pool.wanted_replicas() as usize && !has_new_vms && !is_updating;
    let is_overdue =
        clock.is_past(if is_complete { Grace::Creation } else { Grace::Machine }, since) && !has_new_vms;
    (is_overdue && pool.wanted_replicas() > 0)
        .then(|| Cause::new(FindingKind::NotReady, pool.name(), words(condition)))
}

fn words(condition: &Condition) -> String {
    let detail = if condition.message.is_empty() { &condition.reason } else { &condition.message };
    format!("HyperShift reports {}={}: {detail}", condition.kind, condition.status)
}
