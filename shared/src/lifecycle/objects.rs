//! The objects that an install creates.

use serde_json::{Value, json};

use super::Step;
use crate::{
    objects::{CREATED_BY, Object, Subscription},
    package::{ChannelView, InstallMode, Tile},
    propagation::PROPAGATE,
    write::{Change, ChangedKind, Outcome, State},
};

const RBAC: &str = "rbac.authorization.k8s.io";

fn step(kind: ChangedKind, namespace: &str, name: &str, mut object: Value) -> Step {
    object["apiVersion"] = kind.api_version().into();
    object["kind"] = json!(kind);
    object["metadata"]["name"] = name.into();
    if !namespace.is_empty() {
        object["metadata"]["namespace"] = namespace.into();
    }
    let change = Change {
        kind,
        namespace: namespace.to_owned(),
        name: name.to_owned(),
        title: name.to_owned(),
        before: State::default(),
        after: State::default(),
        outcome: Outcome::Created,
        reason: None,
        shared_with: Vec::new(),
    };
    Step { object, change }
}

pub(super) fn namespace(name: &str, channel: &ChannelView, monitoring: bool) -> Step {
    let mut template =
        channel.namespace_template.clone().filter(|template| template.name == name).unwrap_or_default();
    template
        .labels
        .extend(monitoring.then(|| ("openshift.io/cluster-monitoring".to_owned(), true.to_string())));
    step(
        ChangedKind::Namespace,
        "",
        name,
        json!({"metadata": {"labels": template.labels, "annotations": template.annotations}}),
    )
}

/// Lets OpenShift's Prometheus find the namespace's targets.
pub(super) fn monitoring(namespace: &str) -> [Step; 2] {
    let name = format!("{namespace}-prometheus");
    let role = json!({"rules": [{"apiGroups": [""], "resources": ["services", "endpoints", "pods"], "verbs": ["get", "list", "watch"]}]});
    let binding = json!({
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": name},
        "subjects": [{"kind": "ServiceAccount", "name": "prometheus-k8s", "namespace": "openshift-monitoring"}],
    });
    [
        step(ChangedKind::Role, namespace, &name, role),
        step(ChangedKind::RoleBinding, namespace, &name, binding),
    ]
}

/// With a fixed name: a generated one would let a retry or a second admin create two, and with
/// two OLM installs nothing.
pub(super) fn operator_group(namespace: &str, mode: InstallMode) -> Step {
    let mut group = json!({"metadata": {"labels": {CREATED_BY.0: CREATED_BY.1}}});
    if mode == InstallMode::OwnNamespace {
        group["spec"] = json!({"targetNamespaces": [namespace]});
    }
    step(ChangedKind::OperatorGroup, namespace, namespace, group)
}

pub(super) fn subscription(
    namespace: &str,
    package: &Tile,
    mut spec: Value,
    configured: &Subscription,
) -> Step {
    let text = |key: &str| spec[key].as_str().map(str::to_owned);
    let after = State {
        config: configured.config().clone(),
        propagate: configured.annotation(PROPAGATE).map(str::to_owned),
        channel: text("channel"),
        approval: text("installPlanApproval"),
        ..State::default()
    };
    if !after.config.is_empty() {
        spec["config"] = json!(after.config);
    }
    let object = json!({"metadata": {"annotations": configured.metadata.annotations}, "spec": spec});
    let mut step = step(ChangedKind::Subscription, namespace, &package.id.name, object);
    (step.change.title, step.change.after) = (package.title.clone(), after);
    step
}
