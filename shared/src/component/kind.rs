//! A kind of component, and the name of one.

use std::{borrow::Cow, cmp::Ordering, fmt};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

use super::{
    row::{Group, Names, Row, Singleton},
    table,
};
use crate::text;

/// A row of the table. The versions of one kind are equal, and are written as its name.
#[derive(Clone, Copy)]
pub struct ComponentKind {
    pub row: &'static Row,
}

impl ComponentKind {
    /// The kinds that other rules know too: a catalog unpacks bundles, and a hosted cluster is a tenant.
    pub const CATALOG: &str = "catalogsource";
    pub const HOSTED_CLUSTER: &str = "hostedcluster";
    pub const NAMESPACE: &str = "namespace";

    /// Every version of every kind.
    pub fn versions() -> impl Iterator<Item = Self> {
        table::rows().map(|row| Self { row })
    }

    pub fn all() -> Vec<Self> {
        let mut all: Vec<Self> = Self::versions().collect();
        all.dedup();
        all
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::versions().find(|it| it.name() == name)
    }

    /// The kinds that belong to the operator from `package`.
    pub fn of_package(package: &str) -> Vec<Self> {
        Self::all().into_iter().filter(|kind| kind.row.packages.contains(&package)).collect()
    }

    /// Whether its objects are in the namespace of their operator.
    pub fn is_beside_its_operator(self) -> bool {
        self.is_namespaced() && matches!(self.row.group, Group::Storage | Group::Virtualization)
    }

    /// By its name or its plural, in any case.
    pub fn recognise(typed: &str) -> Result<Self, String> {
        let word = typed.trim().to_lowercase();
        let is_plural = |row: &Row| word == row.plural && row.kind.eq_ignore_ascii_case(row.name);
        Self::versions().find(|it| it.name() == word || is_plural(it.row)).ok_or_else(|| {
            let names = text::list(Self::all().iter().map(|it| it.name()));
            format!("{} is no kind of component. The kinds are {names}.", text::quote(typed))
        })
    }

    pub fn name(self) -> &'static str {
        self.row.name
    }

    /// The same kind in this version, where it has that.
    pub fn in_version(self, api_version: &str) -> Self {
        Self::versions().find(|it| *it == self && it.row.api_version == api_version).unwrap_or(self)
    }

    pub fn singletons(self) -> &'static [Singleton] {
        if let Names::Singletons(all) = self.row.names { all } else { &[] }
    }

    pub fn is_namespaced(self) -> bool {
        !matches!(self.row.names, Names::ClusterScoped)
    }

    /// Whether its objects are the cluster's namespaces.
    pub fn is_namespace(self) -> bool {
        self.row.kind == "Namespace"
    }
}

impl PartialEq for ComponentKind {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl Eq for ComponentKind {}

impl PartialOrd for ComponentKind {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for ComponentKind {
    fn cmp(&self, other: &Self) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl fmt::Debug for ComponentKind {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(self.name())
    }
}

impl Serialize for ComponentKind {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(self.name())
    }
}

impl<'de> Deserialize<'de> for ComponentKind {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Self::named(&String::deserialize(from)?).ok_or_else(|| D::Error::custom("unknown kind of component"))
    }
}

impl JsonSchema for ComponentKind {
    fn schema_name() -> Cow<'static, str> {
        "ComponentKind".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "enum": Self::all()})
    }
}

/// A component, as commands and routes name it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
pub struct ComponentId {
    pub kind: ComponentKind,
    /// Empty for a kind that has none.
    pub namespace: String,
    pub name: String,
}

impl ComponentId {
    /// Such as "IngressController default".
    pub fn title(&self) -> String {
        format!("{} {}", self.kind.row.title, self.name)
    }
}
