//! The rows of an editor for one field of config.

mod conflicts;
mod order;
mod rebase;

use std::collections::BTreeSet;

use serde_json::{Value, json};

pub use conflicts::{Conflict, Side};

use crate::{api::NodeTrait, validate::FieldError};

/// Stays with a row when others come and go, so that focus and typed text do too.
pub type RowId = u32;

/// One line of an editor for a field of config.
pub trait Row: Clone + Default + PartialEq + Send + Sync + 'static {
    /// Whether rows can be moved, and a repeated one is saved again.
    const ORDER_MATTERS: bool = false;

    /// The rows for a stored field.
    fn read(field: &Value) -> Vec<Self>;

    /// The field that these rows make.
    fn write<'a>(rows: impl Iterator<Item = &'a Self>) -> Value;

    /// The stored entry that the row began as.
    fn stored(&self) -> Option<&Value>;

    /// Whether it still says what is stored, and so is saved back exactly.
    fn is_untouched(&self) -> bool;

    /// A new row that says nothing, and is never saved.
    fn is_blank(&self) -> bool;

    /// Whether both would save the same entry.
    fn duplicates(&self, other: &Self) -> bool;

    /// What is wrong with it, by the name of its input.
    fn faults(&self) -> Vec<FieldError>;

    /// What its inputs don't make plain.
    fn remark(&self) -> Option<&'static str> {
        None
    }

    /// What makes a changed row still the same entry, such as a variable's name. Empty where nothing does.
    fn key(&self) -> String {
        String::new()
    }

    /// Whether only one of the two can count.
    fn competes_with(&self, other: &Self) -> bool {
        self.clash(other).is_some()
    }

    /// Whether it has to stand after `other` to mean what it says.
    fn depends_on(&self, _other: &Self) -> bool {
        false
    }

    /// One row with the changes of both, where they changed different inputs of `base`.
    fn combined(&self, _base: &Self, _other: &Self) -> Option<Self> {
        None
    }

    /// A fault that it has only beside `other`.
    fn clash(&self, _other: &Self) -> Option<FieldError> {
        None
    }
}

/// The rows for a map of text: `row` gets each key, its value, and the two as stored.
pub(super) fn pair_rows<R>(field: &Value, row: fn(String, String, Option<Value>) -> R) -> Vec<R> {
    let pairs = field.as_object().into_iter().flatten();
    pairs
        .map(|(key, value)| {
            row(key.clone(), value.as_str().unwrap_or_default().to_owned(), Some(json!([key, value])))
        })
        .collect()
}

/// A row that can be made from a node's taint or label.
pub trait Suggestible: Row {
    fn matching(node_trait: &NodeTrait) -> Self;

    fn matches(&self, node_trait: &NodeTrait) -> bool;
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Rows<R> {
    rows: Vec<(RowId, R)>,
    next_id: RowId,
    /// Rows that came whole from somewhere other than the cluster. They count as typed.
    loaded: BTreeSet<RowId>,
    conflicts: conflicts::Conflicts<R>,
}

impl<R: Row> Rows<R> {
    pub fn new(field: Option<&Value>) -> Self {
        let mut rows = Self::default();
        for row in field.map(R::read).unwrap_or_default() {
            rows.add(row);
        }
        rows
    }

    /// Replaces all rows with those of `field`.
    pub fn load(&mut self, field: Option<&Value>, stored: Option<&Value>) {
        let stored = stored.map(R::read).unwrap_or_default();
        self.rows.clear();
        self.conflicts = Default::default();
        for row in field.map(R::read).unwrap_or_default() {
            let is_new = stored.iter().all(|other| other.stored() != row.stored());
            let id = self.add(row);
            self.loaded.extend(is_new.then_some(id));
        }
    }

    /// The rows that say something other than what is stored.
    pub fn typed(&self) -> impl Iterator<Item = &R> {
        self.rows.iter().filter(|(id, row)| !row.is_blank() && !self.is_stored(*id, row)).map(|(_, row)| row)
    }

    fn is_stored(&self, id: RowId, row: &R) -> bool {
        row.is_untouched() && !self.loaded.contains(&id)
    }

