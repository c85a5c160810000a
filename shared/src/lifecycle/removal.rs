//! What uninstalling takes away, by Berth's hand and by the garbage collector's.

use std::{collections::BTreeSet, sync::Arc};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Blocker;
use crate::{
    graph::{Graph, Id},
    objects::{Console, Csv, Object, Snapshot, Subscription, Unreadable},
    odf, text,
    write::{ChangedKind, etag},
};

const ALWAYS_STAYS: &str = "Its CRDs and their instances, whatever it has created itself, its Operator object, the OperatorGroup and the namespace.";

/// What an uninstall removes, and what it leaves.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Removal {
    pub goes: Vec<Removed>,
    pub stays: Vec<String>,
    pub warnings: Vec<String>,
    /// Those that are disabled in the OpenShift console.
    #[serde(default, rename = "consolePlugins", skip_serializing_if = "Vec::is_empty")]
    pub console_plugins: Vec<String>,
    /// Covers `goes` and the plugins, so that `If-Match` deletes no more than was shown.
    pub etag: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Removed {
    pub kind: ChangedKind,
    pub name: String,
    pub uid: String,
    /// Kubernetes deletes it along with its owner, rather than Berth.
    pub owned: bool,
}

impl Removal {
    /// Whether all that goes also goes in `other`.
    pub fn is_within(&self, other: &Self) -> bool {
        self.goes.iter().all(|gone| other.goes.iter().any(|it| it.uid == gone.uid))
    }

    /// What Berth deletes after the first object, and so what an interrupted uninstall may have left.
    pub fn later_deletions(&self) -> impl Iterator<Item = &Removed> {
        self.goes.iter().skip(1).filter(|it| !it.owned)
    }

    /// The console plugins of the CSVs that go.
    pub fn plugins_among<'a>(&self, csvs: &'a [Arc<Csv>]) -> BTreeSet<&'a String> {
        csvs.iter().filter(|csv| self.takes(csv)).flat_map(|csv| &csv.console_plugins).collect()
    }

    fn takes(&self, csv: &Csv) -> bool {
        self.goes.iter().any(|gone| gone.uid == csv.uid())
    }

    /// Also disables its plugins, apart from those that another operator has too. `csvs` are of all namespaces.
    pub fn disabling_plugins(mut self, console: &Console, csvs: &[Arc<Csv>]) -> Self {
        let own = self.plugins_among(csvs);
        let is_shared =
            |name: &&String| csvs.iter().any(|csv| !self.takes(csv) && csv.console_plugins.contains(name));
        let (shared, alone): (Vec<&String>, Vec<&String>) =
            own.iter().copied().filter(|name| console.plugins().contains(name)).partition(is_shared);
        let said = staying_plugins(own);
        self.stays.retain(|line| Some(line) != said.as_ref());
        self.stays.extend((!shared.is_empty()).then(|| {
            format!(
                "The OpenShift console's plugin {}, which another installed operator has too.",
                text::list(shared)
            )
        }));
        if !alone.is_empty() {
            self.etag = etag(&json!([self.etag, alone]));
        }
        Self { console_plugins: alone.into_iter().cloned().collect(), ..self }
    }

    /// Takes in the objects that its snapshot lacked.
    pub fn beside(mut self, unreadable: &[Unreadable]) -> Result<Self, Blocker> {
        let is_of_lone_csv =
            self.goes.first().is_some_and(|it| it.kind == ChangedKind::ClusterServiceVersion);
        if let Some(subscription) = unreadable.iter().find(|it| is_of_lone_csv && it.is::<Subscription>()) {
            let detail = format!("{subscription} It may be this operator's.");
            return Err(Blocker { title: "It may have a Subscription".to_owned(), detail, existing: None });
        }
        let in_doubt = unreadable.iter().filter(|it| it.is::<Subscription>() || it.is::<Csv>());
        self.warnings.extend(in_doubt.map(|it| {
            format!("{it} Berth doesn't delete it, and can't tell whether it goes with an owner.")
        }));
        Ok(self)
    }
}

fn removed(kind: ChangedKind, object: &impl Object, owned: bool) -> Removed {
    Removed { kind, name: object.name().to_owned(), uid: object.uid().to_owned(), owned }
}

