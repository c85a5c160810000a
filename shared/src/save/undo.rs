//! The way back from a save of a Subscription.

use super::{Approval, Edit, InheritanceEdit, UpdatesEdit, apply::ByDefault};
use crate::{
    objects::Subscription,
    propagation::{Inherit, Propagate, PropagateChange, SourcedEntries},
    write::{ChangedKind, State, Undo},
};

pub(super) fn of(
    edit: &Edit,
    before: &Subscription,
    after: &Subscription,
    by_default: ByDefault,
) -> Option<Undo> {
    let (mut from, mut to) = (State::default(), State::default());
    for (state, subscription) in [(&mut from, after), (&mut to, before)] {
        match edit {
            Edit::Config(_) => {
                state.config = SourcedEntries::own_config(subscription);
                state.propagate = Some(Propagate::annotation(
                    &Propagate::of(subscription)
                        .map(|it| it.fields)
                        .or(by_default.cloned())
                        .unwrap_or_default(),
                ));
            }
            Edit::Inheritance(_) => {
                state.config = SourcedEntries::own_config(after);
                state.inherit = Some((Inherit::of(subscription) != Inherit::No).to_string());
            }
            Edit::Updates(_) => {
                let approval = if subscription.is_manual() { Approval::Manual } else { Approval::Automatic };
                state.channel = Some(subscription.spec.channel.clone().unwrap_or_default());
                state.approval = Some(approval.name().to_owned());
            }
        }
    }
    let mut kept = Vec::new();
    if let Edit::Inheritance(edit) = edit {
        kept = SourcedEntries::or_all_own(before).0;
        kept.retain(|it| !it.is_own() && edit.keep.iter().any(|entry| entry.means_the_same(&it.entry)));
        // An entry that was dropped comes back as the Subscription's own.
        let removed = before.config().entries_missing_from(after.config());
        for entry in
            removed.into_iter().filter(|it| edit.drop.iter().any(|dropped| dropped.means_the_same(it)))
        {
            to.config.set_values(entry.part, [to.config.values(entry.part), &[entry.value]].concat());
        }
    }
    Undo::with_kept(ChangedKind::Subscription, before, from, to, kept)
}

impl Undo {
    /// Of a Subscription's channel, approval or inheritance. `None` where it is about config.
    pub fn edit_beside_config(&self) -> Option<Edit> {
        let changed = |part: fn(&State) -> &Option<String>| {
            part(&self.to).clone().filter(|_| part(&self.to) != part(&self.from))
        };
        let approval = changed(|it| &it.approval)
            .map(|name| if name == Approval::Manual.name() { Approval::Manual } else { Approval::Automatic });
        let updates = UpdatesEdit { channel: changed(|it| &it.channel), approval };
        let inheritance = InheritanceEdit {
            inherit: changed(|it| &it.inherit).and_then(|word| word.parse().ok()),
            restore: self.kept.clone(),
            ..InheritanceEdit::default()
        };
        (updates != UpdatesEdit::default())
            .then(|| updates.into())
            .or((inheritance != InheritanceEdit::default()).then(|| inheritance.into()))
    }

    /// How it changes what is passed on.
    pub fn propagate(&self) -> PropagateChange {
        let [from, to] = [&self.from, &self.to]
            .map(|it| it.propagate.as_deref().map(Propagate::parse).unwrap_or_default().fields);
        PropagateChange::between(&from, &to)
    }
}
