//! The editors for all of config, for any form to show some of.

use std::collections::BTreeSet;

use leptos::prelude::*;
use shared::{
    config::Config,
    editors::{Section, drafted},
    environment::Setting,
};

use super::{
    rows::{Suggestions, node_suggestions},
    slots::Slots,
};

/// Outlives its inputs, so that hiding them loses nothing.
#[derive(Clone, Copy)]
pub struct Editors {
    pub(super) rows: Slots,
    changes: Memo<Option<Config>>,
    /// The sections whose YAML says something that their rows don't have yet.
    unread: RwSignal<BTreeSet<Section>>,
    /// The requests and limits of the bundle's containers.
    pub bundle_resources: StoredValue<Vec<String>>,
    /// False while the rows tolerate everything and the user has not agreed to it.
    pub confirmed: RwSignal<bool>,
    /// `None` while it loads.
    pub setting: Signal<Option<Setting>>,
    pub(super) stored: Signal<Config>,
    pub(super) suggestions: (Suggestions, Suggestions),
}

impl Editors {
    pub fn new(stored: Signal<Config>, setting: Signal<Option<Setting>>) -> Self {
        let (rows, unread) = (Slots::default(), RwSignal::new(BTreeSet::new()));
        let changes = Memo::new(move |_| {
            drafted(&rows.all().map(|(field, slot)| slot.draft(field, &stored.read())))
                .filter(|_| unread.read().is_empty())
        });
        let editors = Self {
            rows,
            changes,
            unread,
            bundle_resources: StoredValue::default(),
            confirmed: RwSignal::new(true),
            setting,
            stored,
            suggestions: node_suggestions(),
        };
        editors.load(&stored.get_untracked());
        editors
    }

    /// Replaces the rows of each field that `config` names.
    pub fn load(self, config: &Config) {
        let stored = self.stored.get_untracked();
        for (field, slot) in self.rows.all().into_iter().filter(|(field, _)| config.0.contains_key(*field)) {
            slot.load(config.get(field), stored.get(field));
        }
    }

    /// The fields that differ from what is stored, or `None` while an editor has errors.
    pub fn changes(self) -> Option<Config> {
        self.changes.get()
    }

    /// What a section's rows hold, valid or not.
    pub fn values(self, section: Section) -> Config {
        let mut config = Config::default();
        self.rows
            .all()
            .into_iter()
            .filter(|(field, _)| section.fields().contains(field))
            .for_each(|(field, slot)| config.set(field, slot.value()));
        config
    }

    pub(super) fn set_unread(self, section: Section, is_unread: bool) {
        self.unread.maybe_update(|all| if is_unread { all.insert(section) } else { all.remove(&section) });
    }

    /// Takes in somebody else's change.
    pub fn rebase(self, base: &Config, theirs: &Config) {
        self.rows.all().into_iter().for_each(|(field, slot)| slot.rebase(base.get(field), theirs.get(field)));
    }

    pub fn count(self) -> usize {
        self.rows.all().into_iter().map(|(_, slot)| slot.count()).sum()
    }
}
