//! The Jobs in which OLM unpacks bundles. They run in the catalog's namespace, ignore a
//! Subscription's config, and tolerate none of an admin's own taints.

use anyhow::Result;
use serde_json::json;
use shared::json::digest;

use super::Context;
use crate::{
    catalog::{self, Bundle},
    items,
    kinds::{JOB, POD},
    text,
};

const TOLERATED: [&str; 4] = [
    "node-role.kubernetes.io/master",
    "kubernetes.io/arch",
    "node.kubernetes.io/not-ready",
    "node.kubernetes.io/unreachable",
];

pub(super) enum Unpacking {
    Done,
    Running,
    /// With the Job's message. OLM tries again only once the Job is deleted.
    Failed(String),
}

/// Starts a Job for each bundle that has none.
pub(super) async fn unpack(context: &Context, bundles: &[Bundle<'_>]) -> Result<Unpacking> {
    let objects = &context.objects;
    let (jobs, pods) =
        tokio::try_join!(objects.list(JOB, catalog::NAMESPACE), objects.list(POD, catalog::NAMESPACE))?;
    let mut state = Unpacking::Done;
    for bundle in bundles {
        let name = digest(&bundle.name().into());
        if pods
            .iter()
            .any(|pod| pod["metadata"]["labels"]["job-name"] == name && pod["status"]["phase"] == "Succeeded")
        {
            continue;
        }
        state = Unpacking::Running;
        if let Some(job) = jobs.iter().find(|job| job["metadata"]["name"] == name) {
            match items(&job["status"]["conditions"]).iter().find(|it| it["type"] == "Failed") {
                Some(failure) => {
                    return Ok(Unpacking::Failed(format!(
                        "bundle unpacking failed. Reason: {}, and Message: {}",
                        text(&failure["reason"]),
                        text(&failure["message"])
                    )));
                }
                None => continue,
            }
        }
        let pod = json!({
            "restartPolicy": "Never",
            "initContainers": [{"name": "pull", "image": bundle.image()}],
            "containers": [{"name": "extract", "image": "example.com/opm", "env": [{"name": "CONTAINER_IMAGE", "value": bundle.image()}]}],
            "tolerations": TOLERATED.map(|key| json!({"key": key, "operator": "Exists"})),
        });
        let spec = json!({"activeDeadlineSeconds": context.options.unpack_deadline.as_secs(), "template": {"spec": pod}});
        let metadata = json!({"name": name, "namespace": catalog::NAMESPACE});
        objects
            .ensure(
                &json!({"apiVersion": JOB.api_version, "kind": JOB.name, "metadata": metadata, "spec": spec}),
            )
            .await?;
    }
    Ok(state)
}
