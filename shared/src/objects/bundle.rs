//! What an operator's bundle provides and requires.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// Why one Subscription is another's child, strongest reason first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub enum Link {
    Owner,
    Package,
    Crd,
    ApiService,
    Gvk,
    Constraint,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bundle {
    provides: BTreeSet<Capability>,
    requires: Vec<(Link, Requirement)>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Capability {
    Package(String),
    Api(Gvk),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Gvk {
    #[serde(default)]
    group: String,
    version: String,
    kind: String,
}

/// Version ranges are left out: whichever version is installed, its pods need a node.
#[derive(Clone, Debug, PartialEq)]
enum Requirement {
    One(Capability),
    All(Vec<Requirement>),
    Any(Vec<Requirement>),
    Not(Vec<Requirement>),
    /// A CEL rule, which only OLM evaluates.
    Opaque,
}

/// `spec.customresourcedefinitions` or `spec.apiservicedefinitions`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub owned: Vec<Definition>,
    pub required: Vec<Definition>,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Definition {
    pub name: String,
    pub group: String,
    pub version: String,
    pub kind: String,
    pub display_name: String,
    pub description: String,
}

impl Definition {
    pub fn title(&self) -> &str {
        if self.display_name.is_empty() { &self.kind } else { &self.display_name }
    }

    /// An API service names its group; a CRD is named `<plural>.<group>`.
    pub fn api_group(&self) -> &str {
        self.name.split_once('.').filter(|_| self.group.is_empty()).map_or(&self.group, |(_, group)| group)
    }

    fn capability(&self) -> Capability {
        Capability::Api(Gvk {
            group: self.api_group().to_owned(),
            version: self.version.clone(),
            kind: self.kind.clone(),
        })
    }
}

#[derive(Deserialize)]
struct Properties {
    properties: Option<Vec<Property>>,
}

#[derive(Deserialize)]
struct Property {
    #[serde(rename = "type")]
    kind: String,
    #[serde(default)]
    value: Value,
}

impl Bundle {
    /// `None` where `properties` can't be understood, since a requirement may hide in it.
    pub fn read(properties: Option<&str>, crds: &Definitions, services: &Definitions) -> Option<Self> {
        let mut bundle = Self::default();
        for (link, definitions) in [(Link::Crd, crds), (Link::ApiService, services)] {
            bundle.provides.extend(definitions.owned.iter().map(Definition::capability));
            let required = definitions.required.iter().map(|api| (link, Requirement::One(api.capability())));
            bundle.requires.extend(required);
        }
        let Some(properties) = properties else { return Some(bundle) };
        for Property { kind, value } in
            serde_json::from_str::<Properties>(properties).ok()?.properties.unwrap_or_default()
        {
            match kind.as_str() {
                "olm.package" => bundle.provides.extend([package(&value)?]),
                "olm.gvk" => bundle.provides.extend([api(&value)?]),
                "olm.package.required" => {
                    bundle.requires.push((Link::Package, Requirement::One(package(&value)?)))
                }
                "olm.gvk.required" => bundle.requires.push((Link::Gvk, Requirement::One(api(&value)?))),
                "olm.constraint" => bundle.requires.push((Link::Constraint, constraint(&value)?)),
                _ => {}
            }
        }
        Some(bundle)
    }

    /// A Subscription says which package it brings before any CSV does.
    pub fn or_of_package(mut self, package: &str) -> Self {
        if self.package().is_none() {
            self.provides.insert(Capability::Package(package.to_owned()));
        }
        self
    }

    pub fn package(&self) -> Option<&str> {
        self.provides.iter().find_map(|capability| match capability {
            Capability::Package(name) => Some(name.as_str()),
            Capability::Api(_) => None,
        })
    }

    /// The strongest reason why this bundle requires `other`.
    pub fn link_to(&self, other: &Self) -> Option<Link> {
        let met = self.requires.iter().filter(|(_, requirement)| requirement.judge(other) == Verdict::Chosen);
        met.map(|(link, _)| *link).min()
    }

    pub fn has_opaque_requirement(&self) -> bool {
        self.requires.iter().any(|(_, requirement)| requirement.is_opaque())
    }
}

fn package(value: &Value) -> Option<Capability> {
    let name = value.get("packageName").or_else(|| value.get("name"))?;
    Some(Capability::Package(name.as_str()?.to_owned()))
}

fn api(value: &Value) -> Option<Capability> {
    Gvk::deserialize(value).ok().map(Capability::Api)
}

fn constraint(value: &Value) -> Option<Requirement> {
    let members = |compound: &Value| {
        compound.get("constraints")?.as_array()?.iter().map(constraint).collect::<Option<_>>()
    };
    let (kind, body) =
        value.as_object()?.iter().find(|(key, body)| *key != "failureMessage" && !body.is_null())?;
    match kind.as_str() {
        "package" => package(body).map(Requirement::One),
        "gvk" => api(body).map(Requirement::One),
        "all" => members(body).map(Requirement::All),
        "any" => members(body).map(Requirement::Any),
        "not" => members(body).map(Requirement::Not),
        _ => Some(Requirement::Opaque),
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Verdict {
    Refused,
    /// Not ruled out, but not asked for: what a `not` says of every other operator.
    Allowed,
    Chosen,
}

impl Requirement {
    fn judge(&self, bundle: &Bundle) -> Verdict {
        let best = |members: &[Self]| members.iter().map(|member| member.judge(bundle)).max();
        match self {
            Self::One(capability) if bundle.provides.contains(capability) => Verdict::Chosen,
            Self::One(_) => Verdict::Refused,
            Self::Opaque => Verdict::Allowed,
            Self::Any(members) => best(members).unwrap_or(Verdict::Refused),
            Self::Not(members) if best(members) == Some(Verdict::Chosen) => Verdict::Refused,
            Self::Not(_) => Verdict::Allowed,
            Self::All(members) => {
                // "This package, but not this package" can only be ruling out some versions.
                let narrows_versions = |member: &Self| matches!(member, Self::Not(ruled_out) if ruled_out.iter().all(|one| members.contains(one)));
                let verdicts: Vec<_> = members
                    .iter()
                    .filter(|member| !narrows_versions(member))
                    .map(|member| member.judge(bundle))
                    .collect();
                match verdicts.contains(&Verdict::Refused) {
                    true => Verdict::Refused,
                    false => verdicts.into_iter().max().unwrap_or(Verdict::Allowed),
                }
            }
        }
    }

    fn is_opaque(&self) -> bool {
        match self {
            Self::One(_) | Self::Not(_) => false,
            Self::All(members) | Self::Any(members) => members.iter().any(Self::is_opaque),
            Self::Opaque => true,
        }
    }
}
