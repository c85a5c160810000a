use k8s_openapi::{
    api::core::v1::{
        Affinity, NodeAffinity, NodeSelectorRequirement, NodeSelectorTerm, PodAffinity, PodAffinityTerm,
        Toleration,
    },
    apimachinery::pkg::apis::meta::v1::LabelSelector,
};
use serde_json::Value;

use super::{Check, names};
use crate::config::{Entry, Part};
use crate::{
    config::{Labels, PREFERRED, REQUIRED},
    json::text_at,
};

pub const OPERATORS: [&str; 2] = ["Exists", "Equal"];
pub const NODE_OPERATORS: [&str; 6] = ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"];
pub const EFFECTS: [&str; 3] = ["NoSchedule", "PreferNoSchedule", "NoExecute"];

/// Whether it matches taints of every key, which lets pods onto GPU and control-plane nodes.
pub fn tolerates_everything(toleration: &Value) -> bool {
    text_at(toleration, "key").is_empty() && text_at(toleration, "operator") == "Exists"
}

pub(super) fn toleration(check: &mut Check, toleration: &Toleration) {
    let Toleration { key, operator, value, effect, toleration_seconds } = toleration;
    let [key, operator, value, effect] =
        [key, operator, value, effect].map(|text| text.as_deref().unwrap_or_default());
    if key.contains(['=', ':']) {
        check.fail(
            "key",
            "This looks like a whole taint. Give the key, value and effect each in its own field.",
        );
    } else if !key.is_empty() {
        check.name("key", names::label_key(key));
    } else if operator != "Exists" {
        check.fail("key", "Enter a key. Only the operator Exists works without one.");
    }
    match operator {
        "" | "Equal" => check.name("value", names::label_value(value)),
        "Exists" if !value.is_empty() => check.fail("value", "The operator Exists takes no value."),
        other => check.one_of("operator", other, &OPERATORS),
    }
    if !effect.is_empty() {
        check.one_of("effect", effect, &EFFECTS);
    }
    if toleration_seconds.is_some() && effect != "NoExecute" {
        check.fail("effect", "tolerationSeconds needs the effect NoExecute.");
    }
}

pub(super) fn node_selector(check: &mut Check, selector: &Labels) {
    for (key, value) in selector {
        check.key(key, names::label_key(key));
        check.name(&format!("[{key}]"), names::label_value(value));
    }
}

pub(super) fn affinity(check: &mut Check, affinity: &Affinity) {
    if let Some(node) = &affinity.node_affinity {
        check.at("nodeAffinity", |check| node_affinity(check, node));
    }
    if let Some(pod) = &affinity.pod_affinity {
        check.at("podAffinity", |check| pod_affinity(check, pod));
    }
    if let Some(anti) = affinity.pod_anti_affinity.clone() {
        let same_shape = PodAffinity {
            required_during_scheduling_ignored_during_execution: anti
                .required_during_scheduling_ignored_during_execution,
            preferred_during_scheduling_ignored_during_execution: anti
                .preferred_during_scheduling_ignored_during_execution,
        };
        check.at("podAntiAffinity", |check| pod_affinity(check, &same_shape));
    }
}

pub(super) fn node_affinity(check: &mut Check, affinity: &NodeAffinity) {
    if let Some(required) = &affinity.required_during_scheduling_ignored_during_execution {
        let path = format!("{REQUIRED}.nodeSelectorTerms");
        if required.node_selector_terms.is_empty() {
            check.fail(&path, "Give at least one term.");
        }
        check.each(&path, &required.node_selector_terms, node_term);
    }
    check.each(
        PREFERRED,
        affinity.preferred_during_scheduling_ignored_during_execution.iter().flatten(),
        |check, term| {
            weight(check, term.weight);
            check.at("preference", |check| node_term(check, &term.preference));
        },
    );
}

fn node_term(check: &mut Check, term: &NodeSelectorTerm) {
    check.each(
        "matchExpressions",
        term.match_expressions.iter().flatten(),
        |check, it: &NodeSelectorRequirement| {
            expression(check, &it.key, &it.operator, it.values.as_deref(), &NODE_OPERATORS);
        },
    );
    check.each("matchFields", term.match_fields.iter().flatten(), |check, it: &NodeSelectorRequirement| {
        check.one_of("key", &it.key, &["metadata.name"]);
        check.one_of("operator", &it.operator, &["In", "NotIn"]);
        if it.values.as_ref().map(Vec::len) != Some(1) {
            check.fail("values", "Give exactly one value.");
        }
    });
}

pub(super) fn pod_affinity(check: &mut Check, affinity: &PodAffinity) {
    check.each(
        REQUIRED,
        affinity.required_during_scheduling_ignored_during_execution.iter().flatten(),
        pod_term,
    );
    check.each(
        PREFERRED,
        affinity.preferred_during_scheduling_ignored_during_execution.iter().flatten(),
        |check, term| {
            weight(check, term.weight);
            check.at("podAffinityTerm", |check| pod_term(check, &term.pod_affinity_term));
        },
    );
}

fn pod_term(check: &mut Check, term: &PodAffinityTerm) {
    check.name("topologyKey", names::label_key(&term.topology_key));
    for (step, selector) in
        [("labelSelector", &term.label_selector), ("namespaceSelector", &term.namespace_selector)]
    {
        if let Some(selector) = selector {
            check.at(step, |check| label_selector(check, selector));
        }
    }
}

pub(super) fn label_selector(check: &mut Check, selector: &LabelSelector) {
    if let Some(labels) = &selector.match_labels {
        check.at("matchLabels", |check| node_selector(check, labels));
    }
    check.each("matchExpressions", selector.match_expressions.iter().flatten(), |check, it| {
        expression(
            check,
            &it.key,
            &it.operator,
            it.values.as_deref(),
            &["In", "NotIn", "Exists", "DoesNotExist"],
        );
    });
}

fn expression(check: &mut Check, key: &str, operator: &str, values: Option<&[String]>, operators: &[&str]) {
    let values = values.unwrap_or_default();
    check.name("key", names::label_key(key));
    check.one_of("operator", operator, operators);
    check.each("values", values, |check, value| check.name("", names::label_value(value)));
    match (operator, values.len()) {
        ("In" | "NotIn", 0) => check.fail("values", format!("{operator} needs at least one value.")),
        ("Exists" | "DoesNotExist", 1..) => check.fail("values", format!("{operator} takes no value.")),
        ("Gt" | "Lt", 0 | 2..) => check.fail("values", format!("{operator} needs exactly one value.")),
        ("Gt" | "Lt", _) if values[0].parse::<i64>().is_err() => {
            check.fail("values", format!("{operator} compares with a whole number."))
        }
        _ => {}
    }
}

fn weight(check: &mut Check, weight: i32) {
    if !(1..=100).contains(&weight) {
        check.fail("weight", "Use a weight from 1 to 100.");
    }
}

pub fn tolerance_warning(added: &[Entry]) -> Option<String> {
    let is_keyless = |entry: &Entry| entry.part == Part::Tolerations && tolerates_everything(&entry.value);
    let warning =
        "A toleration without a key tolerates every taint, so pods may land on GPU and control-plane nodes.";
    added.iter().any(is_keyless).then(|| warning.to_owned())
}