    pub fn ids(&self) -> Vec<RowId> {
        self.rows.iter().map(|(id, _)| *id).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &R> {
        self.rows.iter().map(|(_, row)| row)
    }

    pub fn get(&self, id: RowId) -> Option<&R> {
        self.rows.iter().find(|(other, _)| *other == id).map(|(_, row)| row)
    }

    pub fn edit(&mut self, id: RowId, change: impl FnOnce(&mut R)) {
        if let Some((_, row)) = self.rows.iter_mut().find(|(other, _)| *other == id) {
            change(row);
        }
    }

    pub fn add(&mut self, row: R) -> RowId {
        self.next_id += 1;
        self.rows.push((self.next_id, row));
        self.next_id
    }

    /// Adds a finished row, in the place of a blank one where there is one.
    pub fn fill(&mut self, row: R) {
        match self.rows.iter_mut().find(|(_, other)| other.is_blank()) {
            Some((_, blank)) => *blank = row,
            None => drop(self.add(row)),
        }
    }

    /// Puts `rows` after the row `id`, or in its place if it is blank.
    pub fn insert(&mut self, id: Option<RowId>, rows: Vec<R>) {
        let at = id.and_then(|id| self.position(id)).map_or(self.rows.len(), |at| at + 1);
        let first = self.next_id + 1;
        self.next_id += rows.len() as RowId;
        self.rows.splice(at..at, (first..).zip(rows));
        self.rows.retain(|(other, row)| Some(*other) != id || !row.is_blank());
    }

    pub fn position(&self, id: RowId) -> Option<usize> {
        self.rows.iter().position(|(other, _)| *other == id)
    }

    /// A position past the end means the end.
    pub fn move_to(&mut self, id: RowId, position: usize) {
        if let Some(at) = self.position(id) {
            let row = self.rows.remove(at);
            self.rows.insert(position.min(self.rows.len()), row);
        }
    }

    /// The rows that say something.
    pub fn count(&self) -> usize {
        self.iter().filter(|row| !row.is_blank()).count()
    }

    pub fn remove(&mut self, id: RowId) {
        self.rows.retain(|(other, _)| *other != id);
    }

    pub fn faults(&self, id: RowId) -> Vec<FieldError> {
        let Some(row) = self.get(id).filter(|row| !row.is_blank()) else { return Vec::new() };
        let others = self.rows.iter().filter(|(other, row)| *other != id && !row.is_blank());
        let mut faults = row.faults();
        faults.extend(others.filter_map(|(_, other)| row.clash(other)).take(1));
        faults
    }

    pub fn remark(&self, id: RowId) -> Option<&'static str> {
        let row = self.get(id).filter(|row| !row.is_blank())?;
        match self.is_stored(id, row) && !row.faults().is_empty() {
            true => Some("This is what is stored. It is saved back as it is, unless you change it."),
            false => row.remark(),
        }
    }

    /// The faults of a stored entry that nobody touched don't stop a save.
    pub fn is_valid(&self) -> bool {
        !self.has_conflicts()
            && self.rows.iter().all(|(id, row)| self.is_stored(*id, row) || self.faults(*id).is_empty())
    }

    /// The field to save. Blank rows are left out, and so are typed ones that repeat another.
    pub fn value(&self) -> Value {
        let filled = || self.rows.iter().filter(|(_, row)| !row.is_blank());
        let repeats = |id: RowId, row: &R| {
            filled().any(|(other_id, other)| {
                *other_id != id && other.duplicates(row) && (*other_id < id || other.is_untouched())
            })
        };
        R::write(
            filled()
                .filter(|(id, row)| R::ORDER_MATTERS || row.is_untouched() || !repeats(*id, row))
                .map(|(_, row)| row),
        )
    }

    /// The taints or labels that no row covers yet.
    pub fn suggestions<'a>(&self, traits: &'a [NodeTrait]) -> Vec<&'a NodeTrait>
    where
        R: Suggestible,
    {
        traits
            .iter()
            .filter(|node_trait| !self.iter().any(|row| !row.is_blank() && row.matches(node_trait)))
            .collect()
    }
}
