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
/// Its sources can be policies. Earlier releases leave such a record, and its entries, alone.
const VERSION_WITH_POLICIES: u64 = 2;

/// No Subscription's name has a slash.
const POLICY_PREFIX: &str = "policy/";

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
    from: Vec<RecordedSource>,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordedSource {
    /// `None` for a Subscription.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kind: Option<RecordedKind>,
    name: String,
    uid: String,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
enum RecordedKind {
    SubscriptionPolicy,
}

impl From<&Source> for RecordedSource {
    fn from(source: &Source) -> Self {
        let (kind, name) = (
            source.policy().map(|_| RecordedKind::SubscriptionPolicy),
            source.policy().unwrap_or(&source.name),
        );
        Self { kind, name: name.to_owned(), uid: source.uid.clone() }
    }
}

impl From<RecordedSource> for Source {
    fn from(RecordedSource { kind, name, uid }: RecordedSource) -> Self {
        if kind.is_some() { Self::of_policy(&name, &uid) } else { Self { name, uid } }
    }
}

/// A parent, or a policy with a name such as `policy/infra`. The uid tells one that stopped offering
/// an entry from a new one of the same name.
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

    pub fn of_policy(name: &str, uid: &str) -> Self {
        Self { name: format!("{POLICY_PREFIX}{name}"), uid: uid.to_owned() }
    }

    /// The name of the policy, where it is one.
    pub fn policy(&self) -> Option<&str> {
        Self::policy_in(&self.name)
    }

    pub(crate) fn policy_in(name: &str) -> Option<&str> {
        name.strip_prefix(POLICY_PREFIX)
    }

    /// Names it inside a sentence.
    pub fn mention(&self) -> String {
        self.policy().map_or_else(|| self.name.clone(), |name| format!("the policy {name}"))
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
            Some(VERSION | VERSION_WITH_POLICIES) => {
                Self::deserialize(&value).map(Some).map_err(|_| RecordError::Damaged)
            }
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

    pub fn is_from_a_policy(&self) -> bool {
        self.from.iter().any(|source| source.policy().is_some())
    }

    pub fn is_from_policy(&self, name: &str) -> bool {
        self.from.iter().any(|source| source.policy() == Some(name))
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
                sourced.from = from.into_iter().map(Source::from).collect();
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
        self.set_in(&mut subscription.spec.config);
        let record = self.record();
        if Record::of(subscription).is_ok_and(|stored| stored != record) {
            subscription
                .set_annotation(INHERITED, record.and_then(|record| serde_json::to_string(&record).ok()));
        }
    }

    pub(super) fn set_in(&self, config: &mut Config) {
        set_entries(config, &self.0.iter().map(|sourced| &sourced.entry).collect::<Vec<_>>());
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
                from: sourced.from.iter().map(RecordedSource::from).collect(),
            })
            .collect();
        let version =
            if self.0.iter().any(SourcedEntry::is_from_a_policy) { VERSION_WITH_POLICIES } else { VERSION };
        (!entries.is_empty()).then_some(Record { version, entries })
    }
}

fn set_entries(config: &mut Config, entries: &[&Entry]) {
    for part in Part::ALL {
        let values = entries.iter().filter(|entry| entry.part == part).map(|entry| entry.value.clone());
        config.set_values(part, values.collect());
    }
}
