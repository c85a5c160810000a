//! The admission plugin PodTolerationRestriction.

use k8s_openapi::api::core::v1::Toleration;
use serde_json::json;

use crate::{
    config::{Entry, Labels, Part},
    json::canonical_of,
    objects::Demand,
};

pub const DEFAULT_TOLERATIONS: &str = "scheduler.alpha.kubernetes.io/defaultTolerations";
pub const ALLOWED_TOLERATIONS: &str = "scheduler.alpha.kubernetes.io/tolerationsWhitelist";
/// An earlier plugin lets every pod stay on a node with these for a while.
pub(super) const TOLERATED_BY_DEFAULT: [&str; 2] =
    ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"];
const DEFAULT_SECONDS: i64 = 300;

/// A toleration for any value of `key`.
pub(super) fn exists(key: &str, effect: &str, toleration_seconds: Option<i64>) -> Toleration {
    let [key, operator, effect] = [key, "Exists", effect].map(|word| Some(word.to_owned()));
    Toleration { key, operator, effect, toleration_seconds, value: None }
}

/// Adds the namespace's default tolerations. The error says why the pod is refused.
pub(super) fn admit(demand: &mut Demand, annotations: &Labels) -> Result<(), String> {
    let listed = |key: &str| match annotations.get(key).filter(|text| !text.is_empty()) {
        None => Ok(Vec::new()),
        Some(text) => serde_json::from_str::<Option<Vec<Toleration>>>(text)
            .map(Option::unwrap_or_default)
            .map_err(|_| format!("the namespace's annotation {key} is not a JSON list of tolerations")),
    };
    let mut all = demand.tolerations.clone();
    all.extend(
        TOLERATED_BY_DEFAULT
            .into_iter()
            .filter(|key| !demand.names(key))
            .map(|key| exists(key, "NoExecute", Some(DEFAULT_SECONDS))),
    );
    let defaults = listed(DEFAULT_TOLERATIONS)?;
    all.extend(defaults.iter().cloned());
    let requests = demand.requests();
    let is_best_effort =
        ["cpu", "memory"].iter().all(|name| requests.get(*name).is_none_or(|amount| *amount == 0.0));
    all.extend((!is_best_effort).then(|| exists("node.kubernetes.io/memory-pressure", "NoSchedule", None)));
    let merged = without_redundant(&all);
    if !defaults.is_empty() {
        demand.tolerations.clone_from(&merged);
    }

    let allowed = listed(ALLOWED_TOLERATIONS)?;
    match merged.iter().find(|it| !allowed.is_empty() && !allowed.iter().any(|wider| covers(wider, it))) {
        Some(refused) => Err(format!(
            "the namespace doesn't allow the toleration {}",
            Entry { part: Part::Tolerations, value: json!(refused) }.text()
        )),
        None => Ok(()),
    }
}

impl Demand {
    /// Whether it has `wanted`, or a wider one into which admission has merged that.
    pub fn has_toleration(&self, wanted: &Toleration) -> bool {
        let spelt_out = |it: &Toleration| Toleration {
            operator: it.operator.clone().filter(|word| !word.is_empty()).or(Some("Equal".to_owned())),
            ..it.clone()
        };
        self.tolerations.iter().any(|own| covers(&spelt_out(own), &spelt_out(wanted)))
    }
}

fn without_redundant(all: &[Toleration]) -> Vec<Toleration> {
    let mut kept: Vec<Toleration> = Vec::new();
    for (at, toleration) in all.iter().enumerate() {
        let later = all[at + 1..].iter().filter(|other| canonical_of(other) != canonical_of(toleration));
        if !kept.iter().chain(later).any(|wider| covers(wider, toleration)) {
            kept.push(toleration.clone());
        }
    }
    kept
}

/// Whether `wider` tolerates all that `narrower` does, by the plugin's test. To that, no operator is not `Equal`.
fn covers(wider: &Toleration, narrower: &Toleration) -> bool {
    let words = |it: &Toleration| {
        [&it.key, &it.operator, &it.value, &it.effect].map(|word| word.clone().unwrap_or_default())
    };
    let ([key, operator, value, effect], [own_key, own_operator, own_value, own_effect]) =
        (words(wider), words(narrower));
    let lasts_longer = wider
        .toleration_seconds
        .is_none_or(|most| narrower.toleration_seconds.is_some_and(|own| own <= most));
    canonical_of(wider) == canonical_of(narrower)
        || ((key == own_key || (key.is_empty() && operator == "Exists"))
            && (effect == own_effect || effect.is_empty())
            && (effect != "NoExecute" || lasts_longer)
            && match operator.as_str() {
                "" | "Equal" => own_operator == "Equal" && own_value == value,
                other => other == "Exists",
            })
}
