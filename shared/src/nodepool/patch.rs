//! The annotation's text. Each operation keeps its own spelling, comments and all.

use serde_json::{Map, Value, json, value::RawValue};

use crate::text::quote;

pub const SPEC: [&str; 3] = ["spec", "template", "spec"];
pub const TOLERATIONS: &str = "/spec/template/spec/tolerations";
const DEEPEST_PATH: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verb {
    Add,
    Remove,
    Replace,
    Move,
    Copy,
    Test,
}

#[derive(Clone, Debug)]
pub struct Operation {
    /// Its place in the stored annotation, from 1. An operation that Berth writes has none.
    pub number: Option<usize>,
    pub verb: Verb,
    pub path: Vec<String>,
    pub from: Vec<String>,
    pub value: Value,
    text: String,
}

/// The error completes "The annotation ...".
pub fn parse(annotation: &str) -> Result<Vec<Operation>, String> {
    if annotation.trim().is_empty() {
        return Err("is empty, which HyperShift refuses".to_owned());
    }
    let texts: Option<Vec<&RawValue>> = serde_json::from_str(annotation)
        .map_err(|error| format!("is not a JSON list of operations: {error}"))?;
    let numbered = texts.into_iter().flatten().zip(1..);
    numbered
        .map(|(text, number)| match Operation::read(text.get()) {
            Ok(operation) => Ok(Operation { number: Some(number), ..operation }),
            Err(fault) => Err(format!("has a fault in operation {number}: {fault}")),
        })
        .collect()
}

/// `None` for no operations, since an empty annotation would stop the pool.
pub fn print(operations: &[Operation]) -> Option<String> {
    let texts: Vec<&str> = operations.iter().map(|operation| operation.text.as_str()).collect();
    (!texts.is_empty()).then(|| format!("[\n  {}\n]", texts.join(",\n  ")))
}

impl Operation {
    fn read(text: &str) -> Result<Self, String> {
        let mut members: Map<String, Value> =
            serde_json::from_str(text).map_err(|_| "it is not an object")?;
        let word =
            |name: &str| members.get(name).and_then(Value::as_str).ok_or(format!("it has no \"{name}\""));
        let verb = match word("op")? {
            "add" => Verb::Add,
            "remove" => Verb::Remove,
            "replace" => Verb::Replace,
            "move" => Verb::Move,
            "copy" => Verb::Copy,
            "test" => Verb::Test,
            other => return Err(format!("{} is no operation", quote(other))),
        };
        let path = steps(word("path")?)?;
        let from = if matches!(verb, Verb::Move | Verb::Copy) { steps(word("from")?)? } else { Vec::new() };
        let value = match members.remove("value") {
            None if matches!(verb, Verb::Add | Verb::Replace) => return Err("it has no \"value\"".to_owned()),
            value => value.unwrap_or_default(),
        };
        Ok(Self { number: None, verb, path, from, value, text: text.to_owned() })
    }

    pub fn add(path: &str, value: Value) -> Self {
        let text = json!({"op": "add", "path": path, "value": value}).to_string();
        Self {
            number: None,
            verb: Verb::Add,
            path: steps(path).unwrap_or_default(),
            from: Vec::new(),
            value,
            text,
        }
    }

    /// Removes what this one replaces.
    pub fn as_removal(&self) -> Self {
        let text = json!({"op": "remove", "path": self.pointer()}).to_string();
        Self { verb: Verb::Remove, value: Value::Null, text, ..self.clone() }
    }

    pub fn pointer(&self) -> String {
        self.path.iter().map(|step| format!("/{}", step.replace('~', "~0").replace('/', "~1"))).collect()
    }
}

fn steps(pointer: &str) -> Result<Vec<String>, String> {
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return Err(format!("the path {} doesn't begin with a slash", quote(pointer)));
    }
    let steps: Vec<String> =
        pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
    if steps.len() > DEEPEST_PATH {
        Err(format!("its path has more than {DEEPEST_PATH} steps"))
    } else {
        Ok(steps)
    }
}
