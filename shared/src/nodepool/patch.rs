//! The annotation's text. Each operation keeps its own spelling, comments and all.

use serde_json::{Map, Value, json, value::RawValue};

use super::error::{DEEPEST_PATH, PatchError, SyntaxError};

pub const SPEC: [&str; 3] = ["spec", "template", "spec"];
pub const TOLERATIONS: &str = "/spec/template/spec/tolerations";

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

pub fn parse(annotation: &str) -> Result<Vec<Operation>, PatchError> {
    if annotation.trim().is_empty() {
        return Err(PatchError::Empty);
    }
    let texts: Option<Vec<&RawValue>> =
        serde_json::from_str(annotation).map_err(|error| PatchError::NotAList(error.to_string()))?;
    let numbered = texts.into_iter().flatten().zip(1..);
    numbered
        .map(|(text, number)| match Operation::read(text.get()) {
            Ok(operation) => Ok(Operation { number: Some(number), ..operation }),
            Err(fault) => Err(PatchError::Malformed { number, fault }),
        })
        .collect()
}

/// `None` for no operations, since an empty annotation would stop the pool.
pub fn print(operations: &[Operation]) -> Option<String> {
    let texts: Vec<&str> = operations.iter().map(|operation| operation.text.as_str()).collect();
    (!texts.is_empty()).then(|| format!("[\n  {}\n]", texts.join(",\n  ")))
}

impl Operation {
    fn read(text: &str) -> Result<Self, SyntaxError> {
        let mut members: Map<String, Value> =
            serde_json::from_str(text).map_err(|_| SyntaxError::NotAnObject)?;
        let word =
            |name: &'static str| members.get(name).and_then(Value::as_str).ok_or(SyntaxError::Lacks(name));
        let verb = match word("op")? {
            "add" => Verb::Add,
            "remove" => Verb::Remove,
            "replace" => Verb::Replace,
            "move" => Verb::Move,
            "copy" => Verb::Copy,
            "test" => Verb::Test,
            other => return Err(SyntaxError::UnknownVerb(other.to_owned())),
        };
        let path = steps(word("path")?)?;
        let from = if matches!(verb, Verb::Move | Verb::Copy) { steps(word("from")?)? } else { Vec::new() };
        let value = match members.remove("value") {
            None if matches!(verb, Verb::Add | Verb::Replace) => return Err(SyntaxError::Lacks("value")),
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

fn steps(pointer: &str) -> Result<Vec<String>, SyntaxError> {
    if !pointer.is_empty() && !pointer.starts_with('/') {
        return Err(SyntaxError::RelativePath(pointer.to_owned()));
    }
    let steps: Vec<String> =
        pointer.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~")).collect();
    if steps.len() > DEEPEST_PATH { Err(SyntaxError::PathTooDeep) } else { Ok(steps) }
}
