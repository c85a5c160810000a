//! A Subscription's plan in the shape of earlier releases.
#![allow(deprecated)]

use serde_json::Value;

use super::{
    Edit,
    plan::{patch, plan_dependents, plan_root},
    planned::Planned,
    warnings, with_edit,
};
use crate::{
    graph::Id,
    objects::{Object, Snapshot, Subscription},
    propagation::{Family, Note},
    unstick::Stuck,
    validate::FieldError,
    write::{self, Attempt, Change},
};

#[deprecated = "use write::Write"]
#[derive(Clone, Debug)]
pub struct Write {
    pub before: Subscription,
    pub after: Subscription,
    pub patch: Value,
    pub change: Change,
}

#[deprecated = "use write::Plan"]
#[derive(Clone, Debug, Default)]
pub struct Spread {
    pub writes: Vec<Write>,
    pub notes: Vec<(String, Note)>,
    pub looked_after: Vec<String>,
}

#[deprecated = "use write::Plan"]
#[derive(Clone, Debug, Default)]
pub struct Save {
    pub write: Option<Write>,
    pub spread: Spread,
    pub warnings: Vec<String>,
}

impl Write {
    pub fn new(title: &str, before: &Subscription, after: Subscription) -> Option<Self> {
        patch(title, before, &after, "").map(|write| Self::of(write, before, after))
    }

    fn of(write: write::Write, before: &Subscription, after: Subscription) -> Self {
        Self { before: before.clone(), after, patch: write.body().clone(), change: write.change }
    }

    fn planned(planned: Planned) -> Option<Self> {
        Some(Self::of(planned.write?, planned.before, planned.after))
    }
}

#[deprecated = "use plan_edit"]
pub fn plan(snapshot: &Snapshot, stored: &Subscription, edit: &Edit) -> Result<Save, Vec<FieldError>> {
    let edited = with_edit(snapshot, stored, edit)?;
    let family = Family::new(&edited);
    let Some(id) = family.graph.find(stored.name()) else { return Ok(Save::default()) };
    let root = plan_root(&family, id, stored, edit, &Attempt::default());
    let (warnings, spread) = match edit {
        Edit::Updates(_) => {
            (super::plan_edit(snapshot, stored, edit, &Attempt::default())?.warnings, Spread::default())
        }
        _ => (warnings::of(&family, &root, &plan_dependents(&family, id)), spread_from(&family, id)),
    };
    Ok(Save { write: Write::planned(root), spread, warnings })
}

#[deprecated = "use plan_edit, with an attempt whose edit is stored"]
pub fn spread(snapshot: &Snapshot, name: &str) -> Spread {
    let family = Family::new(snapshot);
    family.graph.find(name).map(|id| spread_from(&family, id)).unwrap_or_default()
}

fn spread_from(family: &Family, root: Id) -> Spread {
    let dependents = plan_dependents(family, root);
    let ids = family.looked_after().get(&root).copied().into_iter().chain(dependents.iter().map(|it| it.id));
    let mut spread = Spread::default();
    for (id, name) in ids.map(|id| (id, family.graph.name(id))) {
        spread.looked_after.push(name.to_owned());
        spread.notes.extend(family.plan(id).notes.into_iter().map(|note| (name.to_owned(), note)));
    }
    Spread { writes: dependents.into_iter().filter_map(Write::planned).collect(), ..spread }
}

#[deprecated = "use write::Write::reinstall"]
pub fn unstick_change(stuck: &Stuck) -> Change {
    Change::of_reinstall(stuck)
}
