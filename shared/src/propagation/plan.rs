//! What one Subscription should hold, given what its ancestors offer.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Family, INHERIT, INHERITED, Inherit, Note, NoteKind, Offer, Source, SourcedEntries, SourcedEntry,
    family::Standing, order,
};
use crate::{
    config::{Entry, EntryKey, Field, Part},
    graph::Id,
    objects::{Object, Subscription},
    odf, text,
};

#[derive(Clone, Debug)]
pub struct Plan {
    /// The Subscription as it should be. Equal to the stored one where nothing is to be done.
    pub after: Subscription,
    pub notes: Vec<Note>,
}

impl Family<'_> {
    pub fn plan(&self, id: Id) -> Plan {
        let member = self.member(id);
        let mut after = self.graph[id].subscription.clone();
        let mut notes = self.notes_as_parent(id);
        let hold = |message| Note::new(NoteKind::Hold, message);
        match (&member.entries, member.inherit) {
            _ if after.is_being_deleted() => {}
            (Err(error), _) => notes.push(hold(format!(
                "{INHERITED} {error}, so nothing is added or removed. Deleting the annotation makes every entry its own."
            ))),
            (_, Inherit::Unclear) => {
                notes.push(hold(format!("{INHERIT} is neither true nor false, so nothing is added or removed.")));
            }
            (Ok(entries), Inherit::No) => SourcedEntries(entries.own().cloned().map(SourcedEntry::own).collect()).store_in(&mut after),
            (Ok(entries), Inherit::Yes) => {
                Planner { family: self, child: id, notes: &mut notes }.entries_after(entries).store_in(&mut after);
            }
        }
        Plan { after, notes }
    }
}

/// The ancestors that offer an entry for one key.
struct Offers<'a> {
    /// The key's place in the order in which entries are added.
    rank: usize,
    by_ancestor: Vec<(Id, &'a Entry)>,
}

enum Choice<'a> {
    Nothing,
    Take(&'a Entry, Vec<Source>),
    Disputed,
}

struct Planner<'a> {
    family: &'a Family<'a>,
    child: Id,
    notes: &'a mut Vec<Note>,
}

impl<'a> Planner<'a> {
    fn entries_after(mut self, stored: &SourcedEntries) -> SourcedEntries {
        let by_key = self.offers_by_key();
        // As in OLM, the later of two variables with one name counts.
        let own: BTreeMap<EntryKey, &Entry> = stored.own().map(|entry| (entry.key(), entry)).collect();
        let mut planned = Vec::new();
        for sourced in &stored.0 {
            let key = sourced.entry.key();
            if sourced.is_own() {
                planned.push(sourced.clone());
            } else if !own.contains_key(&key) || is_respelt_toleration(&sourced.entry, stored) {
                let choice = by_key.get(&key).map_or(Choice::Nothing, |offers| self.choose(offers));
                planned.extend(self.review(sourced, choice));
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
            } else if let Choice::Take(entry, from) = self.choose(offers) {
                let at = position_for(entry, &planned);
                planned.insert(at, SourcedEntry { entry: entry.clone(), from });
            }
        }
        self.follow_ancestors_order(&mut planned);
        SourcedEntries(planned)
    }

    fn follow_ancestors_order(&self, entries: &mut Vec<SourcedEntry>) {
        let ranks =
            order::ranks(self.ancestors().into_iter().map(|id| self.family.member(id).offers.as_slice()));
        order::follow(entries, Part::EnvFrom, &ranks);
        // odf-operator would sort them again.
        if !odf::sorts_env(&self.family.graph, self.child) {
            order::follow(entries, Part::Env, &ranks);
        }
    }

    /// The farthest first, so that a nearer one's `envFrom` ends up later, and wins.
    fn ancestors(&self) -> Vec<Id> {
        let graph = &self.family.graph;
        let mut ancestors: Vec<Id> =
            graph.ids().filter(|&id| self.family.member(id).inheritors.contains(&self.child)).collect();
        ancestors.sort_by_key(|&id| Reverse(graph[id].descendants.len()));
        ancestors
    }

