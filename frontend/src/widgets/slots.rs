//! The rows for each field of config.

use leptos::prelude::*;
use serde_json::Value;
use shared::{
    config::Config,
    editors::{
        AffinityRow, AnnotationRow, Conflict, Draft, MountRow, ResourceRow, Row, RowId, Rows, SelectorRow,
        Side, SourceRow, TolerationRow, VolumeRow,
    },
};

use super::paste_box::Variables;

/// The rows for one field, whatever their type.
pub trait Slot {
    fn draft(&self, field: &'static str, stored: &Config) -> Draft;
    fn load(&self, field: Option<&Value>, stored: Option<&Value>);
    fn rebase(&self, base: Option<&Value>, theirs: Option<&Value>);
    fn conflicts(&self, field: &str) -> Vec<Conflict>;
    fn resolve(&self, row: Option<RowId>, side: Side);
    fn count(&self) -> usize;
    fn value(&self) -> Value;
}

impl<R: Row> Slot for RwSignal<Rows<R>> {
    fn draft(&self, field: &'static str, stored: &Config) -> Draft {
        self.read().draft(field, stored)
    }

    fn load(&self, field: Option<&Value>, stored: Option<&Value>) {
        self.write().load(field, stored);
    }

    fn rebase(&self, base: Option<&Value>, theirs: Option<&Value>) {
        self.write().rebase(base, theirs);
    }

    fn conflicts(&self, field: &str) -> Vec<Conflict> {
        self.read().conflicts(field)
    }

    fn resolve(&self, row: Option<RowId>, side: Side) {
        self.write().resolve(row, side);
    }

    fn count(&self) -> usize {
        self.read().count()
    }

    fn value(&self) -> Value {
        self.read().value()
    }
}

#[derive(Clone, Copy, Default)]
pub struct Slots {
    pub variables: Variables,
    pub sources: RwSignal<Rows<SourceRow>>,
    pub tolerations: RwSignal<Rows<TolerationRow>>,
    pub selector: RwSignal<Rows<SelectorRow>>,
    pub affinity: RwSignal<Rows<AffinityRow>>,
    pub resources: RwSignal<Rows<ResourceRow>>,
    pub volumes: RwSignal<Rows<VolumeRow>>,
    pub mounts: RwSignal<Rows<MountRow>>,
    pub annotations: RwSignal<Rows<AnnotationRow>>,
}

impl Slots {
    /// What each field would be saved as.
    pub fn drafts(&self, stored: &Config) -> [Draft; 9] {
        self.all().map(|(field, slot)| {
            match self.variables.pasted.read().as_deref().filter(|_| field == "env") {
                Some(pasted) => self.variables.rows.read().draft_with_pasted(pasted, stored),
                None => slot.draft(field, stored),
            }
        })
    }

    pub fn all(&self) -> [(&'static str, &dyn Slot); 9] {
        [
            ("env", &self.variables.rows),
            ("envFrom", &self.sources),
            ("tolerations", &self.tolerations),
            ("nodeSelector", &self.selector),
            ("affinity", &self.affinity),
            ("resources", &self.resources),
            ("volumes", &self.volumes),
            ("volumeMounts", &self.mounts),
            ("annotations", &self.annotations),
        ]
    }
}
