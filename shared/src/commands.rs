//! Edits as `berth set` commands, for a user to run.

use serde_json::{Value, json};

use crate::{
    api::{ChangedKind, Fix, PolicyFix, SourceKind, Undo},
    component::without,
    config::{Config, Entry, Part},
    flags::Flags,
    grouping::group_by_key,
    json::text_at,
    policy_save::Manifest,
    text::shell_command,
};

fn set_command(kind: ChangedKind, namespace: &str, name: &str) -> Vec<String> {
    let object = match kind {
        ChangedKind::Component(kind) => ["component".to_owned(), format!("{}/{name}", kind.name())],
        _ => [kind.to_string().to_lowercase(), name.to_owned()],
    };
    let place = if namespace.is_empty() { Vec::new() } else { flag("-n", namespace) };
    [vec!["berth".to_owned(), "set".to_owned()], object.into(), place].concat()
}

fn part_flags(parts: &[impl AsRef<str>]) -> Vec<String> {
    parts.iter().flat_map(|part| flag("--part", part.as_ref())).collect()
}

/// A value that begins with a dash would be taken for a flag.
fn flag(name: &str, value: &str) -> Vec<String> {
    if value.starts_with('-') {
        vec![format!("{name}={value}")]
    } else {
        vec![name.to_owned(), value.to_owned()]
    }
}

impl Flags {
    fn words(&self) -> Vec<String> {
        let all = [
            ("--node-selector", &self.node_selector),
            ("--toleration", &self.tolerations),
            ("--env", &self.env),
            ("--env-from", &self.env_from),
        ];
        all.into_iter()
            .flat_map(|(name, values)| values.iter().flat_map(move |value| flag(name, value)))
            .collect()
    }

    /// Those that turn `from` into exactly `to`, if any do.
    fn between(from: &Config, to: &Config) -> Option<Self> {
        let (mut flags, added) = (Self::default(), to.entries_missing_from(from));
        let removed = from
            .entries_missing_from(to)
            .into_iter()
            .filter(|it| added.iter().all(|other| other.key() != it.key()));
        for (entry, suffix) in removed.map(|it| (it, "-")).chain(added.iter().map(|it| (it.clone(), ""))) {
            match entry.part {
                Part::Tolerations => flags.tolerations.push(entry.text() + suffix),
                Part::Env if suffix.is_empty() => flags.env.push(entry.text()),
                Part::Env => flags.env.push(format!("{}-", text_at(&entry.value, "name"))),
                Part::EnvFrom => flags.env_from.push(source_word(&entry)? + suffix),
                _ => {}
            }
        }
        let (old, new) = (from.node_selector(), to.node_selector());
        flags
            .node_selector
            .extend(old.keys().filter(|key| !new.contains_key(*key)).map(|key| format!("{key}-")));
        flags.node_selector.extend(
            new.iter()
                .filter(|(key, value)| old.get(*key) != Some(value))
                .map(|(key, value)| format!("{key}={value}")),
        );

        let is_exact = flags
            .edit(from, &Config::default())
            .is_ok_and(|(fields, _)| from.overlaid(&fields).canonical() == to.canonical());
        (is_exact && !flags.words().concat().contains(char::is_control)).then_some(flags)
    }
}

fn source_word(entry: &Entry) -> Option<String> {
    SourceKind::ALL.into_iter().find_map(|kind| {
        Some(format!("{}/{}", kind.name().to_lowercase(), entry.value[kind.whole_member()]["name"].as_str()?))
    })
}

impl Fix {
    /// The command that makes it, where it is all filled in.
    pub fn command(&self) -> Option<String> {
        let (filled, target) = (self.filled(), &self.target);
        let labels = filled.node_selector().into_iter().map(|(key, value)| format!("{key}={value}"));
        let tolerations = filled.entries().into_iter().filter(|entry| entry.part == Part::Tolerations);
        let flags = Flags {
            node_selector: labels.chain(self.dropped_labels.iter().map(|key| format!("{key}-"))).collect(),
            tolerations: tolerations.map(|entry| entry.text()).filter(|text| !text.contains(' ')).collect(),
            ..Flags::default()
        };
        let mut words =
            [set_command(self.kind, &target.namespace, &target.name), part_flags(&self.parts), flags.words()]
                .concat();
        let passed: Vec<&str> = self.propagate.iter().map(|field| field.name()).collect();
        words.extend(
            (!passed.is_empty()).then(|| flag("--propagate", &passed.join(","))).into_iter().flatten(),
        );
        let has_flags =
            filled.entries().iter().all(|it| [Part::NodeSelector, Part::Tolerations].contains(&it.part));
        (has_flags && !filled.is_empty() && self.kind != ChangedKind::SubscriptionPolicy)
            .then(|| shell_command(&words))
    }
}

impl PolicyFix {
    /// The command that creates the policy, on a cluster that has the CRD.
    pub fn command(&self) -> String {
        let manifest = Manifest::new(&self.name, self.spec.clone()).object();
        format!("printf '%s' {} | oc create -f -", shell_command(&[printable(&manifest)]))
    }
}

impl Undo {
    /// For a save that `berth set` made. `connection` has the flags that chose the cluster.
    /// Flags leave later edits alone, so a file is used only for what they can't say.
    pub fn command(&self, connection: &[String]) -> String {
        let mut words = [&set_command(self.kind, &self.namespace, &self.name), connection].concat();
        words.extend(
            Some(self.propagate().text())
                .iter()
                .filter(|it| !it.is_empty())
                .flat_map(|it| flag("--propagate", it)),
        );
        words.extend(
            self.to.isolate.filter(|it| self.from.isolate != Some(*it)).map(|it| format!("--isolate={it}")),
        );
        if self.to.parts.is_empty() {
            return going_back(&words, &self.from.config, &self.to.config);
        }
        let ways = self.from.parts.iter().zip(self.to.parts.values()).map(|((name, from), to)| {
            let to = in_order_of(from, to);
            (going_back(&[], from, &to), (name, from, to))
        });
        let commands = group_by_key(ways).into_iter().filter_map(|(_, alike)| {
            let (parts, (_, from, to)) =
                (Vec::from_iter(alike.iter().map(|(name, ..)| name)), alike.first()?);
            Some(going_back(&[words.clone(), part_flags(&parts)].concat(), from, to))
        });
        commands.collect::<Vec<_>>().join(" && ")
    }
}

/// `to`, with the tolerations that stay where they are in `from`. A part's list has no order that matters.
fn in_order_of(from: &Config, to: &Config) -> Config {
    let ([present, wanted], mut ordered) = ([from, to].map(|it| it.values(Part::Tolerations)), to.clone());
    ordered.set_values(
        Part::Tolerations,
        [without(present, &without(present, wanted)), without(wanted, present)].concat(),
    );
    ordered
}

/// `words`, with what turns `from` into `to`.
fn going_back(words: &[String], from: &Config, to: &Config) -> String {
    match Flags::between(from, to) {
        Some(flags) => shell_command(&[words, &flags.words()].concat()),
        None => format!(
            "printf '%s' {} | {} -f -",
            shell_command(&[printable(&json!(from.changes_to(to)))]),
            shell_command(words)
        ),
    }
}

/// JSON with nothing in it that a terminal would obey or YAML would refuse.
fn printable(value: &Value) -> String {
    let escaped =
        |it: char| if it.is_control() { format!("\\u{:04x}", u32::from(it)) } else { it.to_string() };
    value.to_string().chars().map(escaped).collect()
}
