//! The order of inherited variables and sources. `$(NAME)` sees only earlier variables, and later sources win.

use std::collections::{BTreeMap, VecDeque};

use super::SourcedEntry;
use crate::config::{Entry, EntryKey, Part, refers_to};

/// Each key's place in the order that ancestors give.
pub(super) type Ranks = BTreeMap<EntryKey, usize>;

/// `offers` has those of each ancestor, the farthest first. Each adds its own to what it would inherit.
pub(super) fn ranks<'a>(offers: impl Iterator<Item = &'a [(EntryKey, Entry)]>) -> Ranks {
    let mut order: Vec<&(EntryKey, Entry)> = Vec::new();
    for own in offers {
        let places: BTreeMap<&EntryKey, usize> = order.iter().map(|(key, _)| key).zip(0..).collect();
        let place = |key: &EntryKey| {
            places.get(key).copied().filter(|_| key.part != Part::EnvFrom).unwrap_or(usize::MAX)
        };
        let inherited = order
            .iter()
            .copied()
            .enumerate()
            .filter(|(_, (key, _))| own.iter().all(|(other, _)| other != key));
        order = interleave(
            own.iter().map(|it| (place(&it.0), it)).collect(),
            inherited.collect(),
            |(_, entry)| entry,
        );
    }
    order.into_iter().map(|(key, _)| key.clone()).zip(0..).collect()
}

/// Puts the inherited entries of `part` in their ancestors' order. The others keep theirs.
pub(super) fn follow(entries: &mut Vec<SourcedEntry>, part: Part, ranks: &Ranks) {
    let rank = |it: &SourcedEntry| ranks.get(&it.entry.key()).filter(|_| !it.is_own());
    let of_part = entries.extract_if(.., |it| it.entry.part == part).enumerate();
    let (inherited, own): (Vec<_>, Vec<_>) = of_part.partition(|(_, it)| rank(it).is_some());
    let (places, mut inherited): (Vec<usize>, Vec<SourcedEntry>) = inherited.into_iter().unzip();
    inherited.sort_by_cached_key(rank);
    entries.extend(interleave(own.into(), places.into_iter().zip(inherited).collect(), |it| &it.entry));
}

/// Joins two lists by the places that their items have, and keeps the order of each. A variable
/// waits for one of the other list that it refers to.
fn interleave<T>(
    mut own: VecDeque<(usize, T)>,
    mut inherited: VecDeque<(usize, T)>,
    entry: impl Fn(&T) -> &Entry,
) -> Vec<T> {
    let waits = |item: &T, others: &VecDeque<(usize, T)>| {
        others.iter().map(|(_, it)| entry(it)).any(|other| {
            other.part == Part::Env
                && entry(item).part == Part::Env
                && refers_to(&entry(item).value, &other.value)
        })
    };
    let mut joined = Vec::new();
    while let (Some((own_place, next_own)), Some((place, next))) = (own.front(), inherited.front()) {
        let takes_own = waits(next, &own) || (own_place < place && !waits(next_own, &inherited));
        joined.extend(if takes_own { own.pop_front() } else { inherited.pop_front() });
    }
    joined.into_iter().chain(own).chain(inherited).map(|(_, item)| item).collect()
}
