//! What ancestors and policies offer to one Subscription, and which offer wins.

use std::{cmp::Reverse, collections::BTreeMap};

use super::{Family, Note, NoteKind, Offer, Source, order, policy_sources::is_overwritten};
use crate::{
    config::{Entry, EntryKey},
    graph::Id,
    odf, text,
};

#[derive(Clone, Copy)]
pub(super) enum Giver {
    Ancestor(Id),
    /// Its place among the Subscription's policies.
    Policy(usize),
}

/// The offers for one key.
pub(super) struct Offers<'a> {
    /// The key's place in the order in which entries are added.
    pub rank: usize,
    pub all: Vec<(Giver, &'a Entry)>,
}

pub(super) enum Choice<'a> {
    Nothing,
    Take(&'a Entry, Vec<Source>),
    Disputed,
}

/// The ancestors and policies of `child`.
#[derive(Clone, Copy)]
pub(super) struct Givers<'a> {
    pub family: &'a Family<'a>,
    pub child: Id,
}

impl<'a> Givers<'a> {
    /// The farthest first, so that a nearer one's `envFrom` ends up later, and wins. Policies are the farthest.
    fn all(self) -> Vec<Giver> {
        let graph = &self.family.graph;
        let mut ancestors: Vec<Id> =
            graph.ids().filter(|&id| self.family.member(id).inheritors.contains(&self.child)).collect();
        ancestors.sort_by_key(|&id| Reverse(graph[id].descendants.len()));
        let policies = (0..self.family.member(self.child).policies.len()).map(Giver::Policy);
        policies.chain(ancestors.into_iter().map(Giver::Ancestor)).collect()
    }

    fn offers_of(self, giver: Giver) -> &'a [(EntryKey, Entry)] {
        match giver {
            Giver::Ancestor(id) => &self.family.member(id).offers,
            Giver::Policy(at) => &self.family.member(self.child).policies[at].offers,
        }
    }

    pub fn source(self, giver: Giver) -> Source {
        match giver {
            Giver::Ancestor(id) => Source::of(self.family.graph[id].subscription),
            Giver::Policy(at) => self.family.member(self.child).policies[at].source.clone(),
        }
    }

    pub fn ranks(self) -> order::Ranks {
        order::ranks(self.all().into_iter().map(|giver| self.offers_of(giver)))
    }

    /// Without what another operator would undo.
    pub fn offers_by_key(self, notes: &mut Vec<Note>) -> BTreeMap<EntryKey, Offers<'a>> {
        let (graph, mut by_key) = (&self.family.graph, BTreeMap::new());
        for giver in self.all() {
            for (key, entry) in self.offers_of(giver) {
                if matches!(giver, Giver::Policy(_)) && is_overwritten(graph, self.child, entry.part.field())
                {
                    continue;
                }
                if odf::would_blank(graph, self.child, entry) {
                    let (what, from) = (entry.mention(), self.source(giver).mention());
                    let message = format!(
                        "The {what} of {from} is not passed on: odf-operator would strip its valueFrom. Use envFrom."
                    );
                    notes.push(Note::about(entry, NoteKind::Hold, message));
                    continue;
                }
                let rank = by_key.len();
                by_key
                    .entry(key.clone())
                    .or_insert(Offers { rank, all: Vec::new() })
                    .all
                    .push((giver, entry));
            }
        }
        by_key
    }

    /// An ancestor wins over a policy, and over an ancestor of its own.
    fn outranks(self, one: Giver, other: Giver) -> bool {
        let (graph, policies) = (&self.family.graph, &self.family.member(self.child).policies);
        match (one, other) {
            (Giver::Ancestor(one), Giver::Ancestor(other)) => {
                graph.descends(one, other) && !graph.descends(other, one)
            }
            (Giver::Policy(one), Giver::Policy(other)) => {
                policies[one].spec.priority > policies[other].spec.priority
            }
            (one, _) => matches!(one, Giver::Ancestor(_)),
        }
    }

    pub fn winners(self, offers: &Offers<'a>) -> Vec<(Giver, &'a Entry)> {
        let is_outranked = |giver: Giver| offers.all.iter().any(|&(other, _)| self.outranks(other, giver));
        offers.all.iter().copied().filter(|(giver, _)| !is_outranked(*giver)).collect()
    }

    pub fn choose(self, offers: &Offers<'a>, notes: &mut Vec<Note>) -> Choice<'a> {
        let winners = self.winners(offers);
        let Some(&(first, entry)) = winners.first() else { return Choice::Nothing };
        if winners.iter().any(|(_, other)| !other.means_the_same(entry)) {
            let sources: Vec<Source> = winners.iter().map(|(giver, _)| self.source(*giver)).collect();
            let names = text::list(sources.iter().map(|it| it.policy().unwrap_or(&it.name)));
            let kind = if matches!(first, Giver::Policy(_)) { "The policies " } else { "" };
            let message =
                format!("{kind}{names} disagree about the {}, so it stays as it is.", entry.mention());
            let offers = sources
                .into_iter()
                .zip(&winners)
                .map(|(source, (_, entry))| Offer { from: source.name, entry: (*entry).clone() });
            notes.push(Note {
                disputed: Some(entry.part.field()),
                offers: offers.collect(),
                ..Note::new(NoteKind::Conflict, message)
            });
            return Choice::Disputed;
        }
        let agreeing = offers.all.iter().filter(|(_, other)| other.means_the_same(entry));
        Choice::Take(entry, sorted(agreeing.map(|(giver, _)| self.source(*giver))))
    }
}

pub(super) fn sorted(sources: impl Iterator<Item = Source>) -> Vec<Source> {
    let mut sources: Vec<Source> = sources.collect();
    sources.sort();
    sources
}
