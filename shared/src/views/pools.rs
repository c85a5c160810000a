//! NodePools, and one pool with its VMs.

use std::{collections::BTreeMap, sync::Arc};

use super::{health::unreadable_notices, progress::pod_state};
use crate::{
    api::{Badge, ClusterPools, Notice, PoolSummary, PoolView, Pools, Tone, VmView},
    config::{Config, taint_text},
    health::Survey,
    nodepool::{self, AnnotationError, EXTERNAL, Rendered},
    objects::{HostedCluster, Hosting, KUBEVIRT, NodePool, Object, VirtualMachine},
    write::State,
};

const CONDITIONS: [&str; 6] = [
    "Ready",
    "ValidMachineTemplate",
    "UpdatingPlatformMachineTemplate",
    "AllMachinesReady",
    "AllNodesHealthy",
    "ReconciliationActive",
];

pub fn pools(hosting: &Hosting) -> Pools {
    pools_in(&Survey { hosting: hosting.clone(), ..Survey::default() })
}

pub fn pools_in(survey: &Survey) -> Pools {
    let hosting = &survey.hosting;
    let mut clusters: BTreeMap<(&str, &str), ClusterPools> = BTreeMap::new();
    let row = |namespace: &str, name: &str, remark: Option<&str>| ClusterPools {
        namespace: namespace.to_owned(),
        name: name.to_owned(),
        remark: remark.map(str::to_owned),
        pools: Vec::new(),
    };
    for cluster in hosting.clusters.iter().flatten() {
        let (namespace, name) = (cluster.namespace(), cluster.name());
        clusters.insert((namespace, name), row(namespace, name, cluster.is_external().then_some(EXTERNAL)));
    }
    for pool in &hosting.pools {
        let (namespace, name) = (pool.namespace(), pool.spec.cluster_name.as_str());
        let remark = match survey.unreadable::<HostedCluster>(namespace, name) {
            Some(_) => "Berth can't read this HostedCluster.",
            None => "This HostedCluster doesn't exist.",
        };
        let missing = || row(namespace, name, hosting.clusters.as_ref().map(|_| remark));
        clusters.entry((namespace, name)).or_insert_with(missing).pools.push(summary(
            pool,
            survey,
            &hosting.template(pool).evaluate(),
        ));
    }
    Pools {
        clusters: clusters.into_values().collect(),
        notices: unreadable_notices(&survey.unreadable, |it| it.is::<NodePool>()),
    }
}

fn summary(pool: &NodePool, survey: &Survey, rendered: &Result<Rendered, AnnotationError>) -> PoolSummary {
    let (spec, known) = (&pool.spec, rendered.as_ref().ok().filter(|_| pool.is_kubevirt()));
    let wanted = spec
        .auto_scaling
        .as_ref()
        .map_or(spec.replicas.unwrap_or(0).to_string(), |range| format!("{} to {}", range.min, range.max));
    let verdict = nodepool::pool_health(pool, survey);
    PoolSummary {
        namespace: pool.namespace().to_owned(),
        name: pool.name().to_owned(),
        cluster: spec.cluster_name.clone(),
        platform: spec.platform.kind.clone(),
        replicas: format!("{} of {wanted}", pool.status.replicas),
        health: verdict.pool_badge(),
        verdict,
        effective: known.and_then(|known| known.effective.clone().ok()).unwrap_or_default(),
        isolate: known.is_some_and(|known| known.isolate),
        locked: match pool.is_kubevirt() {
            true => rendered
                .as_ref()
                .err()
                .map(ToString::to_string)
                .or(survey.hosting.missing_right().map(str::to_owned))
                .or(survey
                    .unreadable::<HostedCluster>(pool.namespace(), &spec.cluster_name)
                    .map(ToString::to_string)),
            false => Some(pool.why_not_editable()),
        },
    }
}

/// `vms` is `None` where they can't be listed.
pub fn pool(
    pool: &NodePool,
    hosting: &Hosting,
    vms: Option<&[Arc<VirtualMachine>]>,
    may_edit: bool,
) -> PoolView {
    pool_in(&Survey { hosting: hosting.clone(), ..Survey::default() }, pool, vms, may_edit)
}

