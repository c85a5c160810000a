//! A hosted cluster's control plane.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{appended, render};
use crate::{
    objects::{name, namespace},
    standins::{Context, Outcome},
};

pub(super) async fn reconcile(context: Arc<Context>, cluster: Value) -> Outcome {
    let (objects, spec) = (&context.objects, &cluster["spec"]);
    let home = format!("{}-{}", namespace(&cluster), name(&cluster).replace('.', "-"));
    objects.ensure(&json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": home}})).await?;
    let own = [("control-plane", "true"), ("cluster", &home)]
        .map(|(key, value)| json!({"key": format!("hypershift.openshift.io/{key}"), "operator": "Equal", "value": value, "effect": "NoSchedule"}));
    let placement =
        json!({"nodeSelector": spec["nodeSelector"], "tolerations": appended(&own, &spec["tolerations"])});
    for workload in ["StatefulSet/etcd", "Deployment/kube-apiserver"] {
        render(objects, &home, workload, 1, &placement).await?;
    }
    Ok(None)
}
