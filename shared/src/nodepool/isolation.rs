//! The anti-affinity term that keeps other hosted clusters' VMs off a node.

use serde_json::{Value, json};

use crate::{config::REQUIRED, json::canonical, objects::INFRA_LABEL};

pub(super) fn append_path() -> String {
    format!("/spec/template/spec/affinity/podAntiAffinity/{REQUIRED}/-")
}

pub fn isolation_term(infra_id: &str) -> Value {
    json!({
        "labelSelector": {"matchExpressions": [
            {"key": INFRA_LABEL, "operator": "Exists"},
            {"key": INFRA_LABEL, "operator": "NotIn", "values": [infra_id]},
        ]},
        "namespaceSelector": {},
        "topologyKey": "kubernetes.io/hostname",
    })
}

pub(super) fn is_term(term: &Value, infra_id: &str) -> bool {
    let mut term = canonical(term);
    if let Some(Value::Array(expressions)) = term.pointer_mut("/labelSelector/matchExpressions") {
        expressions.sort_by_cached_key(Value::to_string);
    }
    term == isolation_term(infra_id)
}

pub fn isolates(affinity: &Value, infra_id: &str) -> bool {
    affinity["podAntiAffinity"][REQUIRED]
        .as_array()
        .is_some_and(|terms| terms.iter().any(|term| is_term(term, infra_id)))
}

/// Drops the term from an affinity or any part of one, and what only held it.
pub(super) fn without_term(value: &Value, infra_id: &str) -> Value {
    let is_holder = |name: &str| ["affinity", "podAntiAffinity", REQUIRED].contains(&name);
    match value {
        Value::Array(terms) => terms.iter().filter(|term| !is_term(term, infra_id)).cloned().collect(),
        Value::Object(members) => members
            .iter()
            .map(|(name, value)| {
                (name, if is_holder(name) { without_term(value, infra_id) } else { value.clone() })
            })
            .filter(|(name, value)| !is_holder(name) || !crate::json::is_empty(value))
            .collect(),
        scalar => scalar.clone(),
    }
}
