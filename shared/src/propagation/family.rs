//! A namespace's operators, with what each one holds and offers.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::LazyLock,
};

use super::{
    BundlePods, INHERIT, INHERITED, Inherit, Note, NoteKind, PROPAGATE, PROPAGATE_DEFAULT, Propagate,
    PropagateDefault, RecordError, Source, SourcedEntries,
    policy_sources::{self, Applying, Defaults, Standing, add_offer},
};
use crate::{
    config::{Entry, EntryKey, Field},
    graph::{Doubt, Graph, Id},
    json,
    objects::{Object, Snapshot, Subscription, Unreadable},
    policy::Policies,
    validate,
};

static UNKNOWN_POLICIES: LazyLock<Policies> = LazyLock::new(Policies::default);

pub struct Family<'a> {
    pub graph: Graph<'a>,
    pub(super) policies: &'a Policies,
    /// Whether any is known, or a Subscription's record of its `propagate` names one.
    pub(super) has_policies: bool,
    members: Vec<Member<'a>>,
    /// The names of Subscriptions that can't be read. Any of them may be a parent, or link two others.
    unreadable: Vec<&'a str>,
}

pub(super) struct Member<'a> {
    pub entries: Result<SourcedEntries, RecordError>,
    pub inherit: Inherit,
    /// The own entries that it passes on, one for each key.
    pub offers: Vec<(EntryKey, Entry)>,
    /// The descendants that its offers reach: those not cut off by an opt-out.
    pub inheritors: BTreeSet<Id>,
    pub policies: Vec<Applying<'a>>,
    pub defaults: Defaults,
    pub pods: BundlePods,
    /// Fields for which `offers` may not be all that was meant, each with the cause.
    unsure: BTreeMap<Field, String>,
}

impl<'a> Family<'a> {
    /// Where the policies are not known, so that their entries stay as they are.
    pub fn new(snapshot: &'a Snapshot) -> Self {
        Self::beside(snapshot, &[])
    }

    /// The same, for a snapshot that lacks those of `unreadable` that are in its namespace.
    pub fn beside(snapshot: &'a Snapshot, unreadable: &'a [Unreadable]) -> Self {
        Self::under(&UNKNOWN_POLICIES, snapshot, unreadable)
    }

    pub fn under(policies: &'a Policies, snapshot: &'a Snapshot, unreadable: &'a [Unreadable]) -> Self {
        let namespace = snapshot.subscriptions.first().map(|it| it.namespace());
        let missing = unreadable
            .iter()
            .filter(|it| it.is::<Subscription>() && Some(it.namespace.as_str()) == namespace);
        let pods = |graph: &Graph, id: Id| BundlePods::of(&graph[id], snapshot);
        Self {
            unreadable: missing.map(|it| it.name.as_str()).collect(),
            ..Self::over(Graph::new(snapshot), policies, pods)
        }
    }

    pub(crate) fn over(
        graph: Graph<'a>,
        policies: &'a Policies,
        pods: impl Fn(&Graph, Id) -> BundlePods,
    ) -> Self {
        let mut members: Vec<_> = graph.ids().map(|id| Member::new(&graph, id, policies)).collect();
        let has_policies =
            !policies.list().is_empty() || members.iter().any(|it| it.defaults.passed.is_some());
        for id in graph.ids() {
            members[id].inheritors = graph.reach(id, |other| members[other].inherit == Inherit::Yes);
            // Only what policies give is checked against them.
            if has_policies {
                members[id].pods = pods(&graph, id);
            }
        }
        Self { graph, policies, has_policies, members, unreadable: Vec::new() }
    }

    /// What it passes on where it has no annotation, and a policy says so.
    pub fn passed_by_default(&self, id: Id) -> Option<&BTreeSet<Field>> {
        self.members[id].defaults.passed.as_ref()
    }

    /// By its annotation or, failing that, by its policies.
    pub fn passed_on(&self, id: Id) -> Option<Propagate> {
        let default = || Some(Propagate { fields: self.passed_by_default(id)?.clone(), fault: None });
        Propagate::of(self.graph[id].subscription).or_else(default)
    }

    /// The policies that say what it passes on. A deleted one is kept only while its orphans are.
    pub fn propagate_default(&self, id: Id) -> PropagateDefault {
        let Defaults { record, lapsed, .. } = &self.members[id].defaults;
        let is_held = |field: Field| {
            let mut inherited =
                self.members.iter().flat_map(|it| &it.entries).flat_map(SourcedEntries::inherited);
            inherited.any(|it| {
                it.entry.part.field() == field
                    && it.from.iter().any(|source| source.name == self.graph.name(id))
            })
        };
        let mut record = record.clone();
        record
            .by_field
            .retain(|field, _| !matches!(lapsed.get(field), Some(Standing::Gone(_))) || is_held(*field));
        record
    }

