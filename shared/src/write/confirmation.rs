//! What a user has to agree to before a save.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{config::Config, json::digest, quantity};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Confirmation {
    /// What the save would do.
    pub effect: String,
    /// The words to agree with, such as "Yes, replace 2 nodes".
    pub consent: String,
}

impl Confirmation {
    /// Stands for exactly these. A save that carries it is refused if it would take any others.
    pub fn tag(all: &[Self]) -> String {
        digest(&json!(all))
    }

    /// For each new size that is so small that its unit is surely wrong.
    pub fn of_sizes(before: &Config, after: &Config) -> Vec<Self> {
        let stored = sizes(before);
        let confirmation = |(place, size): (String, String)| {
            let bytes = quantity::parse(&size).filter(|bytes| quantity::is_tiny_size(*bytes))?;
            let number = size.trim_end_matches(char::is_alphabetic);
            let unit = if bytes < 8.0 && number == size { "Gi" } else { "Mi" };
            Some(Self {
                effect: format!("{size} in {place} means {bytes} bytes. Did you mean {number}{unit}?"),
                consent: format!("Yes, {place} is {size}"),
            })
        };
        sizes(after).into_iter().filter(|size| !stored.contains(size)).filter_map(confirmation).collect()
    }
}

/// The quantities that count bytes, each with its place.
fn sizes(config: &Config) -> Vec<(String, String)> {
    let of_resources = ["requests", "limits"].into_iter().flat_map(|side| {
        ["memory", "ephemeral-storage"]
            .map(|name| (format!("{side}.{name}"), config.get("resources").and_then(|it| it[side].get(name))))
    });
    let of_volumes = config
        .volumes()
        .iter()
        .map(|it| (format!("the sizeLimit of {}", it["name"]), it["emptyDir"].get("sizeLimit")));
    let text = |size: &serde_json::Value| size.as_str().map_or(size.to_string(), str::to_owned);
    of_resources.chain(of_volumes).filter_map(|(place, size)| Some((place, text(size?)))).collect()
}
