use anyhow::Result;
use sandbox::{Objects, OlmOptions, Sandbox, kinds::POD, text};
use serde_json::{Value, json};

pub async fn with_hypershift() -> Result<Sandbox> {
    let mut sandbox = Sandbox::live(OlmOptions::default()).await?;
    sandbox.add_hypershift().await?;
    Ok(sandbox)
}

/// The API's address for a cluster's pool, with `rest` after it.
pub fn pool_url(cluster: &str, rest: &str) -> String {
    format!("/api/v1/namespaces/clusters/nodepools/{cluster}-workers{rest}")
}

/// A confirmed edit that puts a pool on a tenant's nodes.
pub fn tenant_placement(tenant: &str) -> Value {
    let toleration =
        json!({"key": "example.com/tenant", "operator": "Equal", "value": tenant, "effect": "NoSchedule"});
    json!({"tolerations": [toleration], "nodeSelector": {"example.com/tenant": tenant}, "confirmRollout": true})
}

/// The node of each of a cluster's VMs, sorted: "refused" where the scheduler found none.
pub async fn vm_nodes(objects: &Objects, cluster: &str) -> Result<Vec<String>> {
    let place = |pod: &Value| match text(&pod["status"]["phase"]) {
        "Running" => text(&pod["spec"]["nodeName"]).to_owned(),
        _ if pod["status"]["conditions"][0]["reason"] == "Unschedulable" => "refused".to_owned(),
        _ => "starting".to_owned(),
    };
    let mut nodes: Vec<String> =
        objects.list(POD, &format!("clusters-{cluster}")).await?.iter().map(place).collect();
    nodes.sort();
    Ok(nodes)
}
