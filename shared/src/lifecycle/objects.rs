//! The objects that an install creates.

use serde_json::{Value, json};

use crate::{
    objects::{CREATED_BY, Object, Subscription},
    package::{ChannelView, InstallMode, NamespaceTemplate, Tile},
    policy::NamespaceMeta,
    propagation::PROPAGATE,
    write::{ChangedKind, Event, State, Write},
};

const RBAC: &str = "rbac.authorization.k8s.io";

/// The labels and annotations that an install gives to a namespace that it creates.
pub fn new_namespace(name: &str, channel: &ChannelView, monitoring: bool) -> NamespaceMeta {
    let NamespaceTemplate { mut labels, annotations, .. } =
        channel.namespace_template.clone().filter(|template| template.name == name).unwrap_or_default();
    labels.extend(monitoring.then(|| ("openshift.io/cluster-monitoring".to_owned(), true.to_string())));
    NamespaceMeta { labels, annotations }
}

pub(super) fn namespace(name: &str, channel: &ChannelView, monitoring: bool) -> Write {
    Write::create(
        ChangedKind::Namespace,
        "",
        name,
        json!({"metadata": new_namespace(name, channel, monitoring)}),
    )
}

/// Lets OpenShift's Prometheus find the namespace's targets.
pub(super) fn monitoring(namespace: &str) -> [Write; 2] {
    let name = format!("{namespace}-prometheus");
    let role = json!({"rules": [{"apiGroups": [""], "resources": ["services", "endpoints", "pods"], "verbs": ["get", "list", "watch"]}]});
    let binding = json!({
        "roleRef": {"apiGroup": RBAC, "kind": "Role", "name": name},
        "subjects": [{"kind": "ServiceAccount", "name": "prometheus-k8s", "namespace": "openshift-monitoring"}],
    });
    [
        Write::create(ChangedKind::Role, namespace, &name, role),
        Write::create(ChangedKind::RoleBinding, namespace, &name, binding),
    ]
}

/// With a fixed name: a generated one would let a retry or a second admin create two, and with
/// two OLM installs nothing.
pub(super) fn operator_group(namespace: &str, mode: InstallMode) -> Write {
    let mut group = json!({"metadata": {"labels": {CREATED_BY.0: CREATED_BY.1}}});
    if mode == InstallMode::OwnNamespace {
        group["spec"] = json!({"targetNamespaces": [namespace]});
    }
    Write::create(ChangedKind::OperatorGroup, namespace, namespace, group)
}

pub(super) fn subscription(
    namespace: &str,
    package: &Tile,
    mut spec: Value,
    configured: &Subscription,
) -> Write {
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
    let mut write = Write::create(ChangedKind::Subscription, namespace, &package.id.name, object);
    (write.change.title, write.change.after) = (package.title.clone(), after);
    write.event = Some(Event::of_creation(&write.change));
    write
}
