//! Which operator depends on which, within one namespace.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::objects::{Csv, Object, Snapshot, Subscription};

use serde::{Deserialize, Serialize};

pub use crate::objects::{Bundle, Definition, Definitions, Link};

/// Why an operator's links may be incomplete just now.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "camelCase")]
pub enum Doubt {
    #[error("is missing")]
    Missing,
    #[error("is being upgraded")]
    Upgrading,
    #[error("can't be read")]
    Unreadable,
}

/// An operator's position in [`Graph::operators`].
pub type Id = usize;

#[derive(Debug)]
pub struct Operator<'a> {
    pub subscription: &'a Subscription,
    pub csv: Option<&'a Csv>,
    pub doubt: Option<Doubt>,
    pub bundle: Bundle,
    pub children: BTreeMap<Id, Link>,
    pub parents: BTreeSet<Id>,
    /// At any depth. In a cycle an operator is not its own descendant.
    pub descendants: BTreeSet<Id>,
}

#[derive(Debug)]
pub struct Graph<'a> {
    /// In order of name.
    pub operators: Vec<Operator<'a>>,
}

/// An operator's row in an indented tree.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Branch {
    pub id: Id,
    pub parent: Option<Id>,
    pub depth: usize,
}

impl<'a> Graph<'a> {
    pub fn new(snapshot: &'a Snapshot) -> Self {
        let mut operators: Vec<_> =
            snapshot.subscriptions.iter().map(|subscription| Operator::new(subscription, snapshot)).collect();
        operators.sort_by_key(|operator| operator.subscription.name());
        Self::linked(operators, |all, parent, child| all[parent].link_to(&all[child]))
    }

    /// `operators` are in order of name, and `link` says why one of them is another's parent.
    pub(crate) fn linked(
        operators: Vec<Operator<'a>>,
        link: impl Fn(&[Operator], Id, Id) -> Option<Link>,
    ) -> Self {
        let mut graph = Self { operators };
        for parent in graph.ids() {
            for child in graph.ids().filter(|child| *child != parent) {
                if let Some(link) = link(&graph.operators, parent, child) {
                    graph.operators[parent].children.insert(child, link);
                    graph.operators[child].parents.insert(parent);
                }
            }
        }
        for id in graph.ids() {
            graph.operators[id].descendants = graph.reach(id, |_| true);
        }
        graph
    }

    pub fn ids(&self) -> std::ops::Range<Id> {
        0..self.operators.len()
    }

    pub fn find(&self, name: &str) -> Option<Id> {
        self.operators.binary_search_by_key(&name, |operator| operator.subscription.name()).ok()
    }

    pub fn name(&self, id: Id) -> &'a str {
        self[id].subscription.name()
    }

    /// Whether `id` is `ancestor`'s descendant.
    pub fn descends(&self, id: Id, ancestor: Id) -> bool {
        self[ancestor].descendants.contains(&id)
    }

    /// The descendants of `root` that can be reached through `open` operators alone.
    pub fn reach(&self, root: Id, open: impl Fn(Id) -> bool) -> BTreeSet<Id> {
        self.nearest_parents(root, open).into_keys().collect()
    }

    /// `root` and its descendants, each once, under the parent that is nearest to the root.
    pub fn tree(&self, root: Id) -> Vec<Branch> {
        let parents = self.nearest_parents(root, |_| true);
        let mut rows = Vec::new();
        let mut stack = vec![Branch { id: root, parent: None, depth: 0 }];
        while let Some(row) = stack.pop() {
            let children =
                self[row.id].children.keys().rev().filter(|child| parents.get(child) == Some(&row.id));
            stack.extend(children.map(|&id| Branch { id, parent: Some(row.id), depth: row.depth + 1 }));
            rows.push(row);
        }
        rows
    }

    /// Operators that nothing depends on, and the first of each cycle that nothing else depends on.
    pub fn roots(&self) -> Vec<Id> {
        let outranks =
            |other: Id, id: Id| self.descends(id, other) && (!self.descends(other, id) || other < id);
        self.ids().filter(|&id| !self.ids().any(|other| outranks(other, id))).collect()
    }

    fn nearest_parents(&self, root: Id, open: impl Fn(Id) -> bool) -> BTreeMap<Id, Id> {
        let mut parents = BTreeMap::new();
        let mut queue = VecDeque::from([root]);
        while let Some(parent) = queue.pop_front() {
            for &child in self[parent].children.keys() {
                if child != root && open(child) && !parents.contains_key(&child) {
                    parents.insert(child, parent);
                    queue.push_back(child);
                }
            }
        }
        parents
    }
}

impl<'a> std::ops::Index<Id> for Graph<'a> {
    type Output = Operator<'a>;

    fn index(&self, id: Id) -> &Self::Output {
        &self.operators[id]
    }
}

impl<'a> Operator<'a> {
    fn new(subscription: &'a Subscription, snapshot: &'a Snapshot) -> Self {
        let csv = subscription.csv_name().and_then(|name| snapshot.csv(name));
        let bundle = match csv {
            Some(csv) => csv.bundle.clone(),
            None => bundle_in_plan(subscription, snapshot),
        };
        let doubt = match csv {
            None if snapshot.csvs.is_none() => Some(Doubt::Unreadable),
            None => Some(Doubt::Missing),
            Some(csv) if csv.is_being_deleted() => Some(Doubt::Missing),
            Some(_) if bundle.is_none() => Some(Doubt::Unreadable),
            Some(csv) => is_upgrading(subscription, csv, snapshot).then_some(Doubt::Upgrading),
        };
        let bundle = bundle.unwrap_or_default().or_of_package(&subscription.spec.package);
        Self { csv, bundle, ..Self::unlinked(subscription, doubt) }
    }

    pub(crate) fn unlinked(subscription: &'a Subscription, doubt: Option<Doubt>) -> Self {
        Self {
            subscription,
            csv: None,
            doubt,
            bundle: Bundle::default(),
            children: BTreeMap::new(),
            parents: BTreeSet::new(),
            descendants: BTreeSet::new(),
        }
    }

    /// The name that an admin knows it by.
    pub fn title(&self) -> &'a str {
        let display_name = self.csv.map(|csv| csv.display_name.as_str());
        let names = [display_name.unwrap_or_default(), &self.subscription.spec.package];
        names.into_iter().find(|name| !name.is_empty()).unwrap_or(self.subscription.name())
    }

    fn link_to(&self, child: &Self) -> Option<Link> {
        let owned = child.subscription.reference_to(self.subscription).map(|_| Link::Owner);
        owned.or_else(|| self.bundle.link_to(&child.bundle))
    }
}

fn bundle_in_plan(subscription: &Subscription, snapshot: &Snapshot) -> Option<Bundle> {
    let name = subscription.csv_name()?;
    let mut lookups = snapshot.install_plans.iter().flat_map(|plan| &plan.status.bundle_lookups);
    let lookup = lookups.find(|lookup| lookup.identifier == name)?;
    Bundle::read(Some(&lookup.properties), &Definitions::default(), &Definitions::default())
}

/// An upgrade that only awaits approval has not begun, and may not for weeks.
fn is_upgrading(subscription: &Subscription, csv: &Csv, snapshot: &Snapshot) -> bool {
    let moving_on = subscription.has_csv_pending() && subscription.status.current_csv != csv.name();
    matches!(csv.status.phase.as_str(), "Replacing" | "Deleting")
        || (csv.replaces != csv.name() && snapshot.csv(&csv.replaces).is_some())
        || (moving_on && !subscription.awaits_approval())
}
