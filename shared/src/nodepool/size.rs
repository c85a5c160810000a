//! The size that the patch annotations give a VM.

use serde_json::Value;

use super::patch::{Operation, SPEC, Verb};
use crate::quantity::{self, Amounts};

/// `requests` and `cores` are the pool's own. A request in the VM's spec wins over what the guest sees.
pub(super) fn patched(mut requests: Amounts, cores: u32, operations: &[Operation]) -> Amounts {
    let amount = |path: &[&str]| last_set(path, operations);
    let memory = amount(&["resources", "requests", "memory"]).or_else(|| amount(&["memory", "guest"]));
    let count = |name: &str, default: u32| {
        amount(&["cpu", name]).map_or(f64::from(default), |millis| millis / 1000.0)
    };
    let per_core = requests.get("cpu").filter(|_| cores > 0).map_or(100.0, |total| total / f64::from(cores));
    let by_count = count("cores", cores) * count("sockets", 1) * count("threads", 1) * per_core;
    let cpu = amount(&["resources", "requests", "cpu"]).or(Some(by_count).filter(|it| *it > 0.0));
    for (name, amount) in [("memory", memory), ("cpu", cpu)] {
        requests.extend(amount.map(|amount| (name.to_owned(), amount)));
    }
    requests
}

/// The quantity at a path below `domain`, where an operation sets it or one of its parents.
fn last_set(below_domain: &[&str], operations: &[Operation]) -> Option<f64> {
    let path = [&SPEC[..], &["domain"], below_domain].concat();
    let writes_it = |it: &&Operation| {
        it.verb != Verb::Test && it.path.len() <= path.len() && it.path.iter().zip(&path).all(|(a, b)| a == b)
    };
    let operation = operations.iter().rfind(writes_it)?;
    match path[operation.path.len()..].iter().try_fold(&operation.value, |parent, step| parent.get(step))? {
        Value::String(text) => quantity::millis(text),
        other => quantity::millis(&other.to_string()),
    }
}
