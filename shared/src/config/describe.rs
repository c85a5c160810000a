//! Config in an admin's words.

use serde_json::Value;

use super::{Config, Entry, PREFERRED, Part, REQUIRED};
use crate::json::{self, text_at};

/// `key=value:Effect`, as `kubectl taint` spells it.
pub fn taint_text(key: &str, value: &str, effect: &str) -> String {
    let with = |mark, text: &str| if text.is_empty() { String::new() } else { format!("{mark}{text}") };
    format!("{key}{}{}", with('=', value), with(':', effect))
}

impl Part {
    pub fn label(self) -> &'static str {
        match self {
            Self::NodeSelector => "Node selector",
            Self::Tolerations => "Toleration",
            Self::NodeAffinity => "Node affinity",
            Self::PodAffinity => "Pod affinity",
            Self::PodAntiAffinity => "Pod anti-affinity",
            Self::Env => "Variable",
            Self::EnvFrom => "Variables from",
        }
    }
}

impl Entry {
    /// The entry's content on one line.
    pub fn text(&self) -> String {
        let value = &self.value;
        match self.part {
            Part::Tolerations => toleration_text(value),
            Part::Env => variable_text(value),
            Part::EnvFrom => source_text(value),
            _ if json::is_empty(value) => "empty, which erases the bundle's".to_owned(),
            Part::NodeSelector => {
                let pairs = value.as_object().into_iter().flatten();
                let pairs = pairs.map(|(key, value)| taint_text(key, value.as_str().unwrap_or_default(), ""));
                pairs.collect::<Vec<_>>().join(", ")
            }
            Part::NodeAffinity => node_affinity_text(value),
            Part::PodAffinity => pod_affinity_text(value, "be near").unwrap_or_else(|| value.to_string()),
            Part::PodAntiAffinity => pod_affinity_text(value, "avoid").unwrap_or_else(|| value.to_string()),
        }
    }

    /// Names the entry inside a sentence. Never holds a variable's value, so it can go in an Event.
    pub fn mention(&self) -> String {
        let label = self.part.label().to_lowercase();
        match self.part {
            Part::Env => format!("{label} {}", text_at(&self.value, "name")),
            Part::Tolerations | Part::EnvFrom => format!("{label} {}", self.text()),
            _ => label,
        }
    }
}

fn toleration_text(toleration: &Value) -> String {
    let [key, operator, value, effect] =
        ["key", "operator", "value", "effect"].map(|name| text_at(toleration, name));
    let mut text = match (key, operator, value) {
        ("", "Exists", "") if effect.is_empty() => "every taint".to_owned(),
        ("", "Exists", "") => format!("every {effect} taint"),
        (_, "Exists", "") => taint_text(key, "", effect),
        // The equals sign tells "only the empty value" from "any value".
        (_, "" | "Equal", "") => taint_text(&format!("{key}="), "", effect),
        (_, "" | "Equal", _) => taint_text(key, value, effect),
        _ => format!("{} (operator {operator})", taint_text(key, value, effect)),
    };
    if let Some(seconds) = toleration.get("tolerationSeconds").filter(|seconds| !seconds.is_null()) {
        text.push_str(&format!(" for {seconds} s"));
    }
    text
}

fn requirement_text(requirement: &Value) -> String {
    let values: Vec<&str> = json::items(&requirement["values"]).iter().filter_map(Value::as_str).collect();
    let [key, operator] = ["key", "operator"].map(|name| text_at(requirement, name));
    format!("{key} {operator} {}", values.join(", ")).trim_end().to_owned()
}

/// `None` where a term has more than these words can say.
fn pod_affinity_text(affinity: &Value, relation: &str) -> Option<String> {
    let required = json::items(&affinity[REQUIRED])
        .iter()
        .map(|it| Some(format!("must {relation} {}", pod_term_text(it)?)));
    let preferred = json::items(&affinity[PREFERRED]).iter().map(|it| {
        Some(format!(
            "prefers to {relation} {} (weight {})",
            pod_term_text(&it["podAffinityTerm"])?,
            it["weight"]
        ))
    });
    Some(required.chain(preferred).collect::<Option<Vec<_>>>()?.join("; ")).filter(|text| !text.is_empty())
}

fn pod_term_text(term: &Value) -> Option<String> {
    const TENANT: &str = "hypershift.openshift.io/infra-id";
    let is_plain = |(name, value): (&String, &Value)| match name.as_str() {
        "namespaceSelector" => json::is_empty(value),
        name => ["labelSelector", "topologyKey"].contains(&name),
    };
    term.as_object()?.iter().all(is_plain).then_some(())?;
    let selector = &term["labelSelector"];
    let requirements = json::items(&selector["matchExpressions"]).iter().map(requirement_text);
    let labels =
        pairs(&selector["matchLabels"]).into_iter().chain(requirements).collect::<Vec<_>>().join(" and ");
    let everywhere = term["namespaceSelector"].is_object();
    let pods = match labels.strip_prefix(&format!("{TENANT} Exists and {TENANT} NotIn ")) {
        Some(own) if everywhere && !own.contains(' ') => {
            format!("the VMs of hosted clusters other than {own}")
        }
        _ if labels.is_empty() => return None,
        _ => format!("pods with {labels}{}", if everywhere { " in any namespace" } else { "" }),
    };
    Some(match text_at(term, "topologyKey") {
        "kubernetes.io/hostname" => pods,
        key => format!("{pods}, by {key}"),
    })
}

