//! The editors for all of config, for any form to show some of.

use std::collections::BTreeSet;

use leptos::prelude::*;
use shared::{
    api::Undo,
    config::Config,
    editors::{Conflict, RowId, Section, Side, drafted},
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
    /// Each change of somebody else's that was taken in, from one config to another.
    pub(super) rebases: RwSignal<Vec<(Config, Config)>>,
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
        let changes =
            Memo::new(move |_| drafted(&rows.drafts(&stored.read())).filter(|_| unread.read().is_empty()));
        let editors = Self {
            rows,
            changes,
            unread,
            rebases: RwSignal::default(),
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
        self.load_older(config, &[]);
    }

    /// [`Self::load`], for a config that was written before these changes by others.
    pub(super) fn load_older(self, config: &Config, since: &[(Config, Config)]) {
        let stored = since.first().map_or_else(|| self.stored.get_untracked(), |(base, _)| base.clone());
        for (field, slot) in self.rows.all().into_iter().filter(|(field, _)| config.0.contains_key(*field)) {
            slot.load(config.get(field), stored.get(field));
            since.iter().for_each(|(base, theirs)| slot.rebase(base.get(field), theirs.get(field)));
        }
    }

    /// Fills in a finding's fix. That can be older than the object, so it takes no toleration away.
    pub fn load_fix(self, fields: &Config) {
        self.load(&self.stored.read_untracked().tolerations_kept_in(fields));
    }

    /// Fills in the way back from a save, and keeps what has changed since.
    pub fn load_undo(self, undo: &Undo) {
        self.load_older(&undo.fields(), &[(undo.from.config.clone(), self.stored.get_untracked())]);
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
        self.rows.variables.take_pasted();
        self.rows.all().into_iter().for_each(|(field, slot)| slot.rebase(base.get(field), theirs.get(field)));
        self.rebases.write().push((base.clone(), theirs.clone()));
    }

    /// Each with its field.
    pub(super) fn conflicts(self, section: Section) -> Vec<(&'static str, Conflict)> {
        let slots = self.rows.all().into_iter().filter(|(field, _)| section.fields().contains(field));
        slots.flat_map(|(field, slot)| slot.conflicts(field).into_iter().map(move |it| (field, it))).collect()
    }

    pub(super) fn resolve(self, field: &str, row: Option<RowId>, side: Side) {
        self.rows
            .all()
            .into_iter()
            .filter(|(name, _)| *name == field)
            .for_each(|(_, slot)| slot.resolve(row, side));
    }

    pub fn count(self) -> usize {
        self.rows.all().into_iter().map(|(_, slot)| slot.count()).sum()
    }
}
