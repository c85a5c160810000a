//! What a NodePool needs beside its own placement: its control plane, and the agents on its nodes.

use std::collections::BTreeSet;

use super::components::component;
use crate::{
    api::{Badge, PoolDependency, Tone},
    component::{Component, ComponentKind, Part, Service},
    health::{Survey, reached_nodes},
    nodepool::pool_demand,
    objects::{NodePool, Object},
    text,
};

pub(super) fn dependencies(survey: &Survey, pool: &NodePool) -> Vec<PoolDependency> {
    let is_its_cluster = |it: &&Component| {
        (it.id().namespace.as_str(), &it.id().name) == (pool.namespace(), &pool.spec.cluster_name)
    };
    let mut all = Vec::from_iter(
        survey
            .components
            .of_kind(ComponentKind::HOSTED_CLUSTER)
            .find(is_its_cluster)
            .map(|it| control_plane(survey, it)),
    );
    for service in [Service::RunsVms, Service::ImportsVolumes, Service::MountsVolumes] {
        all.extend(
            survey
                .components
                .serving(service)
                .filter_map(|(component, part)| agent(survey, pool, component, part, service)),
        );
    }
    all
}

fn control_plane(survey: &Survey, cluster: &Component) -> PoolDependency {
    let view = component(survey, cluster, false);
    let nodes: BTreeSet<&str> = view
        .parts
        .iter()
        .flat_map(|it| it.pods.iter().flatten())
        .filter_map(|pod| pod.node.as_deref())
        .collect();
    let detail =
        if nodes.is_empty() { String::new() } else { format!("Its pods are on {}.", text::few(nodes)) };
    PoolDependency {
        title: "Control plane".to_owned(),
        component: view.id.clone(),
        status: view.status.clone(),
        detail,
    }
}

/// `None` where the nodes are not known.
fn agent(
    survey: &Survey,
    pool: &NodePool,
    component: &Component,
    part: Part,
    service: Service,
) -> Option<PoolDependency> {
    let fleet = survey.fleet.as_ref()?;
    let nodes = pool_demand(pool, survey)?.without_kubevirt().allowed_nodes(fleet);
    let (title, without, reached) = match service {
        Service::RunsVms => {
            ("virt-handler", "No VM can start on", reached_nodes(component, part, survey, fleet))
        }
        Service::MountsVolumes => (
            "CSI node plugin",
            "Its volumes can't be mounted on",
            reached_nodes(component, part, survey, fleet),
        ),
        // Importers come and go, in the namespace of their volume.
        Service::ImportsVolumes => {
            let demand = survey
                .admission_in(&pool.vm_namespace())
                .applied_to(part.demand(part.usual_workload(), None));
            (
                "CDI's importer",
                "A disk on local storage can't be imported on",
                demand.allowed_nodes(fleet).into_iter().collect(),
            )
        }
    };
    let lacking: Vec<&str> = nodes.iter().copied().filter(|node| !reached.contains(node)).collect();
    let (total, tone) =
        (nodes.len(), if lacking.len() == nodes.len() { Tone::Danger } else { Tone::Warning });
    let (status, detail) = match lacking.len() {
        _ if total == 0 => (Badge::new(Tone::Neutral, "No node matches the pool's placement"), String::new()),
        0 => (
            Badge::new(Tone::Success, format!("Reaches {total} of its {}", text::count(total, "node"))),
            String::new(),
        ),
        missed => (
            Badge::new(tone, format!("Reaches {} of its {}", total - missed, text::count(total, "node"))),
            format!("{without} {}.", text::few(lacking)),
        ),
    };
    Some(PoolDependency { title: title.to_owned(), component: component.id().clone(), status, detail })
}