fn node_affinity_text(affinity: &Value) -> String {
    let term = |term: &Value| {
        json::items(&term["matchExpressions"])
            .iter()
            .chain(json::items(&term["matchFields"]))
            .map(requirement_text)
            .collect::<Vec<_>>()
            .join(" and ")
    };
    let required = json::items(&affinity[REQUIRED]["nodeSelectorTerms"])
        .iter()
        .map(term)
        .collect::<Vec<_>>()
        .join(", or ");
    let preferred = json::items(&affinity[PREFERRED])
        .iter()
        .map(|it| format!("prefers {} (weight {})", term(&it["preference"]), it["weight"]));
    (!required.is_empty())
        .then(|| format!("requires {required}"))
        .into_iter()
        .chain(preferred)
        .collect::<Vec<_>>()
        .join("; ")
}

fn volume_text(volume: &Value) -> String {
    let source =
        volume.as_object().into_iter().flatten().filter(|(kind, _)| *kind != "name").map(|(kind, source)| {
            match ["name", "secretName", "claimName"].into_iter().find(|key| source[key].is_string()) {
                Some(key) => {
                    format!(" from {kind} {}{}", text_at(source, key), members_except(source, &[key]))
                }
                None => format!(" from {kind} {source}"),
            }
        });
    format!("{}{}", text_at(volume, "name"), source.collect::<String>())
}

fn mount_text(mount: &Value) -> String {
    let rest = members_except(mount, &["name", "mountPath"]);
    format!("{} at {}{rest}", text_at(mount, "name"), text_at(mount, "mountPath"))
}

/// Such as ", readOnly true". A preview must show every member that can change.
fn members_except(object: &Value, named: &[&str]) -> String {
    let rest = object.as_object().into_iter().flatten().filter(|(name, _)| !named.contains(&name.as_str()));
    rest.map(|(name, value)| format!(", {name} {value}")).collect()
}

fn pairs(map: &Value) -> Vec<String> {
    let pair = |(key, value): (&String, &Value)| {
        format!("{key}={}", value.as_str().map_or(value.to_string(), str::to_owned))
    };
    map.as_object().into_iter().flatten().map(pair).collect()
}

impl Config {
    /// The fields that are never propagated, as a label and a text for each item.
    pub fn other_items(&self) -> Vec<(String, String)> {
        let labelled = |label: &str, texts: Vec<String>| {
            texts.into_iter().map(|text| (label.to_owned(), text)).collect::<Vec<_>>()
        };
        let items = |(name, value): (&String, &Value)| match name.as_str() {
            _ if json::is_empty(value) => labelled(name, vec![value.to_string()]),
            "volumes" => labelled("Volume", json::items(value).iter().map(volume_text).collect()),
            "volumeMounts" => labelled("Mount", json::items(value).iter().map(mount_text).collect()),
            "annotations" => labelled("Annotation", pairs(value)),
            "resources" if value.get("claims").is_none() => {
                [labelled("Request", pairs(&value["requests"])), labelled("Limit", pairs(&value["limits"]))]
                    .concat()
            }
            _ => labelled(name, vec![value.to_string()]),
        };
        self.other_fields().flat_map(items).collect()
    }
}

fn variable_text(variable: &Value) -> String {
    let name = text_at(variable, "name");
    let Some(source) = variable.get("valueFrom") else {
        return format!("{name}={}", text_at(variable, "value"));
    };
    let key_of = |kind, key| {
        source.get(key).map(|to| format!("key {} of {kind} {}", text_at(to, "key"), text_at(to, "name")))
    };
    let origin = key_of("Secret", "secretKeyRef")
        .or_else(|| key_of("ConfigMap", "configMapKeyRef"))
        .or_else(|| source.get("fieldRef").map(|to| text_at(to, "fieldPath").to_owned()))
        .unwrap_or_else(|| source.to_string());
    format!("{name} from {origin}")
}

fn source_text(source: &Value) -> String {
    let named = |kind, key| source.get(key).map(|to| format!("{kind} {}", text_at(to, "name")));
    let text = named("Secret", "secretRef").or_else(|| named("ConfigMap", "configMapRef"));
    let text = text.unwrap_or_else(|| source.to_string());
    match text_at(source, "prefix") {
        "" => text,
        prefix => format!("{text} with prefix {prefix}"),
    }
}
