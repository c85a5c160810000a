//! The API server's own account of who called what.

use std::{fs, path::Path};

use anyhow::Result;
use serde_json::{Value, json};

use crate::text;

#[derive(Clone, Debug, PartialEq)]
pub struct Call {
    pub agent: String,
    pub user: String,
    pub verb: String,
    /// With its subresource, as in `clusterserviceversions/status`.
    pub resource: String,
    pub name: String,
    pub dry_run: bool,
    pub code: u64,
}

impl Call {
    /// Whether it changed something. Asking for one's rights is a `create`, but stores nothing.
    pub fn is_write(&self) -> bool {
        let is_read = ["get", "list", "watch"].contains(&self.verb.as_str())
            || self.resource.starts_with("selfsubject");
        !is_read && !self.dry_run && self.code < 300
    }
}

pub fn policy() -> Value {
    json!({
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "omitStages": ["RequestReceived"],
        "rules": [{"level": "None", "users": ["system:apiserver", "standins"]},
            // A delete has its dryRun in the body.
            {"level": "Request", "verbs": ["delete"]},
            {"level": "Metadata"}],
    })
}

/// With `uid`, only the calls of users that have it.
pub fn read(log: &Path, uid: Option<&str>) -> Result<Vec<Call>> {
    // The last line may be half written.
    let log = fs::read_to_string(log)?;
    let events = log.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    let call = |event: Value| {
        let object = &event["objectRef"];
        Call {
            agent: text(&event["userAgent"]).to_owned(),
            user: text(&event["user"]["username"]).to_owned(),
            verb: text(&event["verb"]).to_owned(),
            resource: [text(&object["resource"]), text(&object["subresource"])]
                .join("/")
                .trim_end_matches('/')
                .to_owned(),
            name: text(&object["name"]).to_owned(),
            dry_run: text(&event["requestURI"]).contains("dryRun=All")
                || event["requestObject"]["dryRun"].is_array(),
            code: event["responseStatus"]["code"].as_u64().unwrap_or_default(),
        }
    };
    Ok(events.filter(|event| uid.is_none_or(|uid| event["user"]["uid"] == uid)).map(call).collect())
}
