use serde_json::Value;

use super::with_urged;
use crate::{
    config::{Config, DECIDING, Field, PREFERRED, Part, REQUIRED},
    json::{items, text_at},
    propagation::PropagateChange,
    text::count,
    write::Undo,
};

/// A part of config that has an editor of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Environment,
    Tolerations,
    NodeSelector,
    Affinity,
    Resources,
    Volumes,
    Annotations,
}

impl Section {
    pub const PLACEMENT: &[Self] = &[Self::Tolerations, Self::NodeSelector];
    pub const ALL: &[Self] = &[
        Self::Tolerations,
        Self::NodeSelector,
        Self::Affinity,
        Self::Environment,
        Self::Resources,
        Self::Volumes,
        Self::Annotations,
    ];

    /// Those that edit any of `config`'s fields.
    pub fn for_fields(config: &Config) -> Vec<Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|it| it.fields().iter().any(|name| config.0.contains_key(*name)))
            .collect()
    }

    /// Those that show what an undo changes, in config or in what is passed on.
    pub fn for_undo(undo: &Undo) -> Vec<Self> {
        let changed = match undo.propagate() {
            PropagateChange::Single { added, removed } => &added | &removed,
            PropagateChange::Whole(fields) => fields,
        };
        Self::for_fields(&with_urged(undo.fields(), &Vec::from_iter(changed)))
    }

    pub fn decides_nodes(self) -> bool {
        self.fields().iter().any(|name| DECIDING.contains(name))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Environment => "Environment variables",
            Self::Tolerations => "Tolerations",
            Self::NodeSelector => "Node selector",
            Self::Affinity => "Affinity",
            Self::Resources => "Resources",
            Self::Volumes => "Volumes",
            Self::Annotations => "Annotations",
        }
    }

    /// Its fields of `spec.config`.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Environment => &["env", "envFrom"],
            Self::Tolerations => &["tolerations"],
            Self::NodeSelector => &["nodeSelector"],
            Self::Affinity => &["affinity"],
            Self::Resources => &["resources"],
            Self::Volumes => &["volumes", "volumeMounts"],
            Self::Annotations => &["annotations"],
        }
    }

    /// Those of their fields that can be passed on.
    pub fn passable(sections: &[Self]) -> Vec<Field> {
        sections.iter().flat_map(|section| section.fields()).filter_map(|name| Field::named(name)).collect()
    }

    /// What it holds, a line for each entry or item. Variables are only named.
    pub fn lines(self, config: &Config) -> Vec<String> {
        let own = Config(
            config.0.clone().into_iter().filter(|(name, _)| self.fields().contains(&name.as_str())).collect(),
        );
        let entries = own.entries().into_iter().map(|entry| match entry.part {
            Part::Env => text_at(&entry.value, "name").to_owned(),
            _ => entry.text(),
        });
        let items = own.other_items().into_iter().map(|(label, text)| match self {
            Self::Annotations => text,
            _ => format!("{} {text}", label.to_lowercase()),
        });
        entries.chain(items).collect()
    }

    /// Such as "2 variables, 1 source".
    pub fn summary(self, config: &Config) -> String {
        let field = |name| config.get(name).unwrap_or(&Value::Null);
        let size = |value: &Value| value.as_object().map_or(items(value).len(), |members| members.len());
        let (node, resources) = (&field("affinity")["nodeAffinity"], field("resources"));
        let pod_rules = config.values(Part::PodAffinity).len() + config.values(Part::PodAntiAffinity).len();
        let (first, second) = match self {
            Self::Environment => ((size(field("env")), "variable"), (size(field("envFrom")), "source")),
            Self::Tolerations => ((size(field("tolerations")), "toleration"), (0, "")),
            Self::NodeSelector => ((size(field("nodeSelector")), "label"), (0, "")),
            Self::Affinity => (
                (size(&node[REQUIRED]["nodeSelectorTerms"]) + size(&node[PREFERRED]), "node rule"),
                (pod_rules, "pod rule"),
            ),
            Self::Resources => {
                ((size(&resources["requests"]), "request"), (size(&resources["limits"]), "limit"))
            }
            Self::Volumes => ((size(field("volumes")), "volume"), (size(field("volumeMounts")), "mount")),
            Self::Annotations => ((size(field("annotations")), "annotation"), (0, "")),
        };
        match second {
            (0, _) => count(first.0, first.1),
            _ => format!("{}, {}", count(first.0, first.1), count(second.0, second.1)),
        }
    }
}
