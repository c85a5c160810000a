//! A change to nodes as a user types it, in the spelling of `kubectl taint` and `kubectl label`.

use k8s_openapi::api::core::v1::Taint;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::NodeChange;
use crate::{
    policy::LabelSelector,
    text::{items, quote},
    validate::{
        FieldError, TypedTaint, UnknownEffect,
        names::{self, NameError},
    },
};

const MOST_EDITS: usize = 100;
const MOST_NAMES: usize = 10_000;
const PARAMETERS: [&str; 7] = ["nodes", "groupsOf", "selector", "taint", "label", "cordon", "remove"];

/// Each list has commas between its items. Strict, because a misspelt parameter must not give an all-clear.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct TypedChange {
    /// The names of nodes to change.
    pub nodes: String,
    /// The names of nodes whose whole groups are to change.
    pub groups_of: String,
    /// A label selector for nodes to change.
    pub selector: String,
    /// `key=value:Effect` adds a taint. `key-` and `key:Effect-` remove taints.
    pub taint: String,
    /// `key=value` sets a label, and `key-` removes one.
    pub label: String,
    pub cordon: bool,
    /// Whether the nodes are drained and deleted.
    pub remove: bool,
}

#[derive(Debug, thiserror::Error)]
enum TypingError {
    #[error("Choose some nodes, by name or by a label selector.")]
    NoNodes,
    #[error("Say what to try: a taint, a label, a cordon or removing the nodes.")]
    NoChange,
    #[error("Give at most {0}.")]
    TooMany(usize),
    #[error("{} has no effect. Write key=value:NoSchedule, or key- to remove a taint.", quote(.0))]
    NoEffect(String),
    #[error(transparent)]
    UnknownEffect(#[from] UnknownEffect),
    #[error("{} has no \"=\". Write key=value, key= for an empty value, or key- to remove a label.", quote(.0))]
    NoValue(String),
    #[error("{} looks like several. Put commas between them.", quote(.0))]
    NoCommas(String),
    #[error("{} is no valid {}. {}", quote(.0), .1, .2)]
    Name(String, &'static str, NameError),
    #[error("{} is given twice, in different ways.", quote(.0))]
    Contradiction(String),
    #[error(transparent)]
    Selector(#[from] crate::policy::SelectorError),
}

type Parsed<T = ()> = Result<T, TypingError>;

impl TypedChange {
    pub fn has_nodes(&self) -> bool {
        [&self.nodes, &self.groups_of, &self.selector].into_iter().any(|it| items(it).next().is_some())
    }

    pub fn has_change(&self) -> bool {
        self.cordon
            || self.remove
            || [&self.taint, &self.label].into_iter().any(|it| items(it).next().is_some())
    }

    /// Its parameters in an address, less the empty ones.
    pub fn parameters(&self) -> Vec<(&'static str, &str)> {
        let switch = |is_on| if is_on { "true" } else { "" };
        let values: [&str; 7] = [
            &self.nodes,
            &self.groups_of,
            &self.selector,
            &self.taint,
            &self.label,
            switch(self.cordon),
            switch(self.remove),
        ];
        PARAMETERS.into_iter().zip(values).filter(|(_, value)| !value.is_empty()).collect()
    }

    pub fn from_parameters(value_of: impl Fn(&'static str) -> String) -> Self {
        let [nodes, groups_of, selector, taint, label, cordon, remove] = PARAMETERS.map(value_of);
        Self { nodes, groups_of, selector, taint, label, cordon: cordon == "true", remove: remove == "true" }
    }

    pub fn has_node(&self, name: &str) -> bool {
        words(&self.nodes).any(|it| it == name)
    }

    pub fn choose_node(&mut self, name: &str, is_chosen: bool) {
        self.nodes = words(&self.nodes)
            .filter(|it| *it != name)
            .chain(is_chosen.then_some(name))
            .collect::<Vec<_>>()
            .join(", ");
    }

    /// `nodes` are those of one group.
    pub fn has_group(&self, nodes: &[String]) -> bool {
        words(&self.groups_of).any(|name| nodes.iter().any(|it| it == name))
    }

    pub fn choose_group(&mut self, nodes: &[String], is_chosen: bool) {
        let others = words(&self.groups_of).filter(|name| nodes.iter().all(|it| it != name));
        self.groups_of = others
            .chain(nodes.first().filter(|_| is_chosen).map(String::as_str))
            .collect::<Vec<_>>()
            .join(",");
    }

    /// An error's field is the name of a parameter.
    pub fn parse(&self) -> Result<NodeChange, Vec<FieldError>> {
        let mut change = NodeChange { cordon: self.cordon, remove: self.remove, ..NodeChange::default() };
        let steps = [
            ("nodes", if self.has_nodes() { Ok(()) } else { Err(TypingError::NoNodes) }),
            ("nodes", node_names(&self.nodes).map(|names| change.names = names)),
            ("groupsOf", node_names(&self.groups_of).map(|names| change.groups_of = names)),
            ("selector", selector(&self.selector).map(|found| change.selector = found)),
            ("taint", if self.has_change() { Ok(()) } else { Err(TypingError::NoChange) }),
            ("taint", each(&self.taint, |item| change.read_taint(item))),
            ("label", each(&self.label, |item| change.read_label(item))),
        ];
        let errors: Vec<FieldError> =
            steps.into_iter().filter_map(|(field, step)| Some(FieldError::new(field, step.err()?))).collect();
        if errors.is_empty() { Ok(change) } else { Err(errors) }
    }
}

fn words(list: &str) -> impl Iterator<Item = &str> {
    items(list).flat_map(str::split_whitespace)
}

fn each(list: &str, read: impl FnMut(&str) -> Parsed) -> Parsed {
    if items(list).nth(MOST_EDITS).is_some() {
        return Err(TypingError::TooMany(MOST_EDITS));
    }
    items(list).try_for_each(read)
}

fn checked(typed: &str, what: &'static str, rule: fn(&str) -> Result<(), NameError>) -> Parsed<String> {
    let word = typed.trim();
    rule(word).map(|()| word.to_owned()).map_err(|error| TypingError::Name(word.to_owned(), what, error))
}

fn key(typed: &str) -> Parsed<String> {
    checked(typed, "key", names::label_key)
}

fn value(typed: &str) -> Parsed<String> {
    checked(typed, "value", names::label_value)
}

/// `oc get nodes -o name` prints each as `node/NAME`.
fn node_names(list: &str) -> Parsed<Vec<String>> {
    if words(list).nth(MOST_NAMES).is_some() {
        return Err(TypingError::TooMany(MOST_NAMES));
    }
    words(list)
        .map(|word| checked(word.to_lowercase().trim_start_matches("node/"), "node name", names::object_name))
        .collect()
}

fn selector(typed: &str) -> Parsed<Option<LabelSelector>> {
    match items(typed).count() {
        0 => return Ok(None),
        count if count > MOST_NAMES => return Err(TypingError::TooMany(MOST_NAMES)),
        _ => {}
    }
    let selector: LabelSelector = typed.parse()?;
    let requirements = selector.match_expressions.iter();
    for typed in selector.match_labels.keys().chain(requirements.clone().map(|it| &it.key)) {
        key(typed)?;
    }
    for typed in selector.match_labels.values().chain(requirements.flat_map(|it| &it.values)) {
        value(typed)?;
    }
    Ok(Some(selector))
}

impl NodeChange {
    fn read_taint(&mut self, item: &str) -> Parsed {
        if item.contains(' ') && item.matches(':').count() > 1 {
            return Err(TypingError::NoCommas(item.to_owned()));
        }
        let (taint, is_removal) = item.strip_suffix('-').map_or((item, false), |taint| (taint, true));
        let typed = TypedTaint::parse(taint)?;
        let effect = typed
            .effect
            .or(is_removal.then_some(""))
            .ok_or_else(|| TypingError::NoEffect(item.to_owned()))?;
        let taint = Taint {
            key: key(typed.key)?,
            value: Some(value(typed.value.unwrap_or_default())?).filter(|it| !it.is_empty() && !is_removal),
            effect: effect.to_owned(),
            time_added: None,
        };
        let (same, opposite) = match is_removal {
            true => (&mut self.removed_taints, &self.taints),
            false => (&mut self.taints, &self.removed_taints),
        };
        let overlaps = |other: &Taint| super::change::overlap(other, &taint);
        if opposite.iter().any(overlaps)
            || (!is_removal && same.iter().any(|it| overlaps(it) && *it != taint))
        {
            return Err(TypingError::Contradiction(taint.key));
        }
        same.extend((!same.contains(&taint)).then_some(taint));
        Ok(())
    }

    fn read_label(&mut self, item: &str) -> Parsed {
        let (typed_key, wanted) = match (item.split_once('='), item.strip_suffix('-')) {
            (Some((_, rest)), _) if rest.contains(' ') && rest.contains('=') => {
                return Err(TypingError::NoCommas(item.to_owned()));
            }
            (Some((typed_key, typed_value)), _) => (typed_key, Some(value(typed_value)?)),
            (None, Some(typed_key)) => (typed_key, None),
            (None, None) => return Err(TypingError::NoValue(item.to_owned())),
        };
        match self.labels.insert(key(typed_key)?, wanted.clone()) {
            Some(earlier) if earlier != wanted => {
                Err(TypingError::Contradiction(typed_key.trim().to_owned()))
            }
            _ => Ok(()),
        }
    }
}
