//! YAML text as a tree that remembers each node's line, and how each scalar was spelt.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, MapAccess, SeqAccess},
};
use serde_json::Value;
use serde_saphyr::Spanned;

use super::YamlError;
use crate::{json::STRING_MAPS, validate::vocabulary::respelt};

/// Half of what a request may hold.
pub const LONGEST: usize = 512 << 10;
const DEEPEST: usize = 40;
/// For the document, and for all that its aliases repeat.
const MOST_NODES: usize = 100_000;

/// Members that Kubernetes wants as text, though YAML may read them as a number or a boolean.
const TEXT_MEMBERS: [&str; 14] = [
    "packages",
    "namespaces",
    "key",
    "value",
    "values",
    "name",
    "prefix",
    "secretName",
    "claimName",
    "path",
    "mountPath",
    "subPath",
    "divisor",
    "sizeLimit",
];

/// The reverse: Kubernetes wants a number or a boolean, though people put it in quotes.
const UNQUOTED_MEMBERS: [&str; 8] = [
    "priority",
    "tolerationSeconds",
    "weight",
    "defaultMode",
    "mode",
    "expirationSeconds",
    "optional",
    "readOnly",
];

pub enum Node {
    Scalar(Value),
    List(Vec<Spanned<Node>>),
    Map(Vec<(Spanned<String>, Spanned<Node>)>),
}

/// A document as JSON, with the line of each path. A path has each step after a line break.
pub struct Document {
    pub value: Value,
    pub lines: BTreeMap<String, u64>,
}

pub fn documents(text: &str) -> Result<Vec<Document>, YamlError> {
    if text.len() > LONGEST {
        return Err(YamlError::whole(format!("Use at most {} KiB.", LONGEST >> 10)));
    }
    let source = as_copied(text);
    let options = serde_saphyr::options! {
        budget: serde_saphyr::budget! { max_depth: DEEPEST, max_nodes: MOST_NODES, max_aliases: 1000, max_total_scalar_bytes: 2 * LONGEST },
        alias_limits: serde_saphyr::alias_limits! { max_total_replayed_events: MOST_NODES },
        legacy_octal_numbers: true,
        with_snippet: false,
        non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::PassThrough,
    };
    let roots: Vec<Spanned<Node>> =
        serde_saphyr::from_multiple_with_options(&source, options).map_err(|error| {
            let message = error.render_with_formatter(&serde_saphyr::UserMessageFormatter);
            let cause = message.rsplit_once(" at line ").map_or(message.as_str(), |(cause, _)| cause);
            if let Some(at) =
                source.lines().position(|line| line.contains(":\u{a0}") || line.contains("-\u{a0}"))
            {
                let message =
                    "A no-break space follows a colon or a dash. Type a plain space there.".to_owned();
                return YamlError { line: Some(at as u64 + 1), message };
            }
            YamlError {
                line: error.location().map(|at| at.line()),
                message: format!("This can't be read as YAML: {}.", cause.trim_end_matches('.')),
            }
        })?;
    let document = |root: &Spanned<Node>| {
        let mut lines = BTreeMap::new();
        Document { value: convert(root, &source, String::new(), Place::Plain, &mut lines), lines }
    };
    Ok(roots.iter().map(document).filter(|document| !document.value.is_null()).collect())
}

/// The documents with nothing respelt, as kubectl reads them. Call it on text that [`documents`] has accepted.
pub fn verbatim(text: &str) -> Option<Vec<Value>> {
    serde_saphyr::from_multiple(text.trim_start_matches('\u{feff}')).ok()
}

/// Without what a web page adds: code fences, and no-break spaces for indentation. Lines keep their numbers.
fn as_copied(text: &str) -> String {
    let line = |line: &str| match line {
        _ if line.starts_with("```") => "\n".to_owned(),
        _ if line.starts_with('\u{a0}') => {
            let rest = line.trim_start_matches(['\u{a0}', ' ']);
            " ".repeat(line.chars().count() - rest.chars().count()) + rest
        }
        _ => line.to_owned(),
    };
    text.trim_start_matches('\u{feff}').split_inclusive('\n').map(line).collect()
}

