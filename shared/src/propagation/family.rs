//! A namespace's operators, with what each one holds and offers.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    INHERIT, INHERITED, Inherit, Note, NoteKind, PROPAGATE, Propagate, RecordError, Source, SourcedEntries,
};
use crate::{
    config::{Entry, EntryKey, Field},
    graph::{Doubt, Graph, Id},
    json,
    objects::{Object, Snapshot, Subscription, Unreadable},
    validate,
};

pub struct Family<'a> {
    pub graph: Graph<'a>,
    members: Vec<Member>,
    /// The names of Subscriptions that can't be read. Any of them may be a parent, or link two others.
    unreadable: Vec<&'a str>,
}

pub(super) struct Member {
    pub entries: Result<SourcedEntries, RecordError>,
    pub inherit: Inherit,
    /// The own entries that it passes on, one for each key.
    pub offers: Vec<(EntryKey, Entry)>,
    /// The descendants that its offers reach: those not cut off by an opt-out.
    pub inheritors: BTreeSet<Id>,
    /// Fields for which `offers` may not be all that was meant, each with the cause.
    unsure: BTreeMap<Field, String>,
}

/// Where a parent named in the record stands on an entry that it once gave.
#[derive(Debug, PartialEq)]
pub(super) enum Standing {
    /// It is still an ancestor, and what it offers now is what counts.
    Present,
    Unclear(String),
    Gone(&'static str),
}

impl<'a> Family<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self::over(Graph::new(snapshot))
    }

    /// For a snapshot that lacks those of `unreadable` that are in its namespace.
    pub fn beside(snapshot: &'a Snapshot, unreadable: &'a [Unreadable]) -> Self {
        let namespace = snapshot.subscriptions.first().map(|it| it.namespace());
        let missing = unreadable
            .iter()
            .filter(|it| it.is::<Subscription>() && Some(it.namespace.as_str()) == namespace);
        Self { unreadable: missing.map(|it| it.name.as_str()).collect(), ..Self::new(snapshot) }
    }

    pub(crate) fn over(graph: Graph<'a>) -> Self {
        let mut members: Vec<_> =
            graph.operators.iter().map(|operator| Member::new(operator.subscription)).collect();
        for id in graph.ids() {
            members[id].inheritors = graph.reach(id, |other| members[other].inherit == Inherit::Yes);
        }
        Self { graph, members, unreadable: Vec::new() }
    }

    pub(super) fn member(&self, id: Id) -> &Member {
        &self.members[id]
    }

    /// Whether its own annotations or entries hold up propagation, which no waiting will mend.
    pub fn member_is_faulty(&self, id: Id) -> bool {
        let member = &self.members[id];
        member.entries.is_err() || member.inherit == Inherit::Unclear || !member.unsure.is_empty()
    }

    /// The only Subscriptions that Berth acts on unasked.
    pub fn looked_after(&self) -> BTreeSet<Id> {
        let carries = |id: &Id, key| self.graph[*id].subscription.annotation(key).is_some();
        let parents = self.graph.ids().filter(|id| carries(id, PROPAGATE));
        let trees = parents.flat_map(|id| self.graph[id].descendants.iter().copied().chain([id]));
        let all = trees.chain(self.graph.ids().filter(|id| carries(id, INHERITED)));
        all.filter(|&id| !self.graph[id].subscription.is_being_deleted()).collect()
    }

    /// What a save on `id` can affect: its descendants, and former ones that hold its entries.
    pub fn dependents(&self, id: Id) -> BTreeSet<Id> {
        let name = self.graph.name(id);
        let holds = |other: &Id| {
            let mut inherited = self.members[*other].entries.iter().flat_map(SourcedEntries::inherited);
            inherited.any(|sourced| sourced.from.iter().any(|source| source.name == name))
        };
        self.graph
            .ids()
            .filter(|other| *other != id && (self.graph.descends(*other, id) || holds(other)))
            .collect()
    }

    /// The parents of `child` that are outside `root`'s tree.
    pub fn sharers(&self, root: Id, child: Id) -> impl Iterator<Item = Id> {
        let parents = self.graph[child].parents.iter().copied();
        parents.filter(move |&parent| child != root && parent != root && !self.graph.descends(parent, root))
    }

    pub(super) fn standing(&self, source: &Source, child: Id, entry: &Entry) -> Standing {
        let unreadable = |name: &str| format!("the Subscription {name} can't be read");
        if self.unreadable.contains(&source.name.as_str()) {
            return Standing::Unclear(unreadable(&source.name));
        }
        let Some(id) = self.graph.find(&source.name) else { return Standing::Gone("was deleted") };
        let (parent, member) = (self.graph[id].subscription, &self.members[id]);
        let key = entry.key();
        let takes_over =
            member.inheritors.contains(&child) && member.offers.iter().any(|(offered, _)| *offered == key);
        if parent.is_being_deleted() || (parent.uid() != source.uid && !takes_over) {
            return Standing::Gone("was deleted");
        }
        if !self.graph.descends(child, id) {
            let could_hide_a_link = self.graph[id].descendants.iter().copied().chain([id, child]);
            return self
                .doubt_among(could_hide_a_link)
                .or_else(|| self.unreadable.first().map(|name| unreadable(name)))
                .map_or(Standing::Gone("no longer requires it"), Standing::Unclear);
        }
        if let Some(cause) = member.unsure.get(&entry.part.field()) {
            return Standing::Unclear(cause.clone());
        }
        match self
            .between(id, child)
            .find(|&other| other != id && self.members[other].inherit == Inherit::Unclear)
        {
            Some(other) if !member.inheritors.contains(&child) => Standing::Unclear(format!(
                "{INHERIT} on {} is neither true nor false",
                self.graph.name(other)
            )),
            _ => Standing::Present,
        }
    }

    /// Why the way from `source` to `child` can't be trusted enough to take an entry away.
    pub(super) fn doubt_on_the_way(&self, source: &Source, child: Id) -> Option<String> {
        self.doubt_among(self.between(self.graph.find(&source.name)?, child))
    }

    /// Both ends included.
    fn between(&self, ancestor: Id, child: Id) -> impl Iterator<Item = Id> {
        let inner = self.graph[ancestor]
            .descendants
            .iter()
            .copied()
            .filter(move |&id| self.graph.descends(child, id));
        [ancestor, child].into_iter().chain(inner)
    }

    fn doubt_among(&self, mut ids: impl Iterator<Item = Id>) -> Option<String> {
        ids.find_map(|id| {
            Some(format!("the ClusterServiceVersion of {} {}", self.graph.name(id), self.graph[id].doubt?))
        })
    }

    /// What keeps `id` from passing on all that it is asked to.
    pub(super) fn notes_as_parent(&self, id: Id) -> Vec<Note> {
        let operator = &self.graph[id];
        let causes: BTreeSet<&String> = self.members[id].unsure.values().collect();
        let mut messages: Vec<String> = causes
            .into_iter()
            .map(|cause| format!("Its dependent operators keep what they have, because {cause}."))
            .collect();
        if !self.members[id].offers.is_empty() {
            // An install or an upgrade is no fault. An entry that it holds back has a note of its own.
            messages.extend(operator.doubt.filter(|doubt| *doubt == Doubt::Unreadable).map(|doubt| {
                format!("Its ClusterServiceVersion {doubt}, so some dependent operators may not be known, and none loses an entry.")
            }));
            if operator.bundle.has_opaque_requirement() {
                messages.push("It has a CEL constraint, which Berth doesn't evaluate. An operator required only by that inherits nothing.".to_owned());
            }
        }
        messages.into_iter().map(|message| Note::new(NoteKind::Hold, message)).collect()
    }
}

