//! What is valid in a container's environment, and yet probably not what was meant.

use serde_json::{Value, json};

use crate::{
    config::{Config, Entry, Part},
    json::text_at,
    objects::{EnvSources, SourceKind},
    text,
};

pub const PROXY_VARIABLES: [&str; 3] = ["HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"];

/// What an environment is checked against.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setting {
    pub sources: EnvSources,
    /// The variables that the containers have without it.
    pub built_in: Vec<Value>,
}

impl Setting {
    /// `repeats` is how many variables have its name, itself included.
    pub fn variable_warnings(&self, variable: &Value, repeats: usize) -> Vec<String> {
        let name = text_at(variable, "name");
        let mut warnings = Vec::new();
        for kind in SourceKind::ALL {
            warnings
                .extend(variable["valueFrom"].get(kind.key_member()).and_then(|to| self.missing(kind, to)));
        }
        if repeats > 1 && !name.is_empty() {
            warnings.push(format!("{name} is given more than once. The last one wins."));
        }
        if let Some(built_in) = self.built_in.iter().find(|other| text_at(other, "name") == name) {
            warnings.push(format!(
                "This overrides the operator's own {}.",
                Entry { part: Part::Env, value: built_in.clone() }.text()
            ));
        }
        warnings
    }

    pub fn source_warning(&self, source: &Value) -> Option<String> {
        SourceKind::ALL.into_iter().find_map(|kind| self.missing(kind, source.get(kind.whole_member())?))
    }

    pub fn volume_warning(&self, volume: &Value) -> Option<String> {
        SourceKind::ALL.into_iter().find_map(|kind| self.missing(kind, &volume_reference(kind, volume)?))
    }

    /// All of them, for a report.
    pub fn warnings(&self, config: &Config) -> Vec<String> {
        let variables = config.values(Part::Env);
        let repeats =
            |variable: &Value| variables.iter().filter(|other| other["name"] == variable["name"]).count();
        let mut warnings = Vec::new();
        let of_variables =
            variables.iter().flat_map(|variable| self.variable_warnings(variable, repeats(variable)));
        let of_sources = config.values(Part::EnvFrom).iter().filter_map(|source| self.source_warning(source));
        let volumes = config.volumes().iter();
        for warning in of_variables
            .chain(of_sources)
            .chain(volumes.filter_map(|it| self.volume_warning(it)))
            .chain(proxy_warning(variables))
        {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        warnings
    }

    /// The references that keep pods from starting.
    pub fn blockers(&self, config: &Config) -> Vec<String> {
        references(config)
            .filter(|(_, to)| to["optional"] != true)
            .filter_map(|(kind, to)| self.missing(kind, &to))
            .collect()
    }

    /// The API server accepts a missing reference; the pod then never starts.
    fn missing(&self, kind: SourceKind, to: &Value) -> Option<String> {
        let (name, key) = (text_at(to, "name"), text_at(to, "key"));
        let objects = self.sources.of(kind).filter(|_| !name.is_empty())?;
        let fault = match objects.iter().find(|object| object.name == name) {
            None => format!("There is no {} {name} in {}.", kind.name(), self.sources.namespace),
            Some(object) if !key.is_empty() && !object.keys.iter().any(|known| known == key) => {
                format!("The {} {name} has no key {key}.", kind.name())
            }
            Some(_) => return None,
        };
        let consequence = if to["optional"] == true {
            "It is optional, so pods start without it."
        } else {
            "Pods won't start until it exists."
        };
        Some(format!("{fault} {consequence}"))
    }
}

/// What config takes from ConfigMaps and Secrets, each with its `name`, `key` and `optional`.
fn references(config: &Config) -> impl Iterator<Item = (SourceKind, Value)> {
    SourceKind::ALL.into_iter().flat_map(move |kind| {
        let keys =
            config.values(Part::Env).iter().filter_map(move |it| it["valueFrom"].get(kind.key_member()));
        let wholes = config.values(Part::EnvFrom).iter().filter_map(move |it| it.get(kind.whole_member()));
        let volumes = config.volumes().iter();
        keys.chain(wholes)
            .cloned()
            .chain(volumes.filter_map(move |it| volume_reference(kind, it)))
            .map(move |to| (kind, to))
    })
}

fn volume_reference(kind: SourceKind, volume: &Value) -> Option<Value> {
    let (member, name) = kind.volume_members();
    volume.get(member).map(|to| json!({"name": to[name], "optional": to["optional"]}))
}

pub fn has_references(config: &Config) -> bool {
    references(config).next().is_some()
}

pub fn proxy_warning(variables: &[Value]) -> Option<String> {
    let (set, unset): (Vec<&str>, Vec<&str>) =
        PROXY_VARIABLES.iter().partition(|name| variables.iter().any(|it| it["name"] == **name));
    (!set.is_empty() && !unset.is_empty()).then(|| {
        format!(
            "Setting {} stops OLM from adding the cluster's {}. Set all three.",
            text::list(set),
            text::list(unset)
        )
    })
}
