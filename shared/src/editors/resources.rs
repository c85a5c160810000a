use serde_json::{Value, json};

use super::Row;
use crate::{
    json::patched,
    quantity,
    text::recognise,
    validate::{self, FieldError},
};

const SIDES: [&str; 2] = ["requests", "limits"];

/// One resource's request and limit, or a member of `resources` that has no inputs and is kept.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct ResourceRow {
    pub name: String,
    pub request: String,
    pub limit: String,
    /// The row's own part of the field.
    stored: Option<Value>,
}

impl ResourceRow {
    pub const COMMON: [&str; 3] = ["cpu", "memory", "ephemeral-storage"];

    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    fn from_stored(stored: Value) -> Self {
        let name = SIDES
            .iter()
            .find_map(|side| stored[side].as_object()?.keys().next().cloned())
            .unwrap_or_default();
        let [request, limit] = SIDES.map(|side| match &stored[side][&name] {
            Value::Null => String::new(),
            amount => amount.as_str().map_or(amount.to_string(), str::to_owned),
        });
        Self { name, request, limit, stored: Some(stored) }
    }

    pub fn kept(&self) -> Option<&Value> {
        self.stored.as_ref().filter(|stored| SIDES.iter().all(|side| stored.get(side).is_none()))
    }

    fn tidy_name(&self) -> &str {
        recognise(&self.name, &Self::COMMON).unwrap_or(self.name.trim())
    }

    fn part(&self) -> Value {
        if let Some(stored) = self.stored.as_ref().filter(|_| self.is_untouched()) {
            return stored.clone();
        }
        let name = self.tidy_name();
        let sides =
            SIDES.into_iter().zip([&self.request, &self.limit]).filter(|(_, typed)| !typed.trim().is_empty());
        sides.map(|(side, typed)| (side, json!({name: quantity::respelt(typed)}))).collect()
    }
}

impl Row for ResourceRow {
    fn key(&self) -> String {
        self.tidy_name().to_owned()
    }

    fn combined(&self, base: &Self, other: &Self) -> Option<Self> {
        let merged = |input: fn(&Self) -> &String| match [self, base, other]
            .map(|row| quantity::respelt(input(row)))
        {
            [mine, base, theirs] if mine == base => Some(theirs),
            [mine, base, theirs] => (theirs == base || theirs == mine).then_some(mine),
        };
        let (request, limit) = (merged(|row| &row.request)?, merged(|row| &row.limit)?);
        (self.key() == other.key() && self.kept().is_none()).then(|| Self { request, limit, ..other.clone() })
    }

    fn read(field: &Value) -> Vec<Self> {
        let names: std::collections::BTreeSet<&String> =
            SIDES.iter().filter_map(|side| field[side].as_object()).flat_map(|all| all.keys()).collect();
        let amounts = names.into_iter().map(|name| {
            SIDES.iter().filter_map(|side| Some((*side, json!({name: field[side].get(name)?})))).collect()
        });
        let others =
            field.as_object().into_iter().flatten().filter(|(name, _)| !SIDES.contains(&name.as_str()));
        amounts.chain(others.map(|(name, value)| json!({name: value}))).map(Self::from_stored).collect()
    }

    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value {
        rows.fold(json!({}), |field, row| patched(field, &row.part()))
    }

    fn stored(&self) -> Option<&Value> {
        self.stored.as_ref()
    }

    fn is_untouched(&self) -> bool {
        self.stored.as_ref().is_some_and(|stored| *self == Self::from_stored(stored.clone()))
    }

    fn is_blank(&self) -> bool {
        !self.is_untouched() && self.request.trim().is_empty() && self.limit.trim().is_empty()
    }

    fn duplicates(&self, other: &Self) -> bool {
        self.part() == other.part()
    }

    fn faults(&self) -> Vec<FieldError> {
        let at = |input: fn(&str) -> &'static str, resources: &Value| {
            let faults = validate::value("resources", resources).into_iter();
            faults.map(|fault| FieldError::new(input(&fault.field), fault.message)).collect::<Vec<_>>()
        };
        // With an amount that is right, only the name can be wrong.
        let of_name = at(|_| "name", &json!({"limits": {self.tidy_name(): "1"}}));
        match of_name.is_empty() || self.kept().is_some() {
            true => at(|path| if path.starts_with("limits") { "limit" } else { "request" }, &self.part()),
            false => of_name,
        }
    }

    fn remark(&self) -> Option<&'static str> {
        let is_tiny =
            |typed: &String| quantity::parse(&quantity::respelt(typed)).is_some_and(quantity::is_tiny_size);
        (self.name.trim().eq_ignore_ascii_case("memory") && [&self.request, &self.limit].into_iter().any(is_tiny))
            .then_some("That is less than a megabyte. Write Mi or Gi: a bare number is bytes, and m is thousandths of one.")
    }

    fn clash(&self, other: &Self) -> Option<FieldError> {
        let is_same = self.kept().is_none() && self.name.trim().eq_ignore_ascii_case(other.name.trim());
        (is_same && !self.duplicates(other)).then(|| FieldError::new("name", "This resource is given twice."))
    }
}
