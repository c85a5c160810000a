//! Fixes that open a component's editor.

use k8s_openapi::api::core::v1::Taint;
use serde_json::{Value, json};

use super::{Survey, finding::dropped_labels, operators::to_edit, wording::CHOOSE_NODES};
use crate::{
    api::{About, ChangedKind, Fix},
    component::{Component, ComponentId, Part},
    component_save::common_placement,
    config::{self, Config},
    health::usual_demand,
    objects::Demand,
    scheduling::{Fleet, NodeGroup, is_passing, tolerates, toleration_of},
    text,
};

impl About {
    pub(super) fn component(id: &ComponentId) -> Self {
        Self::new(ChangedKind::Component(id.kind), &id.namespace, &id.name, &id.title())
    }
}

pub(super) fn own_of(parts: &[Part]) -> Config {
    common_placement(&parts.iter().map(|part| part.own()).collect::<Vec<_>>())
}

/// `None` where an edit would be reverted or refused.
pub(super) fn fix(label: String, component: &Component, parts: &[Part], fields: Config) -> Option<Fix> {
    let id = component.id();
    component.lock().is_none().then(|| Fix {
        dropped_labels: dropped_labels(parts.iter().flat_map(|part| part.selector().into_keys()), &fields),
        parts: parts.iter().map(|part| part.row.name.to_owned()).collect(),
        ..Fix::on(ChangedKind::Component(id.kind), &id.namespace, &id.name, &label, fields)
    })
}

/// Opens the editor with nothing filled in.
pub(super) fn choosing_nodes(component: &Component, parts: &[Part]) -> Option<Fix> {
    fix(CHOOSE_NODES.to_owned(), component, parts, to_edit(["tolerations"]))
}

/// Moves `parts` to `group`, or lets them run there where they take no selector.
pub(super) fn moving(component: &Component, parts: &[Part], fleet: &Fleet, group: &NodeGroup) -> Option<Fix> {
    let own = own_of(parts);
    let mut fields = fleet.pick(group, own.values(config::Part::Tolerations));
    let selects_it = Demand { selector: own.node_selector(), ..Demand::default() }.selects(group);
    let takes_selector = parts.iter().any(|part| part.row.takes_selector());
    if selects_it || !takes_selector {
        fields.0.remove("nodeSelector");
    }
    let verb = if takes_selector { "Run on" } else { "Allow" };
    fix(format!("{verb} {} nodes", group.title()), component, parts, fields)
}

/// Adds tolerations for the taints of `nodes`; `None` where the part has them all.
pub(super) fn tolerating(
    label: &str,
    component: &Component,
    part: Part,
    nodes: &[&str],
    survey: &Survey,
) -> Option<Fix> {
    let demand = usual_demand(component, part, survey);
    let groups = survey.fleet.iter().flat_map(|fleet| &fleet.groups);
    let groups = groups.filter(|group| group.nodes.iter().any(|node| nodes.contains(&node.name.as_str())));
    let is_new =
        |taint: &&Taint| !is_passing(taint) && !demand.tolerations.iter().any(|it| tolerates(it, taint));
    let mut added: Vec<Value> = Vec::new();
    for toleration in groups.flat_map(|group| &group.taints).filter(is_new).map(toleration_of) {
        added.extend((!added.contains(&toleration)).then_some(toleration));
    }
    let all = [part.own().values(config::Part::Tolerations), &added].concat();
    fix(label.to_owned(), component, &[part], Config::placement_in(&json!({"tolerations": all})))
        .filter(|_| !added.is_empty())
}

/// Such as "the parts mds and rgw".
pub(super) fn part_names(parts: &[Part]) -> String {
    format!(
        "the part{} {}",
        if parts.len() == 1 { "" } else { "s" },
        text::few(parts.iter().map(|part| part.row.name))
    )
}
