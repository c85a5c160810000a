//! How two configs differ, line by line.

use std::collections::BTreeSet;

use super::{Config, Entry, Part};
use crate::json::text_at;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sign {
    Removed,
    Added,
}

/// One line of a difference.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Line {
    pub sign: Sign,
    pub label: String,
    pub text: String,
}

impl Line {
    /// The lines for a single value that went from `before` to `after`.
    pub fn between(label: &str, before: Option<String>, after: Option<String>) -> Vec<Self> {
        if before == after {
            return Vec::new();
        }
        let sides = [(Sign::Removed, before), (Sign::Added, after)];
        let line =
            |(sign, text): (Sign, Option<String>)| Some(Self { sign, label: label.to_owned(), text: text? });
        sides.into_iter().filter_map(line).collect()
    }
}

impl Config {
    /// The first entry for each key of `part` that `other` has too.
    fn order_beside(&self, other: &Self, part: Part) -> Vec<Entry> {
        let entry = |value: &serde_json::Value| Entry { part, value: value.clone() };
        let mut keys: BTreeSet<_> = other.values(part).iter().map(|it| entry(it).key()).collect();
        self.values(part).iter().map(entry).filter(|it| keys.remove(&it.key())).collect()
    }

    /// Every entry and item, in an admin's words.
    pub fn text(&self) -> String {
        let lines = [entry_lines(&Self::default(), self), other_field_lines(&Self::default(), self)].concat();
        lines.iter().map(|line| format!("{} {}", line.label, line.text)).collect::<Vec<_>>().join(", ")
    }

    /// The entries here that `other` lacks. Each copy of a repeated entry counts.
    pub fn entries_missing_from(&self, other: &Self) -> Vec<Entry> {
        let meaning = |entry: &Entry| (entry.part, entry.meaning());
        let mut others: Vec<_> = other.entries().iter().map(meaning).collect();
        let mut missing = self.entries();
        missing.retain(|entry| {
            let entry = meaning(entry);
            others.iter().position(|other| *other == entry).map(|at| others.remove(at)).is_none()
        });
        missing
    }
}

/// The difference in the entries that can be propagated.
pub fn entry_lines(before: &Config, after: &Config) -> Vec<Line> {
    let removed = before.entries_missing_from(after).into_iter().map(|entry| (Sign::Removed, entry));
    let added = after.entries_missing_from(before).into_iter().map(|entry| (Sign::Added, entry));
    let mut entries: Vec<_> = removed.chain(added).collect();
    entries.sort_by_key(|(sign, entry)| (entry.part, *sign));
    let line = |(sign, entry): (Sign, Entry)| Line {
        sign,
        label: entry.part.label().to_owned(),
        text: entry.text(),
    };
    entries.into_iter().map(line).collect()
}

/// Where the entries that both have stand in another order: the stretch that differs, before and after.
pub fn order_lines(before: &Config, after: &Config) -> Vec<Line> {
    let lists = [
        (Part::Tolerations, "Order of tolerations"),
        (Part::Env, "Order of variables"),
        (Part::EnvFrom, "Order of sources"),
    ];
    let lines = |(part, label)| {
        let (old, new) = (before.order_beside(after, part), after.order_beside(before, part));
        let differs = |(a, b): (&Entry, &Entry)| a.key() != b.key();
        let stretch = old.iter().zip(&new).position(differs)?..=old.iter().zip(&new).rposition(differs)?;
        let name = |entry: &Entry| {
            if part == Part::Env { text_at(&entry.value, "name").to_owned() } else { entry.text() }
        };
        let [old, new] =
            [old, new].map(|all| all[stretch.clone()].iter().map(name).collect::<Vec<_>>().join(", "));
        Some(Line::between(label, Some(old), Some(new)))
    };
    lists.into_iter().filter_map(lines).flatten().collect()
}

/// The difference in the rest of the config.
pub fn other_field_lines(before: &Config, after: &Config) -> Vec<Line> {
    let (before, after) = (before.other_items(), after.other_items());
    let only_in = |these: &[(String, String)], those: &[(String, String)], sign| {
        these
            .iter()
            .filter(|it| !those.contains(it))
            .cloned()
            .map(|(label, text)| Line { sign, label, text })
            .collect::<Vec<_>>()
    };
    [only_in(&before, &after, Sign::Removed), only_in(&after, &before, Sign::Added)].concat()
}
