use anyhow::Result;
use sandbox::{Objects, kinds::POLICY, text};
use serde_json::{Value, json};

use super::{becomes, infra_toleration};

pub const POLICIES: &str = "/api/v1/policies";

pub fn on_infra() -> Value {
    json!({"nodeSelector": {"node-role.kubernetes.io/infra": ""}, "tolerations": [infra_toleration()]})
}

pub fn policy(name: &str, spec: Value) -> Value {
    json!({"apiVersion": POLICY.api_version, "kind": POLICY.name, "metadata": {"name": name}, "spec": spec})
}

/// Creates it, or merges `spec` in, as kubectl would.
pub async fn apply_policy(objects: &Objects, name: &str, spec: Value) -> Result<()> {
    let object = policy(name, spec);
    match objects.find(POLICY, "", name).await? {
        Some(_) => objects.patch(&object, &object).await.map(drop),
        None => objects.create(&object).await.map(drop),
    }
}

/// `expected` is the Ready condition's reason, and the counts of matched, in place, held back and overriding.
pub async fn policy_status_becomes(objects: &Objects, name: &str, expected: &str) -> Result<()> {
    becomes(expected, || async {
        let stored = objects.get(POLICY, "", name).await?;
        let status = &stored["status"];
        anyhow::ensure!(
            status["observedGeneration"] == stored["metadata"]["generation"],
            "the status is of an older spec"
        );
        let counts = ["matched", "inPlace", "heldBack", "overriding"].map(|it| status[it].to_string());
        Ok(format!("{} {}", text(&status["conditions"][1]["reason"]), counts.join(" ")))
    })
    .await
}