#[derive(Clone, Copy, PartialEq)]
enum Place {
    Plain,
    Text,
    Unquoted,
    /// A map whose keys are the user's, and whose values are text.
    Labels,
    Label,
}

fn convert(
    node: &Spanned<Node>,
    source: &str,
    path: String,
    place: Place,
    lines: &mut BTreeMap<String, u64>,
) -> Value {
    lines.entry(path.clone()).or_insert(node.referenced.line());
    let span = node.defined.span();
    let spelling = || source.get(span.byte_offset()? as usize..)?.get(..span.byte_len()? as usize);
    match &node.value {
        Node::Scalar(Value::Null)
            if place == Place::Label && !matches!(spelling(), Some("~" | "null" | "Null" | "NULL")) =>
        {
            "".into()
        }
        Node::Scalar(value @ (Value::Bool(_) | Value::Number(_)))
            if matches!(place, Place::Text | Place::Label) =>
        {
            spelling().map_or(value.clone(), Value::from)
        }
        Node::Scalar(value @ Value::String(text)) if place == Place::Unquoted => {
            serde_json::from_str(&text.to_lowercase())
                .ok()
                .filter(|it: &Value| it.is_i64() || it.is_boolean())
                .unwrap_or(value.clone())
        }
        Node::Scalar(value) => value.clone(),
        Node::List(items) => items
            .iter()
            .enumerate()
            .map(|(at, item)| convert(item, source, format!("{path}\n{at}"), place, lines))
            .collect(),
        Node::Map(members) => {
            let member = |(key, value): &(Spanned<String>, Spanned<Node>)| {
                let name = respelt(&key.value).filter(|_| place != Place::Labels).unwrap_or(&key.value);
                let inner = match name {
                    _ if place == Place::Labels => Place::Label,
                    "requests" | "limits" => Place::Labels,
                    _ if STRING_MAPS.contains(&name) => Place::Labels,
                    _ if TEXT_MEMBERS.contains(&name) => Place::Text,
                    _ if UNQUOTED_MEMBERS.contains(&name) => Place::Unquoted,
                    _ => Place::Plain,
                };
                let path = format!("{path}\n{name}");
                lines.insert(path.clone(), key.referenced.line());
                (name.to_owned(), convert(value, source, path, inner, lines))
            };
            members.iter().map(member).collect()
        }
    }
}

/// Reads `text` as a bare map of labels.
pub fn labels(text: &str) -> Option<Value> {
    let source = as_copied(text);
    let root: Spanned<Node> = serde_saphyr::from_str(&source).ok()?;
    Some(convert(&root, &source, String::new(), Place::Labels, &mut BTreeMap::new()))
}

impl<'de> Deserialize<'de> for Node {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(NodeVisitor)
    }
}

struct NodeVisitor;

macro_rules! scalars {
    ($($visit:ident: $type:ty),*) => {$(
        fn $visit<E>(self, value: $type) -> Result<Node, E> {
            Ok(Node::Scalar(value.into()))
        }
    )*};
}

impl<'de> de::Visitor<'de> for NodeVisitor {
    type Value = Node;

    scalars!(visit_bool: bool, visit_i64: i64, visit_u64: u64, visit_str: &str);

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a value")
    }

    /// JSON has no infinity, but its spelling is still wanted.
    fn visit_u128<E: de::Error>(self, value: u128) -> Result<Node, E> {
        self.visit_f64(value as f64)
    }

    fn visit_i128<E: de::Error>(self, value: i128) -> Result<Node, E> {
        self.visit_f64(value as f64)
    }

    fn visit_f64<E>(self, value: f64) -> Result<Node, E> {
        Ok(Node::Scalar(if value.is_finite() { value } else { f64::MAX }.into()))
    }

    fn visit_unit<E>(self) -> Result<Node, E> {
        Ok(Node::Scalar(Value::Null))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| items.next_element().transpose()).collect::<Result<_, _>>().map(Node::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Node, A::Error> {
        std::iter::from_fn(|| members.next_entry().transpose()).collect::<Result<_, _>>().map(Node::Map)
    }
}
