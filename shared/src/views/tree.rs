use super::{
    SubscriptionContext,
    progress::{Progress, progress},
};
use crate::{
    api::{Badge, Origin, PlacedEntry, Relative, Tone, TreeRow},
    config::{Config, Entry, Field, Part},
    graph::{Branch, Id, Link},
    health::Judge,
    objects::{Object, Snapshot, Subscription},
    odf,
    propagation::{Family, Inherit, NewSubscription, Note, NoteKind, Source, SourcedEntries, SourcedEntry},
    save::config_etag,
    text,
};

pub(super) const NOT_SAVED: &str = "Out of sync with its parents";

pub(super) fn tree(
    family: &Family,
    root: Id,
    snapshot: &Snapshot,
    context: &SubscriptionContext,
    judge: &Judge,
) -> Vec<TreeRow> {
    let mut branches = family.graph.tree(root);
    // Former children stay in sight for as long as they hold the root's entries.
    let former = family.dependents(root).into_iter().filter(|&id| !family.graph.descends(id, root));
    branches.extend(former.map(|id| Branch { id, parent: Some(root), depth: 1 }));
    branches.into_iter().map(|branch| row(family, branch, snapshot, context, judge)).collect()
}

fn row(
    family: &Family,
    Branch { id, parent, depth }: Branch,
    snapshot: &Snapshot,
    context: &SubscriptionContext,
    judge: &Judge,
) -> TreeRow {
    let graph = &family.graph;
    let subscription = graph[id].subscription;
    let mut plan = family.plan(id);
    let saved = if plan.after.config() == subscription.config() {
        Badge::new(Tone::Success, "Saved")
    } else {
        let rival = context.rivals.iter().rfind(|(uid, _)| uid == subscription.uid());
        plan.notes.extend(rival.map(|(_, message)| Note::new(NoteKind::Rival, message.clone())));
        Badge::new(
            Tone::Warning,
            if family.is_under_a_policy(id) {
                "Out of sync with its parents and policies"
            } else {
                NOT_SAVED
            },
        )
    };
    let verdict = judge.operator(subscription, snapshot);
    let Progress { applied, running, pods, .. } = progress(&graph[id], snapshot, &verdict, judge.survey);
    let others = graph[id].parents.iter().filter(|&&other| Some(other) != parent);
    TreeRow {
        name: subscription.name().to_owned(),
        title: graph[id].title().to_owned(),
        depth,
        link: parent.and_then(|parent| graph[parent].children.get(&id).copied()),
        other_parents: others
            .map(|&other| Relative {
                name: graph.name(other).to_owned(),
                title: graph[other].title().to_owned(),
            })
            .collect(),
        etag: config_etag(subscription),
        inherit: Inherit::of(subscription) != Inherit::No,
        may_edit: context.editable.includes(subscription.name()),
        entries: SourcedEntries::or_all_own(subscription)
            .0
            .into_iter()
            .map(|sourced| placed(family, id, sourced, &plan.notes))
            .collect(),
        notes: plan.notes,
        saved,
        applied,
        running,
        pods,
        verdict,
    }
}

fn placed(
    family: &Family,
    id: Id,
    SourcedEntry { entry, from }: SourcedEntry,
    notes: &[Note],
) -> PlacedEntry {
    let (is_own, (mut from, policies)) = (from.is_empty(), split(from));
    let origin = match odf::controller_of(&family.graph, id) {
        Some(odf) if is_own && entry.part == Part::Tolerations => {
            from.push(family.graph.name(odf).to_owned());
            Origin::Copied
        }
        _ if is_own => Origin::Own,
        _ if notes
            .iter()
            .any(|note| note.kind == NoteKind::Orphan && note.entry.as_ref() == Some(&entry)) =>
        {
            Origin::Orphaned
        }
        _ => Origin::Inherited,
    };
    PlacedEntry { field: entry.part, value: entry.value, origin, from, policies }
}

/// The names of the Subscriptions, and those of the policies.
fn split(sources: Vec<Source>) -> (Vec<String>, Vec<String>) {
    let policies = sources.iter().filter_map(Source::policy).map(str::to_owned).collect();
    (sources.into_iter().filter(|it| it.policy().is_none()).map(|it| it.name).collect(), policies)
}

impl NewSubscription {
    /// What policies add to an install that has `config`.
    pub fn additions(&self, config: &Config) -> Vec<PlacedEntry> {
        let placed = |SourcedEntry { entry, from }| {
            let (from, policies) = split(from);
            PlacedEntry { field: entry.part, value: entry.value, origin: Origin::Inherited, from, policies }
        };
        let installed = self.once_installed(&Subscription::with_config(config)).after;
        SourcedEntries::or_all_own(&installed).inherited().cloned().map(placed).collect()
    }

    /// What they would add too, were it not held back.
    pub fn warnings(&self, config: &Config) -> Vec<String> {
        self.once_installed(&Subscription::with_config(config))
            .notes
            .into_iter()
            .map(|note| note.message)
            .collect()
    }
}

impl TreeRow {
    /// Its entries that only repeat `root`'s, in words, and those that differ. A field counts as
    /// repeated where it has inherited all that the root has in it.
    pub fn compared_with(&self, root: &Self) -> (Option<String>, Vec<PlacedEntry>) {
        let repeats = |own: &PlacedEntry, other: &PlacedEntry| {
            matches!(own.origin, Origin::Inherited | Origin::Copied)
                && own.entry().means_the_same(&other.entry())
        };
        let is_repeated = |field: &Field| {
            let mut of_root = root.entries.iter().filter(|it| it.field.field() == *field).peekable();
            of_root.peek().is_some()
                && of_root.all(|other| self.entries.iter().any(|own| repeats(own, other)))
        };
        let fields: Vec<Field> =
            Field::ALL.into_iter().filter(|_| self.name != root.name).filter(is_repeated).collect();
        let mut others = self.entries.clone();
        others.retain(|own| {
            !(fields.contains(&own.field.field()) && root.entries.iter().any(|it| repeats(own, it)))
        });
        let words = || format!("Same {} as {}", text::list(fields.iter().map(|it| it.name())), root.name);
        ((!fields.is_empty()).then(words), others)
    }

    /// Why it stands where it does, and who else depends on it.
    pub fn kinship(&self) -> String {
        let place = match self.link {
            None if self.depth == 0 => "",
            None => "No longer linked.",
            Some(Link::Owner) => "",
            Some(Link::Package) => "Required package.",
            Some(Link::Crd | Link::ApiService | Link::Gvk) => "Provides a required API.",
            Some(Link::Constraint) => "Meets a constraint.",
        };
        let others = match text::list(self.other_parents.iter().map(|parent| &parent.title)) {
            names if names.is_empty() => names,
            names if place.is_empty() => format!("Required by {names}."),
            names => format!("Also required by {names}."),
        };
        format!("{place} {others}").trim().to_owned()
    }
}

impl PlacedEntry {
    /// Its parents and policies.
    pub fn sources(&self) -> String {
        text::list(
            self.from.iter().cloned().chain(self.policies.iter().map(|name| format!("the policy {name}"))),
        )
    }

    pub fn provenance(&self) -> String {
        let from = self.sources();
        match self.origin {
            Origin::Own => "Own".to_owned(),
            Origin::Inherited => format!("Inherited from {from}"),
            Origin::Copied => format!("Inherited from {from}, which reverts edits"),
            Origin::Orphaned => format!("Orphaned, was inherited from {from}"),
        }
    }

    pub fn entry(&self) -> Entry {
        Entry { part: self.field, value: self.value.clone() }
    }
}