impl Member {
    fn new(subscription: &Subscription) -> Self {
        let mut member = Self {
            entries: SourcedEntries::of(subscription),
            inherit: Inherit::of(subscription),
            offers: Vec::new(),
            inheritors: BTreeSet::new(),
            unsure: BTreeMap::new(),
        };
        let name = subscription.name();
        let Propagate { fields, fault } = Propagate::of(subscription).unwrap_or_default();
        match (fault, &member.entries) {
            _ if subscription.is_being_deleted() => {}
            (Some(fault), _) => {
                let cause =
                    format!("{PROPAGATE} on {name} can't be understood ({})", fault.trim_end_matches('.'));
                member.unsure = Field::ALL.into_iter().map(|field| (field, cause.clone())).collect();
            }
            (None, Err(error)) => {
                let cause = format!("{INHERITED} on {name} {error}");
                member.unsure = fields.into_iter().map(|field| (field, cause.clone())).collect();
            }
            (None, Ok(entries)) => {
                let passed = entries.own().filter(|entry| fields.contains(&entry.part.field()));
                for entry in passed.cloned().collect::<Vec<_>>() {
                    member.offer(entry, name);
                }
            }
        }
        member
    }

    fn offer(&mut self, entry: Entry, name: &str) {
        // The CRD accepts entries that no pod can have. One would break every child too.
        if !validate::is_valid(&entry) {
            self.unsure.insert(entry.part.field(), format!("the {} on {name} is invalid", entry.mention()));
        } else if !json::is_empty(&entry.value) {
            let key = entry.key();
            match self.offers.iter_mut().find(|(offered, _)| *offered == key) {
                // Of two variables with one name, OLM takes the later.
                Some((_, earlier)) => *earlier = entry,
                None => self.offers.push((key, entry)),
            }
        }
    }
}
