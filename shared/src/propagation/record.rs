//! A Subscription's entries, told apart into own and inherited by the record that Berth keeps.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::INHERITED;
use crate::{
    config::{Config, Entry, Part},
    objects::{Object, Subscription},
};

const VERSION: u64 = 1;

/// The `berth.console/inherited` annotation.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Record {
    version: u64,
    entries: Vec<Recorded>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Recorded {
    field: Part,
    value: Value,
    from: Vec<Source>,
}

/// The uid tells a parent that stopped propagating from a new one of the same name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Source {
    pub name: String,
    pub uid: String,
}

impl Source {
    pub fn of(subscription: &Subscription) -> Self {
        Self { name: subscription.name().to_owned(), uid: subscription.uid().to_owned() }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RecordError {
    #[error("is damaged")]
    Damaged,
    #[error("has format version {0}, which this release of Berth can't read")]
    UnknownVersion(u64),
}

impl Record {
    fn of(subscription: &Subscription) -> Result<Option<Self>, RecordError> {
        let Some(text) = subscription.annotation(INHERITED) else { return Ok(None) };
        let value: Value = serde_json::from_str(text).map_err(|_| RecordError::Damaged)?;
        match value.get("version").and_then(Value::as_u64) {
            Some(VERSION) => Self::deserialize(&value).map(Some).map_err(|_| RecordError::Damaged),
            Some(other) => Err(RecordError::UnknownVersion(other)),
            None => Err(RecordError::Damaged),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct SourcedEntry {
    pub entry: Entry,
    /// Empty for an entry that is the Subscription's own.
    pub from: Vec<Source>,
}

impl SourcedEntry {
    pub fn own(entry: Entry) -> Self {
        Self { entry, from: Vec::new() }
    }

    pub fn is_own(&self) -> bool {
        self.from.is_empty()
    }
}

/// In stored order within each part.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourcedEntries(pub Vec<SourcedEntry>);

impl SourcedEntries {
    /// An entry is inherited only while it equals the record.
    pub fn of(subscription: &Subscription) -> Result<Self, RecordError> {
        let mut entries = Self::all_own(subscription);
        let stored: Vec<Entry> = entries.own().map(Entry::canonical).collect();
        for Recorded { field, value, from } in
            Record::of(subscription)?.into_iter().flat_map(|record| record.entries)
        {
            let recorded = Entry { part: field, value }.canonical();
            if let Some((sourced, _)) =
                entries.0.iter_mut().zip(&stored).find(|(it, entry)| it.is_own() && **entry == recorded)
            {
                sourced.from = from;
            }
        }
        Ok(entries)
    }

    /// Without a readable record nothing is known to be Berth's to take away.
    pub fn or_all_own(subscription: &Subscription) -> Self {
        Self::of(subscription).unwrap_or_else(|_| Self::all_own(subscription))
    }

    fn all_own(subscription: &Subscription) -> Self {
        Self(subscription.config().entries().into_iter().map(SourcedEntry::own).collect())
    }

    pub fn own(&self) -> impl Iterator<Item = &Entry> {
        self.0.iter().filter(|sourced| sourced.is_own()).map(|sourced| &sourced.entry)
    }

    pub fn inherited(&self) -> impl Iterator<Item = &SourcedEntry> {
        self.0.iter().filter(|sourced| !sourced.is_own())
    }

    /// The whole config, less what is inherited.
    pub fn own_config(subscription: &Subscription) -> Config {
        let mut config = subscription.config().clone();
        set_entries(&mut config, &Self::or_all_own(subscription).own().collect::<Vec<_>>());
        config
    }

    /// Replaces the own entries of `part`. Inherited entries keep their places, except those
    /// whose key an own entry now takes.
    pub fn replace_own(&mut self, part: Part, values: &[Value]) {
        let own: Vec<Entry> = values.iter().map(|value| Entry { part, value: value.clone() }).collect();
        let taken: Vec<_> = own.iter().map(Entry::key).collect();
        let mut own = own.into_iter().map(SourcedEntry::own);
        let stays = |sourced: &SourcedEntry| {
            sourced.entry.part != part || !(sourced.is_own() || taken.contains(&sourced.entry.key()))
        };
        let mut entries: Vec<SourcedEntry> = self
            .0
            .drain(..)
            .filter_map(|sourced| if stays(&sourced) { Some(sourced) } else { own.next() })
            .collect();
        entries.extend(own);
        self.0 = entries;
    }

    /// Writes the entries and their record, leaving alone whatever means the same already.
    /// An unreadable record is left for a person to look at.
    pub fn store_in(&self, subscription: &mut Subscription) {
        set_entries(
            &mut subscription.spec.config,
            &self.0.iter().map(|sourced| &sourced.entry).collect::<Vec<_>>(),
        );
        let record = self.record();
        if Record::of(subscription).is_ok_and(|stored| stored != record) {
            subscription
                .set_annotation(INHERITED, record.and_then(|record| serde_json::to_string(&record).ok()));
        }
    }

    /// Sorted, so that another manager reordering a list doesn't make it differ.
    fn record(&self) -> Option<Record> {
        let mut inherited: Vec<&SourcedEntry> = self.inherited().collect();
        // Tolerations go by their spelling, as version 1 has always had them.
        inherited.sort_by_cached_key(|SourcedEntry { entry, .. }| {
            (
                entry.part,
                (entry.part == Part::Tolerations).then(|| entry.canonical().value.to_string()),
                entry.key(),
            )
        });
        let entries: Vec<Recorded> = inherited
            .into_iter()
            .map(|sourced| Recorded {
                field: sourced.entry.part,
                value: sourced.entry.canonical().value,
                from: sourced.from.clone(),
            })
            .collect();
        (!entries.is_empty()).then_some(Record { version: VERSION, entries })
    }
}

fn set_entries(config: &mut Config, entries: &[&Entry]) {
    for part in Part::ALL {
        let values = entries.iter().filter(|entry| entry.part == part).map(|entry| entry.value.clone());
        config.set_values(part, values.collect());
    }
}
