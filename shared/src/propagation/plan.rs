//! What one Subscription should hold, given what its ancestors offer.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{
    Family, Holding, Holdings, INHERIT, INHERITED, Inherit, Note, NoteKind, Source, family::Standing,
};
use crate::{
    config::{Entry, Field, Part, Slot},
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
        match (&member.holdings, member.inherit) {
            _ if after.is_being_deleted() => {}
            (Err(error), _) => notes.push(hold(format!(
                "{INHERITED} {error}, so nothing is added or removed. Deleting the annotation makes every entry its own."
            ))),
            (_, Inherit::Unclear) => {
                notes.push(hold(format!("{INHERIT} is neither true nor false, so nothing is added or removed.")));
            }
            (Ok(holdings), Inherit::No) => Holdings(holdings.own().cloned().map(Holding::own).collect()).store_in(&mut after),
            (Ok(holdings), Inherit::Yes) => {
                Planner { family: self, child: id, notes: &mut notes }.settle(holdings).store_in(&mut after);
            }
        }
        Plan { after, notes }
    }
}

/// The ancestors that offer an entry for one slot.
struct Bids<'a> {
    /// The slot's place in the order in which entries are added.
    rank: usize,
    offers: Vec<(Id, &'a Entry)>,
}

enum Award<'a> {
    Nothing,
    To(&'a Entry, Vec<Source>),
    Disputed,
}

struct Planner<'a> {
    family: &'a Family<'a>,
    child: Id,
    notes: &'a mut Vec<Note>,
}

impl<'a> Planner<'a> {
    fn settle(mut self, stored: &Holdings) -> Holdings {
        let bids = self.bids();
        // As in OLM, the later of two variables with one name counts.
        let own: BTreeMap<Slot, &Entry> = stored.own().map(|entry| (entry.slot(), entry)).collect();
        let mut settled = Vec::new();
        for holding in &stored.0 {
            let slot = holding.entry.slot();
            if holding.is_own() {
                settled.push(holding.clone());
            } else if !own.contains_key(&slot) {
                let award = bids.get(&slot).map_or(Award::Nothing, |bids| self.award(bids));
                settled.extend(self.review(holding, award));
            }
        }

        let inherited: Vec<Slot> =
            settled.iter().filter(|it| !it.is_own()).map(|it| it.entry.slot()).collect();
        let mut open: Vec<_> = bids.iter().filter(|(slot, _)| !inherited.contains(slot)).collect();
        open.sort_by_key(|(_, bids)| bids.rank);
        let erases_affinity = self.family.graph[self.child].subscription.config().erases_affinity();
        for (slot, slot_bids) in open {
            let own = own.get(slot);
            if own.is_some() || (erases_affinity && slot.0.field() == Field::Affinity) {
                self.note_override(own.copied(), slot_bids);
            } else if let Award::To(entry, from) = self.award(slot_bids) {
                let at = position_for(entry, &settled, &bids);
                settled.insert(at, Holding { entry: entry.clone(), from });
            }
        }
        Holdings(settled)
    }

