//! From the entries that a Subscription holds and those that it is offered, to those that it should hold.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Family, Note, NoteKind, Source, SourcedEntries, SourcedEntry,
    offers::{Choice, Giver, Givers, Offers, sorted},
    order,
    policy_sources::{Standing, is_overwritten},
};
use crate::{
    config::{Entry, EntryKey, Field, Part},
    graph::Id,
    odf,
    policy::Mode,
};

/// What a plan leaves as it is, of all that comes about through policies.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Frozen {
    Nothing,
    /// No policy's node selector or affinity is added or changed.
    Constraints,
    /// No placement is added, changed or removed, whether a policy holds it or has a parent pass it on.
    Placement,
}

pub(super) struct Planned {
    pub entries: SourcedEntries,
    pub notes: Vec<Note>,
}

struct Planner<'a> {
    family: &'a Family<'a>,
    child: Id,
    givers: Givers<'a>,
    frozen: Frozen,
    notes: Vec<Note>,
}

impl Family<'_> {
    pub(super) fn planned(&self, child: Id, stored: &SourcedEntries, frozen: Frozen) -> Planned {
        let mut planner = Planner {
            family: self,
            child,
            givers: Givers { family: self, child },
            frozen,
            notes: Vec::new(),
        };
        let stored = SourcedEntries(stored.0.iter().map(|it| planner.left_to_its_writer(it)).collect());
        Planned { entries: planner.entries_after(&stored), notes: planner.notes }
    }

    /// Whether `source` is a policy, or a parent that passes `field` on only because of one.
    pub(super) fn is_by_policy(&self, source: &Source, field: Field) -> bool {
        let by_default = |id: Id| self.member(id).defaults.record.by_field.contains_key(&field);
        source.policy().is_some() || self.graph.find(&source.name).is_some_and(by_default)
    }
}

