//! A label selector, as an object holds it and as `kubectl -l` spells it.

use std::{fmt, str::FromStr};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{config::Labels, text};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LabelSelector {
    /// Labels that must all have these values.
    #[serde(skip_serializing_if = "Labels::is_empty")]
    pub match_labels: Labels,
    /// Requirements that must all hold.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub match_expressions: Vec<Requirement>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "LabelRequirement")]
pub struct Requirement {
    /// The label's key.
    pub key: String,
    /// How the label relates to the values.
    #[schemars(extend("enum" = ["In", "NotIn", "Exists", "DoesNotExist"]))]
    pub operator: String,
    /// At least one for In and NotIn, and none otherwise.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SelectorError {
    #[error("{} is not key=value, key!=value, key in (a, b), key notin (a, b), key or !key.", text::quote(.0))]
    Malformed(String),
    #[error("No label has two values. Write {0} in (a, b) for either.")]
    Repeated(String),
}

impl LabelSelector {
    pub fn matches(&self, labels: &Labels) -> bool {
        let holds = |it: &Requirement| {
            let is_listed = labels.get(&it.key).is_some_and(|value| it.values.contains(value));
            match it.operator.as_str() {
                "In" => is_listed,
                "NotIn" => !is_listed,
                "Exists" => labels.contains_key(&it.key),
                "DoesNotExist" => !labels.contains_key(&it.key),
                _ => false,
            }
        };
        self.match_labels.iter().all(|(key, value)| labels.get(key) == Some(value))
            && self.match_expressions.iter().all(holds)
    }

    /// What stands between the commas of a typed selector.
    pub(crate) fn terms(typed: &str) -> Vec<&str> {
        let mut is_in_list = false;
        let terms = typed.split(|it| {
            is_in_list = it == '(' || (is_in_list && it != ')');
            it == ',' && !is_in_list
        });
        terms.map(str::trim).filter(|term| !term.is_empty()).collect()
    }

    fn add(&mut self, term: &str) -> Result<(), SelectorError> {
        let mut require = |key: &str, operator: &str, values: Vec<&str>| {
            let values = values.into_iter().map(|it| it.trim().to_owned()).collect();
            self.match_expressions.push(Requirement {
                key: key.trim().to_owned(),
                operator: operator.to_owned(),
                values,
            });
        };
        if let Some((start, list)) = term.split_once('(') {
            let parts = start.trim_end().rsplit_once(char::is_whitespace).and_then(|(key, word)| {
                Some((key, text::recognise(word, &["In", "NotIn"])?, list.strip_suffix(')')?))
            });
            let (key, operator, values) = parts.ok_or_else(|| SelectorError::Malformed(term.to_owned()))?;
            require(key, operator, values.split(',').collect());
        } else if let Some((key, value)) = term.split_once("!=") {
            require(key, "NotIn", vec![value]);
        } else if let Some((key, value)) = term.split_once("==").or(term.split_once('=')) {
            let (key, value) = (key.trim(), value.trim());
            if self.match_labels.insert(key.to_owned(), value.to_owned()).is_some_and(|other| other != value)
            {
                return Err(SelectorError::Repeated(key.to_owned()));
            }
        } else if let Some(key) = term.strip_prefix('!') {
            require(key, "DoesNotExist", Vec::new());
        } else if term.contains(char::is_whitespace) {
            return Err(SelectorError::Malformed(term.to_owned()));
        } else {
            require(term, "Exists", Vec::new());
        }
        Ok(())
    }
}

impl FromStr for LabelSelector {
    type Err = SelectorError;

    /// Reads its form. Whether keys and values are valid is checked with the rest of the policy.
    fn from_str(typed: &str) -> Result<Self, SelectorError> {
        let mut selector = Self::default();
        Self::terms(typed).into_iter().try_for_each(|term| selector.add(term))?;
        Ok(selector)
    }
}

impl fmt::Display for LabelSelector {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let labels = self.match_labels.iter().map(|(key, value)| format!("{key}={value}"));
        let requirements = self.match_expressions.iter().map(|Requirement { key, operator, values }| {
            match operator.as_str() {
                "Exists" => key.clone(),
                "DoesNotExist" => format!("!{key}"),
                _ => format!("{key} {} ({})", operator.to_lowercase(), values.join(", ")),
            }
        });
        out.write_str(&labels.chain(requirements).collect::<Vec<_>>().join(", "))
    }
}