    /// Farther ancestors come first, so that a nearer one's `envFrom` ends up later, and wins.
    fn bids(&mut self) -> BTreeMap<Slot, Bids<'a>> {
        let (family, graph) = (self.family, &self.family.graph);
        let mut ancestors: Vec<Id> =
            graph.ids().filter(|&id| family.member(id).heirs.contains(&self.child)).collect();
        ancestors.sort_by_key(|&id| Reverse(graph[id].descendants.len()));
        let mut bids = BTreeMap::new();
        for id in ancestors {
            for (slot, entry) in &family.member(id).offers {
                if odf::would_blank(graph, self.child, entry) {
                    let (what, from) = (entry.mention(), graph.name(id));
                    let message = format!(
                        "The {what} of {from} is not passed on: odf-operator would strip its valueFrom. Use envFrom."
                    );
                    self.notes.push(Note::new(NoteKind::Hold, message));
                    continue;
                }
                let rank = bids.len();
                bids.entry(slot.clone())
                    .or_insert(Bids { rank, offers: Vec::new() })
                    .offers
                    .push((id, entry));
            }
        }
        bids
    }

    /// Where ancestors disagree, one that descends from the other wins.
    fn award(&mut self, bids: &Bids<'a>) -> Award<'a> {
        let graph = &self.family.graph;
        let outranked = |id: Id| {
            bids.offers.iter().any(|&(other, _)| graph.descends(other, id) && !graph.descends(id, other))
        };
        let nearest: Vec<_> = bids.offers.iter().filter(|(id, _)| !outranked(*id)).collect();
        let Some(&&(_, entry)) = nearest.first() else { return Award::Nothing };
        if nearest.iter().any(|(_, other)| !other.means_the_same(entry)) {
            let names = text::list(nearest.iter().map(|(id, _)| graph.name(*id)));
            let message = format!("{names} disagree about the {}, so it stays as it is.", entry.mention());
            self.notes
                .push(Note { disputed: Some(entry.part.field()), ..Note::new(NoteKind::Conflict, message) });
            return Award::Disputed;
        }
        let agreeing = bids.offers.iter().filter(|(_, other)| other.means_the_same(entry));
        Award::To(entry, sorted(agreeing.map(|(id, _)| Source::of(graph[*id].subscription))))
    }

    /// What becomes of an entry that was inherited before.
    fn review(&mut self, holding: &Holding, award: Award) -> Option<Holding> {
        let entry = &holding.entry;
        let standings: Vec<_> = holding
            .from
            .iter()
            .map(|source| (source, self.family.standing(source, self.child, entry)))
            .collect();
        let sources_where = |test: fn(&Standing) -> bool| {
            standings.iter().filter(move |(_, it)| test(it)).map(|(source, _)| (*source).clone())
        };

        if let Award::To(offered, from) = &award
            && offered.means_the_same(entry)
        {
            let unclear = sources_where(|standing| matches!(standing, Standing::Unclear(_)));
            let unclear = unclear.filter(|source| from.iter().all(|other| other.name != source.name));
            return Some(Holding { entry: entry.clone(), from: sorted(unclear.chain(from.iter().cloned())) });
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
            return Some(Holding { entry: entry.clone(), from: absent.collect() });
        }

        match award {
            Award::Disputed => Some(holding.clone()),
            // Also while a CSV is in doubt: a new selector may be what a stuck upgrade needs.
            Award::To(offered, from) => Some(Holding { entry: offered.clone(), from }),
            Award::Nothing => {
                let doubt = holding
                    .from
                    .iter()
                    .find_map(|source| self.family.doubt_on_the_way(source, self.child))?;
                self.notes.push(held(&doubt));
                Some(holding.clone())
            }
        }
    }

    fn note_override(&mut self, own: Option<&Entry>, bids: &Bids) {
        for (id, offered) in
            bids.offers.iter().filter(|(_, offered)| !own.is_some_and(|own| own.means_the_same(offered)))
        {
            let message =
                format!("Its own {} overrides that of {}.", offered.mention(), self.family.graph.name(*id));
            self.notes.push(Note::about(offered, NoteKind::Override, message));
        }
    }
}

/// New entries go last, except sources: later sources win, so a new one goes before the child's
/// own, and among the inherited ones where its parent has it.
fn position_for(entry: &Entry, holdings: &[Holding], bids: &BTreeMap<Slot, Bids>) -> usize {
    let rank = |entry: &Entry| bids.get(&entry.slot()).map(|bids| bids.rank);
    let must_follow = |other: &Holding| {
        entry.part == Part::EnvFrom
            && other.entry.part == Part::EnvFrom
            && (other.is_own() || rank(&other.entry) > rank(entry))
    };
    holdings.iter().position(must_follow).unwrap_or(holdings.len())
}

fn sorted(sources: impl Iterator<Item = Source>) -> Vec<Source> {
    let mut sources: Vec<Source> = sources.collect();
    sources.sort();
    sources
}
