use serde_json::{Value, json};

use super::Row;
use crate::{
    config::{PREFERRED, REQUIRED},
    json::{canonical, is_hollow, items, patched, text_at},
    validate::{self, FieldError},
};

const NODE: &str = "nodeAffinity";
const TERMS: &str = "nodeSelectorTerms";

/// One term of node affinity, or another kind of affinity, which has no inputs and is kept.
#[derive(Clone, Debug, PartialEq)]
pub struct AffinityRow {
    pub required: bool,
    pub weight: String,
    pub requirements: Vec<Requirement>,
    /// An affinity that has only this row.
    stored: Option<Value>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Requirement {
    pub key: String,
    pub operator: String,
    /// With commas between them.
    pub values: String,
}

impl Default for Requirement {
    fn default() -> Self {
        Self { key: String::new(), operator: "In".to_owned(), values: String::new() }
    }
}

impl Requirement {
    pub fn takes_values(&self) -> bool {
        !["Exists", "DoesNotExist"].contains(&self.operator.as_str())
    }

    fn is_blank(&self) -> bool {
        self.key.trim().is_empty() && self.values.trim().is_empty()
    }

    /// An empty value, which roles have, is written as two quotes.
    fn read(stored: &Value) -> Self {
        let values = items(&stored["values"])
            .iter()
            .map(|it| it.as_str().filter(|text| !text.is_empty()).unwrap_or("\"\""));
        Self {
            key: text_at(stored, "key").to_owned(),
            operator: text_at(stored, "operator").to_owned(),
            values: values.collect::<Vec<_>>().join(", "),
        }
    }

    fn write(&self) -> Value {
        let values = self
            .values
            .split([',', ' '])
            .filter(|it| !it.is_empty() && self.takes_values())
            .map(|it| it.trim_matches('"'));
        canonical(
            &json!({"key": self.key.trim(), "operator": self.operator, "values": values.collect::<Vec<_>>()}),
        )
    }
}

impl Default for AffinityRow {
    fn default() -> Self {
        Self {
            required: true,
            weight: "50".to_owned(),
            requirements: vec![Requirement::default()],
            stored: None,
        }
    }
}

fn term_of(affinity: &Value) -> &Value {
    affinity[NODE][REQUIRED][TERMS].get(0).unwrap_or(&affinity[NODE][PREFERRED][0]["preference"])
}

impl AffinityRow {
    fn from_stored(stored: Value) -> Self {
        let weight = stored[NODE][PREFERRED][0]["weight"].as_i64();
        Self {
            required: stored[NODE].get(PREFERRED).is_none(),
            weight: weight.map_or(Self::default().weight, |weight| weight.to_string()),
            requirements: items(&term_of(&stored)["matchExpressions"])
                .iter()
                .map(Requirement::read)
                .collect(),
            stored: Some(stored),
        }
    }

    pub fn is_term(&self) -> bool {
        self.stored.as_ref().is_none_or(|stored| !term_of(stored).is_null())
    }

    /// What it has beyond its inputs.
    pub fn kept(&self) -> Option<String> {
        let stored = self.stored.as_ref()?;
        if self.is_term() {
            term_of(stored).get("matchFields").map(|fields| format!("matchFields: {fields}"))
        } else {
            Some(stored.to_string())
        }
    }

    fn affinity(&self) -> Value {
        let stored = self.stored.clone().unwrap_or_default();
        if self.is_untouched() {
            return stored;
        }
        let expressions: Vec<Value> =
            self.requirements.iter().filter(|it| !it.is_blank()).map(Requirement::write).collect();
        let term = canonical(&patched(term_of(&stored).clone(), &json!({"matchExpressions": expressions})));
        let weight = self.weight.trim().parse::<i32>().unwrap_or_default();
        if self.required {
            json!({NODE: {REQUIRED: {TERMS: [term]}}})
        } else {
            json!({NODE: {PREFERRED: [{"weight": weight, "preference": term}]}})
        }
    }
}

impl Row for AffinityRow {
    /// A term goes by the labels that it asks about, and another kind of affinity by its name.
    fn key(&self) -> String {
        match self.stored.as_ref().and_then(Value::as_object).filter(|_| !self.is_term()) {
            Some(members) => members.keys().cloned().collect(),
            None => self.requirements.iter().map(|it| it.key.trim()).collect::<Vec<_>>().join(","),
        }
    }

    fn competes_with(&self, other: &Self) -> bool {
        !self.is_term() && self.key() == other.key()
    }

    fn read(field: &Value) -> Vec<Self> {
        let required = items(&field[NODE][REQUIRED][TERMS])
            .iter()
            .map(|term| json!({NODE: {REQUIRED: {TERMS: [term]}}}));
        let terms: Vec<Value> = required
            .chain(items(&field[NODE][PREFERRED]).iter().map(|term| json!({NODE: {PREFERRED: [term]}})))
            .collect();
        let others =
            field.as_object().into_iter().flatten().filter(|(name, _)| *name != NODE || terms.is_empty());
        let others: Vec<Value> = others.map(|(name, value)| json!({name: value})).collect();
        terms.into_iter().chain(others).map(Self::from_stored).collect()
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        let (terms, others): (Vec<&Self>, Vec<&Self>) = rows.partition(|row| row.is_term());
        let terms: Vec<Value> = terms.into_iter().map(Self::affinity).collect();
        let all = |list: fn(&Value) -> &Value| {
            terms.iter().flat_map(|it| items(list(&it[NODE]))).cloned().collect::<Vec<_>>()
        };
        let mut node = json!({REQUIRED: {TERMS: all(|node| &node[REQUIRED][TERMS])}, PREFERRED: all(|node| &node[PREFERRED])});
        node.as_object_mut().into_iter().for_each(|members| members.retain(|_, it| !is_hollow(it)));
        let mut field = others.into_iter().fold(json!({}), |field, row| patched(field, &row.affinity()));
        if !terms.is_empty() {
            field[NODE] = node;
        }
        field
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| *self == Self::from_stored(stored.clone()))
    }

    fn is_blank(&self) -> bool {
        !self.is_untouched() && self.kept().is_none() && self.requirements.iter().all(Requirement::is_blank)
    }

    fn duplicates(&self, other: &Self) -> bool {
        self.affinity() == other.affinity()
    }

    /// A requirement's inputs are named as in `0.key`.
    fn faults(&self) -> Vec<FieldError> {
        let places: Vec<usize> =
            (0..self.requirements.len()).filter(|at| !self.requirements[*at].is_blank()).collect();
        let input = |path: &str| {
            let (at, member) = path.split_once("matchExpressions[")?.1.split_once("].")?;
            Some(format!("{}.{}", places.get(at.parse::<usize>().ok()?)?, member.split('[').next()?))
        };
        let at_input = |fault: FieldError| {
            FieldError::new(input(&fault.field).unwrap_or("weight".to_owned()), fault.message)
        };
        validate::value("affinity", &self.affinity()).into_iter().map(at_input).collect()
    }
}
