//! The two annotations that users write.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{INHERIT, PROPAGATE};
use crate::{
    config::Field,
    objects::{Object, Subscription},
    text,
    validate::FieldError,
};

const NONE: &str = "none";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Propagate {
    pub fields: BTreeSet<Field>,
    /// Why the value can't be acted on. `fields` then holds the words that were understood.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub fault: Option<String>,
}

impl Propagate {
    pub fn of(subscription: &Subscription) -> Option<Self> {
        subscription.annotation(PROPAGATE).map(Self::parse)
    }

    pub fn parse(value: &str) -> Self {
        let words: Vec<&str> = value.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
        let mut propagate = Self::from_words(&words);
        if words.is_empty() {
            propagate.fault = Some(format!("It is empty. Write \"{NONE}\" to pass nothing on."));
        }
        propagate
    }

    pub fn from_words(words: &[&str]) -> Self {
        let fields: BTreeSet<Field> = words.iter().copied().filter_map(Field::recognise).collect();
        let is_none = |word: &&str| text::recognise(word, &[NONE]).is_some();
        let fault = match words.iter().find(|word| !is_none(word) && Field::recognise(word).is_none()) {
            Some(word) => Some(format!(
                "{} is not one of {}, or {NONE}.",
                text::quote(word),
                Field::ALL.map(Field::name).join(", ")
            )),
            None if words.iter().any(is_none) && !fields.is_empty() => {
                Some(format!("\"{NONE}\" can't stand beside a field."))
            }
            None => None,
        };
        Self { fields, fault }
    }

    pub fn annotation(fields: &BTreeSet<Field>) -> String {
        match fields.is_empty() {
            true => NONE.to_owned(),
            false => fields.iter().map(|field| field.name()).collect::<Vec<_>>().join(","),
        }
    }
}

/// A value of `--propagate`: the whole list, or words such as `+env` and `env-` that change one field each.
#[derive(Clone, Debug, PartialEq)]
pub enum PropagateChange {
    Whole(BTreeSet<Field>),
    Single { added: BTreeSet<Field>, removed: BTreeSet<Field> },
}

impl PropagateChange {
    pub fn parse(typed: &str) -> Result<Self, FieldError> {
        let fault = |message| FieldError::new("propagate", message);
        let checked = |parsed: Propagate| parsed.fault.map_or(Ok(parsed.fields), |cause| Err(fault(cause)));
        let words: Vec<&str> = typed.split(',').map(str::trim).filter(|word| !word.is_empty()).collect();
        let added: Vec<&str> = words.iter().filter_map(|word| word.strip_prefix('+')).collect();
        let removed: Vec<&str> = words.iter().filter_map(|word| word.strip_suffix('-')).collect();
        match added.len() + removed.len() {
            0 => checked(Propagate::parse(typed)).map(Self::Whole),
            marked if marked < words.len() => {
                Err(fault("Give the whole list, or only words such as +env and env-.".to_owned()))
            }
            _ => Ok(Self::Single {
                added: checked(Propagate::from_words(&added))?,
                removed: checked(Propagate::from_words(&removed))?,
            }),
        }
    }

    /// The change from one list to another, field by field.
    pub fn between(from: &BTreeSet<Field>, to: &BTreeSet<Field>) -> Self {
        Self::Single { added: to - from, removed: from - to }
    }

    /// A stored list that can't be understood has to be replaced whole.
    pub fn applied_to(&self, stored: Option<&Propagate>) -> Result<BTreeSet<Field>, FieldError> {
        match (self, stored.cloned().unwrap_or_default()) {
            (Self::Whole(fields), _) => Ok(fields.clone()),
            (_, Propagate { fault: Some(fault), .. }) => Err(FieldError::new(
                "propagate",
                format!("The stored list can't be understood, so give the whole list. {fault}"),
            )),
            (Self::Single { added, removed }, stored) => Ok(&(&stored.fields | added) - removed),
        }
    }

    /// As it is typed; empty where it changes nothing.
    pub fn text(&self) -> String {
        match self {
            Self::Whole(fields) => Propagate::annotation(fields),
            Self::Single { added, removed } => {
                let added = added.iter().map(|field| format!("+{}", field.name()));
                added
                    .chain(removed.iter().map(|field| format!("{}-", field.name())))
                    .collect::<Vec<_>>()
                    .join(",")
            }
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Inherit {
    Yes,
    No,
    /// Neither true nor false, so neither taking nor giving back is safe.
    Unclear,
}

impl Inherit {
    pub fn of(subscription: &Subscription) -> Self {
        match subscription.annotation(INHERIT).map(|value| text::recognise(value, &["true", "false"])) {
            None | Some(Some("true")) => Self::Yes,
            Some(Some(_)) => Self::No,
            Some(None) => Self::Unclear,
        }
    }
}