pub fn pool_in(
    survey: &Survey,
    pool: &NodePool,
    vms: Option<&[Arc<VirtualMachine>]>,
    may_edit: bool,
) -> PoolView {
    let (hosting, rendered) = (&survey.hosting, survey.hosting.template(pool).evaluate());
    let summary = summary(pool, survey, &rendered);
    let (known, external) = (rendered.ok().filter(|_| pool.is_kubevirt()), hosting.is_external(pool));
    let effective = known.as_ref().and_then(|known| known.effective.as_ref().ok());

    let tone = if pool.is_kubevirt() { Tone::Warning } else { Tone::Info };
    let mut notices = summary.verdict.notices();
    let title = "Its placement can't be edited";
    notices.extend(summary.locked.as_ref().map(|cause| match notices.iter().any(|it| it.detail == *cause) {
        true => Notice::new(Tone::Info, title, "Berth never edits an annotation that it can't evaluate."),
        false => Notice::new(tone, title, cause),
    }));
    notices.extend(
        known
            .iter()
            .flat_map(nodepool::warnings)
            .map(|warning| Notice::new(Tone::Warning, "Check its placement", warning)),
    );
    notices.extend(unreadable_notices(&survey.unreadable, |it| it.namespace == pool.vm_namespace()));
    notices.extend(external.then(|| Notice::new(Tone::Info, "External infrastructure", EXTERNAL)));

    let condition = |kind| pool.condition(kind).cloned();
    let vms = vms.filter(|_| pool.is_kubevirt() && !external);
    PoolView {
        etag: nodepool::etag(pool),
        native: !pool.spec.platform.kubevirt.tolerations.is_empty(),
        external,
        may_edit: may_edit && summary.locked.is_none(),
        upgrade_type: pool.spec.management.upgrade_type.clone(),
        guest_taints: pool
            .spec
            .taints
            .iter()
            .map(|it| taint_text(&it.key, it.value.as_deref().unwrap_or_default(), &it.effect))
            .collect(),
        notices,
        events: None,
        dependencies: super::pool_dependencies::dependencies(survey, pool),
        conditions: CONDITIONS.into_iter().filter_map(condition).collect(),
        vms: vms.map(|vms| {
            vms.iter().filter(|vm| pool.has(vm.as_ref())).map(|vm| vm_view(vm, hosting, effective)).collect()
        }),
        own: known.as_ref().map(|known| known.own.clone()).unwrap_or_default(),
        inherited: known.as_ref().map(|known| known.inherited.clone()).unwrap_or_default(),
        hidden: known.map(|known| known.hidden).unwrap_or_default(),
        summary,
    }
}

fn vm_view(vm: &VirtualMachine, hosting: &Hosting, effective: Option<&Config>) -> VmView {
    let pod = hosting.pod_of(vm.name());
    VmView {
        name: vm.name().to_owned(),
        node: pod.and_then(|pod| pod.node.clone()),
        state: pod.map_or_else(
            || Badge::new(Tone::Neutral, if vm.state.is_empty() { "Provisioning" } else { &vm.state }),
            pod_state,
        ),
        message: pod.and_then(|pod| pod.message.clone()),
        current: effective.map(|effective| nodepool::same_placement(effective, &vm.placement)),
    }
}

impl PoolSummary {
    pub fn is_kubevirt(&self) -> bool {
        self.platform == KUBEVIRT
    }
}

impl PoolView {
    /// All that the ETag covers.
    pub fn settings(&self) -> State {
        State { config: self.own.clone(), isolate: Some(self.summary.isolate), ..State::default() }
    }
}

impl VmView {
    pub fn placement(&self) -> Badge {
        match self.current {
            Some(true) => Badge::new(Tone::Success, "Current"),
            Some(false) => Badge::new(Tone::Warning, "Outdated"),
            None => Badge::new(Tone::Neutral, "Unknown"),
        }
    }
}
