//! A three-way merge of the order of rows.

use std::collections::{BTreeMap, BTreeSet};

use super::RowId;

/// The rows of each version that are in the merged list.
pub(super) struct Orders<'a> {
    pub base: &'a [RowId],
    /// Decides where the two disagree, and goes first where neither says.
    pub preferred: &'a [RowId],
    pub other: &'a [RowId],
}

pub(super) struct Merged {
    pub order: Vec<RowId>,
    /// Whether no order keeps what both did.
    pub has_conflict: bool,
}

impl Orders<'_> {
    /// Two rows stand as either side has them, unless only the other side turned them round.
    /// Even then they do where `depends(later, earlier)`.
    pub fn merge(&self, depends: impl Fn(RowId, RowId) -> bool) -> Merged {
        let [base, preferred, other] = [self.base, self.preferred, self.other]
            .map(|order| order.iter().copied().zip(0..).collect::<BTreeMap<RowId, usize>>());
        let precedes = |places: &BTreeMap<RowId, usize>, a, b| {
            places.get(&a).zip(places.get(&b)).is_some_and(|(a, b)| a < b)
        };
        let must_precede = |a: RowId, b: RowId| {
            [(&preferred, &other), (&other, &preferred)].into_iter().any(|(own, opposite)| {
                let is_turned = precedes(&base, a, b) && precedes(opposite, b, a);
                precedes(own, a, b) && (!is_turned || depends(b, a))
            })
        };

        let mut seen = BTreeSet::new();
        let ids: Vec<RowId> =
            self.preferred.iter().chain(self.other).copied().filter(|id| seen.insert(*id)).collect();
        let mut waiting: Vec<(RowId, usize)> =
            ids.iter().map(|&id| (id, ids.iter().filter(|&&it| must_precede(it, id)).count())).collect();
        let mut merged = Merged { order: Vec::new(), has_conflict: false };
        while !waiting.is_empty() {
            let free = waiting.iter().position(|(_, before_it)| *before_it == 0);
            merged.has_conflict |= free.is_none();
            let (next, _) = waiting.remove(free.unwrap_or(0));
            waiting.iter_mut().for_each(|(id, before_it)| *before_it -= usize::from(must_precede(next, *id)));
            merged.order.push(next);
        }
        merged
    }
}