    fn offers_by_key(&mut self) -> BTreeMap<EntryKey, Offers<'a>> {
        let (family, graph) = (self.family, &self.family.graph);
        let mut by_key = BTreeMap::new();
        for id in self.ancestors() {
            for (key, entry) in &family.member(id).offers {
                if odf::would_blank(graph, self.child, entry) {
                    let (what, from) = (entry.mention(), graph.name(id));
                    let message = format!(
                        "The {what} of {from} is not passed on: odf-operator would strip its valueFrom. Use envFrom."
                    );
                    self.notes.push(Note::new(NoteKind::Hold, message));
                    continue;
                }
                let rank = by_key.len();
                by_key
                    .entry(key.clone())
                    .or_insert(Offers { rank, by_ancestor: Vec::new() })
                    .by_ancestor
                    .push((id, entry));
            }
        }
        by_key
    }

    /// Where ancestors disagree, one that descends from the other wins.
    fn choose(&mut self, offers: &Offers<'a>) -> Choice<'a> {
        let graph = &self.family.graph;
        let outranked = |id: Id| {
            offers
                .by_ancestor
                .iter()
                .any(|&(other, _)| graph.descends(other, id) && !graph.descends(id, other))
        };
        let nearest: Vec<_> = offers.by_ancestor.iter().filter(|(id, _)| !outranked(*id)).collect();
        let Some(&&(_, entry)) = nearest.first() else { return Choice::Nothing };
        if nearest.iter().any(|(_, other)| !other.means_the_same(entry)) {
            let names = text::list(nearest.iter().map(|(id, _)| graph.name(*id)));
            let message = format!("{names} disagree about the {}, so it stays as it is.", entry.mention());
            let offers = nearest
                .iter()
                .map(|(id, entry)| Offer { from: graph.name(*id).to_owned(), entry: (*entry).clone() });
            self.notes.push(Note {
                disputed: Some(entry.part.field()),
                offers: offers.collect(),
                ..Note::new(NoteKind::Conflict, message)
            });
            return Choice::Disputed;
        }
        let agreeing = offers.by_ancestor.iter().filter(|(_, other)| other.means_the_same(entry));
        Choice::Take(entry, sorted(agreeing.map(|(id, _)| Source::of(graph[*id].subscription))))
    }

    /// What becomes of an entry that was inherited before.
    fn review(&mut self, sourced: &SourcedEntry, choice: Choice) -> Option<SourcedEntry> {
        let entry = &sourced.entry;
        let standings: Vec<_> = sourced
            .from
            .iter()
            .map(|source| (source, self.family.standing(source, self.child, entry)))
            .collect();
        let sources_where = |test: fn(&Standing) -> bool| {
            standings.iter().filter(move |(_, it)| test(it)).map(|(source, _)| (*source).clone())
        };

        if let Choice::Take(offered, from) = &choice
            && offered.means_the_same(entry)
        {
            let unclear = sources_where(|standing| matches!(standing, Standing::Unclear(_)));
            let unclear = unclear.filter(|source| from.iter().all(|other| other.name != source.name));
            return Some(SourcedEntry {
                entry: entry.clone(),
                from: sorted(unclear.chain(from.iter().cloned())),
            });
        }

        let what = entry.mention();
        let held = |cause: &str| {
            Note::about(entry, NoteKind::Hold, format!("The {what} stays for now, because {cause}."))
        };
        let absences = standings.iter().filter_map(|(source, standing)| match standing {
            Standing::Present => None,
            Standing::Unclear(cause) => Some(held(cause)),
            Standing::Gone(how) => Some(Note::about(
                entry,
                NoteKind::Orphan,
                format!("The {what} came from {}, which {how}.", source.name),
            )),
        });
        if let Some(note) = absences.max_by_key(|note| note.kind) {
            self.notes.push(note);
            let absent = sources_where(|standing| *standing != Standing::Present);
            return Some(SourcedEntry { entry: entry.clone(), from: absent.collect() });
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

    fn note_override(&mut self, own: Option<&Entry>, offers: &Offers) {
        for (id, offered) in offers
            .by_ancestor
            .iter()
            .filter(|(_, offered)| !own.is_some_and(|own| own.means_the_same(offered)))
        {
            let message =
                format!("Its own {} overrides that of {}.", offered.mention(), self.family.graph.name(*id));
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

fn sorted(sources: impl Iterator<Item = Source>) -> Vec<Source> {
    let mut sources: Vec<Source> = sources.collect();
    sources.sort();
    sources
}

/// Whether the child's own copy of an inherited toleration differs in spelling. Older records list
/// such pairs. Taking one away would restart its pods for nothing, so it stays until it is retracted.
fn is_respelt_toleration(inherited: &Entry, stored: &SourcedEntries) -> bool {
    inherited.part == Part::Tolerations && stored.own().all(|own| own.canonical() != inherited.canonical())
}
