//! The table of components, with a file for each group. A new kind is a row in one of them.

mod add_ons;
mod catalogs;
mod platform;
mod storage;
mod virtualization;

use super::row::{BuiltIn, Group, Merge, Names, PartRow, PodNamespace, Row, Selector, Storage};

pub(super) fn rows() -> impl Iterator<Item = &'static Row> {
    [storage::ROWS, virtualization::ROWS, catalogs::ROWS, platform::ROWS, add_ons::ROWS].into_iter().flatten()
}

/// What a row has unless it says otherwise.
const ROW: Row = Row {
    name: "",
    title: "",
    group: Group::AddOns,
    api_version: "",
    kind: "",
    plural: "",
    names: Names::Namespaced,
    storage: Storage::Spec,
    pod_namespace: PodNamespace::Own,
    parts: &[],
    packages: &[],
    owner: None,
    reverted: (&[], ""),
    since: None,
    restarts: true,
    disturbs: "",
};

/// A part with both fields, and nothing built in.
const fn part(
    name: &'static str,
    path: &'static str,
    governs: &'static str,
    workloads: &'static [&'static str],
) -> PartRow {
    PartRow {
        name,
        path,
        governs,
        workloads,
        elsewhere: &[],
        selector: Selector::Labels,
        default_selector: &[],
        default_labels: &[],
        built_in: &[],
        merge: Merge::Kept,
        defaults_for: &[],
        serves: &[],
        only_in: None,
        only_if_present: false,
        if_empty: None,
    }
}

const fn exists(key: &'static str, effect: &'static str) -> BuiltIn {
    BuiltIn { key, value: "", operator: "Exists", effect }
}

const fn equal(key: &'static str, value: &'static str) -> BuiltIn {
    BuiltIn { key, value, operator: "Equal", effect: "NoSchedule" }
}

const MASTER: &str = "node-role.kubernetes.io/master";
const LINUX: (&str, &str) = ("kubernetes.io/os", "linux");
const ON_EVERY_NODE: Selector =
    Selector::Never("It must run on every node, and a selector would stop it on the others.");
