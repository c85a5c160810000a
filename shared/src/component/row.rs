//! What a row of the table says of a kind.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub struct Row {
    /// Its name in commands and routes. Rows with one name are versions of one API, and the first that is served counts.
    pub name: &'static str,
    pub title: &'static str,
    pub group: Group,
    pub api_version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    pub names: Names,
    pub storage: Storage,
    pub pod_namespace: PodNamespace,
    pub parts: &'static [PartRow],
    /// The packages of the operators that it belongs to.
    pub packages: &'static [&'static str],
    /// The kind of component that reverts an edit where it owns this one, and its `app.kubernetes.io/managed-by`.
    pub owner: Option<(&'static str, &'static str)>,
    /// The objects, as `namespace/name`, that the platform reverts, and what to say of them.
    pub reverted: (&'static [&'static str], &'static str),
    /// The first major and minor `status.version` that can be edited, and what to say of an older one.
    pub since: Option<((u64, u64), &'static str)>,
    /// Whether a change restarts the pods that run.
    pub restarts: bool,
    /// What a change disturbs.
    pub disturbs: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "ComponentGroup")]
pub enum Group {
    Storage,
    Virtualization,
    HostedControlPlanes,
    Catalogs,
    Platform,
    AddOns,
}

pub enum Names {
    Namespaced,
    ClusterScoped,
    /// Each counts as a component wherever its namespace exists, and is created by the first save.
    Singletons(&'static [Singleton]),
}

pub struct Singleton {
    /// Its name in commands and routes.
    pub name: &'static str,
    pub namespace: &'static str,
    pub object: &'static str,
}

/// Where the paths of its parts begin.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    Spec,
    /// An annotation with a JSON list of tolerations.
    Annotation(&'static str),
    /// A key of a ConfigMap, with YAML text.
    Yaml(&'static str),
}

pub enum PodNamespace {
    Own,
    Fixed(&'static str),
    /// `status.namespace`, or else this.
    FromStatus(&'static str),
    /// `<namespace>-<name>`.
    ControlPlane,
}

/// One set of placement fields, and the pods that it places.
pub struct PartRow {
    pub name: &'static str,
    /// The member that holds `tolerations` and any `nodeSelector`, with a dot between steps.
    pub path: &'static str,
    pub governs: &'static str,
    /// Its pods' controllers, as `Kind/name`. `{name}` is the object's, and one `*` can stand for any text.
    pub workloads: &'static [&'static str],
    /// More of those, by namespace, where not all its pods are in one.
    pub elsewhere: &'static [(&'static str, &'static [&'static str])],
    pub selector: Selector,
    /// In force until a selector is set.
    pub default_selector: &'static [(&'static str, &'static str)],
    /// Without an affinity of its own, a node must have one of these labels.
    pub default_labels: &'static [&'static str],
    pub built_in: &'static [BuiltIn],
    pub merge: Merge,
    /// Where only some of its workloads have the built-in tolerations, the default selector and the default labels.
    pub defaults_for: &'static [&'static str],
    pub serves: &'static [Service],
    /// The [`Singleton`] that has it, where not all do.
    pub only_in: Option<&'static str>,
    /// Whether the mere presence of its member changes which part is read, so that Berth never adds it.
    pub only_if_present: bool,
    /// What to say before a member that is present and empty gets anything.
    pub if_empty: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Selector {
    /// With the reason.
    Never(&'static str),
    Labels,
    /// A label selector, of which only `matchLabels` is read.
    MatchLabels,
}

/// What becomes of the built-in tolerations once a part has any of its own.
#[derive(Clone, Copy, PartialEq)]
pub enum Merge {
    Kept,
    /// Early builds lose them, and later ones drop the repeat.
    KeptByLaterBuilds,
    Lost,
    /// Lost, with the default labels, as soon as the part's member exists at all.
    LostWithAnyField,
}

pub struct BuiltIn {
    pub key: &'static str,
    /// Empty for none. `{namespace}` is that of its pods.
    pub value: &'static str,
    pub operator: &'static str,
    /// Empty for any.
    pub effect: &'static str,
}

/// What other pods need a part for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Service {
    RunsVms,
    ImportsVolumes,
    MountsVolumes,
}
