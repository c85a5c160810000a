//! OpenShift's ingress and monitoring operators.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{any_value, or_default, render};
use crate::{
    from_yaml,
    objects::{name, namespace},
    standins::{Context, Outcome},
    text,
};

const MASTER: &str = "node-role.kubernetes.io/master";

/// Each key of the config, and what it places here.
const COMPONENTS: [(&str, Option<&str>); 10] = [
    ("prometheusK8s", Some("StatefulSet/prometheus-k8s")),
    ("alertmanagerMain", Some("StatefulSet/alertmanager-main")),
    ("prometheusOperator", Some("Deployment/prometheus-operator")),
    ("thanosQuerier", Some("Deployment/thanos-querier")),
    ("metricsServer", Some("Deployment/metrics-server")),
    ("kubeStateMetrics", None),
    ("openshiftStateMetrics", None),
    ("telemeterClient", None),
    ("monitoringPlugin", None),
    ("enableUserWorkload", None),
];

pub(super) async fn router(context: Arc<Context>, controller: Value) -> Outcome {
    let own = &controller["spec"]["nodePlacement"];
    let workers = json!({"kubernetes.io/os": "linux", "node-role.kubernetes.io/worker": ""});
    // A plain map in the place of the label selector is pruned by the real CRD.
    let placement = json!({"nodeSelector": or_default(&own["nodeSelector"]["matchLabels"], workers), "tolerations": own["tolerations"]});
    let (workload, replicas) =
        (format!("Deployment/router-{}", name(&controller)), controller["spec"]["replicas"].as_u64());
    render(&context.objects, "openshift-ingress", &workload, replicas.unwrap_or(2), &placement)
        .await
        .map(|()| None)
}

pub(super) async fn monitoring(context: Arc<Context>, map: Value) -> Outcome {
    if (namespace(&map), name(&map)) != ("openshift-monitoring", "cluster-monitoring-config") {
        return Ok(None);
    }
    // One unknown or repeated key fails the whole file, and nothing changes.
    let Ok(config) = from_yaml::<Value>(text(&map["data"]["config.yaml"])) else { return Ok(None) };
    if config
        .as_object()
        .into_iter()
        .flatten()
        .any(|(key, _)| COMPONENTS.iter().all(|(known, _)| known != key))
    {
        return Ok(None);
    }
    for (key, workload) in COMPONENTS.into_iter().filter_map(|(key, workload)| Some((key, workload?))) {
        let (selector, tolerations) = match key {
            "prometheusOperator" => {
                (json!({"kubernetes.io/os": "linux", MASTER: ""}), json!([any_value(MASTER)]))
            }
            "metricsServer" => {
                (json!({"kubernetes.io/os": "linux"}), json!([{"key": MASTER, "effect": "NoSchedule"}]))
            }
            _ => (json!({"kubernetes.io/os": "linux"}), Value::Null),
        };
        let own = &config[key];
        let placement = json!({"nodeSelector": or_default(&own["nodeSelector"], selector), "tolerations": or_default(&own["tolerations"], tolerations)});
        render(&context.objects, namespace(&map), workload, 1, &placement).await?;
    }
    Ok(None)
}
