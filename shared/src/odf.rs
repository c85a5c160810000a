//! What odf-operator does to the Subscriptions that it owns.

use serde_json::Value;

use crate::{
    config::{Config, Entry, Field, Part},
    graph::{Graph, Id},
    json::text_at,
    objects::Subscription,
};

const PACKAGE: &str = "odf-operator";

/// The odf-operator Subscription that controls `child`, if one does.
pub fn controller_of(graph: &Graph, child: Id) -> Option<Id> {
    graph[child].parents.iter().copied().find(|&parent| {
        let parent = graph[parent].subscription;
        let reference = graph[child].subscription.reference_to(parent);
        parent.spec.package == PACKAGE && reference.is_some_and(|owner| owner.controller == Some(true))
    })
}

/// odf-operator adds a toleration of this key to some children, whatever its own are.
pub const STORAGE_TAINT: &str = "node.ocs.openshift.io/storage";

/// A Deployment that odf-operator creates itself, outside any bundle.
pub const UX_BACKEND: &str = "ux-backend-server";

pub const COPIES_ANYWAY: &str =
    "odf-operator copies its tolerations to its children while it runs, whether or not Berth passes them on.";

pub fn copies_tolerations(graph: &Graph, id: Id) -> bool {
    graph[id].children.keys().any(|&child| controller_of(graph, child) == Some(id))
}

/// What an admin should know before editing `field` on `child`.
pub fn overwrite_warning(graph: &Graph, child: Id, field: Field) -> Option<String> {
    let (parent, name) = (graph.name(controller_of(graph, child)?), graph.name(child));
    match field {
        Field::Tolerations => Some(format!(
            "odf-operator overwrites the tolerations of {name} with its own, so a change there won't last. \
             Edit the tolerations of {parent} instead."
        )),
        Field::Env if rewrites_env(graph[child].subscription) => Some(format!(
            "odf-operator sorts the variables of {name} and strips valueFrom from them. Use envFrom for ConfigMaps and Secrets."
        )),
        _ => None,
    }
}

/// Whether odf-operator would turn `entry` into an empty variable. That would hide the bundle's
/// value, and pass for the child's own ever after.
pub fn would_blank(graph: &Graph, child: Id, entry: &Entry) -> bool {
    entry.part == Part::Env && entry.value.get("valueFrom").is_some() && sorts_env(graph, child)
}

/// Whether odf-operator writes the child's variables back in an order of its own.
pub fn sorts_env(graph: &Graph, child: Id) -> bool {
    rewrites_env(graph[child].subscription) && controller_of(graph, child).is_some()
}

/// What an admin should know before changing the channel of `child`.
pub fn channel_warning(graph: &Graph, child: Id) -> Option<String> {
    let (parent, name) = (graph.name(controller_of(graph, child)?), graph.name(child));
    Some(format!(
        "odf-operator resets the channel of {name}, so a change there won't last. Change the channel of {parent} instead."
    ))
}

/// What uninstalling a package leaves that does harm.
pub fn uninstall_warning(package: &str, namespace: &str) -> Option<String> {
    (package == PACKAGE).then(|| format!(
        "From 4.19, ODF leaves its webhook csv.odf.openshift.io behind, which then blocks other operators in {namespace}. \
         Delete it afterwards: oc delete mutatingwebhookconfiguration csv.odf.openshift.io"
    ))
}

fn rewrites_env(child: &Subscription) -> bool {
    let has_token_auth = || {
        let mut names = child.config().values(Part::Env).iter().map(|variable| text_at(variable, "name"));
        names.any(|name| ["ROLEARN", "CLIENTID", "PROJECT_NUMBER"].contains(&name))
    };
    match child.spec.package.as_str() {
        "cephcsi-operator" | "csi-addons" | "odf-csi-addons-operator" => true,
        "noobaa-operator" | "mcg-operator" => has_token_auth(),
        _ => false,
    }
}

/// The tolerations that odf-operator leaves on a child: its own, and any that it added for the storage taint.
pub fn tolerations_of_child(child: &Config, odf_operator: &Config) -> Vec<Value> {
    let added = child.values(Part::Tolerations).iter().filter(|it| it["key"] == STORAGE_TAINT);
    added.chain(odf_operator.values(Part::Tolerations)).cloned().collect()
}
