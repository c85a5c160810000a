//! What two people changed in different ways, until the user has chosen.

use std::collections::BTreeMap;

use super::{Row, RowId, Rows};
use crate::config::Config;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Mine,
    Theirs,
}

/// A choice to put to the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Conflict {
    /// `None` where it is about the order.
    pub row: Option<RowId>,
    pub mine: String,
    pub theirs: String,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Conflicts<R> {
    pub by_row: BTreeMap<RowId, RowConflict<R>>,
    /// The order, should theirs be chosen. The rows stand in the other.
    pub their_order: Option<Vec<RowId>>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum RowConflict<R> {
    /// The row is mine, and this is theirs.
    BothChanged(R),
    TheyRemoved,
    /// The row is theirs.
    IRemoved,
}

impl<R: Row> Rows<R> {
    pub fn has_conflicts(&self) -> bool {
        self.conflicts.their_order.is_some() || self.conflicts.by_row.keys().any(|id| self.get(*id).is_some())
    }

    /// `field` is the name of the field that the rows edit.
    pub fn conflicts(&self, field: &str) -> Vec<Conflict> {
        let text =
            |row: &R| Config([(field.to_owned(), R::write([row].into_iter()))].into_iter().collect()).text();
        let of_row = |(&id, conflict): (&RowId, &RowConflict<R>)| {
            let (shown, removed) = (text(self.get(id)?), "Removed".to_owned());
            let (mine, theirs) = match conflict {
                RowConflict::BothChanged(theirs) => (shown, text(theirs)),
                RowConflict::TheyRemoved => (shown, removed),
                RowConflict::IRemoved => (removed, shown),
            };
            Some(Conflict { row: Some(id), mine, theirs })
        };
        let keys = |order: &[RowId]| {
            let rows = order.iter().filter_map(|id| self.get(*id)).filter(|row| !row.is_blank());
            rows.map(Row::key).collect::<Vec<_>>().join(", ")
        };
        let of_order = self.conflicts.their_order.as_ref().map(|theirs| Conflict {
            row: None,
            mine: keys(&self.ids()),
            theirs: keys(theirs),
        });
        self.conflicts.by_row.iter().filter_map(of_row).chain(of_order).collect()
    }

    /// `row` is a [`Conflict`]'s.
    pub fn resolve(&mut self, row: Option<RowId>, side: Side) {
        let Some(id) = row else {
            if let (Some(order), Side::Theirs) = (self.conflicts.their_order.take(), side) {
                self.arrange(&order);
            }
            return;
        };
        match (self.conflicts.by_row.remove(&id), side) {
            (Some(RowConflict::BothChanged(theirs)), Side::Theirs) => self.set_stored(id, theirs),
            (Some(RowConflict::TheyRemoved), Side::Theirs) | (Some(RowConflict::IRemoved), Side::Mine) => {
                self.remove(id)
            }
            _ => {}
        }
    }

    /// Rows that `order` lacks go last.
    pub(super) fn arrange(&mut self, order: &[RowId]) {
        self.rows
            .sort_by_cached_key(|(id, _)| order.iter().position(|other| other == id).unwrap_or(order.len()));
    }

    pub(super) fn set_stored(&mut self, id: RowId, stored: R) {
        self.loaded.remove(&id);
        self.edit(id, |row| *row = stored);
    }
}
