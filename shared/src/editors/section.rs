use crate::config::{Config, DECIDING, Field};

/// A part of config that has an editor of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Section {
    Environment,
    Tolerations,
    NodeSelector,
}

impl Section {
    pub const PLACEMENT: &[Self] = &[Self::Tolerations, Self::NodeSelector];

    pub const ALL: &[Self] = &[Self::Environment, Self::Tolerations, Self::NodeSelector];

    /// Those that edit any of `config`'s fields.
    pub fn for_fields(config: &Config) -> Vec<Self> {
        Self::ALL
            .iter()
            .copied()
            .filter(|it| it.fields().iter().any(|name| config.0.contains_key(*name)))
            .collect()
    }

    pub fn decides_nodes(self) -> bool {
        self.fields().iter().any(|name| DECIDING.contains(name))
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Environment => "Environment variables",
            Self::Tolerations => "Tolerations",
            Self::NodeSelector => "Node selector",
        }
    }

    /// Its fields of `spec.config`.
    pub fn fields(self) -> &'static [&'static str] {
        match self {
            Self::Environment => &["env", "envFrom"],
            Self::Tolerations => &["tolerations"],
            Self::NodeSelector => &["nodeSelector"],
        }
    }

    /// Those of their fields that can be passed on.
    pub fn passable(sections: &[Self]) -> Vec<Field> {
        sections.iter().flat_map(|section| section.fields()).filter_map(|name| Field::named(name)).collect()
    }
}
