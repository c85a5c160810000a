//! OLM's upkeep of a CatalogSource: a pod for one that has an image, and the state of the connection.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::json::digest;

use super::{Context, Outcome, owner_reference};
use crate::{
    kinds::POD,
    objects::{name, namespace},
};

const SPEC_HASH: &str = "sandbox/spec-hash";

pub(super) async fn reconcile(context: Arc<Context>, source: Value) -> Outcome {
    let (objects, spec) = (&context.objects, &source["spec"]);
    let is_up = match spec["image"].is_string() {
        true => {
            let mut metadata = json!({
                "name": format!("{}-registry", name(&source)),
                "namespace": namespace(&source),
                "labels": {"olm.catalogSource": name(&source)},
                "ownerReferences": [owner_reference(&source, true)],
            });
            let placement = &spec["grpcPodConfig"];
            let pod = json!({"containers": [{"name": "registry-server", "image": spec["image"]}], "tolerations": placement["tolerations"], "nodeSelector": placement["nodeSelector"]});
            metadata["annotations"] = json!({SPEC_HASH: digest(&pod)});
            let pod = objects.ensure(&json!({"apiVersion": POD.api_version, "kind": POD.name, "metadata": metadata, "spec": pod})).await?;
            // The old pod goes first, whether or not a node takes the new one.
            let is_current = pod["metadata"]["annotations"] == metadata["annotations"];
            if !is_current {
                objects.delete(POD, namespace(&pod), name(&pod)).await?;
            }
            is_current && pod["status"]["phase"] == "Running"
        }
        // Nothing listens at any address. The sample's catalogs have neither, and are built in.
        false => spec["address"].is_null(),
    };
    let state = if is_up { "READY" } else { "TRANSIENT_FAILURE" };
    objects
        .update_status(&source, json!({"connectionState": {"lastObservedState": state}}))
        .await
        .map(|()| None)
}
