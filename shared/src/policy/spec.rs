//! What a policy says. The comments on these types become the CRD's descriptions.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::LabelSelector;
use crate::{
    config::{Config, Field, Labels, Line},
    text,
};

/// Which Subscriptions get which placement and environment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PolicySpec")]
pub struct Spec {
    /// Apply writes to the Subscriptions. Report only counts what differs.
    pub mode: Mode,
    /// Where two policies disagree about an entry, the higher priority wins. A tie is a conflict.
    pub priority: i32,
    /// All that are given must hold. Without any, every Subscription matches.
    #[serde(rename = "match", skip_serializing_if = "is_default")]
    pub matching: Match,
    /// Subscriptions that never match.
    #[serde(skip_serializing_if = "is_default")]
    pub exclude: Exclude,
    /// Entries for each Subscription's spec.config. Its own entries and its parents' win over these.
    #[serde(skip_serializing_if = "Config::is_empty")]
    pub config: Config,
    /// The fields that a Subscription passes to its dependencies, unless it has the annotation berth.console/propagate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub propagate: Option<Vec<Field>>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "PolicyMode")]
pub enum Mode {
    #[default]
    Apply,
    Report,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "PolicyMatch")]
pub struct Match {
    /// The labels of the Subscription's namespace.
    #[serde(skip_serializing_if = "is_default")]
    pub namespace_selector: LabelSelector,
    /// Package names, as in a Subscription's spec.name. An empty list matches every package.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "PolicyExclude")]
pub struct Exclude {
    /// Namespace names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub namespaces: Vec<String>,
    /// Package names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub packages: Vec<String>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl Mode {
    pub const NAMES: [&str; 2] = ["Apply", "Report"];

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

impl Spec {
    /// `None` where that depends on the namespace's labels, and they are not known.
    pub fn matches(&self, namespace: &str, labels: Option<&Labels>, package: &str) -> Option<bool> {
        let has = |list: &[String], name: &str| list.iter().any(|it| it == name);
        let Match { namespace_selector, packages } = &self.matching;
        if has(&self.exclude.namespaces, namespace)
            || has(&self.exclude.packages, package)
            || !(packages.is_empty() || has(packages, package))
        {
            return Some(false);
        }
        if is_default(namespace_selector) {
            Some(true)
        } else {
            labels.map(|it| namespace_selector.matches(it))
        }
    }

    /// All but its config and `propagate`, each with its label. What is not given is `None`.
    pub fn settings(&self) -> [(&'static str, Option<String>); 6] {
        let given = |text: String| Some(text).filter(|it| !it.is_empty());
        [
            ("Mode", Some(self.mode.name().to_owned())),
            ("Priority", Some(self.priority.to_string())),
            ("Namespace selector", given(self.matching.namespace_selector.to_string())),
            ("Packages", given(text::list(&self.matching.packages))),
            ("Excluded namespaces", given(text::list(&self.exclude.namespaces))),
            ("Excluded packages", given(text::list(&self.exclude.packages))),
        ]
    }

    /// How the [`Self::settings`] differ. `None` is a policy that doesn't exist.
    pub fn lines_between(before: Option<&Self>, after: Option<&Self>) -> Vec<Line> {
        let [before, after] = [before, after].map(|spec| spec.map(Self::settings));
        let text = |side: &Option<[(&str, Option<String>); 6]>, at: usize| side.as_ref()?[at].1.clone();
        let labels = Self::default().settings().map(|(label, _)| label);
        (0..)
            .zip(labels)
            .flat_map(|(at, label)| Line::between(label, text(&before, at), text(&after, at)))
            .collect()
    }
}