/// Deleting the Subscription `name` and its CSV, in that order, or OLM would put the CSV back.
pub fn removal(snapshot: &Snapshot, name: &str) -> Option<Removal> {
    let graph = Graph::new(snapshot);
    let root = graph.find(name)?;
    let subscription = graph[root].subscription;
    let mut goes = vec![removed(ChangedKind::Subscription, subscription, false)];
    // Not `startingCSV`, which may name a CSV that somebody else installed.
    let mut names =
        BTreeSet::from([subscription.status.installed_csv.as_str(), &subscription.status.current_csv]);
    // During an upgrade the Subscription names only one of its CSVs.
    let relatives = |name: &str| {
        [snapshot.successor_of(name), snapshot.csv(name).and_then(|csv| snapshot.predecessor_of(csv))]
    };
    names.remove("");
    while let Some(next) =
        names.iter().flat_map(|name| relatives(name)).flatten().find(|csv| !names.contains(csv.name()))
    {
        names.insert(next.name());
    }
    let others_use = |csv: &Csv| {
        graph.ids().any(|id| id != root && graph[id].subscription.status.installed_csv == csv.name())
    };
    let own_csvs = names.into_iter().filter_map(|name| snapshot.csv(name)).filter(|csv| !others_use(csv));
    goes.extend(own_csvs.map(|csv| removed(ChangedKind::ClusterServiceVersion, csv, false)));
    collect_garbage(snapshot, &mut goes);

    let is_gone = |uid: &str| goes.iter().any(|gone| gone.uid == uid);
    let leaves = |id: Id| is_gone(graph[id].subscription.uid());
    let mut stays = vec![ALWAYS_STAYS.to_owned()];
    let dependencies: Vec<_> =
        graph[root].descendants.iter().filter(|&&id| !leaves(id)).map(|&id| graph[id].title()).collect();
    if !dependencies.is_empty() {
        stays.push(format!(
            "The operators that it requires, with what they inherited from it: {}.",
            text::list(dependencies)
        ));
    }
    let unsubscribed = graph
        .ids()
        .filter(|&id| id != root && leaves(id))
        .filter_map(|id| graph[id].csv)
        .filter(|csv| !is_gone(csv.uid()));
    stays.extend(
        unsubscribed.map(|csv| format!("{}, which goes on running without its Subscription.", csv.name())),
    );

    let of_package = snapshot
        .lone_csvs()
        .filter(|csv| csv.is_of_package(&subscription.spec.package) && !is_gone(csv.uid()));
    stays.extend(
        of_package
            .map(|csv| format!("{}, which no Subscription names. It blocks a new install.", csv.name())),
    );

    let mut warnings =
        Vec::from_iter(odf::uninstall_warning(&subscription.spec.package, subscription.namespace()));
    for id in graph.ids().filter(|&id| leaves(id)) {
        let left: Vec<_> = graph[id]
            .parents
            .iter()
            .filter(|&&parent| !leaves(parent))
            .map(|&parent| graph[parent].title())
            .collect();
        if !left.is_empty() {
            let who = if odf::controller_of(&graph, id).is_some_and(|odf| !leaves(odf)) {
                "odf-operator or OLM"
            } else {
                "OLM"
            };
            warnings.push(format!(
                "{} is required by {}, so {who} may install it again.",
                graph[id].title(),
                text::list(left)
            ));
        }
    }
    Some(finish(snapshot, goes, stays, warnings))
}

/// Deleting a CSV that has no Subscription.
pub fn lone_csv_removal(snapshot: &Snapshot, csv: &Csv) -> Result<Removal, Blocker> {
    if let Some(subscription) = snapshot.subscriptions.iter().find(|it| it.has_csv(csv.name())) {
        return Err(Blocker {
            title: "It has a Subscription".to_owned(),
            detail: format!("Uninstall {} instead.", subscription.name()),
            existing: Some((subscription.namespace().to_owned(), subscription.name().to_owned())),
        });
    }
    let mut goes = vec![removed(ChangedKind::ClusterServiceVersion, csv, false)];
    collect_garbage(snapshot, &mut goes);
    let warning = odf::uninstall_warning(csv.package(), csv.namespace());
    Ok(finish(snapshot, goes, vec![ALWAYS_STAYS.to_owned()], warning.into_iter().collect()))
}

fn collect_garbage(snapshot: &Snapshot, goes: &mut Vec<Removed>) {
    while let Some(next) = next_collected(snapshot, goes) {
        goes.push(next);
    }
}

/// Kubernetes collects an object once all its owners are gone.
fn next_collected(snapshot: &Snapshot, goes: &[Removed]) -> Option<Removed> {
    fn is_next(object: &impl Object, goes: &[Removed]) -> bool {
        let is_gone = |uid: &str| goes.iter().any(|gone| gone.uid == uid);
        let owners = object.metadata().owner_references.as_deref().unwrap_or_default();
        !is_gone(object.uid()) && !owners.is_empty() && owners.iter().all(|owner| is_gone(&owner.uid))
    }
    let subscription = snapshot.subscriptions.iter().find(|it| is_next(it.as_ref(), goes));
    let csv = || snapshot.csvs.iter().flatten().find(|it| is_next(it.as_ref(), goes));
    subscription
        .map(|it| removed(ChangedKind::Subscription, it.as_ref(), true))
        .or_else(|| csv().map(|it| removed(ChangedKind::ClusterServiceVersion, it.as_ref(), true)))
}

fn finish(
    snapshot: &Snapshot,
    goes: Vec<Removed>,
    mut stays: Vec<String>,
    mut warnings: Vec<String>,
) -> Removal {
    let csvs = || snapshot.csvs.iter().flatten().filter(|csv| goes.iter().any(|gone| gone.uid == csv.uid()));
    let messages: BTreeSet<String> = csvs()
        .filter(|csv| !csv.uninstall_message.is_empty())
        .map(|csv| format!("{} says: {}", csv.title(), csv.uninstall_message))
        .collect();
    warnings.splice(..0, messages);
    stays.extend(staying_plugins(csvs().flat_map(|csv| &csv.console_plugins).collect()));

    let etag = etag(&json!(goes.iter().map(|gone| &gone.uid).collect::<BTreeSet<_>>()));
    Removal { goes, stays, warnings, etag, console_plugins: Vec::new() }
}

fn staying_plugins(plugins: BTreeSet<&String>) -> Option<String> {
    (!plugins.is_empty()).then(|| {
        format!("The OpenShift console's entry for {}, where that plugin is enabled.", text::list(plugins))
    })
}
