//! Noticing that another manager keeps undoing Berth's write, and backing off.

use std::{collections::BTreeSet, time::Duration};

use super::{Note, NoteKind};
use crate::{
    config::{Config, ENVIRONMENT, Entry, Field},
    objects::{Object, Subscription},
    text,
};

const UNDOS: usize = 3;
const WINDOW: Duration = Duration::from_secs(60);
pub const BACK_OFF: Duration = Duration::from_secs(5 * 60);

/// The history of writes to one Subscription. Times count from any fixed moment.
#[derive(Clone, Debug, Default)]
pub struct Rivalry {
    last: Option<Write>,
    undone_at: Vec<Duration>,
    quiet_until: Option<Duration>,
}

#[derive(Clone, Debug)]
struct Write {
    on_version: String,
    steps: Vec<Step>,
    /// Whether its undoing has been counted.
    undone: bool,
}

#[derive(Clone, Debug, PartialEq)]
enum Step {
    Add(Entry),
    Remove(Entry),
    /// The entries of a list, in their new order.
    Reorder(Field, Vec<Entry>),
    RecordOnly,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Move {
    Write,
    /// The last write has not come back through the watch yet.
    AwaitEcho,
    BackOff(Duration),
}

impl Rivalry {
    /// Whether to make the write from `before` to `after` now.
    pub fn decide(&mut self, before: &Subscription, after: &Subscription, now: Duration) -> Move {
        let Some(last) = &mut self.last else { return Move::Write };
        if last.on_version == before.resource_version() {
            return Move::AwaitEcho;
        }
        let steps = steps(before, after);
        if !steps.iter().any(|step| last.steps.contains(step)) {
            return Move::Write;
        }
        if !std::mem::replace(&mut last.undone, true) {
            self.undone_at.retain(|at| now.saturating_sub(*at) < WINDOW);
            self.undone_at.push(now);
            if self.undone_at.len() >= UNDOS {
                self.undone_at.clear();
                self.quiet_until = Some(now + BACK_OFF);
            }
        }
        // A write with something new in it is not the same write.
        let only_repeats = steps.iter().all(|step| last.steps.contains(step));
        match self.quiet_until {
            Some(until) if now < until && only_repeats => Move::BackOff(until - now),
            _ => Move::Write,
        }
    }

    pub fn wrote(&mut self, before: &Subscription, after: &Subscription) {
        let steps = steps(before, after);
        if !self.last.as_ref().is_some_and(|last| last.steps.iter().any(|step| steps.contains(step))) {
            *self = Self::default();
        }
        self.last = Some(Write { on_version: before.resource_version().to_owned(), steps, undone: false });
    }

    /// Call when `stored` needs no write. If the last one no longer holds and is not wanted
    /// either, a user changed their mind; making it again later is no fight.
    pub fn at_rest(&mut self, stored: &Subscription) {
        let has = |entry: &Entry| stored.config().entries().iter().any(|other| other.means_the_same(entry));
        let holds = |step: &Step| match step {
            Step::Add(entry) => has(entry),
            Step::Remove(entry) => !has(entry),
            Step::Reorder(field, entries) => in_order(stored.config(), *field) == *entries,
            Step::RecordOnly => true,
        };
        if self.last.as_ref().is_some_and(|last| !last.steps.iter().all(holds)) {
            *self = Self::default();
        }
    }

    /// Names the rival where `managedFields` has a manager other than `berth`.
    pub fn note(before: &Subscription, after: &Subscription, berth: &str) -> Note {
        let fields: BTreeSet<Field> = steps(before, after)
            .iter()
            .filter_map(|step| match step {
                Step::Add(entry) | Step::Remove(entry) => Some(entry.part.field()),
                Step::Reorder(field, _) => Some(*field),
                Step::RecordOnly => None,
            })
            .collect();
        let fields: Vec<Field> = fields.into_iter().collect();
        let rival = before.last_config_manager(&fields, berth).unwrap_or("Another manager");
        let what = match fields.is_empty() {
            true => super::INHERITED.to_owned(),
            false => text::list(fields.iter().map(|field| field.name())),
        };
        let minutes = BACK_OFF.as_secs() / 60;
        let message = format!(
            "{rival} undid the change to {what} {UNDOS} times in a minute. Berth leaves it alone for {minutes} minutes."
        );
        Note::new(NoteKind::Rival, message)
    }
}

fn steps(before: &Subscription, after: &Subscription) -> Vec<Step> {
    let (before, after) = (before.config(), after.config());
    let added = after.entries_missing_from(before).into_iter().map(|entry| Step::Add(entry.canonical()));
    let removed = before.entries_missing_from(after).into_iter().map(|entry| Step::Remove(entry.canonical()));
    let mut steps: Vec<Step> = added.chain(removed).collect();
    if steps.is_empty() {
        let reordered =
            ENVIRONMENT.iter().copied().filter(|field| in_order(before, *field) != in_order(after, *field));
        steps.extend(reordered.map(|field| Step::Reorder(field, in_order(after, field))));
    }
    if steps.is_empty() { vec![Step::RecordOnly] } else { steps }
}

fn in_order(config: &Config, field: Field) -> Vec<Entry> {
    config.entries().iter().filter(|entry| entry.part.field() == field).map(Entry::canonical).collect()
}
