//! The Jobs in which OLM unpacks bundles. They run in the catalog's namespace, ignore a
//! Subscription's config, and tolerate none of an admin's own taints.

use anyhow::Result;
use serde_json::json;
use shared::json::digest;

use crate::{
    Objects,
    catalog::{self, Bundle},
    kinds::{JOB, POD},
};

/// Starts a Job for each bundle that has none, and says whether all are done.
pub(super) async fn unpack(objects: &Objects, bundles: &[Bundle<'_>]) -> Result<bool> {
    let pods = objects.list(POD, catalog::NAMESPACE).await?;
    let mut done = true;
    for bundle in bundles {
        let name = digest(&bundle.name().into());
        if let Some(pod) = pods.iter().find(|pod| pod["metadata"]["labels"]["job-name"] == name) {
            done &= pod["status"]["phase"] == "Succeeded";
            continue;
        }
        done = false;
        let tolerated = [
            "node-role.kubernetes.io/master",
            "kubernetes.io/arch",
            "node.kubernetes.io/not-ready",
            "node.kubernetes.io/unreachable",
        ];
        let pod = json!({
            "restartPolicy": "Never",
            "containers": [{"name": "extract", "image": format!("example.com/{}", bundle.name())}],
            "tolerations": tolerated.map(|key| json!({"key": key, "operator": "Exists"})),
        });
        let metadata = json!({"name": name, "namespace": catalog::NAMESPACE});
        objects.ensure(&json!({"apiVersion": JOB.api_version, "kind": JOB.name, "metadata": metadata, "spec": {"template": {"spec": pod}}})).await?;
    }
    Ok(done)
}
