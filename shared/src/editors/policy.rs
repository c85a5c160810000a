//! A policy's own inputs, as they are typed. Its config has the usual editors.

use std::collections::BTreeSet;

use serde_json::json;

use crate::{
    config::{Config, Field},
    policy::{Exclude, LabelSelector, Match, Mode, Spec},
    policy_save::Manifest,
    validate::FieldError,
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct PolicyForm {
    pub name: String,
    pub mode: Mode,
    pub priority: String,
    pub namespace_selector: String,
    pub packages: String,
    pub excluded_namespaces: String,
    pub excluded_packages: String,
    pub propagate: Option<BTreeSet<Field>>,
}

fn words(typed: &str) -> Vec<&str> {
    typed.split(|it: char| it == ',' || it.is_whitespace()).filter(|word| !word.is_empty()).collect()
}

impl PolicyForm {
    pub fn new(name: &str, spec: &Spec) -> Self {
        Self {
            name: name.to_owned(),
            mode: spec.mode,
            priority: spec.priority.to_string(),
            namespace_selector: spec.matching.namespace_selector.to_string(),
            packages: spec.matching.packages.join(", "),
            excluded_namespaces: spec.exclude.namespaces.join(", "),
            excluded_packages: spec.exclude.packages.join(", "),
            propagate: spec.propagate.as_ref().map(|fields| fields.iter().copied().collect()),
        }
    }

    /// With no field left, the policy says nothing about `propagate`.
    pub fn pass_on(&mut self, field: Field, on: bool) {
        let mut fields = self.propagate.take().unwrap_or_default();
        _ = if on { fields.insert(field) } else { fields.remove(&field) };
        self.propagate = Some(fields).filter(|it| !it.is_empty());
    }

    pub fn manifest(&self, config: Config) -> Result<Manifest, Vec<FieldError>> {
        let priority = Some(self.priority.trim()).filter(|it| !it.is_empty()).map_or(Ok(0), str::parse);
        let priority = priority.map_err(|_| FieldError::new("spec.priority", "Use a whole number."));
        let selector = self.namespace_selector.parse::<LabelSelector>();
        let selector = selector.map_err(|error| FieldError::new("spec.match.namespaceSelector", error));
        let names = |typed: &str| words(typed).into_iter().map(str::to_owned).collect();
        let spec = Spec {
            mode: self.mode,
            priority: priority.clone().unwrap_or_default(),
            matching: Match {
                namespace_selector: selector.clone().unwrap_or_default(),
                packages: names(&self.packages),
            },
            exclude: Exclude {
                namespaces: names(&self.excluded_namespaces),
                packages: names(&self.excluded_packages),
            },
            config,
            propagate: self.propagate.as_ref().map(|fields| fields.iter().copied().collect()),
        };
        let errors: Vec<FieldError> = priority.err().into_iter().chain(selector.err()).collect();
        match Manifest::parse_named(&json!(Manifest::new(&self.name, spec))) {
            parsed if errors.is_empty() => parsed,
            parsed => Err([errors, parsed.err().unwrap_or_default()].concat()),
        }
    }

    /// Takes in somebody else's change from `base` to `theirs`. Lists keep what each side added or removed.
    pub fn rebase(&mut self, base: &Spec, theirs: &Spec) {
        let (base, theirs) = (Self::new(&self.name, base), Self::new(&self.name, theirs));
        let merge = |mine: &mut String, base: &str, theirs: &str, split: fn(&str) -> Vec<&str>| {
            if base != theirs {
                *mine = merged(split(mine), &split(base), &split(theirs)).join(", ");
            }
        };
        merge(
            &mut self.namespace_selector,
            &base.namespace_selector,
            &theirs.namespace_selector,
            LabelSelector::terms,
        );
        merge(&mut self.packages, &base.packages, &theirs.packages, words);
        merge(&mut self.excluded_namespaces, &base.excluded_namespaces, &theirs.excluded_namespaces, words);
        merge(&mut self.excluded_packages, &base.excluded_packages, &theirs.excluded_packages, words);
        if self.mode == base.mode {
            self.mode = theirs.mode;
        }
        if self.priority.trim() == base.priority {
            self.priority = theirs.priority;
        }
        let [mine, old, new] = [&self.propagate, &base.propagate, &theirs.propagate]
            .map(|it| it.iter().flatten().copied().collect::<Vec<_>>());
        self.propagate = match self.propagate == base.propagate {
            true => theirs.propagate,
            false => Some(BTreeSet::from_iter(merged(mine, &old, &new))).filter(|it| !it.is_empty()),
        };
    }
}

fn merged<T: Copy + PartialEq>(mut mine: Vec<T>, base: &[T], theirs: &[T]) -> Vec<T> {
    mine.retain(|it| theirs.contains(it) || !base.contains(it));
    let added: Vec<T> =
        theirs.iter().copied().filter(|it| !base.contains(it) && !mine.contains(it)).collect();
    [mine, added].concat()
}