    /// Whether any policy writes to it.
    pub fn is_under_a_policy(&self, id: Id) -> bool {
        !self.members[id].policies.is_empty()
    }

    /// Those whose plans the policy `name` has a part in.
    pub fn affected_by(&self, name: &str) -> BTreeSet<Id> {
        let mut affected = BTreeSet::new();
        for (id, member) in self.members.iter().enumerate() {
            let applying = member.policies.iter().find(|it| it.source.policy() == Some(name));
            let is_recorded = PropagateDefault::of(self.graph[id].subscription)
                .is_ok_and(|it| it.policies().contains(name));
            let holds =
                member.entries.iter().flat_map(SourcedEntries::inherited).any(|it| it.is_from_policy(name));
            affected.extend((applying.is_some() || is_recorded || holds).then_some(id));
            if is_recorded || applying.is_some_and(|it| it.spec.propagate.is_some()) {
                affected.extend(&self.graph[id].descendants);
            }
        }
        affected
    }

    pub(super) fn member(&self, id: Id) -> &Member<'a> {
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
        let parents = self.graph.ids().filter(|id| {
            carries(id, PROPAGATE) || carries(id, PROPAGATE_DEFAULT) || self.passed_by_default(*id).is_some()
        });
        let trees = parents.flat_map(|id| self.graph[id].descendants.iter().copied().chain([id]));
        let all =
            trees.chain(self.graph.ids().filter(|id| carries(id, INHERITED) || self.is_under_a_policy(*id)));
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
        let key = entry.key();
        let is_offered = |offers: &[(EntryKey, Entry)]| offers.iter().any(|(offered, _)| *offered == key);
        if source.policy().is_some() {
            let takes_over = self.members[child]
                .policies
                .iter()
                .any(|it| it.source.name == source.name && is_offered(&it.offers));
            return policy_sources::standing(
                self.policies,
                source,
                self.graph[child].subscription,
                takes_over,
            );
        }
        let unreadable = |name: &str| format!("the Subscription {name} can't be read");
        if self.unreadable.contains(&source.name.as_str()) {
            return Standing::Unclear(unreadable(&source.name));
        }
        let Some(id) = self.graph.find(&source.name) else { return Standing::Gone("was deleted") };
        let (parent, member) = (self.graph[id].subscription, &self.members[id]);
        let takes_over = member.inheritors.contains(&child) && is_offered(&member.offers);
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
        if let Some(standing) = member.defaults.lapsed.get(&entry.part.field()) {
            return standing.clone();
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
            .map(|cause| format!("Its dependencies keep what they have, because {cause}."))
            .collect();
        if !self.members[id].offers.is_empty() {
            // An install or an upgrade is no fault. An entry that it holds back has a note of its own.
            messages.extend(operator.doubt.filter(|doubt| *doubt == Doubt::Unreadable).map(|doubt| {
                format!("Its ClusterServiceVersion {doubt}, so some dependencies may not be known, and none loses an entry.")
            }));
            if operator.bundle.has_opaque_requirement() {
                messages.push("It has a CEL constraint, which Berth doesn't evaluate. An operator required only by that inherits nothing.".to_owned());
            }
        }
        messages
            .extend(self.members[id].defaults.conflict.clone().filter(|_| !operator.descendants.is_empty()));
        messages.into_iter().map(|message| Note::new(NoteKind::Hold, message)).collect()
    }
}

impl<'a> Member<'a> {
    fn new(graph: &Graph, id: Id, policies: &'a Policies) -> Self {
        let subscription = graph[id].subscription;
        let applying = policy_sources::applying(policies, subscription);
        let mut member = Self {
            defaults: Defaults::new(policies, &applying, graph, id),
            policies: applying,
            pods: BundlePods::Unreadable,
            entries: SourcedEntries::of(subscription),
            inherit: Inherit::of(subscription),
            offers: Vec::new(),
            inheritors: BTreeSet::new(),
            unsure: BTreeMap::new(),
        };
        let name = subscription.name();
        let by_default =
            || Propagate { fields: member.defaults.passed.clone().unwrap_or_default(), fault: None };
        let Propagate { fields, fault } = Propagate::of(subscription).unwrap_or_else(by_default);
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
            add_offer(&mut self.offers, entry);
        }
    }
}
