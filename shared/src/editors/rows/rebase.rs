//! Taking somebody else's change into the rows: a three-way merge, entry by entry and then of the order.

use serde_json::Value;

use super::{Row, RowId, Rows, conflicts::RowConflict, order::Orders};

impl<R: Row> Rows<R> {
    /// The field has gone from `base` to `theirs`. What both changed is left in [`Self::conflicts`].
    pub fn rebase(&mut self, base: Option<&Value>, theirs: Option<&Value>) {
        if base == theirs {
            return;
        }
        let [base, theirs] = [base, theirs].map(|field| field.map(R::read).unwrap_or_default());
        let mine: Vec<(RowId, R)> = self.rows.iter().filter(|(_, row)| !row.is_blank()).cloned().collect();
        let my_order = self.ids();
        let my_versions = versions_of(&base, &mine.iter().map(|(_, row)| row).collect::<Vec<_>>());
        let their_versions = versions_of(&base, &theirs.iter().collect::<Vec<_>>());

        let (mut base_order, mut their_order) = (Vec::new(), vec![None; theirs.len()]);
        for ((old, my_version), their_version) in base.iter().zip(my_versions).zip(&their_versions) {
            let id =
                self.merge_entry(old, my_version.map(|at| &mine[at]), their_version.map(|at| &theirs[at]));
            base_order.extend(id);
            their_version.iter().for_each(|at| their_order[*at] = id);
        }
        for (at, added) in theirs.iter().enumerate().filter(|(at, _)| !their_versions.contains(&Some(*at))) {
            // A row of mine that no row of theirs stands for yet, and that is a version of this one.
            let is_open = |id: &RowId| !their_order.contains(&Some(*id)) && self.get(*id).is_some();
            let rival = mine
                .iter()
                .find(|(id, row)| is_open(id) && (row.duplicates(added) || row.competes_with(added)));
            their_order[at] = Some(match rival {
                Some((id, row)) => self.merge_changes(&R::default(), *id, row, added),
                None => self.add(added.clone()),
            });
        }

        let present =
            |order: Vec<RowId>| order.into_iter().filter(|id| self.get(*id).is_some()).collect::<Vec<_>>();
        let [base, mine, theirs] =
            [base_order, my_order, their_order.into_iter().flatten().collect()].map(present);
        self.merge_order(&base, &mine, theirs);
    }

    /// Of an entry that was `base`. Returns its row, if it still has one.
    fn merge_entry(&mut self, base: &R, mine: Option<&(RowId, R)>, theirs: Option<&R>) -> Option<RowId> {
        match (mine, theirs) {
            (Some((id, mine)), Some(theirs)) => Some(self.merge_changes(base, *id, mine, theirs)),
            (Some((id, mine)), None) if mine.duplicates(base) => {
                self.remove(*id);
                None
            }
            (Some((id, _)), None) => {
                self.conflicts.by_row.insert(*id, RowConflict::TheyRemoved);
                Some(*id)
            }
            (None, Some(theirs)) if !theirs.duplicates(base) => {
                let id = self.add(theirs.clone());
                self.conflicts.by_row.insert(id, RowConflict::IRemoved);
                Some(id)
            }
            (None, _) => None,
        }
    }

    fn merge_changes(&mut self, base: &R, id: RowId, mine: &R, theirs: &R) -> RowId {
        if mine.duplicates(theirs) || mine.duplicates(base) {
            self.conflicts.by_row.remove(&id);
            self.set_stored(id, theirs.clone());
        } else if !theirs.duplicates(base) {
            match mine.combined(base, theirs) {
                Some(both) => self.edit(id, |row| *row = both),
                None => _ = self.conflicts.by_row.insert(id, RowConflict::BothChanged(theirs.clone())),
            }
        }
        id
    }

    fn merge_order(&mut self, base: &[RowId], mine: &[RowId], mut theirs: Vec<RowId>) {
        // Where order means nothing, what both added needn't move.
        theirs.retain(|id| R::ORDER_MATTERS || base.contains(id) || !mine.contains(id));
        let depends = |later, earlier| {
            self.get(later).zip(self.get(earlier)).is_some_and(|(it, other)| it.depends_on(other))
        };
        let merged = Orders { base, preferred: mine, other: &theirs }.merge(depends);
        if merged.has_conflict && R::ORDER_MATTERS {
            let their_order = Orders { base, preferred: &theirs, other: mine }.merge(depends).order;
            self.conflicts.their_order = Some(their_order).filter(|order| *order != merged.order);
        }
        self.arrange(&merged.order);
    }
}

/// For each row of `base`, which of `rows` it has become: an equal one, one edited from it, or one with its key.
fn versions_of<R: Row>(base: &[R], rows: &[&R]) -> Vec<Option<usize>> {
    let tests: [fn(&R, &R) -> bool; 4] = [
        |old, new| new.stored() == old.stored() && new.is_untouched(),
        |old, new| new.key() == old.key() && new.duplicates(old),
        |old, new| !old.key().is_empty() && new.key() == old.key(),
        |old, new| new.stored() == old.stored(),
    ];
    let (mut versions, mut is_taken) = (vec![None; base.len()], vec![false; rows.len()]);
    for test in tests {
        for (old, version) in base.iter().zip(&mut versions).filter(|(_, version)| version.is_none()) {
            *version = (0..rows.len()).find(|at| !is_taken[*at] && test(old, rows[*at]));
            version.iter().for_each(|at| is_taken[*at] = true);
        }
    }
    versions
}
