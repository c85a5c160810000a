//! What one Subscription should hold, given what its ancestors and its policies offer.

use super::{
    Family, INHERIT, INHERITED, Inherit, Note, NoteKind, SourcedEntries, SourcedEntry, node_check::Withheld,
};
use crate::{
    graph::Id,
    objects::{Object, Subscription},
};

#[derive(Clone, Debug)]
pub struct Plan {
    /// The Subscription as it should be. Equal to the stored one where nothing is to be done.
    pub after: Subscription,
    pub notes: Vec<Note>,
}

impl Family<'_> {
    pub fn plan(&self, id: Id) -> Plan {
        self.plan_withholding(id).0
    }

    /// With the changes to its placement that policies ask for, and that are not made.
    pub(super) fn plan_withholding(&self, id: Id) -> (Plan, Vec<Withheld>) {
        let member = self.member(id);
        let mut after = self.graph[id].subscription.clone();
        let (mut notes, mut withheld) = (self.notes_as_parent(id), Vec::new());
        let hold = |message| Note::new(NoteKind::Hold, message);
        match (&member.entries, member.inherit) {
            _ if after.is_being_deleted() => return (Plan { after, notes }, withheld),
            (Err(error), _) => notes.push(hold(format!(
                "{INHERITED} {error}, so nothing is added or removed. Deleting the annotation makes every entry its own."
            ))),
            (_, Inherit::Unclear) => {
                notes.push(hold(format!("{INHERIT} is neither true nor false, so nothing is added or removed.")));
            }
            (Ok(entries), Inherit::No) => SourcedEntries(entries.own().cloned().map(SourcedEntry::own).collect()).store_in(&mut after),
            (Ok(entries), Inherit::Yes) => {
                let planned;
                (planned, withheld) = self.planned_to_fit(id, entries);
                planned.entries.store_in(&mut after);
                notes.extend(planned.notes);
                notes.extend(withheld.iter().filter(|it| !it.only_waits).map(|it| Note::about(&it.change.entry, NoteKind::Hold, it.message())));
            }
        }
        self.propagate_default(id).store_in(&mut after);
        (Plan { after, notes }, withheld)
    }
}