impl Planner<'_> {
    fn entries_after(&mut self, stored: &SourcedEntries) -> SourcedEntries {
        let mut by_key = self.givers.offers_by_key(&mut self.notes);
        let frozen_keys = self.drop_frozen(&mut by_key);
        // As in OLM, the later of two variables with one name counts.
        let own: BTreeMap<EntryKey, &Entry> = stored.own().map(|entry| (entry.key(), entry)).collect();
        let mut planned = Vec::new();
        for sourced in &stored.0 {
            let key = sourced.entry.key();
            if sourced.is_own() {
                planned.push(sourced.clone());
            } else if !own.contains_key(&key) || is_respelt_toleration(&sourced.entry, stored) {
                planned.extend(match by_key.get(&key) {
                    None if self.is_frozen(sourced, &frozen_keys) => Some(sourced.clone()),
                    None => self.review(sourced, Choice::Nothing),
                    Some(offers) => {
                        let choice = self.givers.choose(offers, &mut self.notes);
                        self.review(sourced, choice)
                    }
                });
            }
        }

        let inherited: Vec<EntryKey> =
            planned.iter().filter(|it| !it.is_own()).map(|it| it.entry.key()).collect();
        let mut open: Vec<_> = by_key.iter().filter(|(key, _)| !inherited.contains(key)).collect();
        open.sort_by_key(|(_, offers)| offers.rank);
        let erases_affinity = self.family.graph[self.child].subscription.config().erases_affinity();
        for (key, offers) in open {
            let own = own.get(key);
            if own.is_some() || (erases_affinity && key.part.field() == Field::Affinity) {
                self.note_override(own.copied(), offers);
            } else if let Choice::Take(entry, from) = self.givers.choose(offers, &mut self.notes) {
                let at = position_for(entry, &planned);
                planned.insert(at, SourcedEntry { entry: entry.clone(), from });
            }
        }
        self.follow_givers_order(&mut planned);
        SourcedEntries(planned)
    }

    /// Returns the keys that lost an offer.
    fn drop_frozen(&self, by_key: &mut BTreeMap<EntryKey, Offers>) -> BTreeSet<EntryKey> {
        let mut keys = BTreeSet::new();
        for (key, offers) in by_key.iter_mut() {
            let is_frozen = |giver: Giver| match self.frozen {
                Frozen::Nothing => false,
                Frozen::Constraints => key.part.is_constraint() && matches!(giver, Giver::Policy(_)),
                Frozen::Placement => {
                    key.part.is_placement()
                        && self.family.is_by_policy(&self.givers.source(giver), key.part.field())
                }
            };
            if offers.all.extract_if(.., |(giver, _)| is_frozen(*giver)).count() > 0 {
                keys.insert(key.clone());
            }
        }
        by_key.retain(|_, offers| !offers.all.is_empty());
        keys
    }

    fn is_frozen(&self, sourced: &SourcedEntry, frozen_keys: &BTreeSet<EntryKey>) -> bool {
        let part = sourced.entry.part;
        match self.frozen {
            Frozen::Nothing => false,
            Frozen::Constraints => sourced.is_from_a_policy() && frozen_keys.contains(&sourced.entry.key()),
            Frozen::Placement => {
                part.is_placement()
                    && sourced.from.iter().any(|it| self.family.is_by_policy(it, part.field()))
            }
        }
    }

    /// A policy can reach a Subscription before the operator that writes it has adopted it. Taking the
    /// entry back then would be a fight, so only the record of it goes.
    fn left_to_its_writer(&self, sourced: &SourcedEntry) -> SourcedEntry {
        let mut sourced = sourced.clone();
        if sourced.is_from_a_policy()
            && is_overwritten(&self.family.graph, self.child, sourced.entry.part.field())
        {
            sourced.from.retain(|source| source.policy().is_none());
        }
        sourced
    }

    fn follow_givers_order(&self, entries: &mut Vec<SourcedEntry>) {
        let ranks = self.givers.ranks();
        order::follow(entries, Part::EnvFrom, &ranks);
        // odf-operator would sort them again.
        if !odf::sorts_env(&self.family.graph, self.child) {
            order::follow(entries, Part::Env, &ranks);
        }
    }

    /// What becomes of an entry that was inherited before.
    fn review(&mut self, sourced: &SourcedEntry, choice: Choice) -> Option<SourcedEntry> {
        let entry = &sourced.entry;
        let mut absent: Vec<_> = sourced
            .from
            .iter()
            .map(|source| (source, self.family.standing(source, self.child, entry)))
            .collect();
        absent.retain(|(_, standing)| *standing != Standing::Present);

        if let Choice::Take(offered, from) = &choice {
            if offered.means_the_same(entry) {
                absent.retain(|(source, standing)| {
                    !matches!(standing, Standing::Gone(_))
                        && from.iter().all(|other| other.name != source.name)
                });
                let from = sorted(absent.into_iter().map(|(source, _)| source).chain(from).cloned());
                return Some(SourcedEntry { entry: entry.clone(), from });
            }
            absent.retain(|(source, _)| !self.would_lose_to(source, from));
        }

        let what = entry.mention();
        let held = |cause: &str| {
            Note::about(entry, NoteKind::Hold, format!("The {what} stays for now, because {cause}."))
        };
        if !absent.is_empty() {
            let notes = absent.iter().filter_map(|(source, standing)| match standing {
                Standing::Present | Standing::Paused => None,
                Standing::Unclear(cause) => Some(held(cause)),
                Standing::Gone(how) => Some(Note::about(
                    entry,
                    NoteKind::Orphan,
                    format!("The {what} came from {}, which {how}.", source.mention()),
                )),
            });
            self.notes.extend(notes.max_by_key(|note| note.kind));
            return Some(SourcedEntry {
                entry: entry.clone(),
                from: absent.into_iter().map(|(source, _)| source.clone()).collect(),
            });
        }

        match choice {
            Choice::Disputed => Some(sourced.clone()),
            // Also while a CSV is in doubt: a new selector may be what a stuck upgrade needs.
            Choice::Take(offered, from) => Some(SourcedEntry { entry: offered.clone(), from }),
            Choice::Nothing => {
                let doubt = sourced
                    .from
                    .iter()
                    .find_map(|source| self.family.doubt_on_the_way(source, self.child))?;
                self.notes.push(held(&doubt));
                Some(sourced.clone())
            }
        }
    }

    /// Whether `source` is a policy over which `winners` would win even if it applied.
    fn would_lose_to(&self, source: &Source, winners: &[Source]) -> bool {
        let spec = |source: &Source| self.family.policies.find(source.policy()?)?.spec.as_ref().ok();
        let reporting = spec(source).filter(|it| it.mode == Mode::Report);
        let wins = |winner: &Source| {
            winner.policy().is_none()
                || spec(winner).zip(reporting).is_some_and(|(winner, own)| winner.priority > own.priority)
        };
        source.policy().is_some() && winners.iter().any(wins)
    }

    fn note_override(&mut self, own: Option<&Entry>, offers: &Offers) {
        for (giver, offered) in
            offers.all.iter().filter(|(_, offered)| !own.is_some_and(|own| own.means_the_same(offered)))
        {
            let message = format!(
                "Its own {} overrides that of {}.",
                offered.mention(),
                self.givers.source(*giver).mention()
            );
            self.notes.push(Note::about(offered, NoteKind::Override, message));
        }
    }
}

/// New entries go last, except sources: later sources win, so a new one goes before the child's own.
fn position_for(entry: &Entry, entries: &[SourcedEntry]) -> usize {
    let must_follow = |other: &SourcedEntry| {
        entry.part == Part::EnvFrom && other.entry.part == Part::EnvFrom && other.is_own()
    };
    entries.iter().position(must_follow).unwrap_or(entries.len())
}

/// Whether the child's own copy of an inherited toleration differs in spelling. Older records list
/// such pairs. Taking one away would restart its pods for nothing, so it stays until it is retracted.
fn is_respelt_toleration(inherited: &Entry, stored: &SourcedEntries) -> bool {
    inherited.part == Part::Tolerations && stored.own().all(|own| own.canonical() != inherited.canonical())
}
